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
	found   bool // whether it is an edge of some search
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
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) })
	return slices.Compact(pairs)
}

func (s *sample) assess(a, b int, searches []*search) pair {
	p := pair{a: a, b: b, promise: -1, found: s.required(a, b) || s.required(b, a)}
	for _, r := range searches {
		p.promise = max(p.promise, min(r.gain(a, b), r.gain(b, a))-float64(len(r.model.regressors)))
		p.found = p.found || r.hasEdge(a, b) || r.hasEdge(b, a)
	}
	return p
}
