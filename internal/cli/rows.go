package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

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
