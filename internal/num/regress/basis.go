package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Kernel is a set of Gaussian bumps exp(−Σ_k (Rates[k]·x[Inputs[k]] − centre_k)²).
type Kernel struct {
	Inputs []int
	Rates  []float64
	// Centres has a row per input and a column per bump.
	Centres *linalg.Matrix
}

// Basis lists the features of a row: a constant, the inputs, then the bumps of each kernel.
type Basis struct{ Kernels []Kernel }

func (b Basis) width(inputCount int) int {
	width := 1 + inputCount
	for _, kernel := range b.Kernels {
		width += kernel.Centres.Cols
	}
	return width
}

// features fills dst for one row. The scratch point has room for a value per input.
func (b Basis) features(dst []float64, in inputs, row int, point []float64) {
	dst[0] = 1
	for k, column := range in.scaled {
		dst[1+k] = column[row]
	}
	dst = dst[1+len(in.scaled):]
	for i := range b.Kernels {
		kernel := &b.Kernels[i]
		for k, input := range kernel.Inputs {
			point[k] = kernel.Rates[k] * in.warped[input][row]
		}
		linalg.Gaussian(dst[:kernel.Centres.Cols], kernel.Centres, point[:len(kernel.Inputs)])
		dst = dst[kernel.Centres.Cols:]
	}
}

// each calls visit with the features of every row in turn.
func (b Basis) each(in inputs, visit func(row int, features []float64)) {
	features, point := make([]float64, b.width(len(in.scaled))), make([]float64, len(in.scaled))
	for row := range in.rows {
		b.features(features, in, row, point)
		visit(row, features)
	}
}

func (b Basis) valid(inputCount int) bool {
	for _, kernel := range b.Kernels {
		count := len(kernel.Inputs)
		if count == 0 || count > inputCount || len(kernel.Rates) != count ||
			kernel.Centres == nil || !kernel.Centres.Valid(count, kernel.Centres.Cols) {
			return false
		}
		for _, input := range kernel.Inputs {
			if input < 0 || input >= inputCount {
				return false
			}
		}
	}
	return true
}

// rateOf converts the length scale ℓ of exp(−Δ²/2ℓ²).
func rateOf(length float64) float64 { return 1 / (math.Sqrt2 * length) }

// placedKernel is a kernel with the Cholesky factor of its bumps at their own centres. Features
// whitened by it, under independent weights, make a Gaussian process with inducing points.
type placedKernel struct {
	Kernel
	factor *linalg.Matrix
}

// place picks centres among rows by randomly pivoted Cholesky (Chen, Epperly, Tropp and Webber)
// until they leave at most the share tolerance of the process's variance, or number limit.
func (s *sample) place(inputs []int, rates []float64, rows []int, limit int, tolerance float64) placedKernel {
	points := linalg.New(len(inputs), len(rows))
	for k, input := range inputs {
		floats.ScaleTo(points.Row(k), rates[k], linalg.Pick(s.warped[input], rows))
	}
	left, point := make([]float64, len(rows)), make([]float64, len(inputs))
	floats.AddConst(1, left)
	var (
		pivots  []int
		columns [][]float64
		rng     = fixedRandom()
	)
	enough := max(tolerance, 1e-9) * float64(len(rows))
	for total := float64(len(rows)); len(pivots) < limit && (total > enough || len(pivots) == 0); {
		// The best of a few draws: a plain draw now and then takes a point that adds almost nothing.
		pivot := drawIndex(left, total*rng.Float64())
		if other := drawIndex(left, total*rng.Float64()); left[other] > left[pivot] {
			pivot = other
		}
		if left[pivot] < 1e-10 {
			break
		}
		for k := range point {
			point[k] = points.Row(k)[pivot]
		}
		column := make([]float64, len(rows))
		linalg.Gaussian(column, points, point)
		for _, earlier := range columns {
			linalg.AddScaled(column, earlier, -earlier[pivot])
		}
		scale := 1 / math.Sqrt(left[pivot])
		total = 0
		for i := range column {
			column[i] *= scale
			if left[i] -= column[i] * column[i]; left[i] < 0 {
				left[i] = 0
			}
			total += left[i]
		}
		pivots, columns = append(pivots, pivot), append(columns, column)
	}

	count := len(pivots)
	placed := placedKernel{Kernel{inputs, rates, linalg.New(len(inputs), count)}, linalg.New(count, count)}
	for k := range inputs {
		copy(placed.Centres.Row(k), linalg.Pick(points.Row(k), pivots))
	}
	for i, column := range columns {
		copy(placed.factor.Row(i)[i:], linalg.Pick(column, pivots[i:]))
	}
	return placed
}

// drawIndex returns the index at which the running sum of weights passes mark.
func drawIndex(weights []float64, mark float64) int {
	for i, weight := range weights {
		if mark -= weight; mark < 0 {
			return i
		}
	}
	return floats.MaxIdx(weights)
}

// additiveKernels gives each input with more than two values a curve of its own.
func (s *sample) additiveKernels() []placedKernel {
	const length, allBumps = 0.9, 120
	kernels := make([]placedKernel, len(s.curved))
	for i, input := range s.curved {
		limit := max(4, min(12, allBumps/len(s.curved)))
		kernels[i] = s.place([]int{input}, []float64{rateOf(length)}, s.subsample(256), limit, 1e-3)
	}
	return kernels
}

// smoothKernel spans the gentle bends and interactions of all inputs together.
func (s *sample) smoothKernel(limit int) placedKernel {
	rates := make([]float64, len(s.scaled))
	floats.AddConst(rateOf(1.3*math.Sqrt(float64(len(rates)))), rates)
	return s.place(linalg.Sequence(len(rates)), rates, s.subsample(max(256, 3*limit)), limit, 1e-4)
}
