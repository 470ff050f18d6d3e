package evidence

import (
	"cmp"
	"slices"
)

const (
	// allPairsColumns is the width up to which every pair is described. Beyond it, each column keeps
	// the edges found and its sparePairs most promising other pairs.
	allPairsColumns = 10
	sparePairs      = 4
)

// pair is an unordered pair of columns, a < b, that might be linked.
type pair struct {
	a, b int
	// promise is the best evidence of a link in any search, above what chance gives. Columns with no
	// edge are independent given the parents of one of them, so the weaker direction counts.
	promise float64
	found   bool // whether it is an edge of some search, or of a joint
}

// promising tells whether the dearer fits are worth trying on the pair.
func (p pair) promising() bool { return p.found || p.promise > 5 }

func (s *sample) choosePairs(candidates [][]int, searches []*search) []pair {
	var pairs []pair
	for column, list := range candidates {
		own := make([]pair, len(list))
		for k, other := range list {
			own[k] = s.assess(min(column, other), max(column, other), searches)
		}
		slices.SortStableFunc(own, func(p, q pair) int { return cmp.Compare(q.promise, p.promise) })
		spare := 0
		for _, p := range own {
			if !p.found {
				spare++
			}
			if p.found || spare <= sparePairs || len(s.columns) <= allPairsColumns {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortFunc(pairs, comparePairs)
	return slices.Compact(pairs)
}

func comparePairs(p, q pair) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) }

func (s *sample) assess(a, b int, searches []*search) pair {
	p := pair{a: a, b: b, promise: -1, found: s.required(a, b) || s.required(b, a)}
	for _, r := range searches {
		p.promise = max(p.promise, min(r.gain(a, b), r.gain(b, a))-float64(len(r.model.regressors)))
		p.found = p.found || r.hasEdge(a, b) || r.hasEdge(b, a)
	}
	return p
}

// including returns the sorted pairs with that of a and b among them, and its place.
func including(pairs []pair, a, b int) ([]pair, int) {
	p := pair{a: min(a, b), b: max(a, b)}
	place, present := slices.BinarySearchFunc(pairs, p, comparePairs)
	if !present {
		pairs = slices.Insert(pairs, place, p)
	}
	return pairs, place
}

// withInteracting adds for each column the two others whose products best explain its residual, if
// they stand out. A faint cause among many may show in nothing else.
func (r *refinement) withInteracting(pairs []pair) []pair {
	const most, least = 2, 2.5
	if r.interactions == nil {
		return pairs
	}
	last, size := r.interactions[len(r.interactions)-1], len(r.parents)
	for effect := range size {
		strength := func(cause int) float32 { return last[cause*size+effect].withAll }
		causes := slices.DeleteFunc(r.sample.others(effect), func(cause int) bool {
			_, present := slices.BinarySearchFunc(pairs, pair{a: min(cause, effect), b: max(cause, effect)}, comparePairs)
			return present || strength(cause) < least
		})
		slices.SortStableFunc(causes, func(a, b int) int { return cmp.Compare(strength(b), strength(a)) })
		for _, cause := range causes[:min(most, len(causes))] {
			pairs, _ = including(pairs, cause, effect)
		}
	}
	return pairs
}

// neighbours returns, for each column, those that it is paired with, sorted.
func neighbours(pairs []pair, columns int) [][]int {
	lists := make([][]int, columns)
	for _, p := range pairs {
		lists[p.a], lists[p.b] = append(lists[p.a], p.b), append(lists[p.b], p.a)
	}
	for _, list := range lists {
		slices.Sort(list)
	}
	return lists
}
