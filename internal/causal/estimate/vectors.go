package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// moments returns the weighted mean and standard deviation. Values of no weight may be NaN.
func moments(values, weights []float64) (mean, deviation float64) {
	// Measured from one of the values, a constant has a deviation of exactly zero.
	first := slices.IndexFunc(weights, func(weight float64) bool { return weight != 0 })
	if first < 0 {
		return 0, 0
	}
	var total, squares float64
	for row, weight := range weights {
		if weight != 0 {
			total += weight
			mean += weight * (values[row] - values[first])
		}
	}
	mean = values[first] + mean/total
	for row, weight := range weights {
		if weight != 0 {
			squares += weight * (values[row] - mean) * (values[row] - mean)
		}
	}
	return mean, math.Sqrt(squares / total)
}

// centred returns the values less their weighted mean, with zero for NaN.
func centred(values, weights []float64) []float64 {
	mean, _ := moments(values, weights)
	return each(len(values), func(row int) float64 { return orZero(values[row] - mean) })
}

// each returns value(0), …, value(rows−1).
func each(rows int, value func(row int) float64) []float64 {
	values := make([]float64, rows)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

// where returns the weights of the values that are not NaN, and zero for the others.
func where(weights, values []float64) []float64 {
	return each(len(weights), func(row int) float64 { return weights[row] * oneIf(!math.IsNaN(values[row])) })
}

// withGaps returns the values, with NaN for those of no weight.
func withGaps(values, weights []float64) []float64 {
	return each(len(values), func(row int) float64 {
		if weights[row] == 0 {
			return math.NaN()
		}
		return values[row]
	})
}

func constant(rows int, value float64) []float64 { return slices.Repeat([]float64{value}, rows) }

func product(a, b []float64) []float64 { return floats.MulTo(make([]float64, len(a)), a, b) }

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

func square(x float64) float64 { return x * x }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func orZero(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

// number replaces each value by its rank among the distinct values, NaN first, and counts them.
func number[T cmp.Ordered](values []T) (ranks []int, distinct int) {
	sorted := distinctValues(values)
	ranks = make([]int, len(values))
	for row, value := range values {
		ranks[row], _ = slices.BinarySearch(sorted, value)
	}
	return ranks, len(sorted)
}

func distinctValues[T cmp.Ordered](values []T) []T {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return slices.CompactFunc(sorted, func(a, b T) bool { return cmp.Compare(a, b) == 0 })
}

// distribution holds values in rising order, with their cumulative weights.
type distribution struct{ values, upTo []float64 }

func newDistribution(values, weights []float64) distribution {
	type pair struct{ value, weight float64 }
	pairs := make([]pair, 0, len(values))
	for row, weight := range weights {
		if weight > 0 {
			pairs = append(pairs, pair{values[row], weight})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.value, b.value) })
	d := distribution{make([]float64, 0, len(pairs)), make([]float64, 0, len(pairs))}
	var sum float64
	for _, p := range pairs {
		sum += p.weight
		d.values, d.upTo = append(d.values, p.value), append(d.upTo, sum)
	}
	return d
}

func (d distribution) quantile(share float64) float64 {
	at, _ := slices.BinarySearch(d.upTo, share*d.upTo[len(d.upTo)-1])
	return d.values[min(at, len(d.values)-1)]
}

// ranks returns the share of the weight below each value, centred.
func ranks(values, weights []float64) []float64 {
	d := newDistribution(values, weights)
	return centred(each(len(values), func(row int) float64 {
		at, _ := slices.BinarySearch(d.values, values[row])
		if at == 0 {
			return 0
		}
		return d.upTo[at-1] / d.upTo[len(d.upTo)-1]
	}), weights)
}
