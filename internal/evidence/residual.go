package evidence

import (
	"math"

	"github.com/etio/etio/internal/kernel"
)

// residualShape describes a fit's residual u.
type residualShape struct {
	// functions holds u, an even and an odd function of it, standardised and zero outside the fit's rows.
	functions [3][]float32
	// odd and even are the two moments behind the negentropy, each 0 for a Gaussian.
	odd, even float64
	// entropy is that of a histogram, minus a Gaussian's. It sees sharp edges, which the moments miss.
	entropy float64
}

// shaped returns the shape, and keeps it. Base fits, which goroutines share, are shaped beforehand.
func (f *fit) shaped() *residualShape {
	if f.shape != nil {
		return f.shape
	}
	u := f.residual
	even, odd := f.source.take(), f.source.take()
	gaussianBell(even, u)
	kernel.Mul(odd, even, u)
	f.shape = &residualShape{
		functions: [3][]float32{u, even, odd},
		odd:       float64(kernel.Sum(odd)) / f.count,
		even:      f.rows.sum(even)/f.count - math.Sqrt(0.5),
		entropy:   histogramEntropy(u, f.rows),
	}
	kernel.Axpy(odd, float32(-dot(odd, u)/f.count), u)
	f.rows.standardise(even, 1e-8)
	f.rows.standardise(odd, 1e-8)
	return f.shape
}

// histogramEntropy returns the entropy of standardised u minus that of a Gaussian.
func histogramEntropy(u []float32, rows mask) float64 {
	const bins = 128
	count := max(1, rows.count(len(u)))
	perUnit := float32(min(8, math.Cbrt(count)/2))
	var counts [bins]float32
	for _, x := range u {
		counts[min(bins-1, max(0, int(x*perUnit+bins/2+0.5)))]++
	}
	counts[bins/2] -= float32(len(u)) - float32(rows.count(len(u)))
	var logs [bins]float32
	kernel.Log(logs[:], counts[:])
	return math.Log(count/float64(perUnit)) - dot(counts[:], logs[:])/count - math.Log(2*math.Pi*math.E)/2
}
