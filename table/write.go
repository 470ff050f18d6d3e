package table

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/formula"
)

// Writer writes rows as CSV: labels for levels, nothing for a missing cell, and the fewest digits
// that read back as the same number. Text that a spreadsheet would run as a formula gets a leading
// apostrophe, which this package's readers take off again.
type Writer struct {
	out     *bufio.Writer
	columns []Column // with their levels already quoted
	line    []byte
}

// NewWriter starts a file with the columns' names. It reads their levels too, but not their values.
func NewWriter(w io.Writer, columns []Column) *Writer {
	writer := &Writer{out: bufio.NewWriterSize(w, 64<<10), columns: make([]Column, len(columns))}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = quoteCell(column.Name, len(columns) == 1)
		writer.columns[i].Name = column.Name
		for _, level := range column.Levels {
			writer.columns[i].Levels = append(writer.columns[i].Levels, quoteCell(level, len(columns) == 1))
		}
	}
	_, _ = writer.out.WriteString(strings.Join(names, ",") + "\n") // Write and Flush repeat any error.
	return writer
}

// Write adds a row with one value for each column, coded as in Column.Values.
func (w *Writer) Write(row []float64) error {
	if len(row) != len(w.columns) {
		return fmt.Errorf("a row of %s for %s", plural(len(row), "value"), plural(len(w.columns), "column"))
	}
	line := w.line[:0]
	for i, value := range row {
		if i > 0 {
			line = append(line, ',')
		}
		switch column := &w.columns[i]; {
		case math.IsNaN(value):
		case math.IsInf(value, 0):
			return fmt.Errorf("column %q: the value is infinite", column.Name)
		case len(column.Levels) == 0:
			line = appendNumber(line, value)
		case column.isLevel(value):
			line = append(line, column.Levels[int(value)]...)
		default:
			return fmt.Errorf("column %q: %v is not an index into the %s", column.Name, value, plural(len(column.Levels), "level"))
		}
	}
	if len(line) < len(row) {
		line = append(line, "NaN"...) // readers skip a row of empty cells
	}
	w.line = append(line, '\n')
	_, err := w.out.Write(w.line)
	return err
}

// Flush must follow the last row.
func (w *Writer) Flush() error { return w.out.Flush() }

// WriteCSV writes the table's columns, and then those of its design, as a Writer does.
func (t *Table) WriteCSV(w io.Writer) error {
	columns := slices.Clip(t.Columns)
	for _, part := range t.Design.present() {
		if part.role != roleUnit || t.Design.Cluster == nil || t.Design.Cluster.Name != t.Design.Unit.Name {
			columns = append(columns, **part.column)
		}
	}
	for i := range columns {
		if len(columns[i].Values) != t.Rows() {
			return t.Validate()
		}
	}
	writer := NewWriter(w, columns)
	row := make([]float64, len(columns))
	for r := range t.Rows() {
		for i := range row {
			row[i] = columns[i].Values[r]
		}
		if err := writer.Write(row); err != nil {
			return err
		}
	}
	return writer.Flush()
}

func appendNumber(text []byte, value float64) []byte {
	if size := math.Abs(value); size != 0 && (size < 1e-5 || size >= 1e15) {
		return strconv.AppendFloat(text, value, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, value, 'f', -1, 64)
}

// quoteCell also quotes what could be taken for a sign of another dialect or format.
func quoteCell(text string, alone bool) string {
	text = formula.Escape(text)
	if strings.ContainsAny(text, ",;|\t\r\n\"") || strings.HasPrefix(strings.ToLower(text), "sep=") || refuseForeign([]byte(text)) != nil ||
		alone && strings.Contains(text, " ") || text != strings.TrimSpace(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
