package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// negentropyOfMoments approximates by how much the entropy of a standardised u lies below a Gaussian's,
// from E u·exp(−u²/2) and E exp(−u²/2) (Hyvärinen 1998). It is precise only near the Gaussian.
func negentropyOfMoments(odd, even float64) float64 {
	return 36/(8*math.Sqrt(3)-9)*odd*odd + 24/(16*math.Sqrt(3)-27)*even*even
}

// bellMoments returns those two moments less a Gaussian's, and leaves exp(−u²/2) in bell.
func bellMoments(u, bell []float32, rows mask) (odd, even float64) {
	kernel.Mul(bell, u, u)
	kernel.Scale(bell, -0.5, bell)
	kernel.Exp(bell, bell)
	count := max(1, rows.count(len(u)))
	return dot(bell, u) / count, rows.sum(bell)/count - math.Sqrt(0.5)
}

const (
	histogramBins = 256
	binsPerUnit   = 16
	widestStep    = 8 // of the smoothing, in bins
)

// kernelNegentropy returns the leave-one-out log-likelihood per row of a kernel density of
// standardised u, above a Gaussian's, at the best of four bandwidths. It passes over those narrower
// than the resolution to which u was rounded, and returns −1 if that leaves none.
func kernelNegentropy(u []float32, rows mask, resolution float64) float64 {
	const size = histogramBins + 2*widestStep
	var counts, smooth, spare [size]float32
	for _, x := range u {
		counts[widestStep+min(histogramBins-1, max(0, int(x*binsPerUnit+histogramBins/2+0.5)))]++
	}
	count := rows.count(len(u))
	counts[size/2] -= float32(len(u)) - float32(count) // u is zero outside the rows
	smooth = counts

	// Filtering by (1, 2, 1)/4 at steps 1, 2, 4, … builds triangles of half-width 2, 4, 8, … bins.
	best, inner, work := -1.0, smooth[widestStep:][:histogramBins], spare[:histogramBins]
	for step := 1; step <= widestStep; step *= 2 {
		kernel.Add(work, smooth[widestStep-step:][:histogramBins], smooth[widestStep+step:][:histogramBins])
		kernel.Scale(inner, 0.5, inner)
		kernel.Axpy(inner, 0.25, work)
		if float64(2*step) < 1.5*resolution*binsPerUnit {
			continue
		}
		// Leaving a row out removes its own weight. A hundredth of a row a bin stays, for lone outliers.
		kernel.ScaleShift(work, 1, inner, 0.01-0.5/float32(step))
		kernel.Log(work, work)
		logDensity := dot(work, counts[widestStep:][:histogramBins])/max(1, count) + math.Log(binsPerUnit/(count+1))
		best = max(best, logDensity+math.Log(2*math.Pi*math.E)/2)
	}
	return best
}
