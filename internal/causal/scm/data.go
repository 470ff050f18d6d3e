package scm

import (
	"fmt"
	"math"

	"github.com/etio/etio/table"
)

// Data is a table as the mechanisms see it.
type Data struct {
	Variables []Variable
	Rows      int
	// condition is nil unless the rows come from several conditions.
	condition  []int
	conditions int
	format1    bool
}

// NewData profiles a valid table, which it shares.
func NewData(t *table.Table) (*Data, error) {
	d := &Data{Rows: t.Rows()}
	for _, column := range t.Columns {
		v := newVariable(column)
		if v.Gaps == d.Rows {
			return nil, fmt.Errorf("column %q has no values to fit; leave it out", column.Name)
		}
		if math.IsInf(v.High-v.Low, 0) {
			return nil, fmt.Errorf("the values of column %q are too large to work with; rescale them", column.Name)
		}
		d.Variables = append(d.Variables, v)
	}
	if len(t.Conditions) > 1 && t.Condition != nil {
		d.condition, d.conditions = t.Condition, len(t.Conditions)
	}
	return d, nil
}

// Frame returns the table's own rows.
func (d *Data) Frame() Frame {
	frame := make(Frame, len(d.Variables))
	for i := range frame {
		frame[i] = d.Variables[i].Values
	}
	return frame
}

// origins returns the row of the table that each of a frame's first rows stands for, or nil if the frame does not say.
func (d *Data) origins(frame Frame, rows int) []int {
	if len(frame) == len(d.Variables) {
		return nil
	}
	return whole(frame[len(d.Variables)][:rows])
}
