// Package timeline makes a causal model of time series out of one for independent rows. It unrolls the series into a
// table whose rows hold a step beside its past, and runs the mechanisms of that table forward in time.
package timeline

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// Plan is what was chosen from the data about a table's series. Saved models hold it.
type Plan struct {
	// Baselines and Pasts have an entry for each column. Pasts lists the earlier values that cause it.
	Baselines []Baseline
	Pasts     [][]Past
}

// Baseline is what time and the unit alone say of a numeric column, or of its logarithm if it asks for that.
// The mechanisms work on the rest. The zero value leaves a column as it is.
type Baseline struct {
	// Trend and Season are by row, and NaN where the column has no value.
	Trend, Season []float64
	Periods       []float64
	// Walk tells that the mechanisms work on the rest's changes.
	Walk bool
}

// Past is a column's value some steps back. For a random walk that is its change, unless Level is set.
type Past struct {
	Column, Lag int
	Level       bool
}

// ownLags is how far back a column's own past is looked for.
const ownLags = 13

// NewPlan finds each column's baseline and own lags. The graph has the table's columns as its variables.
func NewPlan(ctx context.Context, t *table.Table, g *graph.Graph) (*Plan, error) {
	axis, err := series.Place(t.Design)
	if err != nil {
		return nil, err
	}
	const leastRows = 20
	lag := 1
	for _, edge := range g.Lagged {
		lag = max(lag, edge.Lag)
	}
	if usable := axis.Following(lag); usable < leastRows {
		return nil, axis.TooShort(usable, leastRows)
	}
	reach := max(1, min(ownLags, len(axis.Rows)/20, len(axis.Rows)/len(axis.Units)/3))
	grid := axis.Grid(axis.Rows, max(lag, reach, series.MinReach))
	prepared, err := series.Prepare(ctx, grid, t.Columns, series.AsGiven)
	if err != nil {
		return nil, err
	}
	p := &Plan{}
	for j := range t.Columns {
		p.Baselines = append(p.Baselines, newBaseline(grid, &t.Columns[j], prepared[j]))
		p.Pasts = append(p.Pasts, choosePasts(j, g, prepared, reach))
	}
	return p, ctx.Err()
}

func newBaseline(grid *series.Grid, column *table.Column, prepared series.Prepared) Baseline {
	numeric := column.Kind == table.Continuous || column.Kind == table.Count
	if !numeric || prepared.Removed == nil && !prepared.Differenced && grid.Units == 1 {
		return Baseline{}
	}
	rest := prepared.Values
	if prepared.Differenced {
		rest = prepared.Level
	}
	b := Baseline{Trend: make([]float64, len(column.Values)), Season: make([]float64, len(column.Values)), Periods: prepared.Periods, Walk: prepared.Differenced}
	for _, slot := range grid.Slots {
		row := grid.Row[slot]
		if prepared.Season != nil {
			b.Season[row] = prepared.Scale * prepared.Season[slot]
		}
		b.Trend[row] = analysed(column, column.Values[row]) - prepared.Scale*rest[slot] - b.Season[row]
	}
	return b
}

func analysed(column *table.Column, value float64) float64 {
	if column.Log {
		return math.Log(value)
	}
	return value
}

// choosePasts takes the graph's lagged causes of a column and its own last value. It adds its own earlier values, and
// the levels of the random walks among its causes, as far as the data asks for them.
func choosePasts(column int, g *graph.Graph, prepared []series.Prepared, reach int) []Past {
	const ownCost, levelCost = 7, 12
	valuesOf := func(p Past) []float64 {
		if p.Level {
			return series.Shift(prepared[p.Column].Level, p.Lag)
		}
		return series.Shift(prepared[p.Column].Values, p.Lag)
	}
	pasts := []Past{{Column: column, Lag: 1}}
	var optional []Past
	var given, candidates [][]float64
	var costs []float64
	offer := func(p Past, cost float64) {
		if !p.Level || prepared[p.Column].Differenced {
			optional, candidates, costs = append(optional, p), append(candidates, valuesOf(p)), append(costs, cost)
		}
	}
	for _, edge := range g.Lagged {
		if edge.To == column && (edge.From != column || edge.Lag > 1) {
			pasts = append(pasts, Past{Column: edge.From, Lag: edge.Lag})
			offer(Past{edge.From, edge.Lag, true}, levelCost)
		}
	}
	for _, edge := range g.Edges {
		if edge.To == column {
			given = append(given, prepared[edge.From].Values)
			offer(Past{edge.From, 1, true}, levelCost)
		}
	}
	for lag := 2; lag <= reach; lag++ {
		offer(Past{Column: column, Lag: lag}, ownCost+2*math.Log(float64(lag)))
	}
	for _, p := range pasts {
		given = append(given, valuesOf(p))
	}
	// A walk that follows another's level shows it only beside its own.
	ownLevel := Past{column, 1, true}
	if prepared[column].Differenced {
		given = append(given, valuesOf(ownLevel))
	}
	for _, i := range series.Select(prepared[column].Values, given, candidates, costs) {
		pasts = append(pasts, optional[i])
	}
	if prepared[column].Differenced && slices.ContainsFunc(pasts, func(p Past) bool { return p.Level }) && !slices.Contains(pasts, ownLevel) {
		pasts = append(pasts, ownLevel)
	}
	return pasts
}

// Fits reports whether a stored plan is whole, and of that table.
func (p *Plan) Fits(t *table.Table) bool {
	columns := len(t.Columns)
	if t.Design.Time == nil || len(p.Baselines) != columns || len(p.Pasts) != columns {
		return false
	}
	for j, b := range p.Baselines {
		if len(b.Trend) != len(b.Season) || b.Trend != nil && len(b.Trend) != t.Rows() || slices.ContainsFunc(p.Pasts[j], func(past Past) bool {
			return past.Column < 0 || past.Column >= columns || past.Lag < 1 || past.Lag > graph.MaxLag
		}) {
			return false
		}
	}
	return true
}
