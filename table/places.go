package table

import (
	"errors"
	"fmt"
	"sort"
)

// CellError is a cell that cannot be read, or that its column cannot hold.
type CellError struct {
	// Row is the cell's index in Column.Values.
	Row int
	// Line is the file's line, or the row of a sheet or Parquet file, counted from 1. It is 0 if the
	// table is not being read from a file.
	Line   int
	Column string
	// Err says what is wrong with the cell.
	Err error

	inText bool
}

func (e *CellError) Error() string {
	noun, number := "row", e.Line
	if e.inText {
		noun = "line"
	}
	if e.Line == 0 {
		number = e.Row + 1
	}
	return fmt.Sprintf("%s %d, column %q: %v", noun, number, e.Column, e.Err)
}

func (e *CellError) Unwrap() error { return e.Err }

// places maps the table's rows to the file's lines.
type places struct {
	noun string // what the file calls a line
	// From rows[k] on, lines count up from lines[k].
	rows, lines []int
}

func (p *places) add(row, line int) {
	if last := len(p.rows) - 1; last < 0 || line-p.lines[last] != row-p.rows[last] {
		p.rows, p.lines = append(p.rows, row), append(p.lines, line)
	}
}

func (p *places) line(row int) int {
	k := sort.SearchInts(p.rows, row+1) - 1
	return p.lines[k] + row - p.rows[k]
}

func (p *places) of(row int) string { return fmt.Sprintf("%s %d", p.noun, p.line(row)) }

// locate gives a CellError its place in the file, and passes other errors on.
func (r *reading) locate(err error) error {
	bad, ok := errors.AsType[*CellError](err)
	if ok {
		bad.Line, bad.inText = r.places.line(bad.Row), r.separator != 0
	}
	return err
}

func (r *reading) faultFor(c *rawColumn, row int, cause error) error {
	return r.locate(&CellError{Row: row, Column: c.name, Err: cause})
}

func (r *reading) fault(c *rawColumn, row int, format string, arguments ...any) error {
	return r.faultFor(c, row, fmt.Errorf(format, arguments...))
}
