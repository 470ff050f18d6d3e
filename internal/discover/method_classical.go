package discover

import (
	"context"
	"fmt"
	"math"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/baseline"
	"github.com/etio/etio/table"
)

func classicalEstimator(method baseline.Method, options Options) estimator {
	return func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error) {
		columns := make([][]float64, len(t.Columns))
		for i, c := range t.Columns {
			columns[i] = make([]float64, len(c.Values))
			for row, x := range c.Values {
				if math.IsNaN(x) {
					return estimate{}, fmt.Errorf("%s needs complete columns, and %q is missing in row %d; the default method takes gaps", options.Method, c.Name, row+1)
				}
				if c.Log {
					x = math.Log(x)
				}
				columns[i][row] = x
			}
		}
		parents, err := method(ctx, columns, func(from, to int) bool { return !constraints.Forbidden(from, to) }, options.Seed)
		if err != nil {
			return estimate{}, err
		}

		found := estimate{rowsUsed: t.Rows(), warnings: append(limitWarnings(options.Method, t), table.Warning{
			Code:    "no-probabilities",
			Message: options.Method + " gives one graph and no measure of doubt: its probabilities are only 0 and 1",
		})}
		for range columns {
			found.probability = append(found.probability, make([]float64, len(columns)))
		}
		for child, own := range parents {
			for _, parent := range own {
				found.probability[parent][child] = 1
			}
		}
		return found, nil
	}
}
