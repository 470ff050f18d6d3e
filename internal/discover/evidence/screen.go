package evidence

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

const (
	unscreenedColumns = 20 // up to here every column is a candidate for every other
	maxBlanket        = 80
)

var (
	// blanketModel also sees a change in the target's spread.
	blanketModel = model{[]int{normal, p2, p3}, []int{normal, p2}, 1}
	linearModel  = model{[]int{value}, []int{value}, 2}
)

// screen returns each column's candidate neighbours, sorted. The relation is symmetric.
func (s *sample) screen(work workforce, v *survey) ([][]int, error) {
	chosen := make([][]int, len(s.columns))
	if err := work.each("screening pairs", len(s.columns), func(_, target int) error {
		if len(s.columns) <= unscreenedColumns {
			chosen[target] = s.others(target)
			return nil
		}
		pool, c := v.pool(target)
		chosen[target] = slices.Concat(
			s.blanket(c, target, pool, blanketModel, 6, maxBlanket),
			s.blanket(c, target, pool, linearModel, 3, maxBlanket),
			closest(c, target, pool, 6))
		for other := range s.columns {
			if s.constraints != nil && s.required(other, target) {
				chosen[target] = append(chosen[target], other)
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}

	candidates := make([][]int, len(chosen))
	for a, list := range chosen {
		for _, b := range list {
			if !s.forbidden(a, b) || !s.forbidden(b, a) {
				candidates[a], candidates[b] = append(candidates[a], b), append(candidates[b], a)
			}
		}
	}
	for a := range candidates {
		slices.Sort(candidates[a])
		candidates[a] = slices.Compact(candidates[a])
	}
	return candidates, v.narrow(work, candidates)
}

func (s *sample) others(target int) []int {
	others := make([]int, 0, len(s.columns)-1)
	for i := range s.columns {
		if i != target {
			others = append(others, i)
		}
	}
	return others
}

// blanket estimates a column's Markov blanket by forward selection among others. It takes at least `least`
// columns, and then more while they help beyond what the best of so many would by chance.
func (s *sample) blanket(c *covariance, target int, others []int, m model, least, most int) []int {
	selection := newSelector(c, m, target, others)
	threshold := 2*float64(len(m.regressors)*len(m.responses)) + 2*math.Log(float64(len(s.columns)-1)) + 2
	taken := make([]bool, len(others))
	var blanket []int
	for len(blanket) < min(most, len(others), s.rows/(3*len(m.regressors))) {
		best, bestRatio := -1, math.Inf(1)
		for candidate := range others {
			if taken[candidate] {
				continue
			}
			if ratio := selection.remaining(candidate); best < 0 || ratio < bestRatio {
				best, bestRatio = candidate, ratio
			}
		}
		if len(blanket) >= least && selection.gain(bestRatio) < threshold {
			break
		}
		taken[best], blanket = true, append(blanket, others[best])
		selection.push(best)
	}
	return blanket
}

// closest returns the columns that say most about the target each on its own, or that it says most about.
func closest(c *covariance, target int, others []int, count int) []int {
	strengths := make([]float32, len(others))
	for f := normal; f <= p3; f++ {
		row := c.Row(c.index(target, f))
		for i, other := range others {
			for _, correlation := range row[c.index(other, normal):][:p3-normal+1] {
				strengths[i] += correlation * correlation
			}
		}
	}
	return linalg.Pick(others, largest(strengths, count))
}
