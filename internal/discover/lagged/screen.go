package lagged

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

const (
	screenedTerms, screenedProducts = 8, 2
	// productEnds is how many past values, the most recent, are multiplied with each other.
	productEnds = 40
	// Beyond curvedLags only a term's line and first bend are screened.
	curvedLags = 4
)

type screened struct {
	term
	promise float64
}

// screen returns the terms outside the equation that are most correlated with its residuals, for their prior odds.
func (e *equation) screen() []term {
	rows := e.rows()
	// Where the rows count for few, some of them are enough to screen on.
	used := int(min(float64(len(e.slots)), 4*e.enough))
	start := e.slots[len(e.slots)-used]
	residual := e.residual[start:]
	// scale turns a squared inner product with a feature of variance 1 into χ².
	share := rows / float64(used)
	scale := share / (linalg.Dot(residual, residual) + 1e-12)
	chiSquared := func(feature []float64, lag int) float64 {
		product := linalg.Dot(residual, feature[start-lag:])
		return product * product * scale
	}
	var singles []screened
	var recent []past
	for lag := 1; lag <= e.lags; lag++ {
		for _, s := range e.sources {
			t := term{past: past{s, lag}}
			if !e.allows(t) {
				continue
			}
			if len(recent) < productEnds && !s.level && s.column != hidden {
				recent = append(recent, t.past)
			}
			if e.chosen[t] > 0 {
				continue
			}
			// A persistent series hides its lag, which its changes show.
			gain, sum := chiSquared(s.change, lag)/2-cost(1, rows), 0.0
			for k, feature := range s.features {
				if k >= 2 && lag > curvedLags && !s.categorical {
					break
				}
				sum += chiSquared(feature, lag)
				gain = max(gain, sum/2-cost(k+1, rows))
			}
			singles = append(singles, screened{t, gain + e.logPrior(t)})
		}
	}
	var products []screened
	weighted := make([]float64, len(residual))
	for i, first := range recent {
		floats.MulTo(weighted, residual, first.source.features[0][start-first.lag:][:len(residual)])
		size := linalg.Dot(weighted, weighted) + 1e-12
		for _, second := range recent[:i] {
			t := term{second, first}
			product := linalg.Dot(weighted, second.source.features[0][start-second.lag:])
			promise := share*product*product/size/2 + e.logPrior(t)
			if promise > 0 && e.chosen[t] == 0 {
				products = append(products, screened{t, promise})
			}
		}
	}
	return slices.Concat(mostPromising(singles, screenedTerms), mostPromising(products, screenedProducts), e.neighbours())
}

// neighbours returns the lags beside the chosen ones and the other half of each random walk. Being much like a
// chosen term, these are little correlated with the residuals even when they would do better.
func (e *equation) neighbours() []term {
	var near []term
	for _, t := range e.terms() {
		if t.times.source != nil || t.lag == 0 {
			continue
		}
		if t.source.removed != nil {
			near = append(near, term{past: past{t.source.removed, t.lag}})
		}
		if t.source.removed != nil && t.source.column == e.column {
			near = append(near, term{past: past{t.source.removed, 0}})
		}
		if t.source.column == hidden {
			continue
		}
		for _, s := range e.sources {
			if s != t.source && s.column == t.source.column {
				near = append(near, term{past: past{s, t.lag}})
			}
		}
		for _, lag := range []int{t.lag - 1, t.lag + 1} {
			if lag >= 1 && lag <= e.lags {
				near = append(near, term{past: past{t.source, lag}})
			}
		}
	}
	return near
}

func mostPromising(candidates []screened, count int) []term {
	slices.SortStableFunc(candidates, func(a, b screened) int { return cmp.Compare(b.promise, a.promise) })
	terms := make([]term, min(count, len(candidates)))
	for i := range terms {
		terms[i] = candidates[i].term
	}
	return terms
}
