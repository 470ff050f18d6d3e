package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/draw"
)

type discoverFlags struct {
	input  sourceFlags
	method methodFlags
	output outputFlags
	shard  shardFlag
}

func discoverCommand() *cobra.Command {
	var flags discoverFlags
	cmd := &cobra.Command{
		Use:   "discover TABLE…",
		Short: "Find which column causes which, and how sure that is",
		Long: `Find which column causes which, and how sure that is. TABLE may be - for standard input.

With several tables, -o names a folder that gets a file for each. A rerun skips those that are done,
and a table that cannot be used does not stop the rest.`,
		Example: `  etio discover table.csv
  etio discover table.xlsx --exclude id --forbid '*->age' -o graph.svg
  etio discover cells.csv --intervened target --format json
  etio discover sales.csv --time month --unit store
  etio discover tables/*.csv -o graphs --format json --shard 1/4`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := flags.method.check(); err != nil {
				return err
			}
			if len(paths) > 1 || flags.shard.text != "" {
				return flags.discoverMany(cmd, paths)
			}
			format, err := flags.output.chosenFormat()
			if err != nil {
				return err
			}
			answer, err := ask(cmd, (*api.Client).Discover, flags.request(paths[0], format))
			if err != nil {
				return err
			}
			printWarnings(cmd, answer.Warnings)
			return flags.output.write(cmd, func(w io.Writer) error { return writeDiscovery(w, format, answer) })
		},
	}
	flags.output.register(cmd, "text", "json", "csv", "dot", "gml", "dagitty", "tetrad", "svg")
	flags.method.register(cmd)
	cmd.Flags().BoolVar(&flags.method.options.Sparse, "sparse", false, "in JSON, list the pairs worth a look in place of the full matrices, for very wide tables")
	flags.input.register(cmd)
	flags.shard.register(cmd)
	return cmd
}

func (f *discoverFlags) request(path, format string) api.DiscoverRequest {
	const leastListed = 0.001
	options := f.method.options
	options.Sparse = options.Sparse || (format == "text" || format == "csv") && options.Threshold >= leastListed
	return api.DiscoverRequest{Source: f.input.source(path), Options: options}
}

func writeDiscovery(w io.Writer, format string, answer *api.Discovery) error {
	switch format {
	case "text":
		return discovered{answer.Found, answer.Table, answer.RowCount, answer.UsedNames}.writeText(w)
	case "json":
		return api.WriteJSON(w, answer)
	case "svg":
		options := draw.Options{Signs: answer.Found.Signs}
		if answer.Found.Series != nil {
			options.LaggedSigns = answer.Found.Series.LaggedSigns
		}
		return draw.SVG(w, answer.Found.Graph, options)
	default:
		return answer.Found.Graph.Write(w, graph.Format(format))
	}
}
