package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/draw"
)

func drawCommand() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "draw GRAPH",
		Short: "Draw a graph file, or put it in another format",
		Example: `  etio draw graph.json -o graph.svg
  etio draw graph.json --format dagitty`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := output.chosenFormat()
			if err != nil {
				return err
			}
			g, err := graph.ReadFile(args[0])
			if err != nil {
				return err
			}
			return output.write(cmd, func(w io.Writer) error {
				if format == "svg" {
					return draw.SVG(w, g, draw.Options{})
				}
				return g.Write(w, graph.Format(format))
			})
		},
	}
	output.register(cmd, "svg", "json", "csv", "dot", "gml", "dagitty", "tetrad")
	return cmd
}
