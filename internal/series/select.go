package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Span is a set of orthonormal vectors.
type Span [][]float64

// Remove takes out of x what the span explains.
func (s Span) Remove(x []float64) {
	for _, vector := range s {
		linalg.AddScaled(x, vector, -linalg.Dot(x, vector))
	}
}

// Add takes x over and extends the span by it. It reports false if the span holds it already.
func (s *Span) Add(x []float64) bool {
	before := linalg.Dot(x, x)
	s.Remove(x)
	left := linalg.Dot(x, x)
	if !(left > 1e-10*before) {
		return false
	}
	floats.Scale(1/math.Sqrt(left), x)
	*s = append(*s, x)
	return true
}

// Select returns the candidates that foretell the target beyond the given terms, by forward selection. Each must raise
// twice the log-likelihood by its cost. A term's missing values count as its mean, and a long series is judged by its end.
func Select(target []float64, given, candidates [][]float64, costs []float64) []int {
	const mostRows, rowsPerTerm = 10_000, 8
	slots := slices.DeleteFunc(linalg.Sequence(len(target)), func(slot int) bool { return math.IsNaN(target[slot]) })
	slots = slots[max(0, len(slots)-mostRows):]
	centred := func(values []float64) []float64 {
		picked := linalg.Pick(values, slots)
		Standardise(picked)
		return Filled(picked)
	}
	var span Span
	for _, values := range given {
		span.Add(centred(values))
	}
	left := make([][]float64, len(candidates)+1)
	for i, values := range append(slices.Clone(candidates), target) {
		left[i] = centred(values)
		span.Remove(left[i])
	}
	residual, rows := left[len(candidates)], float64(len(slots))
	var chosen []int
	for len(span) < len(slots)/rowsPerTerm {
		best, largest := -1, 0.0
		unexplained := linalg.Dot(residual, residual)
		for i, x := range left[:len(candidates)] {
			size, product := linalg.Dot(x, x), linalg.Dot(x, residual)
			gain := -(rows-float64(len(span)))*math.Log1p(-min(product*product/(size*unexplained), 1-1e-12)) - costs[i]
			if size > 1e-8*rows && unexplained > 1e-12*rows && gain > largest {
				best, largest = i, gain
			}
		}
		if best < 0 || !span.Add(slices.Clone(left[best])) {
			break
		}
		chosen = append(chosen, best)
		for _, x := range left {
			span[len(span)-1:].Remove(x)
		}
	}
	return chosen
}
