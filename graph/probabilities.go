package graph

import (
	"cmp"
	"errors"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// decidedShare is the part of an edge's probability that one direction needs to count as decided.
const decidedShare = 0.8

// defaultThreshold is taken for a discovered graph that does not record its own.
const defaultThreshold = 0.5

// FromProbabilities returns the DAG to report for p, where p[i][j] is the probability of
// names[i] → names[j]. Edges come strongest first.
//
// A pair is an edge when p[i][j] + p[j][i] is above the threshold, and is decided when one direction
// has at least 0.8 of that. The weakest edge of a cycle is turned and becomes undecided, or is left
// out if the constraints forbid turning it. An undecided edge points the way that has at least
// 0.6 or, if neither has, so as to make no new collider where that can be done. The graph keeps
// a copy of p with forbidden edges at 0 and required ones at 1.
func FromProbabilities(names []string, p [][]float64, threshold float64, constraints *Constraints) (*Graph, error) {
	if p == nil && len(names) > 0 {
		return nil, errors.New("there is no probability matrix")
	}
	if err := cmp.Or((&Graph{Variables: names, Probability: p}).validateParts(), constraints.checkSize(len(names))); err != nil {
		return nil, err
	}
	g := &Graph{Variables: slices.Clone(names), Probability: linalg.Square(len(names)), Threshold: min(max(threshold, 0), 1)}
	for i := range names {
		for j := range i {
			forward, reverse := constraints.probabilities(p, i, j)
			g.Probability[i][j], g.Probability[j][i] = forward, reverse
			g.offerEdge(i, j, forward, reverse, threshold, constraints)
		}
	}
	g.arrangeEdges(constraints)
	return g, nil
}

func (g *Graph) offerEdge(i, j int, forward, reverse, threshold float64, constraints *Constraints) {
	if forward+reverse > max(threshold, 0) || constraints.Required(i, j) || constraints.Required(j, i) {
		g.Edges = append(g.Edges, likelierWay(i, j, forward, reverse))
	}
}

// arrangeEdges makes the edges acyclic, and puts the strongest first.
func (g *Graph) arrangeEdges(constraints *Constraints) {
	rank := g.contentRanks()
	byEnds := func(a, b Edge) int {
		return cmp.Or(
			cmp.Compare(min(rank[a.From], rank[a.To]), min(rank[b.From], rank[b.To])),
			cmp.Compare(max(rank[a.From], rank[a.To]), max(rank[b.From], rank[b.To])))
	}
	slices.SortFunc(g.Edges, func(a, b Edge) int {
		if a.Probability != b.Probability {
			return cmp.Compare(b.Probability, a.Probability)
		}
		return byEnds(a, b)
	})
	g.breakCycles(constraints)
	g.setPlaceholders(rank)
	slices.SortStableFunc(g.Edges, func(a, b Edge) int { return cmp.Compare(b.Adjacent(), a.Adjacent()) })
}

func likelierWay(i, j int, forward, reverse float64) Edge {
	edge := Edge{From: i, To: j, Probability: forward, Reverse: reverse}
	if reverse > forward {
		edge = edge.turned()
	}
	edge.Decided = edge.share() >= decidedShare-1e-12
	return edge
}

// breakCycles makes the decided edges acyclic. Those listed first win, except that required edges,
// and then those that may not be turned, go before all others.
func (g *Graph) breakCycles(constraints *Constraints) {
	const required, oneWay, free = 0, 1, 2
	freedom := func(edge Edge) int {
		switch {
		case constraints.Required(edge.From, edge.To):
			return required
		case constraints.Forbidden(edge.To, edge.From):
			return oneWay
		}
		return free
	}
	below := closure(bitMatrix(len(g.Variables)))
	for pass := required; pass <= free; pass++ {
		for e, edge := range g.Edges {
			if edge.Decided && freedom(edge) == pass && !below.link(edge.From, edge.To) {
				g.Edges[e].Decided = false
			}
		}
	}
	g.Edges = slices.DeleteFunc(g.Edges, func(edge Edge) bool { return !edge.Decided && freedom(edge) == oneWay })
}

// contentRanks numbers the variables by their probabilities, and by name only where those are
// alike, so that ties are broken the same way in any order of columns.
func (g *Graph) contentRanks() []int {
	d := len(g.Variables)
	// Sums in fixed point do not depend on the order of their terms.
	outgoing, incoming := make([]int64, d), make([]int64, d)
	count := func(from, to int, p float64) {
		const leastListed = 1e-3 // so that a graph with Pairs has the same ranks
		if p < leastListed {
			return
		}
		outgoing[from] += int64(p * (1 << 40))
		incoming[to] += int64(p * (1 << 40))
	}
	for i, row := range g.Probability {
		for j, p := range row {
			count(i, j, p)
		}
	}
	for _, pair := range g.Pairs {
		count(pair.A, pair.B, pair.Forward)
		count(pair.B, pair.A, pair.Reverse)
	}
	for _, edge := range g.Edges {
		count(edge.From, edge.To, edge.Probability)
		count(edge.To, edge.From, edge.Reverse)
	}
	order := make([]int, d)
	for v := range order {
		order[v] = v
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(outgoing[a], outgoing[b]), cmp.Compare(incoming[b], incoming[a]), cmp.Compare(g.Variables[b], g.Variables[a]))
	})
	rank := make([]int, d)
	for place, v := range order {
		rank[v] = place
	}
	return rank
}
