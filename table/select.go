package table

import (
	"fmt"
	"slices"
)

// Select returns a table of the given rows, which may repeat, with their conditions, intervention
// marks and design. Kinds and levels stay as they are.
func (t *Table) Select(rows []int) *Table {
	selected := *t
	selected.Columns, selected.Aside = slices.Clone(t.Columns), slices.Clone(t.Aside)
	for _, columns := range [][]Column{selected.Columns, selected.Aside} {
		for j := range columns {
			columns[j] = columns[j].selectRows(rows)
		}
	}
	selected.Condition = gather(t.Condition, rows)
	for _, part := range selected.Design.present() {
		*part.column = new((*part.column).selectRows(rows))
	}
	return &selected
}

// Expand turns a frequency table into one with a row for each observation. Any other table is
// returned as it is.
func (t *Table) Expand() (*Table, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if t.Design.Frequency == nil {
		return t, nil
	}
	// A few rows can ask for any amount of memory, so the limit is lower than a file's.
	const mostCells = 100_000_000
	total := t.observations()
	cells := total * float64(len(t.Columns)+1)
	if cells > mostCells {
		return nil, pastLimit("cells", mostCells, cells,
			fmt.Sprintf("the frequencies in column %q add up to %.4g rows, past the limit of 100 million cells", t.Design.Frequency.Name, total))
	}
	if err := checkMemory(int(total), len(t.Columns)+1, 1); err != nil {
		return nil, err
	}
	rows := make([]int, 0, int(total))
	for row, count := range t.Design.Frequency.Values {
		for range int(count) {
			rows = append(rows, row)
		}
	}
	uncounted := *t
	uncounted.Design.Frequency = nil
	return uncounted.Select(rows), nil
}

func (c *Column) selectRows(rows []int) Column {
	selected := *c
	selected.Values, selected.Intervened = gather(c.Values, rows), gather(c.Intervened, rows)
	return selected
}

func gather[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = values[row]
	}
	return gathered
}
