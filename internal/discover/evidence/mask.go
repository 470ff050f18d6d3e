package evidence

import (
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// mask is 1 for the rows that count and 0 for the others. Nil means that all count.
type mask []float32

// without leaves out a row, in place if m is not nil.
func (m mask) without(row, rows int) mask {
	if m == nil {
		m = slices.Repeat(mask{1}, rows)
	}
	m[row] = 0
	return m
}

func (m mask) and(other mask) mask {
	if m == nil {
		return other
	}
	if other == nil {
		return m
	}
	both := make(mask, len(m))
	kernel.Mul(both, m, other)
	return both
}

func (m mask) has(row int) bool { return m == nil || m[row] != 0 }

func (m mask) count(rows int) float64 {
	if m == nil {
		return float64(rows)
	}
	return float64(kernel.Sum(m))
}

// sum returns the sum of x over the rows that count.
func (m mask) sum(x []float32) float64 {
	if m == nil {
		return float64(kernel.Sum(x))
	}
	return float64(kernel.Dot(m, x))
}

// applied returns x with zeros in the rows that do not count: x itself, or else scratch.
func (m mask) applied(x, scratch []float32) []float32 {
	if m == nil {
		return x
	}
	kernel.Mul(scratch, m, x)
	return scratch
}

// standardise gives x mean 0 and variance 1 over the rows that count, and zeros elsewhere. It
// returns the variance before. If that is under floor, x becomes all zeros.
func (m mask) standardise(x []float32, floor float64) float64 {
	count := max(1, m.count(len(x)))
	kernel.ScaleShift(x, 1, x, float32(-m.sum(x)/count))
	m.applied(x, x)
	variance := dot(x, x) / count
	if variance < floor {
		clear(x)
	} else {
		kernel.Scale(x, inverseRoot(variance), x)
	}
	return variance
}
