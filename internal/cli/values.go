package cli

import (
	"io"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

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
