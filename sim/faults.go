package sim

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// trigger is what one parent does to a fault: each of its levels, unless that fails, sets off a state.
type trigger struct {
	cuts    []float64 // for a parent without levels of its own
	states  []int
	failure []float64
}

// fault is a noisy maximum, as in networks for diagnosis: a variable is in its normal state 0 unless a
// parent in an unusual state, or a leak, sets off another. Of several, the highest wins.
func fault(a args, s discreteSite) *discrete {
	levels, spontaneous := a.count("levels"), a.get("leak")
	if len(s.values) == 0 {
		spontaneous = a.get("rate")
	}
	triggers := make([]trigger, len(s.values))
	for p, values := range s.values {
		triggers[p] = drawTrigger(a, values, s.levels[p], levels)
	}
	leaks, codes, ordered := shareOfLevels(a.Rand, levels-1), a.Perm(levels), a.chance("ordered")
	return &discrete{levels: levels, unordered: levels > 2 && !ordered, settle: func(rng *rand.Rand, _, parents [][]float64, values []float64) {
		for i := range values {
			state := 0
			if leaked := 1 + weighted(rng, leaks); rng.Float64() < spontaneous {
				state = leaked
			}
			for p, t := range triggers {
				if level := t.levelOf(parents[p][i]); rng.Float64() >= t.failure[level] {
					state = max(state, t.states[level])
				}
			}
			if values[i] = float64(state); !ordered {
				values[i] = float64(codes[state])
			}
		}
	}}
}

func drawTrigger(a args, parent []float64, parentLevels, levels int) trigger {
	var t trigger
	if parentLevels == 0 {
		t.cuts, parentLevels = cutPoints(parent, shareOfLevels(a.Rand, 2)), 2
	}
	t.states, t.failure = make([]int, parentLevels), make([]float64, parentLevels)
	states, counts := a.Perm(levels-1), make([]float64, parentLevels)
	for level := range t.states {
		t.states[level], t.failure[level] = 1+states[level%len(states)], a.get("failure")
	}
	for _, x := range parent {
		counts[t.levelOf(x)]++
	}
	t.states[floats.MaxIdx(counts)] = 0
	return t
}

func (t trigger) levelOf(x float64) int {
	if t.cuts != nil {
		return levelOf(x, t.cuts)
	}
	return min(max(int(x), 0), len(t.states)-1)
}
