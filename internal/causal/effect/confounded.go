package effect

import (
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/scm"
)

// Confounded returns the edges among the moved variables whose fitted mechanisms are not causal. A mechanism
// is the child's regression on its parents, and shows the effect of one of them only if the others block
// every back door between the two (Pearl, Causality, theorem 3.3.2). The hidden causes are those that g
// states and, if suspected is set, those that it finds likely.
func Confounded(g *graph.Graph, dag scm.DAG, moved []int, suspected bool) []graph.Edge {
	hidden, touched := statedHiddenCauses(g, suspected)
	var confounded []graph.Edge
	for _, child := range moved {
		doubts := slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return e.Doubt != graph.NoDoubt && (e.From == child || e.To == child) })
		if !touched[child] && !doubts {
			continue
		}
		cut := &graph.Graph{Variables: g.Variables, Confounded: hidden, Latent: g.Latent}
		for other, parents := range dag.Parents {
			for _, parent := range parents {
				if other != child {
					cut.Edges = append(cut.Edges, graph.Edge{From: parent, To: other, Decided: true})
				}
			}
		}
		for i, parent := range dag.Parents[child] {
			others := slices.Delete(slices.Clone(dag.Parents[child]), i, i+1)
			if slices.Contains(moved, parent) && (inDoubt(g, parent, child) || !cut.Separated(parent, child, others...)) {
				confounded = append(confounded, graph.Edge{From: parent, To: child})
			}
		}
	}
	return confounded
}

// MechanismObstacle puts what Confounded found in words, or returns nil if that is nothing.
func MechanismObstacle(g *graph.Graph, confounded []graph.Edge) *graph.Obstacle {
	if len(confounded) == 0 {
		return nil
	}
	var edges []string
	var ends []int
	for _, edge := range confounded {
		edges = append(edges, fmt.Sprintf("%q -> %q", g.Variables[edge.From], g.Variables[edge.To]))
		ends = append(ends, edge.From, edge.To)
	}
	return &graph.Obstacle{
		Variables: union(ends),
		Reason:    fmt.Sprintf("the graph allows a hidden cause behind %s, whose part the fitted mechanism takes for an effect", words.Some(edges)),
		Remedy:    "measure that cause, or ask `etio effect` with its default estimator, which tells whether the graph offers a way round",
	}
}

// statedHiddenCauses returns a matrix that states the hidden causes which count, and marks their effects.
func statedHiddenCauses(g *graph.Graph, suspected bool) (matrix [][]float64, touched []bool) {
	touched = make([]bool, len(g.Variables))
	for _, hidden := range g.HiddenCauses() {
		if !suspected && !hidden.Stated() {
			continue
		}
		for len(matrix) < len(g.Variables) {
			matrix = append(matrix, make([]float64, len(g.Variables)))
		}
		matrix[hidden.A][hidden.B], matrix[hidden.B][hidden.A] = 1, 1
		touched[hidden.A], touched[hidden.B] = true, true
	}
	return matrix, touched
}

func inDoubt(g *graph.Graph, a, b int) bool {
	return slices.ContainsFunc(g.Edges, func(e graph.Edge) bool {
		return e.Doubt != graph.NoDoubt && (e.From == a && e.To == b || e.From == b && e.To == a)
	})
}

// Suspects returns the likely hidden causes along the paths, if they would bias the answer, likeliest first.
func (g *Graphs) Suspects(answer *Answer) []graph.HiddenCause {
	hidden := g.Graph.HiddenCauses()
	if len(hidden) == 0 {
		return nil
	}
	dag, found := g.Typical()
	involved := []int{g.cause, g.outcome}
	if found {
		involved = append([]int{g.cause}, dag.Between(g.cause, g.outcome)...)
	}
	if found && len(answer.Plans) > 0 {
		lead := answer.Plans[0]
		blocked := g.graphOf(dag).IsAdjustmentSet(graph.Query{Cause: g.cause, Outcome: g.outcome, Suspected: true}, lead.Adjust)
		if blocked || lead.Strategy == graph.FrontDoor || lead.Strategy == graph.Instrument {
			return nil
		}
	}
	return slices.DeleteFunc(hidden, func(h graph.HiddenCause) bool {
		return !slices.Contains(involved, h.A) || !slices.Contains(involved, h.B)
	})
}
