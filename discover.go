package etio

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/diagnose"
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
	if !(options.Threshold >= 0 && options.Threshold < 1) {
		return nil, fmt.Errorf("the threshold must lie between 0 and 1, not %v", options.Threshold)
	}
	method, estimator, err := chooseMethod(options)
	if err != nil {
		return nil, err
	}
	if err := t.CheckUsable(); err != nil {
		return nil, err
	}
	constraints, err := options.Knowledge.Resolve(t.Names())
	if err != nil {
		return nil, err
	}
	report, err := diagnose.Table(ctx, t)
	if err != nil {
		return nil, err
	}
	if len(report.Keep) < 2 {
		return nil, fmt.Errorf("a table needs two usable columns, and all here but %q are constant or copies of it", t.Columns[report.Keep[0]].Name)
	}

	kept := &table.Table{Condition: t.Condition, Conditions: t.Conditions}
	for _, i := range report.Keep {
		kept.Columns = append(kept.Columns, t.Columns[i])
	}
	found, err := estimator(ctx, kept, constraints.Select(report.Keep))
	if err != nil {
		return nil, err
	}

	widen := func(m [][]float64) [][]float64 { return widened(m, report.Keep, len(t.Columns)) }
	g, err := graph.FromProbabilities(t.Names(), widen(found.probability), cmp.Or(options.Threshold, 0.5), constraints)
	if err != nil {
		return nil, err
	}
	g.Confounded = widen(found.confounded)
	return &Discovery{
		Graph: g, Signs: signs(t, g), Method: method, RowsUsed: found.rowsUsed,
		Warnings: slices.Concat(t.Warnings, report.Warnings, found.warnings),
	}, nil
}

// widened places probabilities over the kept columns, which may be nil, in a matrix over all columns.
func widened(m [][]float64, kept []int, columns int) [][]float64 {
	if m == nil {
		return nil
	}
	wide := make([][]float64, columns)
	for i := range wide {
		wide[i] = make([]float64, columns)
	}
	for i, row := range m {
		for j, x := range row {
			wide[kept[i]][kept[j]] = min(x, 1) // a sum of shares may round above 1
		}
	}
	return wide
}
