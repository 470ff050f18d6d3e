package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// question is what the commands that ask something of a model have in common.
type question struct {
	modelFlags
	output outputFlags
	format string
}

// attach makes cmd load the model of its one argument and then call ask.
func (q *question) attach(cmd *cobra.Command, formats []string, ask func(*etio.Model) error) *cobra.Command {
	q.output.register(cmd, formats...)
	q.register(cmd)
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if q.format, err = q.output.chosenFormat(); err != nil {
			return err
		}
		model, err := q.load(cmd, args[0])
		if err != nil {
			return err
		}
		return ask(model)
	}
	return cmd
}

var rowFormats = []string{"csv", "json"}

// writeTable writes an answer that is rows.
func (q *question) writeTable(cmd *cobra.Command, t *table.Table) error {
	return q.writeRows(cmd, func(use func(*table.Table) error) ([]table.Warning, error) { return t.Warnings, use(t) })
}

// writeRows writes the batches that produce hands over, at least one, as they come.
func (q *question) writeRows(cmd *cobra.Command, produce func(use func(*table.Table) error) ([]table.Warning, error)) error {
	return q.output.write(cmd, func(w io.Writer) error {
		var sink rowSink
		warnings, err := produce(func(batch *table.Table) error {
			if sink == nil {
				sink = newRowSink(w, q.format, batch.Columns)
			}
			row := make([]float64, len(batch.Columns))
			for r := range batch.Rows() {
				for i := range row {
					row[i] = batch.Columns[i].Values[r]
				}
				if err := sink.Write(row); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		printWarnings(cmd, warnings)
		return sink.finish(warnings)
	})
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that does not exist
	}
}
