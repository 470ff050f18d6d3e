package timeline

import (
	"context"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/indep"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// Check tests the graph of a series, up to its longest lag or to 3. It also returns the names of the unrolled
// variables, of which the result speaks.
func Check(ctx context.Context, t *table.Table, g *graph.Graph, seed uint64) (*indep.Result, []string, error) {
	if err := series.CheckDesign(t); err != nil {
		return nil, nil, err
	}
	plan, err := NewPlan(ctx, t, g)
	if err != nil {
		return nil, nil, err
	}
	const leastLags = 3
	lags := leastLags
	for _, edge := range g.Lagged {
		lags = max(lags, edge.Lag)
	}
	l, err := plan.Lay(t, lags)
	if err != nil {
		return nil, nil, err
	}
	besides := make([][]int, len(t.Columns))
	for column, pasts := range plan.Pasts {
		for _, past := range pasts {
			if past.Column == column || past.Level {
				besides[column] = append(besides[column], l.Variable(past))
			}
		}
	}
	// Between a walk and a level, a cause at one lag shows at others: a level is the sum of its changes.
	spread := func(from, to int) {
		for lag := 1; lag <= lags && (plan.Baselines[from].Walk || plan.Baselines[to].Walk); lag++ {
			besides[to] = append(besides[to], l.Variable(Past{Column: from, Lag: lag}))
		}
	}
	for _, edge := range g.Edges {
		spread(edge.From, edge.To)
	}
	for _, edge := range g.Lagged {
		spread(edge.From, edge.To)
	}
	found, err := indep.CheckSeries(ctx, indep.Unrolled{Table: l.Table, Lags: lags, Besides: besides}, g, seed)
	if err == nil && found.Rows == l.Table.Rows() {
		found.Rows = t.Rows() // each unit's first row takes part as a past
	}
	return found, l.Table.Names(), err
}
