package table

import (
	"errors"
	"fmt"
	"math"

	"github.com/etio/etio/internal/base/words"
)

// minRows is the fewest rows that any analysis takes.
const minRows = 20

// Validate checks what the fields' comments promise. Tables from New and the readers always pass.
func (t *Table) Validate() error {
	if t == nil || len(t.Columns) == 0 {
		return errors.New("the table has no columns")
	}
	seen := make(map[string]bool, len(t.Columns))
	for i := range t.Columns {
		column := &t.Columns[i]
		if column.Name == "" {
			return fmt.Errorf("column %d has no name", i+1)
		}
		if seen[column.Name] {
			return fmt.Errorf("two columns are named %q", column.Name)
		}
		seen[column.Name] = true
		if len(column.Values) != t.Rows() {
			return fmt.Errorf("column %q has %s but %q has %d", column.Name, plural(len(column.Values), "row"), t.Columns[0].Name, t.Rows())
		}
		if err := column.validate(); err != nil {
			return err
		}
	}
	if t.Condition != nil && len(t.Condition) != t.Rows() {
		return fmt.Errorf("the table has %s but a condition for %d", plural(t.Rows(), "row"), len(t.Condition))
	}
	for row, condition := range t.Condition {
		if condition < 0 || condition >= len(t.Conditions) {
			return fmt.Errorf("row %d: condition %d is not an index into the %s", row+1, condition, plural(len(t.Conditions), "condition"))
		}
	}
	for _, column := range t.Aside {
		if len(column.Values) != t.Rows() {
			return fmt.Errorf("column %q has %s but %q has %d", column.Name, plural(len(column.Values), "row"), t.Columns[0].Name, t.Rows())
		}
	}
	return t.validateDesign()
}

func (c *Column) validate() error {
	if err := c.validateKind(); err != nil {
		return fmt.Errorf("column %q: %w", c.Name, err)
	}
	if c.Intervened != nil && len(c.Intervened) != len(c.Values) {
		return fmt.Errorf("column %q: %s but intervention marks for %d", c.Name, plural(len(c.Values), "row"), len(c.Intervened))
	}
	if row, fault := c.firstBadValue(); fault != "" {
		return &CellError{Row: row, Column: c.Name, Err: errors.New(fault)}
	}
	return nil
}

func (c *Column) validateKind() error {
	labelled := len(c.Levels) > 0
	switch {
	case int(c.Kind) >= len(kindNames):
		return fmt.Errorf("unknown kind %d", c.Kind)
	case labelled && (c.Kind == Continuous || c.Kind == Count):
		return fmt.Errorf("%s, but with levels", c.Kind)
	case !labelled && c.Kind == Categorical:
		return errors.New("categorical, but without levels")
	case c.Kind == Binary && len(c.Levels) > 2:
		return fmt.Errorf("binary, but with %d levels", len(c.Levels))
	case c.Kind == Binary && !labelled && len(distinctUpTo(c.Values, 2)) > 2:
		return errors.New("binary, but with more than two values")
	case labelled && c.Log:
		return errors.New("labels have no logarithm")
	}
	seen := make(map[string]bool, len(c.Levels))
	for _, level := range c.Levels {
		if level == "" {
			return errors.New("a level has an empty label")
		}
		if seen[level] {
			return fmt.Errorf("two levels are labelled %q", level)
		}
		seen[level] = true
	}
	return nil
}

// firstBadValue finds the first value that the column cannot hold, and says what is wrong with it.
func (c *Column) firstBadValue() (row int, fault string) {
	labelled, count := len(c.Levels) > 0, c.Kind == Count
	for row, value := range c.Values {
		switch {
		case math.IsNaN(value):
		case math.IsInf(value, 0):
			return row, "the value is infinite"
		case labelled && !c.isLevel(value):
			return row, fmt.Sprintf("%v is not an index into the %s", value, plural(len(c.Levels), "level"))
		case count && (value < 0 || value != math.Trunc(value)):
			return row, fmt.Sprintf("%v is not a count (a whole number from zero up)", value)
		case c.Log && value <= 0:
			return row, fmt.Sprintf("%v has no logarithm; `log` needs positive values", value)
		}
	}
	return 0, ""
}

func (c *Column) isLevel(value float64) bool {
	return value >= 0 && value < float64(len(c.Levels)) && value == math.Trunc(value)
}

// CheckUsable is Validate and what every analysis needs besides: 20 rows, and two columns that vary.
// A frequency table's rows count as often as it says.
func (t *Table) CheckUsable() error {
	if err := t.Validate(); err != nil {
		return err
	}
	rows := t.observations()
	if rows < minRows {
		message := fmt.Sprintf("too few rows: the table has %v, and at least %d are needed", rows, minRows)
		for _, warning := range t.Warnings {
			if warning.Code == possibleFrequency {
				message += "; " + warning.Message
			}
		}
		return errors.New(message)
	}
	var unusable []string
	usable := 0
	for i := range t.Columns {
		if len(distinctUpTo(t.Columns[i].Values, 1)) > 1 {
			usable++
		} else {
			unusable = append(unusable, fmt.Sprintf("%q (constant)", t.Columns[i].Name))
		}
	}
	if usable >= 2 {
		return nil
	}
	for _, aside := range t.SetAside {
		unusable = append(unusable, fmt.Sprintf("%q (%s)", aside.Name, aside.Reason))
	}
	message := fmt.Sprintf("too few columns: the table has %s, and at least two are needed", plural(usable, "usable column"))
	if len(unusable) > 0 {
		message += "; not usable: " + words.Some(unusable)
	}
	return errors.New(message)
}
