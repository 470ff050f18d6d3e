package discover

import (
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/names"
	"github.com/etio/etio/internal/num/linalg"
)

// report turns a search into the graph to report. With names, their evidence is counted in.
func (s *search) report(variables []string, threshold float64, named *names.Evidence) (*graph.Graph, error) {
	if s.pairs != nil {
		pairs := s.pairs
		if named != nil {
			pairs = named.WeighPairs(pairs)
		}
		return graph.FromPairs(variables, pairs, threshold, s.constraints)
	}
	probability := s.probability
	if named != nil {
		probability = named.Weigh(probability)
	}
	g, err := graph.FromProbabilities(variables, probability, threshold, s.constraints)
	if err != nil {
		return nil, err
	}
	g.Confounded = s.confounded
	return g, nil
}

// widen renumbers an estimate over the kept columns as one over all columns.
func (e *estimate) widen(kept []int, columns int) {
	e.probability, e.confounded = widened(e.probability, kept, columns), widened(e.confounded, kept, columns)
	for i, p := range e.pairs {
		e.pairs[i] = graph.Pair{A: kept[p.A], B: kept[p.B], Forward: min(p.Forward, 1), Reverse: min(p.Reverse, 1), Confounded: min(p.Confounded, 1)}
	}
}

// widened places probabilities over the kept columns, which may be nil, in a matrix over all columns. It may reuse m.
func widened(m [][]float64, kept []int, columns int) [][]float64 {
	if m == nil {
		return nil
	}
	wide := m
	if len(m) < columns {
		wide = linalg.Square(columns)
	}
	for i, row := range m {
		for j, x := range row {
			wide[kept[i]][kept[j]] = min(x, 1) // a sum of shares may round above 1
		}
	}
	return wide
}
