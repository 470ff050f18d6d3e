package discover

import (
	"context"
	"runtime"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/discover/pairnet"
	"github.com/etio/etio/table"
)

// searchStarts returns over how many searches to average. A small table gets several for little time,
// and a narrow one, whose searches are quick at any length, at least one on each scale.
func searchStarts(t *table.Table, effort string) int {
	const (
		cellsToSpend = 60_000
		most, high   = 4, 16
		narrow       = 30
	)
	if effort == "high" {
		return high
	}
	least := 1
	if len(t.Columns) <= narrow {
		least = 2
	}
	return max(least, min(most, cellsToSpend/(len(t.Columns)*max(t.Rows(), 500))))
}

func pairnetEstimator(network *pairnet.Network, options Options) estimator {
	return func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error) {
		rows, columns := t.Rows(), len(t.Columns)
		prediction, err := network.Predict(ctx, t, evidence.Options{
			Constraints: constraints, Workers: runtime.GOMAXPROCS(0), Start: options.Seed << 8, Progress: options.Progress,
		}, searchStarts(t, options.Effort))
		if err != nil {
			return estimate{}, err
		}
		found := estimate{rowsUsed: evidence.RowsUsed(rows, columns), warnings: unfamiliarWarnings(t, prediction)}
		if options.Sparse {
			found.pairs = append([]graph.Pair{}, prediction.Pairs...)
		} else {
			found.probability, found.confounded = prediction.Matrices()
		}
		return found, nil
	}
}
