// Package discover finds a table's graph. It chooses the method, sets constant and copied columns aside,
// and turns the method's probabilities into edges. The methods are in the folders below it.
package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/diagnose"
	"github.com/etio/etio/internal/discover/lagged"
	"github.com/etio/etio/internal/discover/names"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// Options are those of etio.DiscoverOptions, which describes them.
type Options struct {
	Method, Weights, Effort string
	Knowledge               *graph.Knowledge
	Threshold               float64
	Seed                    uint64
	Progress                func(stage string, done, total int)
	Lags                    int
	UseNames                bool
	NameWeights             string
	Sparse                  bool
	// OpenWeights returns the content of a weight file, or of built-in weights.
	OpenWeights func(name string) ([]byte, error)
}

// Result is etio.Discovery, which describes it.
type Result struct {
	Graph          *graph.Graph
	Signs          []int
	Method         string
	RowsUsed       int
	Warnings       []table.Warning
	Suggested      []names.Suggestion
	SettledByNames []bool
	// Series is nil unless the table has a time.
	Series *lagged.Result
}

// Find estimates, for every pair of columns, the probability that one directly causes the other.
func Find(ctx context.Context, t *table.Table, options Options) (*Result, error) {
	if !(options.Threshold >= 0 && options.Threshold < 1) {
		return nil, fmt.Errorf("the threshold must lie between 0 and 1, not %v", options.Threshold)
	}
	// The answers for a series, and for clustered or weighted rows, are put together from matrices.
	options.Sparse = options.Sparse && t != nil && t.Design.Time == nil && t.Design.Weights == nil && worth.Clusters(t.Design) == nil
	method, estimator, err := chooseMethod(options)
	if err != nil {
		return nil, err
	}
	if err := t.CheckUsable(); err != nil {
		return nil, err
	}
	if err := checkTime(t, options); err != nil {
		return nil, err
	}
	dependence := series.DependentRows(t)
	t, err = worth.Observations(t)
	if err != nil {
		return nil, err
	}
	if err := checkSize(t, method, options.Sparse); err != nil {
		return nil, err
	}
	named, err := readNames(t, options)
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

	run := estimator.onRows
	if t.Design.Time != nil {
		run = estimator.onSeries
	}
	found, err := run(ctx, t, report.Keep, options)
	if err != nil {
		return nil, err
	}

	constraints := found.constraints
	threshold := cmp.Or(options.Threshold, 0.5)
	fromData, err := found.report(t.Names(), threshold, nil)
	if err != nil {
		return nil, err
	}
	g := fromData
	if options.UseNames {
		g, err = found.report(t.Names(), threshold, &named)
		if err != nil {
			return nil, err
		}
	}
	settled := names.Settled(g, fromData)
	if found.series != nil {
		addLagged(g, found.series)
	}
	return &Result{
		Graph: g, Signs: found.signs(g), Series: found.series, Method: method, RowsUsed: found.rowsUsed,
		Suggested: named.Suggest(g, constraints), SettledByNames: settled,
		Warnings: slices.Concat(t.Warnings, report.Warnings, dependence, found.warnings,
			diagnose.Density(len(g.Edges), len(report.Keep)), settledWarnings(g, settled)),
	}, nil
}

// A search is a method's estimate for a whole table, with what it takes to make a graph of it.
type search struct {
	estimate
	constraints *graph.Constraints
	signs       func(g *graph.Graph) []int
	series      *lagged.Result
}

// onRows runs the method on a table that has no time.
func (method estimator) onRows(ctx context.Context, t *table.Table, keep []int, options Options) (*search, error) {
	constraints, err := options.Knowledge.Resolve(t.Names())
	if err != nil {
		return nil, err
	}
	views, err := worth.NewViews(ctx, t, options.Seed)
	if err != nil {
		return nil, err
	}
	found, err := method.onViews(ctx, t, views, keep, constraints)
	if err != nil {
		return nil, err
	}
	found.warnings = slices.Concat(views.Warnings, found.warnings)
	return &search{estimate: found, constraints: constraints, signs: func(g *graph.Graph) []int { return signsInViews(views, g) }}, nil
}
