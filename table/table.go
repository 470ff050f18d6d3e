// Package table holds typed columns of measurements and reads them from files.
//
// Get a [Table] from [ReadFile] or [Read], which recognise the format and dialect by themselves, or
// from [New] for numbers already in memory. A table takes eight bytes a cell.
package table

import (
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/base/suggest"
)

// Column is one variable.
type Column struct {
	Name string
	Kind Kind
	// Values holds a number per row, NaN where the cell is missing. Where Levels is set it is an
	// index into Levels; otherwise it is the number itself, in the table's units.
	Values []float64
	// Levels holds the labels of a categorical column, and of a binary or ordinal one given as text.
	Levels []string
	// Intervened marks the rows in which an experiment manipulated this variable. Nil means none.
	Intervened []bool
	// Log asks for the column, all of it positive, to be analysed as its logarithm. Values stay in the table's units.
	Log bool
}

// Table is a set of columns of equal length.
type Table struct {
	Columns []Column
	// Condition gives each row's experiment or batch as an index into Conditions. Nil means one condition.
	Condition  []int
	Conditions []string
	// Design says how the rows depend on each other, and what each stands for.
	Design Design
	// Warnings tells what the reader set aside or had to assume.
	Warnings []Warning
	// SetAside lists the file's columns that are not variables, such as identifiers and dates.
	SetAside []SetAside
	// Aside holds the cells of those that can tell which rows belong together: dates, and identifiers
	// that repeat. A column of more than 4,000 different labels is left out.
	Aside []Column
	// Source is nil unless Options.Thin has left rows out.
	Source *Source
}

// SetAside is a column that the reader left out.
type SetAside struct {
	Name string `json:"name"`
	// Reason is "identifier", "counter", "text", "date", "empty", "nested" or "unreadable".
	Reason string `json:"reason"`
}

// Warning is something a user should know before trusting an answer.
type Warning struct {
	// Code is stable, such as "constant-column"; Message is for people and may change.
	Code    string   `json:"code"`
	Columns []string `json:"columns"`
	Message string   `json:"message"`
}

// New makes a table of numeric columns, with NaN for a missing cell, and infers their kinds.
// The table shares the slices.
func New(names []string, columns [][]float64) (*Table, error) {
	if len(names) != len(columns) {
		return nil, fmt.Errorf("%s for %s", plural(len(names), "name"), plural(len(columns), "column"))
	}
	t := &Table{Columns: make([]Column, len(names))}
	for i, values := range columns {
		t.Columns[i] = Column{Name: names[i], Kind: inferKind(values), Values: values}
	}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	return t, nil
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0].Values)
}

// Names returns the columns' names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i := range t.Columns {
		names[i] = t.Columns[i].Name
	}
	return names
}

// Index returns the position of the named column. Its error suggests the nearest name, or tells why
// the column was set aside.
func (t *Table) Index(name string) (int, error) {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return i, nil
		}
	}
	for _, aside := range t.SetAside {
		if aside.Name == name {
			return 0, t.asideError(aside)
		}
	}
	for _, part := range t.Design.present() {
		if (*part.column).Name == name {
			return 0, fmt.Errorf("column %q serves as `%s`, so it is no variable", name, part.role)
		}
	}
	return 0, suggest.Unknown("column", name, t.Names())
}

// asideError repeats the reader's warning, which knows more than the reason does.
func (t *Table) asideError(aside SetAside) error {
	for _, warning := range t.Warnings {
		if warning.Code == aside.Reason+"-column" && slices.Equal(warning.Columns, []string{aside.Name}) {
			return errors.New(warning.Message)
		}
	}
	return fmt.Errorf("column %q is set aside: %s", aside.Name, describeAside(aside.Reason))
}
