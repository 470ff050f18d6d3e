package sim

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// parentLimit bounds what a child sees of a standardised parent, so that one far-out row cannot
// grow from generation to generation.
const parentLimit = 5

// affine is x ↦ scale·x + shift.
type affine struct{ scale, shift float64 }

func (a affine) apply(values []float64) {
	for i, x := range values {
		values[i] = a.scale*x + a.shift
	}
}

func moments(values []float64) (mean, deviation float64) {
	mean = floats.Sum(values) / float64(len(values))
	var even, odd float64
	for i := 0; i+1 < len(values); i += 2 {
		a, b := values[i]-mean, values[i+1]-mean
		even, odd = even+a*a, odd+b*b
	}
	if len(values)%2 == 1 {
		last := values[len(values)-1] - mean
		even += last * last
	}
	return mean, math.Sqrt((even + odd) / float64(len(values)))
}

// standardising returns the map that gives values mean 0 and, unless they are constant, variance 1.
func standardising(values []float64) affine {
	mean, deviation := moments(values)
	if deviation <= 1e-12*math.Abs(mean) {
		deviation = 1
	}
	return affine{1 / deviation, -mean / deviation}
}

// standardiser standardises the first values that it sees, and treats all later ones alike: a
// model that runs again must be the same model.
type standardiser struct {
	affine
	fitted bool
}

func (s *standardiser) standardise(values []float64) {
	if !s.fitted {
		s.affine, s.fitted = standardising(values), true
	}
	s.apply(values)
}

// scores returns a standardised, clipped copy.
func scores(values []float64) []float64 {
	z := slices.Clone(values)
	standardising(z).apply(z)
	clip(z, parentLimit)
	return z
}

// clamp is faster than min and max, which must mind NaN and signed zeros.
func clamp(x, low, high float64) float64 {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

func clip(values []float64, limit float64) {
	for i, x := range values {
		values[i] = clamp(x, -limit, limit)
	}
}

func isConstant(values []float64) bool {
	first := math.NaN()
	for _, x := range values {
		if math.IsNaN(first) {
			first = x
		} else if x != first && !math.IsNaN(x) {
			return false
		}
	}
	return true
}

// quantiles is a sorted subsample, which is enough to place a threshold.
type quantiles []float64

func quantilesOf(values []float64) quantiles {
	sample := make(quantiles, min(len(values), 96))
	for i := range sample {
		sample[i] = values[i*len(values)/len(sample)]
	}
	slices.Sort(sample)
	return sample
}

// at returns a value with at least one of the sample on either side, ties aside.
func (q quantiles) at(p float64) float64 {
	above := min(max(int(math.Round(p*float64(len(q)))), 1), len(q)-1)
	return (q[max(above-1, 0)] + q[above]) / 2
}

// cosTurns is cos(2π·turns) within 3e-6, at a tenth of the cost of math.Cos.
func cosTurns(turns float64) float64 {
	const round = 3 << 51 // adding this leaves no bits for a fraction
	t := turns - (float64(turns+round) - round)
	t *= t
	return 0.99999944368 + t*(-19.739034373+t*(64.930613370+t*(-85.295970962+t*(58.912555324-t*21.282101593))))
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func softplus(x float64) float64 {
	if x > 30 {
		return x
	}
	return math.Log1p(math.Exp(x))
}

// polyline is a function tabulated at even steps, and continued straight beyond them.
type polyline struct {
	low, perUnit float64
	knots        [polylineSteps + 1]float64
}

const polylineSteps = 64

func tabulate(low, high float64, f func(float64) float64) *polyline {
	if high <= low {
		high = low + 1
	}
	p := &polyline{low: low, perUnit: polylineSteps / (high - low)}
	for i := range p.knots {
		p.knots[i] = f(low + float64(i)/p.perUnit)
	}
	return p
}

func (p *polyline) at(x float64) float64 {
	position := (x - p.low) * p.perUnit
	step := int(clamp(position, 0, polylineSteps-1)) & (polylineSteps - 1)
	return p.knots[step] + (position-float64(step))*(p.knots[step+1]-p.knots[step])
}
