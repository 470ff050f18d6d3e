package effect

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/etio/etio/graph"
)

// weight is a world's say in the choice of plans. A reversed one only serves a side answer.
func (w *world) weight() float64 {
	if w.reversed {
		return 0.1
	}
	return 1
}

// accepts reports whether a plan is valid in the world, and about as precise as its own: the smallest set is
// often valid everywhere, but leaves out the columns that explain the outcome.
func (w *world) accepts(plan graph.Identification) bool {
	switch {
	case plan.Strategy != w.own.Strategy, slices.ContainsFunc(w.wanted, func(v int) bool { return !slices.Contains(plan.Adjust, v) }):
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
	common := sharedBy(open, 0.5, adjusted)
	for _, w := range open {
		w.wanted = slices.DeleteFunc(slices.Clone(w.own.Adjust), func(v int) bool { return !slices.Contains(common, v) })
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
	for _, w := range worlds {
		known := slices.ContainsFunc(found, func(other graph.Identification) bool {
			return other.Strategy == w.own.Strategy && slices.Equal(other.Adjust, w.own.Adjust)
		})
		if !known && len(found) < mostOwn {
			found = append(found, w.own)
		}
	}
	for _, share := range []float64{0.1, 0.3, 0.5, 0.7} {
		found = append(found, graph.Identification{Strategy: graph.Adjustment, Adjust: sharedBy(worlds, share, adjusted), Needed: sharedBy(worlds, share, needed)})
	}
	return found
}

func adjusted(w *world) []int { return w.own.Adjust }
func needed(w *world) []int   { return w.own.Needed }

// sharedBy returns the variables that are in the sets of at least a share of the worlds.
func sharedBy(worlds []*world, share float64, set func(*world) []int) []int {
	var total float64
	weights := map[int]float64{}
	for _, w := range worlds {
		total += w.weight()
		for _, variable := range set(w) {
			weights[variable] += w.weight()
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(weights)), func(variable int) bool { return weights[variable] < share*total })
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
