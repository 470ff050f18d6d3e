package evidence

import (
	"cmp"
	"slices"
)

const (
	jointRounds = 2
	// A column may gain so many joints in a round. Those with one of its children are mostly echoes of
	// that child's own equation, so they get fewer places, and apart.
	jointsPerRound, backwardJointsPerRound = 4, 1
	// leastJointGain spares the fits that chance alone would ask for.
	leastJointGain = 2
)

// joint is two columns whose products explain some of a third one's residual. Causes that act only
// together, as in y = a·b, escape a search that adds one edge at a time.
type joint struct {
	a, b, target int
	products     []product
	backward     bool // whether a or b is now a child of the target
	// gain is the log-likelihood that the products promise, less their price and that of new parents.
	gain float64
}

// addJointCauses offers the refinements the joint causes that their residuals show, and returns the
// pairs with those that this involves.
func (s *sample) addJointCauses(work workforce, pairs []pair, refined []*refinement) ([]pair, error) {
	screen := s.newProductScreen(refined)
	if screen == nil {
		return pairs, nil
	}
	for range jointRounds {
		joints, err := screen.run(work)
		if err != nil || len(joints) == 0 {
			return pairs, err
		}
		joints = bestJoints(joints, len(s.columns))
		for _, j := range joints {
			target := s.columns[j.target]
			target.products = append(target.products, j.products...)
			for _, cause := range [...]int{j.a, j.b} {
				var place int
				pairs, place = including(pairs, cause, j.target)
				pairs[place].found = true
			}
		}
		if err := work.each("refining graphs", len(refined), func(_, i int) error {
			return refined[i].takeUp(work, joints, pairs)
		}); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

func bestJoints(joints []joint, columns int) []joint {
	slices.SortStableFunc(joints, func(x, y joint) int { return cmp.Compare(y.gain, x.gain) })
	forward, backward := make([]int, columns), make([]int, columns)
	return slices.DeleteFunc(joints, func(j joint) bool {
		if j.backward {
			backward[j.target]++
			return backward[j.target] > backwardJointsPerRound
		}
		forward[j.target]++
		return forward[j.target] > jointsPerRound
	})
}

// takeUp renews the fits that the joints' products can enter, tries each joint's two edges at once, and
// then goes on edge by edge.
func (r *refinement) takeUp(work workforce, joints []joint, pairs []pair) error {
	f := r.newFitter()
	if !r.counting {
		r.renew(f, joints)
	}
	for _, j := range joints {
		r.tryTogether(f, j)
	}
	return r.sweep(work, f, pairs)
}

func (r *refinement) renew(f fitter, joints []joint) {
	renewed := make([]bool, len(r.parents))
	for _, j := range joints {
		hasA, hasB := r.hasEdge(j.a, j.target), r.hasEdge(j.b, j.target)
		switch {
		case hasA && hasB && !renewed[j.target]:
			renewed[j.target] = true
			r.replace(j.target, r.parents[j.target], f.fit(j.target, r.parents[j.target], r.sample.columns[j.target].natural))
		case hasA && !hasB:
			delete(r.toggled[j.target], j.b)
		case hasB && !hasA:
			delete(r.toggled[j.target], j.a)
		}
	}
}

// tryTogether points both of a joint's edges at its target, if that improves the score.
func (r *refinement) tryTogether(f fitter, j joint) {
	type change struct {
		column  int
		parents []int
		fit     *fit
	}
	changes := []change{{column: j.target, parents: slices.Clone(r.parents[j.target])}}
	for _, cause := range [...]int{j.a, j.b} {
		if r.hasEdge(cause, j.target) {
			continue
		}
		if r.leadsIndirectly(j.target, cause) {
			return
		}
		changes[0].parents = append(changes[0].parents, cause)
		if r.hasEdge(j.target, cause) {
			changes = append(changes, change{column: cause, parents: r.parentsToggling(j.target, cause)})
		}
	}
	if count := len(changes[0].parents); count != len(r.parents[j.target])+2 || count > maxParents {
		return // the sweep tries single edges
	}
	slices.Sort(changes[0].parents)
	gain := 0.0
	for i, c := range changes {
		changes[i].fit = f.fit(c.column, c.parents, r.sample.columns[c.column].natural)
		gain += changes[i].fit.score - r.base[c.column].score
	}
	for _, c := range changes {
		if gain > margin {
			r.replace(c.column, c.parents, c.fit)
		} else {
			c.fit.discard()
		}
	}
}
