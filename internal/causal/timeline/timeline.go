package timeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// Timeline is a table laid out in time by a plan.
type Timeline struct {
	plan *Plan
	// Table is the unrolled one: the table's columns less their baselines, and then a column for each of pasts.
	Table  *table.Table
	pasts  []Past
	source *table.Table
	Axis   *series.Axis
	grid   *series.Grid
	// rest holds each column less its baseline, by slot.
	rest [][]float64
}

// Lay unrolls the table with the plan's pasts and, beside those, with all columns up to a lag, which may be 0.
func (p *Plan) Lay(t *table.Table, lags int) (*Timeline, error) {
	axis, err := series.Place(t.Design)
	if err != nil {
		return nil, err
	}
	l := &Timeline{plan: p, source: t, Axis: axis, Table: &table.Table{}}
	for lag := 1; lag <= lags; lag++ {
		for column := range t.Columns {
			l.pasts = append(l.pasts, Past{Column: column, Lag: lag})
		}
	}
	for _, past := range slices.Concat(p.Pasts...) {
		lags = max(lags, past.Lag)
		if !slices.Contains(l.pasts, past) {
			l.pasts = append(l.pasts, past)
		}
	}
	l.grid = axis.Grid(axis.Rows, lags+1)
	for j := range t.Columns {
		rest := slices.Clone(t.Columns[j].Values)
		for row, trend := range p.Baselines[j].Trend {
			rest[row] = analysed(&t.Columns[j], rest[row]) - trend - p.Baselines[j].Season[row]
		}
		l.rest = append(l.rest, l.grid.Spread(rest))
	}
	l.unroll()
	return l, nil
}

func (l *Timeline) unroll() {
	slots := slices.DeleteFunc(slices.Clone(l.grid.Slots), func(slot int) bool { return l.grid.Row[slot-1] < 0 })
	add := func(p Past) {
		source := &l.source.Columns[p.Column]
		column := table.Column{Name: l.name(p), Values: make([]float64, len(slots))}
		if l.plan.Baselines[p.Column].Trend == nil {
			column.Kind, column.Levels, column.Log = source.Kind, source.Levels, source.Log
		}
		for i, slot := range slots {
			column.Values[i] = l.value(l.rest[p.Column], p, slot)
		}
		l.Table.Columns = append(l.Table.Columns, column)
	}
	for column := range l.source.Columns {
		add(Past{Column: column})
	}
	for _, p := range l.pasts {
		add(p)
	}
}

func (l *Timeline) name(p Past) string {
	name := l.source.Columns[p.Column].Name
	if p.Lag == 0 {
		return name
	}
	if p.Level {
		name = "level of " + name
	}
	name = fmt.Sprintf("%s (t-%d)", name, p.Lag)
	for slices.Contains(l.Table.Names(), name) {
		name += "'"
	}
	return name
}

// value returns what the mechanisms see of a column's rest, looking back from a slot.
func (l *Timeline) value(rest []float64, p Past, slot int) float64 {
	if l.plan.Baselines[p.Column].Walk && !p.Level {
		return rest[slot-p.Lag] - rest[slot-p.Lag-1]
	}
	return rest[slot-p.Lag]
}

// Variable returns the column of the unrolled table that holds a past, or -1.
func (l *Timeline) Variable(p Past) int {
	at := slices.Index(l.pasts, p)
	if at < 0 {
		return -1
	}
	return len(l.source.Columns) + at
}

// Causes returns, for each of the table's columns, the unrolled ones that hold its pasts.
func (l *Timeline) Causes() [][]int {
	causes := make([][]int, len(l.plan.Pasts))
	for column, pasts := range l.plan.Pasts {
		for _, p := range pasts {
			causes[column] = append(causes[column], l.Variable(p))
		}
	}
	return causes
}

// Graph returns that of the unrolled table, given the table's own.
func (l *Timeline) Graph(g *graph.Graph) *graph.Graph {
	unrolled := &graph.Graph{Variables: l.Table.Names(), Edges: slices.Clone(g.Edges)}
	for column, causes := range l.Causes() {
		for _, cause := range causes {
			unrolled.Edges = append(unrolled.Edges, graph.Edge{From: cause, To: column, Probability: 1, Decided: true})
		}
	}
	return unrolled
}

// unitSlots returns, for each unit, its first slot and the one after its last.
func (l *Timeline) unitSlots() [][2]int {
	spans := make([][2]int, l.grid.Units)
	for i, slot := range slices.Backward(l.grid.Slots) {
		span := &spans[l.grid.Unit[i]]
		span[0], span[1] = slot, max(span[1], slot+1)
	}
	return spans
}

// filled returns a unit's values from the grid's reach before its first slot. A gap has the last value before it, or
// the first after if there is none, or else the column's first.
func (l *Timeline) filled(values []float64, span [2]int) []float64 {
	own := slices.Clone(values[span[0]-l.grid.Reach : span[1]])
	isValue := func(value float64) bool { return !math.IsNaN(value) }
	last := 0.0
	if at := slices.IndexFunc(own, isValue); at >= 0 {
		last = own[at]
	} else if at := slices.IndexFunc(values, isValue); at >= 0 {
		last = values[at]
	}
	for i, value := range own {
		if isValue(value) {
			last = value
		}
		own[i] = last
	}
	return own
}

// blank returns a table with the source's columns, and room for that many rows.
func (l *Timeline) blank(rows int) *table.Table {
	t := &table.Table{Columns: slices.Clone(l.source.Columns)}
	for j := range t.Columns {
		t.Columns[j].Values = make([]float64, rows)
	}
	return t
}
