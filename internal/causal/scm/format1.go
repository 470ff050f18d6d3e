package scm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

// This file holds what only models of format 1 need. Their effects fit further mechanisms from the
// stored table, so their way of fitting is kept as well as their way of drawing.

// The caps of format 1. Beyond them the rarest labels count as one, and conditions are ignored.
const (
	mostIndicators    = 100
	mostConditions    = 100
	mostChoiceWeights = 900 // classes × inputs
)

// UseFormat1 makes all that is fitted to the data, or restored for it, answer as a saved model of
// format 1 must. Call it before any other use.
func (d *Data) UseFormat1() {
	d.format1 = true
	if d.conditions > mostConditions {
		d.condition, d.conditions = nil, 0
	}
	for i := range d.Variables {
		v := &d.Variables[i]
		v.shifted, v.spikes = false, nil
		if v.Kind == table.Categorical {
			v.indicators = linalg.Pick(v.Support, v.ByFrequency()[:min(len(v.Support), mostIndicators)])
		}
	}
}

// conditionColumns returns a centred indicator of each condition.
func (d *Data) conditionColumns(rows []int) [][]float64 {
	columns := make([][]float64, d.conditions)
	for condition := range columns {
		column := make([]float64, len(rows))
		for i, row := range rows {
			column[i] = indicator(d.condition[row] == condition)
		}
		mean := regress.Standardize(column).Centre
		columns[condition] = mapped(column, func(value float64) float64 { return value - mean })
	}
	return columns
}

// poolRarest puts the rarest levels in one class, so that there are no more classes than given.
func (c *Choice) poolRarest(v *Variable, classes int) {
	for rank, level := range v.ByFrequency() {
		c.Classes[level] = min(rank, classes-1)
	}
	totals := make([]float64, classes)
	for level, class := range c.Classes {
		totals[class] += float64(v.Counts[level])
	}
	for level, class := range c.Classes {
		c.Shares[level] = float64(v.Counts[level]) / totals[class]
	}
}

// Donors are the held-out residuals, at the average scale, from which format 1 resamples fresh noise.
type Donors struct {
	Residuals []float64
	// Near zero, and among small counts, the shape of the noise follows the mean. Means is then set, in
	// ascending order, and a row borrows from donors with a mean like its own. Zero marks those that were 0.
	Means []float64
	Zero  []bool
}

func newDonors(g additiveGiven, hasInputs bool, values, residuals []float64) Donors {
	v, rows := g.variable, linalg.Sequence(len(values))
	if !hasInputs || v.Low < 0 || v.Log || !g.Coarse && !g.oftenNegative(residuals) {
		return Donors{Residuals: linalg.Pick(residuals, evenly(rows, residuals, mostQuantiles))}
	}
	order := evenly(rows, g.means, mostQuantiles)
	d := Donors{linalg.Pick(residuals, order), linalg.Pick(g.means, order), make([]bool, len(order))}
	for i, row := range order {
		d.Zero[i] = values[row] == 0
	}
	return d
}

func (d Donors) valid() bool {
	return len(d.Residuals) > 0 && len(d.Zero) == len(d.Means) && (len(d.Means) == 0 || len(d.Means) == len(d.Residuals))
}

// oftenNegative reports whether rows that swap their residuals fall below zero.
func (g additiveGiven) oftenNegative(residuals []float64) bool {
	sorted, negative := slices.Sorted(slices.Values(residuals)), 0
	for row, mean := range g.means {
		negative += sort.SearchFloat64s(sorted, -mean/g.scale(row))
	}
	return float64(negative) > 0.003*float64(len(sorted))*float64(len(sorted))
}

// donorGiven draws from donors.
type donorGiven struct {
	additiveGiven
	conditions []int
}

func (g donorGiven) draw(row int, rng *rand.Rand) float64 {
	first, last, inside := g.Donors.near(g.means[row], 1e-9*g.Regression.Output.Scale)
	var value float64
	for range attempts {
		donor := first + rng.IntN(last-first)
		if inside && g.Donors.Zero[donor] {
			return 0
		}
		residual := g.Donors.Residuals[donor]
		if len(g.Offsets) > 0 {
			residual += g.Offsets[g.conditions[row]] / g.scale(row)
		}
		value = g.variable.legal(roundTo(g.unbounded(row, residual), g.Decimals))
		if g.usual(row, value) {
			break
		}
	}
	return value
}

// near returns the range of donors for a mean, and whether they were chosen from around it.
func (d Donors) near(mean, tolerance float64) (first, last int, inside bool) {
	count := len(d.Residuals)
	if len(d.Means) == 0 {
		return 0, count, false
	}
	first, last = sort.SearchFloat64s(d.Means, mean-tolerance), sort.SearchFloat64s(d.Means, mean+tolerance)
	inside = first < count
	lacking := min(count, max(16, int(math.Sqrt(float64(count))))) - (last - first)
	if lacking > 0 {
		size := last - first + lacking
		first = max(0, min(count-size, first-lacking/2))
		last = first + size
	}
	return first, last, inside
}

// fitFormat1 fits a mechanism to its examples, which are the given rows of the table.
func (f *Fitter) fitFormat1(ctx context.Context, m *Mechanism, at setting, values []float64, rows []int) error {
	v, options, caused := m.variable, f.regressOptions(at), len(at.x) > 0
	if caused || !v.Discrete() {
		options.Nuisance = f.conditionColumns(rows)
	}
	if v.Discrete() {
		return f.fitChoice(ctx, m, at, values, options)
	}
	y := mapped(values, v.analysed)
	r, embedding, err := f.regress(ctx, at.x, y, options)
	if err != nil {
		return err
	}
	n, residuals := &Numeric{Regression: r, Embedding: embedding, Offsets: r.Nuisance}, r.HeldOut
	r.HeldOut, r.Leverages, r.Nuisance = nil, nil, nil
	if caused || len(n.Offsets) > 0 {
		m.Score = explained(y, residuals)
	} else {
		floats.Scale(1-1/float64(len(y)), residuals) // a root repeats the values that it had
	}
	given := n.additive(v, at)
	n.describe(given, caused, values, residuals)
	n.Donors, m.Numeric = newDonors(given, caused, values, residuals), n
	return nil
}
