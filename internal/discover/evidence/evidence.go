// Package evidence turns a table into the numbers that pairnet reads: a row for each column, and a
// row for each ordered pair of columns that might be linked.
//
// The steps: put rows and columns in a canonical order, expand each
// column in a basis, impute, screen candidate neighbours, search causal orders, refine the graphs
// found under richer likelihoods, and describe every pair by what those fits say of it. Nothing
// depends on names, units, or the order of rows and columns.
package evidence

import (
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

// The versions of the evidence. Weights record the one that they were trained on, so a released
// version never changes: new features come as a new version.
const (
	FirstVersion = 1
	// TraitsVersion adds [Evidence.NodeTraits], [Evidence.PairTraits] and [Evidence.Unrelated].
	TraitsVersion = 2
	LatestVersion = TraitsVersion
)

// Context stands in [Evidence.Columns] for the node that holds each row's experiment or batch.
const Context = -1

// Evidence describes a table as a graph of nodes and ordered pairs of them.
type Evidence struct {
	// Columns gives each node's column in the table, or Context.
	Columns []int
	// Rows is the number of rows used.
	Rows int
	// Pair p is From[p] → To[p], and Reverse[p] is the pair in the other direction. Pairs are sorted;
	// those from node i are First[i] ≤ p < First[i+1].
	From, To, Reverse, First []int
	// Forbidden and Required tell what the knowledge says of each pair.
	Forbidden, Required []bool
	// Split marks the nodes whose values fall into groups far apart, for no recorded reason.
	Split []bool
	// NodeFeatures has NodeWidth numbers a node, and PairFeatures has PairWidth numbers a pair.
	NodeFeatures, PairFeatures []float32
	// NodeTraits has NodeTraitWidth numbers a node, and PairTraits has PairTraitWidth numbers a pair.
	NodeTraits, PairTraits []float32
	// Unrelated marks the pairs that show no association when the other columns are left aside.
	Unrelated []bool
}

// Options are for Compute. The zero value means the first version and no knowledge, on one goroutine.
type Options struct {
	Version     int
	Constraints *graph.Constraints
	Workers     int
	// Start seeds the order from which the searches start, and which rows of a long table are used.
	Start uint64
	// Unskew describes skewed columns on a logarithmic scale.
	Unskew bool
	// Progress may be called from several goroutines.
	Progress func(stage string, done, total int)
}

// Compute returns the evidence of a valid table with at least two columns.
func Compute(ctx context.Context, t *table.Table, options Options) (*Evidence, error) {
	work := workforce{ctx, max(1, options.Workers), options.Progress}
	s, err := newSample(work, t, options)
	if err != nil {
		return nil, err
	}
	defer s.vectors.release()
	if err := s.impute(work); err != nil {
		return nil, err
	}
	survey, err := s.survey(work)
	if err != nil {
		return nil, err
	}
	candidates, err := s.screen(work, survey)
	if err != nil {
		return nil, err
	}
	searches, err := s.searchOrders(work, survey, candidates, options.Start)
	if err != nil {
		return nil, err
	}
	pairs := s.choosePairs(candidates, searches)
	refined, err := s.refineGraphs(work, pairs, searches, options.Start)
	if err != nil {
		return nil, err
	}
	if pairs, err = s.addJointCauses(work, pairs, refined); err != nil {
		return nil, err
	}
	pairs = refined[0].withInteracting(pairs)
	e, partials := s.layOut(pairs), s.partials(survey.whole)
	if options.Version >= TraitsVersion {
		if err := s.describeTraits(work, e, survey, partials); err != nil {
			return nil, err
		}
	}
	return e, s.describe(work, e, pairs, searches, refined, partials)
}

func (s *sample) layOut(pairs []pair) *Evidence {
	e := &Evidence{Rows: s.rows, First: []int{0}}
	for from, list := range neighbours(pairs, len(s.columns)) {
		for _, to := range list {
			e.From, e.To = append(e.From, from), append(e.To, to)
			e.Forbidden = append(e.Forbidden, s.forbidden(from, to))
			e.Required = append(e.Required, s.required(from, to))
		}
		e.First = append(e.First, len(e.From))
		e.Columns = append(e.Columns, s.columns[from].source)
	}
	for p := range e.From {
		e.Reverse = append(e.Reverse, e.index(e.To[p], e.From[p]))
	}
	return e
}

// index returns the number of a pair that is present.
func (e *Evidence) index(from, to int) int {
	offset, _ := slices.BinarySearch(e.To[e.First[from]:e.First[from+1]], to)
	return e.First[from] + offset
}

// workforce is how one call of Compute spreads, cancels and reports its work.
type workforce struct {
	ctx      context.Context
	workers  int
	progress func(stage string, done, total int)
}

func (w workforce) each(stage string, count int, job func(worker, index int) error) error {
	return parallel.ForWorkers(w.ctx, w.workers, count, func(worker, index int) error {
		if w.progress != nil {
			w.progress(stage, index, count)
		}
		return job(worker, index)
	})
}
