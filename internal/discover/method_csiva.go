package discover

import (
	"context"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/table"
)

func csivaEstimator(network *csiva.Network) estimator {
	return func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error) {
		probability, err := network.Probabilities(ctx, t)
		if err != nil {
			return estimate{}, err
		}
		// Each pair is conditioned on its forbidden directions being absent, which is exact for two columns.
		for a := range probability {
			for b := range probability {
				if ruledOut := probability[a][b]; constraints.Forbidden(a, b) && ruledOut < 1 {
					probability[a][b], probability[b][a] = 0, min(1, probability[b][a]/(1-ruledOut))
				}
			}
		}
		return estimate{probability: probability, rowsUsed: csiva.RowsUsed(t), warnings: limitWarnings(csiva.Architecture, t)}, nil
	}
}
