package estimate

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// spline is a natural cubic spline of one number (Hastie, Tibshirani and Friedman 2009, section
// 5.2.1), with columns that are uncorrelated and of unit spread. The first is the number itself.
type spline struct {
	knots    []float64
	means    []float64
	whitener *linalg.Matrix
}

// quantileKnots returns the knots for that many columns, or for fewer if there are too few values.
func (d distribution) quantileKnots(columns int) []float64 {
	const tail = 0.01
	knots := slices.Compact(each(columns+1, func(k int) float64 { return d.quantile(min(max(float64(k)/float64(columns), tail), 1-tail)) }))
	if len(knots) > columns {
		return knots
	}
	// Where one value holds many rows, the knots are spread over the distinct values.
	distinct := slices.Compact(slices.Clone(d.values))
	return slices.Compact(each(columns+1, func(k int) float64 { return distinct[k*(len(distinct)-1)/columns] }))
}

// wideKnots is quantileKnots for a curve that has to be right in the tails too: its knots are even in
// a blend of the share of the rows and, three times as much, the share of the range.
func (d distribution) wideKnots(columns int) []float64 {
	const tail = 0.002
	low, high, total := d.quantile(tail), d.quantile(1-tail), d.upTo[len(d.upTo)-1]
	knots := []float64{low}
	for i, value := range d.values {
		share := (d.upTo[i]/total + 3*(value-low)/(high-low)) / 4
		if knots[len(knots)-1] < value && value < high && len(knots) < columns && share*float64(columns) >= float64(len(knots)) {
			knots = append(knots, value)
		}
	}
	return slices.Compact(append(knots, high))
}

// newSpline returns the basis for a number of about unit spread: a column fewer than the knots, or one.
func newSpline(values, weights, knots []float64) *spline {
	b := &spline{knots: knots}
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

func (b *spline) size() int { return len(b.means) }

func (b *spline) raw(out []float64, value float64) []float64 {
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
func (b *spline) at(value float64) []float64 {
	raw := b.raw(make([]float64, b.size()), value)
	floats.Sub(raw, b.means)
	return b.whitener.Times(raw)
}

// columns returns the columns at every value.
func (b *spline) columns(values []float64) [][]float64 {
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

func (b *spline) String() string {
	if b.size() == 1 {
		return "straight line"
	}
	return fmt.Sprintf("spline with %d degrees of freedom", b.size())
}
