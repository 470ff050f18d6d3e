// Package series puts a table's rows in time order, and prepares series for regression on their past.
//
// [Order] ranks the distinct times, which is all that a panel needs. [Place] finds the step between
// the times too, so that a lag is a fixed length of time and a gap stays a gap.
package series

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/table"
)

// Axis tells where each row of a table lies in time.
type Axis struct {
	// Units holds the units' labels in sorted order. A table without units has one, labelled "".
	Units []string
	// Unit and Step give each row's index into Units, and its step counted from the earliest time.
	Unit, Step []int
	// Rows lists the table's rows by unit, and within a unit by step.
	Rows []int
	// Steps is one more than the last step.
	Steps int
	// Clock tells the length of a step. Only [Place] sets it.
	Clock Clock
	// Uneven is the share of the intervals that are no whole number of steps, and were rounded to one.
	Uneven float64

	time *table.Column
}

// Periods returns each row's rank among the distinct times of a column, and those times as written.
// Times may repeat. Its errors are of type [fault.TimeError].
func Periods(time *table.Column) (period []int, labels []string, err error) {
	r, err := read(time)
	if err != nil {
		return nil, nil, err
	}
	period = ranks(r.at)
	if r.otherwise != nil && !slices.Equal(period, ranks(r.otherwise)) {
		return nil, nil, ambiguous(time, r)
	}
	labels = make([]string, slices.Max(period)+1)
	for row, p := range period {
		labels[p] = written(time, row)
	}
	return period, labels, nil
}

// Order makes each distinct time one step, however far apart they are. No unit may have a time twice.
func Order(design table.Design) (*Axis, error) {
	if design.Time == nil {
		return nil, errNoTime
	}
	period, labels, err := Periods(design.Time)
	if err != nil {
		return nil, err
	}
	return arrange(design, period, len(labels))
}

var errNoTime = errors.New("the rows have no order in time; name the column that gives it with `time`")

func arrange(design table.Design, period []int, periods int) (*Axis, error) {
	a := &Axis{Units: []string{""}, Unit: make([]int, len(period)), Step: period, Rows: make([]int, len(period)), Steps: periods, time: design.Time}
	if design.Unit != nil {
		a.Units, a.Unit = sortedUnits(design.Unit)
	}
	for row := range a.Rows {
		a.Rows[row] = row
	}
	compare := func(i, j int) int { return cmp.Or(a.Unit[i]-a.Unit[j], period[i]-period[j]) }
	slices.SortStableFunc(a.Rows, compare)
	for k := 1; k < len(a.Rows); k++ {
		first, second := a.Rows[k-1], a.Rows[k]
		if compare(first, second) != 0 {
			continue
		}
		advice := "; if the table holds several series, name the column that tells them apart with `unit`"
		if design.Unit != nil {
			advice = fmt.Sprintf(", both of %s %q; a unit can have one row at a time", design.Unit.Name, a.Units[a.Unit[first]])
		}
		return nil, timeError(design.Time, "repeated", "the time %q repeats, in rows %d and %d%s", written(design.Time, first), first+1, second+1, advice)
	}
	if periods < 2 {
		return nil, timeError(design.Time, "short", "too few steps: every row has the time %q", written(design.Time, 0))
	}
	return a, nil
}

func sortedUnits(column *table.Column) (labels []string, unit []int) {
	byRow := make([]string, len(column.Values))
	for row := range byRow {
		byRow[row] = written(column, row)
	}
	return slices.Compact(slices.Sorted(slices.Values(byRow))), ranks(byRow)
}

func ranks[T cmp.Ordered](values []T) []int {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	rank := make([]int, len(values))
	for i, value := range values {
		rank[i], _ = slices.BinarySearch(distinct, value)
	}
	return rank
}

func ambiguous(column *table.Column, r reading) error {
	row := 0
	for r.at[row] == r.otherwise[row] {
		row++
	}
	const layout = "2 January 2006"
	return timeError(column, "ambiguous", "the day and month are ambiguous: %q may be %s or %s, and no other date tells which; write the dates as year-month-day",
		written(column, row), instant(r.at[row]).Format(layout), instant(r.otherwise[row]).Format(layout))
}

// When returns a row's time as the table has it.
func (a *Axis) When(row int) string { return written(a.time, row) }

// Label returns the time of a step as the table has it, or "" if no row lies there.
func (a *Axis) Label(step int) string {
	row := slices.Index(a.Step, step)
	if row < 0 {
		return ""
	}
	return a.When(row)
}

// TooShort returns the error for a series that has fewer usable steps than a question needs.
func (a *Axis) TooShort(usable, needed int) error {
	return timeError(a.time, "short", "too few steps: %d of the %d rows have the earlier steps that the lags need (a step is %s), and at least %d must",
		usable, len(a.Rows), a.Clock, needed)
}

// TooShortAround returns the error for a series that has too few usable steps on either side of a row.
func (a *Axis) TooShortAround(row, needed int) error {
	return timeError(a.time, "short", "too few steps: a switch at %q needs at least %d steps with values before it, and some from then on", a.When(row), needed)
}
