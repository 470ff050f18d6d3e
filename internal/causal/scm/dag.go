package scm

import (
	"slices"

	"github.com/etio/etio/graph"
)

// DAG is a graph in the form that the mechanisms need.
type DAG struct {
	Parents [][]int
	// Order lists every cause before its effects.
	Order []int
}

// NewDAG takes undecided edges in their placeholder direction.
func NewDAG(g *graph.Graph) (DAG, error) {
	order, err := g.Order()
	return DAG{g.Parents(), order}, err
}

// Downstream marks the variables and all that they cause.
func (d DAG) Downstream(variables ...int) []bool {
	marked := make([]bool, len(d.Parents))
	for _, variable := range d.Order {
		marked[variable] = slices.Contains(variables, variable) ||
			slices.ContainsFunc(d.Parents[variable], func(parent int) bool { return marked[parent] })
	}
	return marked
}

// Upstream marks the variables and all their causes.
func (d DAG) Upstream(variables ...int) []bool {
	marked := make([]bool, len(d.Parents))
	for _, variable := range slices.Backward(d.Order) {
		if marked[variable] = marked[variable] || slices.Contains(variables, variable); marked[variable] {
			for _, parent := range d.Parents[variable] {
				marked[parent] = true
			}
		}
	}
	return marked
}

// Between returns in causal order the variables on the directed paths from cause to any of the
// outcomes, without the cause.
func (d DAG) Between(cause int, outcomes ...int) []int {
	below, above := d.Downstream(cause), d.Upstream(outcomes...)
	return slices.DeleteFunc(slices.Clone(d.Order), func(v int) bool { return v == cause || !below[v] || !above[v] })
}

// CauseFirst returns the DAG with every path from outcome to cause turned around, and with an edge
// from cause to outcome if the constraints allow one, so that the data alone says how strong that is.
// It reports false if the constraints keep the outcome first.
func (d DAG) CauseFirst(cause, outcome int, constraints *graph.Constraints) (DAG, bool) {
	// No path leaves this set and returns to it, so turning all its edges makes no cycle.
	turned := append(d.Between(outcome, cause), outcome)
	g, direct := &graph.Graph{Variables: make([]string, len(d.Parents))}, false
	for child, parents := range d.Parents {
		for _, parent := range parents {
			edge := graph.Edge{From: parent, To: child}
			if slices.Contains(turned, parent) && slices.Contains(turned, child) {
				if edge.From, edge.To = child, parent; constraints.Forbidden(child, parent) {
					return DAG{}, false
				}
			}
			g.Edges, direct = append(g.Edges, edge), direct || edge.From == cause && edge.To == outcome
		}
	}
	if !direct && !constraints.Forbidden(cause, outcome) {
		g.Edges = append(g.Edges, graph.Edge{From: cause, To: outcome})
	}
	first, err := NewDAG(g)
	return first, err == nil && first.Downstream(cause)[outcome]
}
