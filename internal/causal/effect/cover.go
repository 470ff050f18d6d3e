package effect

import (
	"context"
	"maps"
	"math"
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

// weight is a world's say in the choice of plans. A reversed one only serves a side answer.
func (w *world) weight() float64 {
	if w.reversed {
		return 0.1
	}
	return 1
}

// accepts reports whether a plan is valid in the world.
func (w *world) accepts(plan graph.Identification) bool {
	switch {
	case plan.Strategy != w.own.Strategy:
		return false
	case slices.Equal(plan.Adjust, w.own.Adjust):
		return slices.Equal(plan.Mediators, w.own.Mediators) && slices.Equal(plan.Instruments, w.own.Instruments)
	}
	return plan.Strategy == graph.Adjustment && w.onward.IsAdjustmentSet(w.query, plan.Adjust)
}

// cover gives the worlds a few plans. Hundreds of DAGs differ in their best adjustment sets, but most of
// them accept each other's; so it takes the plan that most of the remaining worlds accept, again and again
// (the greedy set cover). Past the limit, a world gets the plan of its strategy that is nearest its own.
func cover(ctx context.Context, worlds []world, limit int) ([]*Plan, error) {
	var open []*world
	for i := range worlds {
		if worlds[i].onward != nil {
			open = append(open, &worlds[i])
		}
	}
	var plans []*Plan
	for len(open) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		plan := &Plan{Identification: widestAccepted(open)}
		plans = append(plans, plan)
		for _, w := range open {
			if w.accepts(plan.Identification) {
				w.plan = plan
			} else if len(plans) >= limit {
				w.plan = nearest(plans, w.own)
			}
		}
		open = slices.DeleteFunc(open, func(w *world) bool { return w.plan != nil })
	}
	return plans, nil
}

// widestAccepted returns the candidate that most worlds accept, the larger set of two that tie.
func widestAccepted(worlds []*world) graph.Identification {
	var best graph.Identification
	most := 0.0
	for _, candidate := range candidates(worlds) {
		accepted := 0.0
		for _, w := range worlds {
			if w.accepts(candidate) {
				accepted += w.weight()
			}
		}
		if accepted > most || accepted == most && len(candidate.Adjust) > len(best.Adjust) {
			best, most = candidate, accepted
		}
	}
	return best
}

// candidates returns some of the worlds' own plans, and the sets of the variables that many adjust for.
func candidates(worlds []*world) []graph.Identification {
	const mostOwn = 8
	var found []graph.Identification
	var total float64
	adjusted, needed := map[int]float64{}, map[int]float64{}
	for _, w := range worlds {
		known := slices.ContainsFunc(found, func(other graph.Identification) bool {
			return other.Strategy == w.own.Strategy && slices.Equal(other.Adjust, w.own.Adjust)
		})
		if !known && len(found) < mostOwn {
			found = append(found, w.own)
		}
		total += w.weight()
		for _, variable := range w.own.Adjust {
			adjusted[variable] += w.weight()
		}
		for _, variable := range w.own.Needed {
			needed[variable] += w.weight()
		}
	}
	for _, share := range []float64{0.1, 0.3, 0.5, 0.7} {
		found = append(found, graph.Identification{Strategy: graph.Adjustment, Adjust: above(adjusted, share*total), Needed: above(needed, share*total)})
	}
	return found
}

func above(weights map[int]float64, least float64) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(weights)), func(variable int) bool { return weights[variable] < least })
}

// nearest returns the plan of the same strategy whose adjustment set differs least, or nil.
func nearest(plans []*Plan, own graph.Identification) *Plan {
	var best *Plan
	least := math.MaxInt
	for _, plan := range plans {
		difference := 2*len(union(plan.Adjust, own.Adjust)) - len(plan.Adjust) - len(own.Adjust)
		if plan.Strategy == own.Strategy && difference < least {
			best, least = plan, difference
		}
	}
	return best
}
