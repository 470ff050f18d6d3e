package cli

import (
	"github.com/spf13/cobra"

	"github.com/etio/etio/graph"
)

// graphFlag is --graph.
type graphFlag struct {
	path string
}

func (f *graphFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "graph", "", "the `file` with the causal graph: JSON, CSV edge list, DOT, GML, dagitty or Tetrad text")
}

// load reads the graph, or returns nil if the flag was not given.
func (f *graphFlag) load() (*graph.Graph, error) {
	if f.path == "" {
		return nil, nil
	}
	return graph.ReadFile(f.path)
}
