package design

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// factor gives each row a label from 0 to count−1, all of which occur.
type factor struct {
	label []int
	count int
}

// newFactor numbers the distinct values from the least. Missing ones share a label.
func newFactor(values []float64) factor {
	distinct := slices.CompactFunc(slices.Sorted(slices.Values(values)), func(a, b float64) bool {
		return a == b || math.IsNaN(a) && math.IsNaN(b)
	})
	f := factor{label: make([]int, len(values)), count: len(distinct)}
	for row, value := range values {
		f.label[row], _ = slices.BinarySearch(distinct, value)
	}
	return f
}

// strays returns a row whose label of f also occurs with another label of outer, or −1 if f is nested in it.
func (f factor) strays(outer factor) int {
	home := slices.Repeat([]int{-1}, f.count)
	for row, label := range f.label {
		if home[label] >= 0 && home[label] != outer.label[row] {
			return row
		}
		home[label] = outer.label[row]
	}
	return -1
}

func (f factor) nestedIn(outer factor) bool { return f.strays(outer) < 0 }

// sums returns Σ a·b over the rows of each label.
func (f factor) sums(a, b []float64) []float64 {
	sums := make([]float64, f.count)
	for row, label := range f.label {
		sums[label] += a[row] * b[row]
	}
	return sums
}

// indicators returns a column of 0 and 1 for each label but the first.
func (f factor) indicators() [][]float64 {
	columns := make([][]float64, f.count-1)
	for i := range columns {
		columns[i] = make([]float64, len(f.label))
	}
	for row, label := range f.label {
		if label > 0 {
			columns[label-1][row] = 1
		}
	}
	return columns
}

// absorb returns the residuals of y's weighted regression on an indicator for every label of every
// factor, without forming the indicators D. It solves DᵀWD·x = DᵀWy by conjugate gradients, scaled by
// the labels' weights: a balanced panel takes two steps, and a loosely linked one far fewer than
// subtracting means in turn would.
func absorb(ctx context.Context, factors []factor, weight, y []float64) ([]float64, error) {
	const tolerance = 1e-24 // of squared lengths
	gather := func(values []float64) (sums []float64) {
		for _, f := range factors {
			sums = append(sums, f.sums(weight, values)...)
		}
		return sums
	}
	totals := gather(slices.Repeat([]float64{1}, len(y)))
	left := centred(y, weight)
	goal := tolerance * weightedDot(weight, left, left)
	direction, means, change := make([]float64, len(totals)), make([]float64, len(totals)), make([]float64, len(y))
	previous := math.Inf(1)
	for range 100 + 4*len(totals) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sums := gather(left)
		remaining := linalg.Dot(floats.DivTo(means, sums, totals), sums)
		if remaining <= goal {
			return left, nil
		}
		floats.AddScaledTo(direction, means, remaining/previous, direction)
		previous = remaining
		clear(change)
		first := 0
		for _, f := range factors {
			for row, label := range f.label {
				change[row] += direction[first+label]
			}
			first += f.count
		}
		linalg.AddScaled(left, change, -remaining/weightedDot(weight, change, change))
	}
	return nil, errors.New("the fixed effects could not be solved for; the weights may span too many orders of magnitude")
}

func weightedDot(weight, a, b []float64) float64 {
	sum := 0.0
	for row, w := range weight {
		sum += w * a[row] * b[row]
	}
	return sum
}

func centred(values, weight []float64) []float64 {
	result := slices.Clone(values)
	floats.AddConst(-linalg.Dot(weight, values)/floats.Sum(weight), result)
	return result
}
