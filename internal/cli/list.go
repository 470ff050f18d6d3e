package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/research/study"
	"github.com/etio/etio/sim"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [NAME]",
		Short:   "List the built-in weights, recipes, priors and experiments, or print one",
		Example: "  etio list\n  etio list gp-gauss > my-prior.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			entries, err := builtinEntries()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return writeEntries(cmd.OutOrStdout(), entries)
			}
			var names []string
			for _, entry := range entries {
				if entry.name == args[0] {
					_, err := cmd.OutOrStdout().Write(entry.text)
					return err
				}
				names = append(names, entry.name)
			}
			return suggest.Unknown("name", args[0], names)
		},
	}
}

type builtinEntry struct {
	heading, name, description string
	text                       []byte
}

// builtinEntries returns the entries grouped by heading.
func builtinEntries() ([]builtinEntry, error) {
	recipes, err := etio.Builtins()
	if err != nil {
		return nil, err
	}
	var entries, untrained []builtinEntry
	for _, recipe := range recipes {
		if recipe.HasWeights {
			entries = append(entries, builtinEntry{"Weights, and the recipes that made them", recipe.Name, recipe.Description, recipe.Text})
		} else {
			untrained = append(untrained, builtinEntry{"Other recipes", recipe.Name, recipe.Description, recipe.Text})
		}
	}
	entries = append(entries, untrained...)
	for _, name := range sim.Builtins() {
		text, err := sim.Text(name)
		if err != nil {
			return nil, err
		}
		prior, err := sim.Load(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, builtinEntry{"Priors", name, prior.Description(), text})
	}
	for _, name := range study.Builtins() {
		text, err := study.Text(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, builtinEntry{"Experiments", name, study.Title(name), text})
	}
	return entries, nil
}

func writeEntries(w io.Writer, entries []builtinEntry) error {
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, entry := range entries {
		if i == 0 {
			fmt.Fprintln(grid, entry.heading)
		} else if entry.heading != entries[i-1].heading {
			fmt.Fprintf(grid, "\n%s\n", entry.heading)
		}
		fmt.Fprintf(grid, "  %s\t%s\n", entry.name, entry.description)
	}
	return grid.Flush()
}
