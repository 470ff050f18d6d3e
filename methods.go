package etio

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/evidence"
	"github.com/etio/etio/internal/model/pairnet"
	"github.com/etio/etio/internal/nn"
	"github.com/etio/etio/internal/suggest"
	"github.com/etio/etio/internal/train"
	"github.com/etio/etio/table"
)

// estimate is what a method says of a table. Only probability is never nil.
type estimate struct {
	probability, confounded, trend [][]float64
	rowsUsed                       int
	warnings                       []table.Warning
}

// estimator is a method, ready to run on a table without constant or copied columns.
type estimator func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error)

var (
	networkMethods = []string{"pairnet"}
	efforts        = []string{"normal", "high"}
)

func chooseMethod(options DiscoverOptions) (string, estimator, error) {
	if options.Effort != "" && !slices.Contains(efforts, options.Effort) {
		return "", nil, suggest.Unknown("effort", options.Effort, efforts)
	}
	if options.Method != "" && !slices.Contains(networkMethods, options.Method) {
		return "", nil, suggest.Unknown("method", options.Method, networkMethods)
	}

	name := cmp.Or(options.Weights, options.Method, "pairnet")
	content, _, err := builtinOrFile("weights", name, weightsFile)
	if err != nil {
		return "", nil, err
	}
	method, run, err := loadNetwork(content, options)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, err)
	}
	return method, run, nil
}

func loadNetwork(content []byte, options DiscoverOptions) (string, estimator, error) {
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return "", nil, err
	}
	architecture := weights.Metadata[train.ArchitectureKey]
	if options.Method != "" && options.Method != architecture {
		return "", nil, fmt.Errorf("the weights are for %s, not %s", architecture, options.Method)
	}
	switch architecture {
	case "pairnet":
		network, err := pairnet.Load(weights)
		return architecture, pairnetEstimator(network, options), err
	default:
		return "", nil, fmt.Errorf("the weights are for %s, which does not discover graphs", architecture)
	}
}

func pairnetEstimator(network *pairnet.Network, options DiscoverOptions) estimator {
	return func(ctx context.Context, t *table.Table, constraints *graph.Constraints) (estimate, error) {
		starts := 1
		if options.Effort == "high" {
			starts = 12
		}
		prediction, err := network.Predict(ctx, t, evidence.Options{
			Constraints: constraints, Workers: runtime.GOMAXPROCS(0), Start: options.Seed << 8, Progress: options.Progress,
		}, starts)
		if err != nil {
			return estimate{}, err
		}
		return estimate{
			probability: prediction.Probability, confounded: prediction.Confounded, trend: prediction.Trend,
			rowsUsed: evidence.RowsUsed(t.Rows(), len(t.Columns)),
		}, nil
	}
}
