package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/linalg"
)

// unskew puts a skewed column on the scale log(1 + b·u), u being the distance from the median in
// units of the range from the 10% to the 90% quantile. The bend b makes those two quantiles lie
// equally far from the median. Unlike a plain logarithm, this does not depend on the column's zero.
func (c *column) unskew() {
	order := linalg.Order(c.values)
	if c.categorical || countDistinct(c.values, order) <= fewLevels {
		return
	}
	standard := newStandardiser(c.values, order)
	at := func(q float64) float64 { return standard.of(c.values[rowAtQuantile(order, q)]) }
	median, spread := at(0.5), at(0.9)-at(0.1)
	u := func(q float64) float64 { return (at(q) - median) / spread }
	low, high := u(0.1), u(0.9)
	// In a symmetric column, high + low has a standard error near 1/√rows.
	if !(low < 0 && high > 0 && math.Abs(high+low) > 0.05+2/math.Sqrt(float64(len(order)))) {
		return
	}
	// The logarithm's pole must stay clear of the short tail's last value: there 1 + b·u ≥ 1 − reach.
	const reach = 0.9
	c.bend = min(max(-(high+low)/(high*low), -reach/u(1)), -reach/u(0))
	for _, row := range order {
		c.values[row] = math.Log1p(c.bend*(standard.of(c.values[row])-median)/spread) / c.bend
	}
}

func countDistinct(values []float64, order []int32) (count int) {
	for start := 0; start < len(order); start = linalg.RunEnd(values, order, start) {
		count++
	}
	return count
}
