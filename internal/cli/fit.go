package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/words"
)

func fitCommand() *cobra.Command {
	var (
		flags           modelFlags
		saved, printout outputFlags
	)
	cmd := &cobra.Command{
		Use:   "fit TABLE -o FILE.etio",
		Short: "Fit a causal model and save it",
		Long: `Fit a causal model, save it, and print what each column's mechanism uses and how well it predicts
held-out rows. The saved model stands in for the table in sample, noise, counterfactual, effect, explain
and embed. It holds the table's rows, so share it only as you would the table.`,
		Example: `  etio fit table.csv -o model.etio
  etio fit table.csv --graph graph.dot --log income -o model.etio`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := printout.chosenFormat()
			if err != nil {
				return err
			}
			if saved.path == "" {
				return wrongCall(errors.New("name the file for the model, as in -o model.etio"))
			}
			source, err := flags.source(cmd, args[0])
			if err != nil {
				return err
			}
			answer, err := ask(cmd, (*api.Client).Fit, source)
			if err != nil {
				return err
			}
			printWarnings(cmd, answer.Warnings)
			err = saved.write(cmd, func(w io.Writer) error { return answer.Model.Save(cmd.Context(), w) })
			if err != nil || saved.path == "-" {
				return err
			}
			return writeAnswer(cmd, &printout, format, answer, func(w io.Writer) error { return writeSummary(w, answer) })
		},
	}
	printout.offered = []string{"text", "json"}
	cmd.Flags().StringVarP(&saved.path, "output", "o", "", "save the model in this `file`")
	cmd.Flags().StringVar(&printout.format, "format", "", "of the summary: text (default) or json")
	flags.register(cmd)
	return cmd
}

func graphSource(discovered bool) string {
	if discovered {
		return "discovered graph"
	}
	return "supplied graph"
}

func writeSummary(w io.Writer, summary *api.Fit) error {
	fmt.Fprintf(w, "%d columns, %d rows, %s with %d edges\n\n", len(summary.Nodes), summary.RowCount, graphSource(summary.Discovered),
		len(summary.Model.Graph().Edges)+len(summary.Model.Graph().Lagged))
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "column\tkind\tmechanism\tnetwork\theld-out score\tnoise\trows\tparents")
	for _, node := range summary.Nodes {
		network, score, noise := "-", "-", "-"
		if len(node.Parents) > 0 {
			network, score = fmt.Sprintf("%.0f%%", 100*node.NetworkWeight), fmt.Sprintf("%.3f", node.Score)
		}
		if node.Noise > 0 {
			noise = formatNumber(node.Noise)
		}
		if node.VaryingNoise {
			noise += ", varying"
		}
		if node.RankedNoise {
			noise += ", ranked"
		}
		for _, mass := range node.Masses {
			noise += ", mass at " + formatNumber(mass)
		}
		fmt.Fprintln(grid, strings.Join([]string{
			words.Printable(node.Name), node.Kind.String(), node.Mechanism, network, score, noise, fmt.Sprint(node.Rows), listNames(node.Parents),
		}, "\t"))
	}
	grid.Flush()
	_, err := io.WriteString(w, `
The score is R² on held-out rows, or for a discrete column the share of the log loss saved: 1 is perfect.
Network is Cond-FiP's weight in the prediction. Noise is a standard deviation in the column's units.
`)
	return err
}
