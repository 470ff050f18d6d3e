package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
)

// sourceFlags say how to read a table, and what is known of its graph.
type sourceFlags struct {
	table         tableFlags
	knowledgePath string
	knowledge     graph.Knowledge
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	collect := func(into *[]graph.Link) func(string) error {
		return func(value string) error {
			link, err := graph.ParseLink(value)
			*into = append(*into, link)
			return err
		}
	}
	cmd.Flags().StringVar(&f.knowledgePath, "knowledge", "", "a `file` of tiers and of forbidden and required edges, in YAML or Tetrad's format")
	cmd.Flags().Func("forbid", "rule out the edge `'a->b'`, where * matches any text; repeats", collect(&f.knowledge.Forbidden))
	cmd.Flags().Func("require", "insist on the edge `'a->b'`; repeats", collect(&f.knowledge.Required))
	f.table.register(cmd)
}

func (f *sourceFlags) source(path string) api.Source {
	return api.Source{Path: path, Reading: f.table.options, KnowledgePath: f.knowledgePath, Knowledge: f.knowledge}
}

func registerGraph(cmd *cobra.Command, into *api.GraphSource) {
	cmd.Flags().StringVar(&into.GraphPath, "graph", "", "the `file` with the causal graph: JSON, CSV edge list, DOT, GML, dagitty or Tetrad text")
}
