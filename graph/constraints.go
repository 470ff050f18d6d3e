package graph

import (
	"cmp"
	"fmt"
)

// Constraints is Knowledge matched to numbered variables. A nil *Constraints allows everything.
type Constraints struct {
	forbidden, required []bitset // [cause] holds effects
}

func newConstraints(d int) *Constraints {
	return &Constraints{forbidden: bitMatrix(d), required: bitMatrix(d)}
}

// Forbidden reports whether from → to is ruled out: by name, by the tiers, or because it would
// close a cycle with required edges.
func (c *Constraints) Forbidden(from, to int) bool { return c != nil && c.forbidden[from].has(to) }

// Required reports whether from → to must be an edge.
func (c *Constraints) Required(from, to int) bool { return c != nil && c.required[from].has(to) }

// Select returns the constraints on some of the variables, renumbered so that i stands for variables[i].
func (c *Constraints) Select(variables []int) *Constraints {
	if c == nil {
		return nil
	}
	selected := newConstraints(len(variables))
	for i, from := range variables {
		for j, to := range variables {
			if c.Forbidden(from, to) {
				selected.forbidden[i].add(j)
			}
			if c.Required(from, to) {
				selected.required[i].add(j)
			}
		}
	}
	return selected
}

// checkSize refuses constraints that were resolved for another number of variables than d.
func (c *Constraints) checkSize(d int) error {
	if c != nil && len(c.forbidden) != d {
		return fmt.Errorf("the constraints are on %d variables, and the graph has %d", len(c.forbidden), d)
	}
	return nil
}

// probabilities returns those of i → j and j → i once the constraints are imposed on p.
func (c *Constraints) probabilities(p [][]float64, i, j int) (forward, reverse float64) {
	return c.impose(i, j, p[i][j], p[j][i])
}

func (c *Constraints) impose(i, j int, forward, reverse float64) (_, _ float64) {
	switch {
	case c.Required(i, j):
		return 1, 0
	case c.Required(j, i):
		return 0, 1
	}
	if c.Forbidden(i, j) {
		forward = 0
	}
	if c.Forbidden(j, i) {
		reverse = 0
	}
	return forward, reverse
}

// Constrain returns a copy of a supplied graph in which the constraints have decided those
// undecided edges that they can. A forbidden edge, or the lack of a required one, is an error,
// except in a graph that is [Graph.Discovered]: there the constraints win, and it stays discovered.
func (g *Graph) Constrain(c *Constraints) (*Graph, error) {
	if err := cmp.Or(g.Validate(), c.checkSize(len(g.Variables))); err != nil {
		return nil, err
	}
	if c != nil && g.Discovered() {
		return g.dense().rediscovered(c)
	}
	constrained := *g
	constrained.Edges = make([]Edge, len(g.Edges))
	present := make(map[[2]int]bool, len(g.Edges))
	for e, edge := range g.Edges {
		if !edge.Decided && c.Forbidden(edge.From, edge.To) {
			edge = edge.turned()
		}
		if c.Forbidden(edge.From, edge.To) {
			return nil, fmt.Errorf("the graph has the edge %s, which the knowledge forbids", g.spell([]int{edge.From, edge.To}))
		}
		if !edge.Decided && c.Forbidden(edge.To, edge.From) {
			edge.Probability, edge.Reverse, edge.Decided = edge.Adjacent(), 0, true
		}
		if edge.Doubt == Circle && c.Required(edge.From, edge.To) {
			edge.Doubt = MayBeConfounded
		}
		constrained.Edges[e], present[[2]int{edge.From, edge.To}] = edge, true
	}
	if c == nil {
		return &constrained, nil
	}
	for from := range g.Variables {
		for to := range c.required[from].members() {
			if !present[[2]int{from, to}] {
				return nil, fmt.Errorf("the graph lacks the edge %s, which the knowledge requires", g.spell([]int{from, to}))
			}
		}
	}
	if err := constrained.settle(); err != nil {
		return nil, fmt.Errorf("once the knowledge directs the graph, %w", err)
	}
	return &constrained, nil
}
