package discover

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/lagged"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

func checkTime(t *table.Table, options Options) error {
	switch {
	case t.Design.Time != nil:
		return series.CheckDesign(t)
	case options.Lags != 0:
		return errors.New("`lags` needs the column that orders the rows; name it with `time`")
	}
	return nil
}

// onSeries finds the edges across steps, and runs the method for those within one.
func (method estimator) onSeries(ctx context.Context, t *table.Table, keep []int, options Options) (*search, error) {
	var warnings []table.Warning
	found, err := lagged.Find(ctx, t, keep, lagged.Options{
		Lags: options.Lags, Threshold: cmp.Or(options.Threshold, 0.5), Knowledge: options.Knowledge, Progress: options.Progress,
		Instant: func(ctx context.Context, innovations *table.Table, columns []int, constraints *graph.Constraints) ([][]float64, [][]float64, error) {
			within, err := method.onDrawnRows(ctx, innovations, columns, constraints)
			warnings = within.warnings
			return within.probability, within.confounded, err
		},
	})
	if err != nil {
		return nil, err
	}
	return &search{
		estimate:    estimate{probability: found.Probability, confounded: found.Confounded, rowsUsed: found.RowsUsed, warnings: slices.Concat(found.Warnings, warnings)},
		constraints: found.Constraints, series: found,
		signs: func(g *graph.Graph) []int { return signs(found.Innovations, g) },
	}, nil
}

// addLagged makes g, the graph within a step, that of the series.
func addLagged(g *graph.Graph, found *lagged.Result) {
	g.Lagged, g.Lags, g.Summary = found.Lagged, found.Lags, make([][]float64, len(g.Variables))
	for from, row := range found.Across {
		for to, across := range row {
			g.Summary[from] = append(g.Summary[from], max(across, g.Probability[from][to]))
		}
	}
}
