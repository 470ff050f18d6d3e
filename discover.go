package etio

import (
	"context"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover"
	"github.com/etio/etio/table"
)

// DiscoverOptions are the settings of [Discover]. The zero value suits most tables.
type DiscoverOptions struct {
	// Method is one of [MethodNames]: "pairnet" (the default), "csiva", or the classical "lingam", "cam",
	// "nogam" and "grandag". With Weights, the default is the architecture that they name.
	Method string
	// Weights names a weight file, or built-in weights, to use in place of the method's own.
	Weights string
	// Knowledge steers the search: a forbidden edge gets probability 0, and a required one 1.
	Knowledge *graph.Knowledge
	// Threshold is the probability, of both directions together, above which a pair is an edge. Zero means 0.5.
	Threshold float64
	// Effort is "normal" (the default) or "high", which averages pairnet over many more searches.
	Effort string
	Seed   uint64
	// Progress, if set, hears of the stages of long work, perhaps from several goroutines at once.
	Progress func(stage string, done, total int)
}

// Discovery is the answer of [Discover].
type Discovery struct {
	// Graph has the table's columns as its variables, in their order. A constant column or an exact
	// copy, which a warning names, has no edges.
	Graph *graph.Graph
	// Signs has an entry for each edge of Graph: 1 if the effect rises with the cause, −1 if it falls,
	// with its other parents held fixed, and 0 if there is no clear trend or either is categorical.
	Signs  []int
	Method string
	// RowsUsed is less than the table's rows where each search took a subsample, chosen by content.
	RowsUsed int
	// Warnings includes those of the table's reader.
	Warnings []table.Warning
}

// Discover estimates, for every pair of columns, the probability that one directly causes the other.
// The answer does not depend on the columns' names or units, on the order of rows or columns, or on
// the number of cores.
func Discover(ctx context.Context, t *table.Table, options DiscoverOptions) (*Discovery, error) {
	found, err := discover.Find(ctx, t, options.internal())
	if err != nil {
		return nil, err
	}
	return &Discovery{Graph: found.Graph, Signs: found.Signs, Method: found.Method, RowsUsed: found.RowsUsed, Warnings: found.Warnings}, nil
}

// MethodNames returns the choices of [DiscoverOptions].Method.
func MethodNames() []string { return discover.MethodNames() }

func (o DiscoverOptions) internal() discover.Options {
	return discover.Options{
		Method: o.Method, Weights: o.Weights, Effort: o.Effort, Knowledge: o.Knowledge,
		Threshold: o.Threshold, Seed: o.Seed, Progress: o.Progress, OpenWeights: openWeights,
	}
}
