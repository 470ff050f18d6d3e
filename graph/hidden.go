package graph

import (
	"cmp"
	"slices"
)

// HiddenCause is a pair of variables, A < B, that may share a cause outside the graph.
type HiddenCause struct {
	A, B        int
	Probability float64
}

// HiddenCauses returns the pairs whose entry in Confounded is above one half, likeliest first.
func (g *Graph) HiddenCauses() []HiddenCause {
	var pairs []HiddenCause
	for a, row := range g.Confounded {
		for b := a + 1; b < len(row); b++ {
			if row[b] > 0.5 {
				pairs = append(pairs, HiddenCause{a, b, row[b]})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y HiddenCause) int { return cmp.Compare(y.Probability, x.Probability) })
	return pairs
}
