package discover

import (
	"context"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// onViews runs the method on the kept columns of t's views, and answers for all of t's columns. A pair
// that varies within clusters takes the answer of that view, if there is one.
func (method estimator) onViews(ctx context.Context, t *table.Table, views *worth.Views, keep []int, constraints *graph.Constraints) (estimate, error) {
	if views.Whole == t {
		return method.onColumns(ctx, t, keep, constraints)
	}
	found, err := method.onDrawnRows(ctx, views.Whole, keep, constraints)
	if err != nil || views.Within == nil {
		return found, err
	}
	within, err := method.onDrawnRows(ctx, views.Within, keep, constraints)
	if err != nil {
		return estimate{}, err
	}
	found.rowsUsed = within.rowsUsed
	for i := range t.Columns {
		for j := range t.Columns {
			if !views.Varies[i] || !views.Varies[j] {
				continue
			}
			found.probability[i][j] = within.probability[i][j]
			if found.confounded != nil && within.confounded != nil {
				found.confounded[i][j] = within.confounded[i][j]
			}
		}
	}
	return found, nil
}

// onDrawnRows leaves out the columns that are constants or copies in these rows alone.
func (method estimator) onDrawnRows(ctx context.Context, t *table.Table, keep []int, constraints *graph.Constraints) (estimate, error) {
	report, err := diagnose.Table(ctx, &table.Table{Columns: linalg.Pick(t.Columns, keep)})
	if err != nil {
		return estimate{}, err
	}
	if len(report.Keep) < 2 {
		return estimate{probability: widened([][]float64{}, nil, len(t.Columns)), rowsUsed: t.Rows()}, nil
	}
	return method.onColumns(ctx, t, linalg.Pick(keep, report.Keep), constraints)
}

func (method estimator) onColumns(ctx context.Context, t *table.Table, keep []int, constraints *graph.Constraints) (estimate, error) {
	kept := &table.Table{Columns: linalg.Pick(t.Columns, keep), Condition: t.Condition, Conditions: t.Conditions}
	found, err := method(ctx, kept, constraints.Select(keep))
	if err != nil {
		return estimate{}, err
	}
	found.widen(keep, len(t.Columns))
	return found, nil
}

// signsInViews reads each edge's sign in the view that gave the edge.
func signsInViews(views *worth.Views, g *graph.Graph) []int {
	found := signs(views.Whole, g)
	if views.Within == nil {
		return found
	}
	within := signs(views.Within, g)
	for e, edge := range g.Edges {
		if views.Varies[edge.From] && views.Varies[edge.To] {
			found[e] = within[e]
		}
	}
	return found
}
