package regress

import (
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Smoother is a ridge regression on fixed features. Making one costs about as much as a quick Fit;
// each target then costs two passes over rows × features values. It is safe for concurrent use.
type Smoother struct {
	basis     *linalg.Matrix // the hat matrix is basisᵀ·basis
	leverages []float64
}

// NewSmoother prepares regressions on the first rows values of x, by the Linear, Additive and Smooth
// families at once.
func NewSmoother(x [][]float64, rows int) *Smoother {
	const ridge = 0.01 // the ratio of the noise variance to the prior variance of each curve
	s := newSample(x, rows, nil)
	kernels := s.additiveKernels()
	if len(x) > 0 {
		kernels = append(kernels, s.smoothKernel(max(8, min(64, rows/10))))
	}
	d := s.design(Any, nil, kernels...)
	ridges := make([]float64, len(d.groups))
	for i := range kernels {
		ridges[2+i] = ridge
	}
	upper := new(linalg.Matrix)
	factorize(upper, (&solution{design: d}).moments(make([]float64, rows), nil).gram, d.groups, ridges)

	inverse, whitened := new(linalg.Matrix).InverseFactor(upper).Transposed(), new(linalg.Matrix)
	smoother := &Smoother{basis: linalg.New(d.width(), rows), leverages: make([]float64, rows)}
	stride := smoother.basis.Stride()
	d.each(func(first int, features *linalg.Matrix) {
		whitened.ProductUpper(features, inverse)
		for i := range features.Rows {
			row := whitened.Row(i)
			smoother.leverages[first+i] = min(linalg.Dot(row, row), 1-1e-6)
			for j, value := range row {
				smoother.basis.Data[j*stride+first+i] = value
			}
		}
	})
	return smoother
}

// Residuals returns y less its fit.
func (s *Smoother) Residuals(y []float64) []float64 {
	residuals := slices.Clone(y)
	for j := range s.basis.Rows {
		linalg.AddScaled(residuals, s.basis.Row(j), -linalg.Dot(s.basis.Row(j), y))
	}
	return residuals
}

// HeldOut returns each row's residual under the fit to all other rows.
func (s *Smoother) HeldOut(y []float64) []float64 {
	residuals := s.Residuals(y)
	for i := range residuals {
		residuals[i] /= 1 - s.leverages[i]
	}
	return residuals
}
