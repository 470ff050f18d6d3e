package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// section is a heading of the help, and the commands or flags under it.
type section struct{ title, names string }

func (s section) members() []string { return strings.Fields(s.names) }

var commandSections = []section{
	{"Start here", "discover effect serve report"},
	{"Test a graph, or find what changed", "check compare explain"},
	{"Work with a causal model", "fit sample counterfactual noise embed draw"},
	{"Train and evaluate networks", "simulate train eval study list"},
}

// otherFlags stands for the flags that no section names.
var otherFlags = section{title: "Flags"}

var (
	effectSections = []section{
		{"The question", "cause outcome from to where on by horizon row-effects"},
		{"What makes it causal", "randomized adjust adjust-all instrument graph outcome-last"},
	}
	tableSections = []section{
		{"What the rows are", "cluster unit time row-weights frequency intervened condition"},
		{"What you know of the graph", "forbid require knowledge"},
		{"Finding the graph", "use-names threshold effort lags method weights name-weights"},
		{"Choosing columns", "columns exclude keep type levels log"},
		{"Reading the file", "missing not-missing sheet header skip skip-footer separator decimal encoding"},
	}
)

// arrangeHelp adds the commands under their headings, and groups the flags of each.
func arrangeHelp(root *cobra.Command, subcommands []*cobra.Command) {
	for _, s := range commandSections {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title + ":"})
		for _, command := range subcommands {
			if slices.Contains(s.members(), command.Name()) {
				command.GroupID = s.title
			}
		}
	}
	root.AddCommand(subcommands...)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "Flags:\n{{.LocalFlags.FlagUsages", "{{flagSections .", 1))
}

func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("flagSections", flagSections)
}

// flagSections lists a command's flags with the commonest first.
func flagSections(cmd *cobra.Command) string {
	flags, sections := cmd.LocalFlags(), []section{otherFlags}
	if flags.Lookup("separator") != nil {
		sections = slices.Concat(sections, tableSections)
	}
	switch cmd.Name() {
	case "effect":
		sections = slices.Concat(effectSections, sections)
	case "report":
		sections = slices.Insert(sections, 1, effectSections...)
	}
	var text strings.Builder
	for _, s := range sections {
		own := pflag.NewFlagSet(s.title, pflag.ContinueOnError)
		own.SortFlags = false
		names := s.members()
		if s == otherFlags {
			names = unplacedFlags(flags, sections)
		}
		for _, name := range names {
			if flag := flags.Lookup(name); flag != nil {
				own.AddFlag(flag)
			}
		}
		if own.HasAvailableFlags() {
			text.WriteString(s.title + ":\n" + own.FlagUsages() + "\n")
		}
	}
	return text.String()
}

func unplacedFlags(flags *pflag.FlagSet, sections []section) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.ContainsFunc(sections, func(s section) bool { return slices.Contains(s.members(), flag.Name) }) {
			names = append(names, flag.Name)
		}
	})
	return names
}
