// Package lagged finds the causal graph of time series.
//
// Time settles the direction of a link across steps, so those links are chosen by regressions of each column
// on the past of all. What the past leaves unexplained, the innovations, are independent rows, and a method
// for such rows finds the links within a step.
package lagged

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// Options are the settings of [Find].
type Options struct {
	// Lags is the largest lag to try. With zero the data chooses.
	Lags      int
	Threshold float64
	// Knowledge forbids an edge at every lag, and requires it at some lag.
	Knowledge *graph.Knowledge
	// Instant gives the probabilities of edges and of hidden common causes, which may be nil, among some columns
	// of a table of independent rows.
	Instant  func(ctx context.Context, t *table.Table, columns []int, constraints *graph.Constraints) (probability, confounded [][]float64, err error)
	Progress func(stage string, done, total int)
}

// Result is the answer of [Find], over all the table's columns.
type Result struct {
	// Probability and Confounded are of the pairs within a step, which Constraints bind.
	Probability, Confounded [][]float64
	Constraints             *graph.Constraints
	// Innovations holds what the past leaves unexplained of each column.
	Innovations *table.Table
	// Lagged holds the edges above the threshold, likeliest first, and Signs their trends. No column's own past is among them.
	Lagged []graph.LaggedEdge
	Signs  []int
	// Across[i][j] is the probability of i → j at its likeliest lag of one or more.
	Across [][]float64
	Lags   int

	Transforms []series.Transform
	Axis       *series.Axis
	RowsUsed   int
	Warnings   []table.Warning
}

// Find estimates the edges among the kept columns of a table that has a time.
func Find(ctx context.Context, t *table.Table, keep []int, options Options) (*Result, error) {
	known, err := resolve(options.Knowledge, t.Names())
	if err != nil {
		return nil, err
	}
	s, err := newSystem(ctx, t, keep, known.forbidden, options)
	if err != nil {
		return nil, err
	}
	if err := s.explain(ctx); err != nil {
		return nil, err
	}
	if options.Lags == 0 {
		s.narrowLags()
	}
	result := &Result{Constraints: known.forbidden, Lags: s.lags, Transforms: s.transforms, Axis: s.axis, RowsUsed: len(s.grid.Slots)}
	if err := s.withinStep(ctx, options.Instant, result); err != nil {
		return nil, err
	}
	links, err := s.acrossSteps(ctx, result.Probability)
	if err != nil {
		return nil, err
	}
	known.require(links, result)
	result.report(links, known.forbidden, options.Threshold)
	result.Warnings = s.warnings
	return result, nil
}

// A link is a cause, an effect and a lag.
type link struct{ from, to, lag int }

// support is what the data says of a link.
type support struct {
	probability float64
	sign        int
}

// unseen is the probability of a lagged pair that no equation found worth weighing.
const unseen = 1e-3

func (r *Result) report(links map[link]support, constraints *graph.Constraints, threshold float64) {
	r.Across = linalg.Square(len(r.Probability))
	for from, row := range r.Across {
		for to := range row {
			if from != to && !constraints.Forbidden(from, to) {
				row[to] = unseen
			}
		}
	}
	for l, found := range links {
		r.Across[l.from][l.to] = max(r.Across[l.from][l.to], found.probability)
		if found.probability > threshold {
			r.Lagged = append(r.Lagged, graph.LaggedEdge{From: l.from, To: l.to, Lag: l.lag, Probability: found.probability})
		}
	}
	slices.SortFunc(r.Lagged, func(a, b graph.LaggedEdge) int {
		return cmp.Or(cmp.Compare(b.Probability, a.Probability), a.From-b.From, a.To-b.To, a.Lag-b.Lag)
	})
	for _, edge := range r.Lagged {
		r.Signs = append(r.Signs, links[link{edge.From, edge.To, edge.Lag}].sign)
	}
}

func (s *system) warn(code string, columns []string, format string, arguments ...any) {
	s.warnings = append(s.warnings, table.Warning{Code: code, Columns: columns, Message: fmt.Sprintf(format, arguments...)})
}
