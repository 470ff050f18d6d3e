package evidence

import (
	"cmp"
	"math"
	"slices"
)

const (
	maxParents = 24
	// requiredBonus outweighs any likelihood, so both the order and the parents obey a required edge.
	requiredBonus = 1e7
)

// scorer fits one target on changing subsets of its candidates. Fits and gains are twice a log-likelihood.
type scorer interface {
	choose(candidates []int)
	fit() float64
	// remaining is exp(−gain/rows) for adding a candidate, which for a regression is a ratio of variances.
	remaining(candidate int) float64
	gain(remaining float64) float64
	removalGains(dst []float64) []float64
}

// parentFinder picks a target's parents among the candidates that come before it in an order: grow
// while the score rises, then shrink. It caches the steps in a tree (Andrews et al. 2023).
type parentFinder struct {
	selection  scorer
	candidates []int     // columns; elsewhere here a candidate is an index into this
	prices     []float64 // what each candidate must gain to be worth taking; +Inf if forbidden
	cutoffs    []float64 // the prices as ratios of variances, which spares a logarithm
	most       int
	root       growth
	path       []int
	gains      []float64
}

// growth is a set of parents reached by growing.
type growth struct {
	candidate int // the last one added
	gain      float64
	next      []growth // the additions that raise the score, best first
	expanded  bool
	shrunk    bool
	parents   []int // after shrinking
	score     float64
}

// prefix says which columns may be parents: those placed before limit, with one exception either way.
type prefix struct {
	position       []int
	limit, flipped int
}

func (p prefix) has(column int) bool { return (p.position[column] < p.limit) != (column == p.flipped) }

func (s *sample) newParentFinder(c *covariance, m model, target int, candidates []int) *parentFinder {
	child := s.columns[target]
	if child.natural != nil {
		c = s.covarianceWithin(child.natural, append(slices.Clone(candidates), target))
	}
	if child.categorical && len(m.regressors) > 1 {
		m.responses = m.regressors[:max(1, child.dimensions)]
	}
	f := s.findParentsBy(newSelector(c, m, target, candidates), target, candidates, c.samples, func(candidate int) float64 {
		coefficients := max(1, min(len(m.regressors), s.columns[candidate].dimensions)) * len(m.responses)
		return m.penalty * float64(coefficients) * math.Log(float64(s.rows))
	})
	f.most = min(maxParents, int(c.samples)/(2*len(m.regressors)))
	return f
}

func (s *sample) findParentsBy(selection scorer, target int, candidates []int, rows float64, priceOf func(column int) float64) *parentFinder {
	f := &parentFinder{selection: selection, candidates: candidates, most: maxParents}
	for _, candidate := range candidates {
		price := priceOf(candidate)
		if s.required(candidate, target) {
			price = -requiredBonus
		} else if s.forbidden(candidate, target) {
			price = math.Inf(1)
		}
		f.prices, f.cutoffs = append(f.prices, price), append(f.cutoffs, math.Exp(-price/max(1, rows)))
	}
	return f
}

// best returns the parents, as candidates, and their score.
func (f *parentFinder) best(allowed prefix) (parents []int, score float64) {
	node := &f.root
	f.path = f.path[:0]
grow:
	for {
		if !node.expanded {
			f.expand(node)
		}
		for i := range node.next {
			if next := &node.next[i]; allowed.has(f.candidates[next.candidate]) {
				node, f.path = next, append(f.path, next.candidate)
				continue grow
			}
		}
		break
	}
	if !node.shrunk {
		f.shrink(node)
	}
	return node.parents, node.score
}

func (f *parentFinder) expand(node *growth) {
	node.expanded = true
	if len(f.path) >= f.most {
		return
	}
	f.selection.choose(f.path)
	for candidate, cutoff := range f.cutoffs {
		if cutoff == 0 || slices.Contains(f.path, candidate) {
			continue
		}
		if ratio := f.selection.remaining(candidate); ratio < cutoff {
			node.next = append(node.next, growth{candidate: candidate, gain: f.selection.gain(ratio) - f.prices[candidate]})
		}
	}
	slices.SortStableFunc(node.next, func(a, b growth) int { return cmp.Compare(b.gain, a.gain) })
}

func (f *parentFinder) shrink(node *growth) {
	parents := slices.Clone(f.path)
	for {
		f.selection.choose(parents)
		if len(parents) < 2 {
			break
		}
		f.gains = f.selection.removalGains(f.gains[:0])
		worst, least := -1, 0.0
		for i, gain := range f.gains {
			if net := gain - f.prices[parents[i]]; net < least {
				worst, least = i, net
			}
		}
		if worst < 0 {
			break
		}
		parents = slices.Delete(parents, worst, worst+1)
	}
	node.shrunk, node.parents, node.score = true, parents, f.selection.fit()
	for _, parent := range parents {
		node.score -= f.prices[parent]
	}
}

// gainsGiven returns, for every candidate, the fit with it minus the fit without, beside those parents.
func (f *parentFinder) gainsGiven(parents []int) []float64 {
	f.selection.choose(parents)
	gains := make([]float64, len(f.candidates))
	for candidate := range gains {
		gains[candidate] = f.selection.gain(f.selection.remaining(candidate))
	}
	for i, gain := range f.selection.removalGains(nil) {
		gains[parents[i]] = gain
	}
	return gains
}
