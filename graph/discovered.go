package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Discovered reports whether g is what discovery made of its probability matrix, so that the matrix
// says how sure each edge, and each lack of one, is. That holds for a graph that was saved and read
// back. It stops holding once an edge is added, removed, turned or settled by hand: the edges are
// then what the author stands by.
func (g *Graph) Discovered() bool {
	g = g.dense()
	if g.Probability == nil {
		return false
	}
	const rounding = 1e-3 // a file may have passed through a tool that keeps four decimals
	linked := g.skeleton()
	var decided closure
	// closesCycle excuses an edge that FromProbabilities has left out or undecided.
	closesCycle := func(edge Edge) bool {
		if decided == nil {
			decided = g.decidedClosure()
		}
		return decided[edge.To].has(edge.From)
	}
	for _, edge := range g.Edges {
		want := likelierWay(edge.From, edge.To, g.Probability[edge.From][edge.To], g.Probability[edge.To][edge.From])
		if want.From != edge.From && !edge.Decided {
			edge = edge.turned()
		}
		switch {
		case want.From != edge.From, edge.Doubt != NoDoubt, want.Adjacent() == 0, want.Adjacent() < g.Threshold-rounding:
			return false
		case math.Abs(want.Probability-edge.Probability) > rounding, math.Abs(want.Reverse-edge.Reverse) > rounding:
			return false
		case want.Decided == edge.Decided, math.Abs(want.share()-decidedShare) < rounding:
		case edge.Decided || !closesCycle(want):
			return false
		}
	}
	threshold := cmp.Or(g.Threshold, defaultThreshold)
	for i, row := range g.Probability {
		for j, forward := range row[:i] {
			reverse := g.Probability[j][i]
			if forward+reverse <= threshold+rounding || linked[i].has(j) {
				continue
			}
			if min(forward, reverse) > 0 || !closesCycle(likelierWay(i, j, forward, reverse)) {
				return false
			}
		}
	}
	return true
}

func (g *Graph) decidedClosure() closure {
	below := closure(bitMatrix(len(g.Variables)))
	for _, edge := range g.Edges {
		if edge.Decided {
			below.link(edge.From, edge.To)
		}
	}
	return below
}

// rediscovered returns a discovered graph as the constraints leave it. They overrule its edges,
// and an undecided edge that may point only one way keeps the probability of both.
func (g *Graph) rediscovered(c *Constraints) (*Graph, error) {
	if !c.change(g.Probability) {
		same := *g
		same.Edges = slices.Clone(g.Edges)
		return &same, nil
	}
	p := linalg.Square(len(g.Variables))
	for i, row := range g.Probability {
		copy(p[i], row)
	}
	for _, edge := range g.Edges {
		if c.Forbidden(edge.From, edge.To) && !edge.Decided {
			edge = edge.turned()
		}
		if c.Forbidden(edge.To, edge.From) && !edge.Decided {
			p[edge.From][edge.To], p[edge.To][edge.From] = edge.Adjacent(), 0
		}
	}
	weakest := defaultThreshold
	for _, edge := range g.Edges {
		weakest = min(weakest, math.Nextafter(edge.Adjacent(), 0))
	}
	found, err := FromProbabilities(g.Variables, p, cmp.Or(g.Threshold, weakest), c)
	if err != nil {
		return nil, err
	}
	result := *g
	result.Edges, result.Probability = found.Edges, found.Probability
	return &result, nil
}

// change reports whether the constraints alter any of these probabilities.
func (c *Constraints) change(p [][]float64) bool {
	for i := range p {
		for j := range i {
			forward, reverse := c.probabilities(p, i, j)
			if forward != p[i][j] || reverse != p[j][i] {
				return true
			}
		}
	}
	return false
}
