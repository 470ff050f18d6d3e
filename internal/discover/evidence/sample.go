package evidence

import (
	"math"
	"math/rand/v2"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/kernel"
	"github.com/etio/etio/table"
)

// sample is the table as the statistics see it: canonical order, no gaps, every column in its basis.
type sample struct {
	rows    int
	columns []*column
	// searchBasis has the first searchFunctions functions of each column as its rows.
	searchBasis kernel.Matrix
	rankScores  rankScores
	groups      *groups // nil for a table of one condition
	constraints *graph.Constraints
	vectors     vectors
}

func newSample(work workforce, t *table.Table, options Options) (*sample, error) {
	sources, rows, err := canonicalOrder(work, t, options.Start)
	if err != nil {
		return nil, err
	}
	s := &sample{rows: len(rows), rankScores: newRankScores(len(rows)), constraints: options.Constraints, vectors: vectors{length: len(rows)}}
	for position, source := range sources {
		c := newColumn(&t.Columns[source], rows)
		c.source = source
		if options.Version >= TraitsVersion {
			c.recorded = newRecorded(c.values)
		}
		if options.Unskew {
			c.unskew()
		}
		c.fillAtRandom(rand.New(rand.NewPCG(options.Start, uint64(position))))
		s.columns = append(s.columns, c)
	}
	s.groups = newGroups(t, rows, s.columns)
	if context := s.groups.contextColumn(); context != nil {
		context.recorded = newRecorded(context.values)
		s.columns = append(s.columns, context)
	}

	functions := searchFunctions * len(s.columns)
	s.searchBasis = kernel.Matrix{Rows: functions, Cols: s.rows, Stride: aligned(s.rows), Data: make([]float32, functions*aligned(s.rows))}
	if err := work.each("expanding columns", len(s.columns), func(_, i int) error {
		c := s.columns[i]
		for f := range c.basis {
			if f < searchFunctions {
				c.basis[f] = s.searchBasis.Row(i*searchFunctions + f)
			} else {
				c.basis[f] = s.vectors.take()
			}
		}
		c.expand(&s.rankScores)
		return nil
	}); err != nil {
		return nil, err
	}
	return s, s.scoreCategories(work)
}

func newColumn(source *table.Column, rows []int) *column {
	c := &column{values: make([]float64, len(rows)), categorical: source.Kind == table.Categorical}
	for i, row := range rows {
		c.values[i] = source.Values[row]
		if source.Log {
			c.values[i] = math.Log(c.values[i])
		}
		if math.IsNaN(c.values[i]) {
			c.observed = c.observed.without(i, len(rows))
		}
		if source.Intervened != nil && source.Intervened[row] {
			c.natural = c.natural.without(i, len(rows))
		}
	}
	return c
}

func (s *sample) forbidden(from, to int) bool {
	a, b := s.columns[from].source, s.columns[to].source
	return b == Context || (a != Context && s.constraints.Forbidden(a, b))
}

func (s *sample) required(from, to int) bool {
	a, b := s.columns[from].source, s.columns[to].source
	return a != Context && b != Context && s.constraints.Required(a, b)
}
