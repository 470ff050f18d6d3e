package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Design holds the columns that say what the rows are. None of them is a variable, none has a
// missing cell, and each is nil unless [Options] names it.
type Design struct {
	// Cluster is categorical, with any number of levels. Rows with one label may depend on each other.
	Cluster *Column
	// Unit is categorical too, and tells whose series each row belongs to. Units are clusters as well.
	Unit *Column
	// Time orders the rows. It holds numbers, or dates and periods as labels. The order of the labels
	// is that of time only if the column is ordinal.
	Time *Column
	// Weights are sampling weights, none below zero.
	Weights *Column
	// Frequency tells how many observations each row stands for: a whole number from zero up.
	Frequency *Column
}

// The settings that name the columns of a Design.
const (
	roleCluster   = "cluster"
	roleUnit      = "unit"
	roleTime      = "time"
	roleWeights   = "row_weights"
	roleFrequency = "frequency"
)

// designPart is a field of a Design, with the setting that names it.
type designPart struct {
	role   string
	column **Column
}

func (d *Design) parts() []designPart {
	return []designPart{{roleCluster, &d.Cluster}, {roleUnit, &d.Unit}, {roleTime, &d.Time}, {roleWeights, &d.Weights}, {roleFrequency, &d.Frequency}}
}

// present lists the parts that have a column.
func (d *Design) present() []designPart {
	return slices.DeleteFunc(d.parts(), func(part designPart) bool { return *part.column == nil })
}

// checkSecondRole refuses a column that already has the first role, unless the two go together.
func checkSecondRole(name, first, second string) error {
	if first == "" || first == roleCluster && second == roleUnit {
		return nil
	}
	return fmt.Errorf("column %q cannot serve as both `%s` and `%s`", name, first, second)
}

func (t *Table) validateDesign() error {
	roles := map[string]string{}
	for _, part := range t.Design.present() {
		column := *part.column
		switch {
		case column.Name == "":
			return fmt.Errorf("the column for `%s` has no name", part.role)
		case slices.Contains(t.Names(), column.Name):
			return fmt.Errorf("column %q cannot be both a variable and `%s`", column.Name, part.role)
		case len(column.Values) != t.Rows():
			return fmt.Errorf("column %q has %s but %q has %d", column.Name, plural(len(column.Values), "row"), t.Columns[0].Name, t.Rows())
		}
		if err := checkSecondRole(column.Name, roles[column.Name], part.role); err != nil {
			return err
		}
		roles[column.Name] = part.role
		if err := column.validateAs(part.role); err != nil {
			return err
		}
	}
	return nil
}

// validateAs checks a column of a Design.
func (c *Column) validateAs(role string) error {
	labelled, isAmount := len(c.Levels) > 0, role == roleWeights || role == roleFrequency
	switch {
	case isAmount && labelled:
		return fmt.Errorf("column %q has labels, and `%s` needs numbers", c.Name, role)
	case !isAmount && role != roleTime && !labelled:
		return fmt.Errorf("column %q has no levels, and `%s` needs them", c.Name, role)
	}
	for row, value := range c.Values {
		if err := checkDesignValue(role, value); err != nil {
			return &CellError{Row: row, Column: c.Name, Err: err}
		}
	}
	if err := c.validate(); err != nil {
		return err
	}
	switch {
	case isAmount && !slices.ContainsFunc(c.Values, func(value float64) bool { return value > 0 }):
		return fmt.Errorf("column %q is zero in every row, so `%s` leaves nothing to analyse", c.Name, role)
	case role == roleCluster && len(distinctUpTo(c.Values, 1)) < 2:
		return fmt.Errorf("column %q has one label in every row, and `cluster` needs at least two", c.Name)
	}
	return nil
}

func checkDesignValue(role string, value float64) error {
	switch {
	case math.IsNaN(value):
		return fmt.Errorf("the cell is missing, and `%s` needs one in every row", role)
	case role == roleWeights && value < 0:
		return errors.New("a weight cannot be negative")
	case role == roleFrequency && (value < 0 || value != math.Trunc(value)):
		return fmt.Errorf("%v is not a whole number from zero up, as `frequency` needs; `row_weights` takes fractions", value)
	}
	return nil
}

// observations counts each row as often as its frequency says.
func (t *Table) observations() float64 {
	if t.Design.Frequency == nil {
		return float64(t.Rows())
	}
	total := 0.0
	for _, count := range t.Design.Frequency.Values {
		total += count
	}
	return total
}
