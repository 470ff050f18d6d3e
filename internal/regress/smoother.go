package regress

import (
	"github.com/etio/etio/internal/linalg"
)

// SmootherOptions adjust a Smoother.
type SmootherOptions struct {
	// Family may join Linear, Additive and Smooth; Any is all three.
	Family Family
	// Centres bounds the bumps of the Smooth kernel. Zero is a tenth of the rows, from 8 to 64.
	Centres int
	// Ridge is the ratio of the noise variance to the prior variance of each curve. Zero is 0.01.
	Ridge float64
}

// Smoother is a ridge regression on fixed features. Making one costs about as much as a quick Fit;
// each target then costs two passes over rows × features values. It is safe for concurrent use.
type Smoother struct {
	// Freedom is the effective number of parameters, the trace of the hat matrix.
	Freedom float64

	basis     *linalg.Matrix // the hat matrix is basisᵀ·basis
	leverages []float64
}

// NewSmoother prepares regressions on the first rows values of x.
func NewSmoother(x [][]float64, rows int, options SmootherOptions) *Smoother {
	if options.Centres == 0 {
		options.Centres = max(8, min(64, rows/10))
	}
	if options.Ridge == 0 {
		options.Ridge = 0.01
	}
	s := newSample(x, rows, nil)
	var kernels []placedKernel
	if options.Family.includes(Additive) {
		kernels = s.additiveKernels()
	}
	if options.Family.includes(Smooth) && len(x) > 0 {
		kernels = append(kernels, s.smoothKernel(options.Centres))
	}
	d := s.design(options.Family, nil, kernels...)
	ridges := make([]float64, len(d.groups))
	for i := range kernels {
		ridges[2+i] = options.Ridge
	}
	upper := new(linalg.Matrix)
	factorize(upper, d.moments(make([]float64, rows), nil).gram, d.groups, ridges)

	inverse, whitened := new(linalg.Matrix).InverseFactor(upper).Transposed(), new(linalg.Matrix)
	smoother := &Smoother{basis: linalg.New(d.width(), rows), leverages: make([]float64, rows)}
	stride := smoother.basis.Stride()
	d.each(func(first int, features *linalg.Matrix) {
		whitened.ProductUpper(features, inverse)
		for i := range features.Rows {
			row := whitened.Row(i)
			smoother.leverages[first+i] = min(linalg.Dot(row, row), 1-1e-6)
			smoother.Freedom += smoother.leverages[first+i]
			for j, value := range row {
				smoother.basis.Data[j*stride+first+i] = value
			}
		}
	})
	return smoother
}

// Residuals returns y less its fit.
func (s *Smoother) Residuals(y []float64) []float64 {
	residuals := append([]float64(nil), y...)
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
