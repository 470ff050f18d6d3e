package api

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// Rows is an answer that is a table, of any length: it is written a batch at a time.
type Rows struct {
	client *Client
	// produce hands over at least one batch, and then returns the warnings.
	produce func(use func(batch *table.Table) error) ([]table.Warning, error)
}

func (c *Client) rowsOf(t *table.Table, err error) (*Rows, error) {
	if err != nil {
		return nil, err
	}
	return &Rows{c, func(use func(*table.Table) error) ([]table.Warning, error) { return t.Warnings, use(t) }}, nil
}

// WriteCSV writes the rows under a header, and returns the warnings.
func (r *Rows) WriteCSV(w io.Writer) ([]table.Warning, error) {
	var writer *table.Writer
	envelope, err := r.each(func(columns []table.Column, row []float64) error {
		if writer == nil {
			writer = table.NewWriter(w, columns)
		}
		return writer.Write(row)
	})
	if err != nil {
		return nil, err
	}
	return envelope.Warnings, writer.Flush()
}

// WriteJSON writes {"rows": [[…], …], "columns": […], "format": 1, "warnings": […]}, and returns the
// warnings. The rows come first, since the warnings are known only after them.
func (r *Rows) WriteJSON(w io.Writer) ([]table.Warning, error) {
	var names []string
	envelope, err := r.each(func(columns []table.Column, row []float64) error {
		before := ","
		if names == nil {
			before = "{\n  \"rows\": ["
			names = (&table.Table{Columns: columns}).Names()
		}
		line, err := json.Marshal(cellsOf(columns, row))
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(w, "%s\n    %s", before, line)
		return err
	})
	if err != nil {
		return nil, err
	}
	var rest bytes.Buffer
	err = WriteJSON(&rest, struct {
		Columns []string `json:"columns"`
		Envelope
	}{names, envelope})
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(w, "\n  ],%s", rest.Bytes()[len("{"):])
	return envelope.Warnings, err
}

// WriteBinary writes the cells row by row as little-endian float64, a label as its index among the levels;
// then JSON with the columns' names, kinds and levels, and the warnings; then that JSON's length as a float64.
func (r *Rows) WriteBinary(w io.Writer) ([]table.Warning, error) {
	type column struct {
		Name   string     `json:"name"`
		Kind   table.Kind `json:"kind"`
		Levels []string   `json:"levels,omitempty"`
	}
	var last []table.Column
	var encoded []byte
	write := func(numbers ...float64) error {
		encoded = encoded[:0]
		for _, number := range numbers {
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(number))
		}
		_, err := w.Write(encoded)
		return err
	}
	envelope, err := r.each(func(columns []table.Column, row []float64) error {
		last = columns
		return write(row...)
	})
	if err != nil {
		return nil, err
	}
	trailer := struct {
		Envelope
		Columns []column `json:"columns"`
	}{Envelope: envelope}
	for _, c := range last {
		trailer.Columns = append(trailer.Columns, column{c.Name, c.Kind, c.Levels})
	}
	text, err := json.Marshal(trailer)
	if err != nil {
		return nil, err
	}
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	return envelope.Warnings, write(float64(len(text)))
}

func (r *Rows) each(use func(columns []table.Column, row []float64) error) (Envelope, error) {
	warnings, err := r.produce(func(batch *table.Table) error {
		columns := withUnitAndTime(batch)
		row := make([]float64, len(columns))
		for number := range batch.Rows() {
			for i := range row {
				row[i] = columns[i].Values[number]
			}
			if err := use(columns, row); err != nil {
				return err
			}
		}
		return nil
	})
	return r.client.Envelope(warnings), err
}

// withUnitAndTime returns a table's columns, after those that place the rows of a series.
func withUnitAndTime(t *table.Table) []table.Column {
	var columns []table.Column
	for _, column := range []*table.Column{t.Design.Unit, t.Design.Time} {
		if column != nil {
			columns = append(columns, *column)
		}
	}
	return append(columns, t.Columns...)
}

func cellsOf(columns []table.Column, row []float64) []etio.Value {
	cells := make([]etio.Value, len(row))
	for i, value := range row {
		cells[i].Number = value
		if columns[i].Levels != nil {
			cells[i].Label = columns[i].Levels[int(value)]
		}
	}
	return cells
}
