package graph

import (
	"cmp"
	"slices"
)

// leaningShare is the part of an undecided edge's probability from which its placeholder follows
// the likelier direction, even into a collider.
const leaningShare = 0.6

// setPlaceholders points the undecided edges: the way they lean if they lean clearly and close no
// cycle with those listed before them, and otherwise as extend does.
func (g *Graph) setPlaceholders(rank []int) {
	below := g.decidedClosure()
	var leaning []int
	for e, edge := range g.Edges {
		if edge.Reverse > edge.Probability {
			edge = edge.turned()
		}
		if !edge.Decided && edge.share() >= leaningShare-1e-12 && below.link(edge.From, edge.To) {
			edge.Decided = true // for extend alone
			g.Edges[e], leaning = edge, append(leaning, e)
		}
	}
	g.extend(rank)
	for _, e := range leaning {
		g.Edges[e].Decided = false
	}
}

// extend points the undecided edges so that the graph is acyclic, given that its decided edges are.
// It takes away one sink after another (Dor and Tarsi, 1992), which makes no new collider whenever
// that is possible. Among sinks it prefers the one that makes the fewest, then the one to which the
// probabilities lean, then the one of lowest rank.
func (g *Graph) extend(rank []int) {
	if !slices.ContainsFunc(g.Edges, isUndecided) {
		return
	}
	d := len(g.Variables)
	s := sinks{
		linked: g.skeleton(), neighbours: bitMatrix(d), loose: bitMatrix(d),
		children: make([]int, d), colliders: make([]int, d), lean: make([]int64, d),
	}
	for _, edge := range g.Edges {
		s.count(edge, +1)
	}
	incident, gone := g.incident(), make([]bool, d)
	for range d {
		sink := -1
		for v := range d {
			if gone[v] || s.children[v] > 0 {
				continue
			}
			if sink < 0 || cmp.Or(s.colliders[v]-s.colliders[sink], cmp.Compare(s.lean[sink], s.lean[v]), rank[v]-rank[sink]) < 0 {
				sink = v
			}
		}
		for _, e := range incident[sink] {
			edge := g.Edges[e]
			if gone[edge.From] || gone[edge.To] {
				continue
			}
			s.count(edge, -1)
			if edge.To != sink {
				g.Edges[e] = edge.turned()
			}
		}
		gone[sink] = true
	}
}

// sinks tracks, over the edges that remain, how fit each variable is to be taken away next.
type sinks struct {
	linked            []bitset // in the whole graph
	neighbours, loose []bitset // by any remaining edge; by an undecided one
	children          []int    // by decided edges
	colliders         []int    // pairs of unlinked neighbours of which one at least is loose
	lean              []int64  // incoming minus outgoing probability of the undecided edges, in fixed point
}

// count adds an edge (sign +1) or takes it away (−1).
func (s *sinks) count(edge Edge, sign int) {
	if edge.Decided {
		s.children[edge.From] += sign
	}
	for _, e := range [2]Edge{edge, edge.turned()} {
		v, w := e.To, e.From
		s.neighbours[v].remove(w)
		s.loose[v].remove(w)
		if e.Decided {
			s.colliders[v] += sign * s.loose[v].countOutside(s.linked[w])
		} else {
			s.colliders[v] += sign * s.neighbours[v].countOutside(s.linked[w])
			s.lean[v] += int64(sign) * int64((e.Probability-e.Reverse)*(1<<40))
		}
		if sign > 0 {
			s.neighbours[v].add(w)
			if !e.Decided {
				s.loose[v].add(w)
			}
		}
	}
}

// settle gives the undecided edges of a supplied graph their placeholder directions. They stay as
// they are unless that makes a cycle or needless colliders.
func (g *Graph) settle() error {
	decided := Graph{Variables: g.Variables, Edges: slices.DeleteFunc(slices.Clone(g.Edges), isUndecided)}
	if _, err := decided.Order(); err != nil || len(decided.Edges) == len(g.Edges) {
		return err
	}
	extended := Graph{Variables: g.Variables, Edges: slices.Clone(g.Edges)}
	extended.setPlaceholders(g.contentRanks())
	if _, cycle := g.Order(); cycle != nil || extended.colliders() < g.colliders() {
		g.Edges = extended.Edges
	}
	return nil
}
