package series

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/table"
)

// Grid lays the units' series end to end, a slot a step, so that a lag is a shift. Empty slots stand
// before each unit and in each gap, and keep a lag of up to Reach from crossing either.
type Grid struct {
	Reach int
	// Row gives each slot's row in the table, or -1.
	Row []int
	// Slots lists the slots that have a row, and Unit and Step say where each of those lies.
	Slots, Unit, Step []int
	// Units is one more than the highest unit.
	Units int
}

// Grid lays out some of the rows, which are in the order of a.Rows.
func (a *Axis) Grid(rows []int, reach int) *Grid {
	g := &Grid{Reach: reach}
	first := a.Steps
	for _, row := range rows {
		first = min(first, a.Step[row])
	}
	for k, row := range rows {
		empty := reach
		if k > 0 && a.Unit[row] == a.Unit[rows[k-1]] {
			empty = min(reach, a.Step[row]-a.Step[rows[k-1]]-1)
		} else {
			g.Units++
		}
		g.Row = append(g.Row, slices.Repeat([]int{-1}, empty)...)
		g.Slots, g.Unit, g.Step = append(g.Slots, len(g.Row)), append(g.Unit, g.Units-1), append(g.Step, a.Step[row]-first)
		g.Row = append(g.Row, row)
	}
	return g
}

// Latest returns at most that many of a.Rows: whole units while they fit, and then the end of one.
func (a *Axis) Latest(limit int) []int { return a.Rows[max(0, len(a.Rows)-limit):] }

// Missing returns the number of steps that lie in gaps within the units' series.
func (a *Axis) Missing() int {
	missing := 0
	for k := 1; k < len(a.Rows); k++ {
		row, previous := a.Rows[k], a.Rows[k-1]
		if a.Unit[row] == a.Unit[previous] {
			missing += a.Step[row] - a.Step[previous] - 1
		}
	}
	return missing
}

// Following returns the number of rows whose unit has a row that many steps earlier.
func (a *Axis) Following(lag int) int {
	count := 0
	for _, row := range a.Rows {
		_, found := slices.BinarySearchFunc(a.Rows, row, func(other, row int) int {
			return cmp.Or(a.Unit[other]-a.Unit[row], a.Step[other]+lag-a.Step[row])
		})
		if found {
			count++
		}
	}
	return count
}

// Warnings tells of gaps, and of times that keep to no step.
func (a *Axis) Warnings() []table.Warning {
	var warnings []table.Warning
	warn := func(code, format string, arguments ...any) {
		warnings = append(warnings, table.Warning{Code: code, Columns: []string{a.time.Name}, Message: fmt.Sprintf(format, arguments...)})
	}
	if missing := a.Missing(); missing > 0 {
		warn("time-gaps", "%q goes in steps of %s, and %d of them have no row; they are treated as gaps, so a lag always spans the same time", a.time.Name, a.Clock, missing)
	}
	if a.Uneven > 0.05 {
		warn("uneven-time", "%.0f%% of the intervals in %q are no whole number of its usual step, %s, and were rounded to one; lags are therefore approximate",
			100*a.Uneven, a.time.Name, a.Clock)
	}
	return warnings
}

// Spread returns a column's values by slot, with NaN in the empty ones.
func (g *Grid) Spread(byRow []float64) []float64 {
	bySlot := g.Blank()
	for _, slot := range g.Slots {
		bySlot[slot] = byRow[g.Row[slot]]
	}
	return bySlot
}

// Blank returns NaN for every slot.
func (g *Grid) Blank() []float64 { return slices.Repeat([]float64{math.NaN()}, len(g.Row)) }

// Shift returns the values that many slots earlier, or later if lag is negative.
func Shift(values []float64, lag int) []float64 {
	shifted := slices.Repeat([]float64{math.NaN()}, len(values))
	for slot := max(0, lag); slot < len(values)+min(0, lag); slot++ {
		shifted[slot] = values[slot-lag]
	}
	return shifted
}

// Changes returns each value less the one before.
func Changes(values []float64) []float64 {
	changes := Shift(values, 1)
	for slot, value := range values {
		changes[slot] = value - changes[slot]
	}
	return changes
}

// Filled returns the values with 0 for NaN.
func Filled(values []float64) []float64 {
	filled := make([]float64, len(values))
	for slot, value := range values {
		if !math.IsNaN(value) {
			filled[slot] = value
		}
	}
	return filled
}

// Observed returns the values that are not NaN.
func Observed(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }
