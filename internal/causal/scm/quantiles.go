package scm

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

const mostQuantiles = 20000

// logisticDeviation is the standard deviation of a standard logistic variable.
const logisticDeviation = math.Pi / 1.7320508075688772

// A score is a rank within a distribution, given as the logit of the share below. Unlike the share it
// stays exact far out in both tails.

func logit(share float64) float64 { return math.Log(share / (1 - share)) }

func shareBelow(score float64) float64 { return 1 / (1 + math.Exp(-score)) }

// scoreBetween draws a standard logistic variable that lies between two bounds.
func scoreBetween(low, high float64, rng *rand.Rand) float64 {
	if low+high > 0 {
		return -scoreBetween(-high, -low, rng) // small shares are exact, and those near 1 are not
	}
	within := 0.001 + 0.998*rng.Float64()
	score := logit(shareBelow(low) + within*(shareBelow(high)-shareBelow(low)))
	if !(low < score && score < high) {
		return high - within*min(1, high-low)
	}
	return score
}

// Quantiles is a distribution, as its values at the shares ½/n, 1½/n and so on, joined by straight lines.
// Beyond the ends it has exponential tails of a given scale, so that every number has a score.
type Quantiles []float64

func quantilesOf(values []float64) Quantiles {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	if len(sorted) <= mostQuantiles {
		return sorted
	}
	return Quantiles(sorted).thinned(mostQuantiles)
}

// thinned returns count of the values, evenly spaced in rank.
func (q Quantiles) thinned(count int) Quantiles {
	thin := make(Quantiles, count)
	for i := range thin {
		thin[i] = q[(2*i+1)*len(q)/(2*count)]
	}
	return thin
}

// edge is the score of the last value.
func (q Quantiles) edge() float64 { return math.Log(float64(2*len(q) - 1)) }

// atShare returns a value between the first and the last.
func (q Quantiles) atShare(share float64) float64 {
	position := max(0, min(float64(len(q)-1), share*float64(len(q))-0.5))
	below := int(position)
	return q[below] + (position-float64(below))*(q[min(below+1, len(q)-1)]-q[below])
}

func (q Quantiles) at(score, tail float64) float64 {
	beyond := score - max(-q.edge(), min(q.edge(), score))
	return q.atShare(shareBelow(score)) + tail*beyond
}

// score is the inverse of at.
func (q Quantiles) score(value, tail float64) float64 {
	last := len(q) - 1
	switch {
	case value <= q[0]:
		return -q.edge() + (value-q[0])/tail
	case !(value < q[last]):
		return q.edge() + (value-q[last])/tail
	}
	above := sort.SearchFloat64s(q, value)
	position := float64(above) - (q[above]-value)/(q[above]-q[above-1])
	return logit((position + 0.5) / float64(len(q)))
}

// resample draws a value like those held. One that is there several times comes back as it is, and
// one that is there once gives way to a value between it and its neighbour.
func (q Quantiles) resample(rng *rand.Rand) float64 {
	at, toward := rng.IntN(len(q)), rng.Float64()-0.5
	if at > 0 && q[at-1] == q[at] || at < len(q)-1 && q[at+1] == q[at] {
		return q[at]
	}
	return q.atShare((float64(at) + 0.5 + toward) / float64(len(q)))
}
