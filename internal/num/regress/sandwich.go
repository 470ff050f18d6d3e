package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// sandwich returns a candidate whose doubt holds however the noise varies between rows (White, 1980).
// With A = ΦᵀΦ + Λ the covariance of the weights is A⁻¹(ΦᵀVΦ + σ²Λ)A⁻¹, which for V = σ²I is the
// posterior's. A row's variance is taken as r² + hσ²: its own residual, and the common variance for
// the share h that the fit has taken from that.
func (s *solution) sandwich(y []float64) candidate {
	heldOut, leverages := s.heldOut(y, nil)
	relative := make([]float64, s.rows)
	for row, h := range leverages {
		residual := heldOut[row] * (1 - h)
		relative[row] = residual*residual/s.noise + h
	}
	upper := new(linalg.Matrix)
	factorize(upper, s.moments(y, relative).gram, s.groups, s.ridges)
	factor := new(linalg.Matrix).Product(upper, new(linalg.Matrix).GramOfLower(s.factor))
	c := candidate{family: s.family, basis: s.basis, posterior: s.posterior(s.weights, []*linalg.Matrix{factor}, math.Sqrt(s.noise))}
	if s.labels != nil {
		floats.Scale(s.noise, relative)
		for row, variance := range relative {
			relative[row] = math.Sqrt(variance)
		}
		c.shifts = &shiftPosterior{s.labels, s.byLabel, s.levels, relative}
	}
	return c
}
