package estimate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// doseBasis is a natural cubic spline of one number (Hastie, Tibshirani and Friedman 2009, section
// 5.2.1), with columns that are uncorrelated and of unit spread. The first is the number itself.
type doseBasis struct {
	knots    []float64
	means    []float64
	whitener *linalg.Matrix
}

// newDoseBasis returns a basis of at most that many columns for a number of about unit spread. It has
// fewer where knots, which lie at quantiles, coincide.
func newDoseBasis(values, weights []float64, d distribution, columns int) *doseBasis {
	const tail = 0.01
	b := &doseBasis{}
	for k := range columns + 1 {
		b.knots = append(b.knots, d.quantile(min(max(float64(k)/float64(columns), tail), 1-tail)))
	}
	b.knots = slices.Compact(b.knots)
	if len(b.knots) <= columns {
		// Where one value holds many rows, the knots are spread over the distinct values.
		distinct := slices.Compact(slices.Clone(d.values))
		b.knots = slices.Compact(each(columns+1, func(k int) float64 { return distinct[k*(len(distinct)-1)/columns] }))
	}
	size := max(len(b.knots)-1, 1)
	b.means = make([]float64, size)
	raw, total, gram := make([]float64, size), floats.Sum(weights), linalg.New(size, size)
	for row, value := range values {
		floats.AddScaled(b.means, weights[row]/total, b.raw(raw, value))
	}
	for row, value := range values {
		floats.Sub(b.raw(raw, value), b.means)
		for j, own := range raw {
			floats.AddScaled(gram.Row(j), own*weights[row]/total, raw)
		}
	}
	for j := range size {
		gram.Row(j)[j] = gram.Row(j)[j]*(1+freePenalty) + freePenalty
	}
	gram.Cholesky()
	b.whitener = new(linalg.Matrix).InverseFactor(gram)
	return b
}

func (b *doseBasis) size() int { return len(b.means) }

func (b *doseBasis) raw(out []float64, value float64) []float64 {
	out[0] = value
	last := len(b.knots) - 1
	cube := func(k int) float64 {
		own, beyond := max(value-b.knots[k], 0), max(value-b.knots[last], 0)
		return (own*own*own - beyond*beyond*beyond) / (b.knots[last] - b.knots[k])
	}
	for k := 1; k < len(out); k++ {
		out[k] = cube(k-1) - cube(last-1)
	}
	return out
}

// at returns the columns at one value.
func (b *doseBasis) at(value float64) []float64 {
	raw := b.raw(make([]float64, b.size()), value)
	floats.Sub(raw, b.means)
	return b.whitener.Times(raw)
}

// columns returns the columns at every value.
func (b *doseBasis) columns(values []float64) [][]float64 {
	columns, raw := make([][]float64, b.size()), make([]float64, b.size())
	for j := range columns {
		columns[j] = make([]float64, len(values))
	}
	for row, value := range values {
		floats.Sub(b.raw(raw, value), b.means)
		for j, column := range columns {
			column[row] = floats.Dot(b.whitener.Row(j), raw)
		}
	}
	return columns
}

func (b *doseBasis) String() string {
	if b.size() == 1 {
		return "straight line"
	}
	return fmt.Sprintf("spline with %d degrees of freedom", b.size())
}

// doseScale maps a cause to zero mean and unit spread, in its logarithm if the column asks for that.
type doseScale struct {
	log          bool
	mean, spread float64
}

func (s doseScale) apply(value float64) float64 {
	if s.log {
		value = math.Log(value)
	}
	return (value - s.mean) / s.spread
}

func (s doseScale) applyAll(values []float64) []float64 {
	return each(len(values), func(row int) float64 { return s.apply(values[row]) })
}
