package evidence

import "github.com/etio/etio/internal/num/kernel"

// residualShape describes a fit's residual u.
type residualShape struct {
	// functions holds u, an even and an odd function of it, standardised and zero outside the fit's rows.
	functions [3][]float32
	// odd and even are the two moments behind the negentropy, each 0 for a Gaussian.
	odd, even float64
	// entropy is that of a kernel density, minus a Gaussian's. It sees sharp edges, and ties.
	entropy float64
}

// shaped returns the shape, and keeps it. Base fits, which goroutines share, are shaped beforehand.
func (f *fit) shaped() *residualShape {
	if f.shape != nil {
		return f.shape
	}
	u := f.residual
	even, odd := f.source.take(), f.source.take()
	f.shape = &residualShape{functions: [3][]float32{u, even, odd}, entropy: -kernelNegentropy(u, f.rows, 0)}
	f.shape.odd, f.shape.even = bellMoments(u, even, f.rows)
	kernel.Mul(odd, even, u)
	kernel.Axpy(odd, float32(-dot(odd, u)/f.count), u)
	f.rows.standardise(even, 1e-8)
	f.rows.standardise(odd, 1e-8)
	return f.shape
}
