package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"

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

type rowSink interface {
	Write(row []float64) error
	finish(warnings []table.Warning) error
}

func newRowSink(w io.Writer, format string, columns []table.Column) rowSink {
	if format == "json" {
		return &jsonRows{w: w, columns: columns}
	}
	return csvRows{table.NewWriter(w, columns)}
}

type csvRows struct{ *table.Writer }

func (c csvRows) finish([]table.Warning) error { return c.Flush() }

// jsonRows writes {"rows": [[…], …], "columns": […], "format": 1, "warnings": […]}, the rows first
// since the warnings are known only after them.
type jsonRows struct {
	w       io.Writer
	columns []table.Column
	started bool
}

func (j *jsonRows) Write(row []float64) error {
	cells := make([]etio.Value, len(row))
	for i, value := range row {
		if cells[i].Number = value; j.columns[i].Levels != nil {
			cells[i].Label = j.columns[i].Levels[int(value)]
		}
	}
	line, err := json.Marshal(cells)
	if err != nil {
		return err
	}
	before := ","
	if !j.started {
		before, j.started = "{\n  \"rows\": [", true
	}
	_, err = fmt.Fprintf(j.w, "%s\n    %s", before, line)
	return err
}

func (j *jsonRows) finish(warnings []table.Warning) error {
	var rest bytes.Buffer
	err := writeJSON(&rest, struct {
		Columns []string `json:"columns"`
		envelope
	}{(&table.Table{Columns: j.columns}).Names(), newEnvelope(warnings)})
	if err == nil {
		_, err = fmt.Fprintf(j.w, "\n  ],%s", rest.Bytes()[len("{"):])
	}
	return err
}

// writeValues writes a small table of labels and numbers as CSV.
func writeValues(w io.Writer, names []string, rows [][]etio.Value) error {
	t := &table.Table{Columns: make([]table.Column, len(names))}
	for i, name := range names {
		column := &t.Columns[i]
		column.Name = name
		for _, row := range rows {
			value := row[i].Number
			if row[i].Label != "" {
				value, column.Levels = float64(len(column.Levels)), append(column.Levels, row[i].Label)
			}
			column.Values = append(column.Values, value)
		}
	}
	return t.WriteCSV(w)
}

// formatNumber gives about four significant digits, and all of a whole part up to a billion.
func formatNumber(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e9 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

func formatValue(value etio.Value) string {
	if value.Label != "" {
		return printable(value.Label)
	}
	return strconv.FormatFloat(value.Number, 'g', 7, 64)
}

// formatOutcome names a column, or the probability of its level.
func formatOutcome(column string, level *etio.Value) string {
	if level == nil {
		return printable(column)
	}
	return fmt.Sprintf("P(%s = %s)", printable(column), formatValue(*level))
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that does not exist
	}
}
