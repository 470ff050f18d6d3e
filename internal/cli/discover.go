package cli

import (
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/table"
)

type discoverFlags struct {
	table     tableFlags
	knowledge knowledgeFlags
	method    methodFlags
	output    outputFlags
	shard     shardFlag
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
			progress := newProgress(cmd)
			answer, err := flags.discover(cmd, paths[0], progress.update)
			progress.finish()
			if err != nil {
				return err
			}
			printWarnings(cmd, answer.Warnings)
			return flags.output.write(cmd, func(w io.Writer) error { return answer.write(w, format) })
		},
	}
	flags.output.register(cmd, "text", "json", "csv", "dot", "gml", "dagitty", "tetrad", "svg")
	flags.method.register(cmd)
	flags.knowledge.register(cmd)
	flags.table.register(cmd)
	flags.shard.register(cmd)
	return cmd
}

// discovered is a table with its graph.
type discovered struct {
	*etio.Discovery
	table *table.Table
}

func (f *discoverFlags) discover(cmd *cobra.Command, path string, progress func(string, int, int)) (discovered, error) {
	t, err := f.table.read(cmd, path)
	if err != nil {
		return discovered{}, err
	}
	options := f.method.options
	options.Progress = progress
	if options.Knowledge, err = f.knowledge.load(t.Names(), f.table.leftOut(t)...); err != nil {
		return discovered{}, err
	}
	if err := t.CheckUsable(); err != nil {
		return discovered{}, inFile(path, err)
	}
	found, err := etio.Discover(cmd.Context(), t, options)
	return discovered{found, t}, err
}

func (d discovered) write(w io.Writer, format string) error {
	switch format {
	case "text":
		return d.writeText(w)
	case "json":
		return d.writeJSON(w)
	case "svg":
		return draw.SVG(w, d.Graph, draw.Options{Signs: d.Signs})
	default:
		return d.Graph.Write(w, graph.Format(format))
	}
}

func (d discovered) writeJSON(w io.Writer) error {
	type column struct {
		Name    string     `json:"name"`
		Kind    table.Kind `json:"kind"`
		Missing int        `json:"missing"`
	}
	columns := make([]column, len(d.table.Columns))
	for i, c := range d.table.Columns {
		columns[i] = column{Name: c.Name, Kind: c.Kind}
		for _, x := range c.Values {
			if math.IsNaN(x) {
				columns[i].Missing++
			}
		}
	}
	return writeJSON(w, struct {
		graph.Document
		Method   string           `json:"method"`
		RowCount int              `json:"row_count"`
		RowsUsed int              `json:"rows_used"`
		Columns  []column         `json:"columns"`
		SetAside []table.SetAside `json:"set_aside"`
		Warnings []table.Warning  `json:"warnings"`
	}{d.Graph.Document(), d.Method, d.table.Rows(), d.RowsUsed, columns,
		append([]table.SetAside{}, d.table.SetAside...), newEnvelope(d.Warnings).Warnings})
}
