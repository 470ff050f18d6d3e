package effect

import (
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
)

// world is one drawn DAG, and what it implies for the question.
type world struct {
	dag scm.DAG
	// linked tells that a path leads from the cause to the outcome, and reversed that one leads back.
	linked, reversed bool
	// onward is the DAG with the cause before the outcome, or nil if that cannot be.
	onward *graph.Graph
	query  graph.Query
	own    graph.Identification
	// wanted is the part of its own adjustment set that most worlds have in theirs.
	wanted []int
	// plan is the one that it shares with other worlds. It is nil where onward is.
	plan *Plan
}

// worlds identifies the effect in each DAG. Discovery misses faint edges, so a discovered DAG without a
// path is asked what the effect would be with a direct edge.
func (g *Graphs) worlds(ctx context.Context, given []int) ([]world, error) {
	worlds := make([]world, len(g.dags))
	return worlds, parallel.For(ctx, len(worlds), func(i int) error {
		dag := g.dags[i]
		w := world{dag: dag, linked: dag.Downstream(g.cause)[g.outcome], reversed: dag.Downstream(g.outcome)[g.cause]}
		onward, possible := dag, w.linked
		if g.Discovered && !w.linked {
			onward, possible = dag.CauseFirst(g.cause, g.outcome, g.constraints)
		}
		var err error
		if possible {
			err = g.identify(&w, onward, given)
		}
		worlds[i] = w
		return err
	})
}

func (g *Graphs) identify(w *world, onward scm.DAG, given []int) error {
	affected := onward.Downstream(g.cause)
	w.onward = g.graphOf(onward)
	w.query = graph.Query{Cause: g.cause, Outcome: g.outcome, Given: slices.DeleteFunc(slices.Clone(given), func(v int) bool { return affected[v] })}
	if !g.Discovered && slices.ContainsFunc(g.Graph.Edges, func(e graph.Edge) bool { return e.Doubt != graph.NoDoubt }) {
		// A PAG's marks can only be read together.
		var err error
		w.onward, err = g.Graph.Constrain(g.constraints)
		if err != nil {
			return err
		}
	}
	var err error
	w.own, err = w.onward.Identify(w.query)
	if err != nil {
		return err
	}
	// With the cause's parents too, a confounder is adjusted for if discovery saw either of its edges.
	wider := union(w.own.Adjust, onward.Parents[g.cause])
	if g.Discovered && w.own.Strategy == graph.Adjustment && w.onward.IsAdjustmentSet(w.query, wider) {
		w.own.Adjust = wider
	}
	return nil
}
