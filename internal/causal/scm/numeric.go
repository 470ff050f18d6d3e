package scm

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

// attempts bounds the draws for one fresh value.
const attempts = 12

// Numeric is the mechanism x = mean(parents) + scale(parents)·noise/Unit, on the logarithm where the
// column asks for that, as far as its Shape leaves it so, and then made legal.
type Numeric struct {
	Regression *regress.Regression
	// Embedding conditions the network, if that has a part in the regression.
	Embedding *condfip.Embedding
	// Unit is 1, or for a logarithm the geometric mean, which puts the noise in the column's units.
	Unit float64
	// Deviation is that of the residuals at the average scale.
	Deviation float64
	// Coarse tells that rounding to whole numbers hides a part of the noise that matters.
	Coarse bool
	// Decimals is the number of places to which fresh values are rounded, or −1.
	Decimals int
	// Ranks is empty, or for each parent that acts by shifts gives each label's value as a further input.
	Ranks [][]float64
	Shape *Shape

	// Format 1 has these in place of a Shape. Offsets holds the shift of each experimental condition.
	Offsets []float64
	Donors  Donors
}

// describe sets the plain fields. It leaves the residuals centred and at the average scale.
func (n *Numeric) describe(given additiveGiven, caused bool, values, residuals []float64) {
	v, output := given.variable, n.Regression.Output
	n.Unit = 1
	if v.Log {
		n.Unit = math.Exp(output.Centre)
	}
	if given.scales != nil {
		floats.Div(residuals, given.scales)
	}
	floats.AddConst(-regress.Standardize(residuals).Centre, residuals)
	n.Deviation = max(floats.Norm(residuals, 2)/math.Sqrt(float64(len(residuals))), 1e-12*output.Scale)
	n.Coarse = v.Kind != table.Continuous && caused && n.Deviation*n.Unit < 5 && n.Deviation*n.Unit > 1e-6
	// Most values may be rounder than the rest, as ages are; fresh ones follow them if that hides no signal.
	n.Decimals = decimals(values, 0.9)
	if !caused || math.Pow10(-n.Decimals) > n.Deviation*n.Unit/4 {
		n.Decimals = decimals(values, 1)
	}
}

// decimals returns the fewest places that spell the given share of the nonzero values, or −1 if that
// takes more than six.
func decimals(values []float64, share float64) int {
	for places := range 7 {
		var spelled, nonzero float64
		for _, value := range values {
			nonzero += indicator(value != 0)
			spelled += indicator(value != 0 && roundTo(value, places) == value)
		}
		if spelled >= share*nonzero {
			return places
		}
	}
	return -1
}

func roundTo(value float64, places int) float64 {
	scale := math.Pow10(places)
	if places < 0 || math.Abs(value)*scale > 1e15 {
		return value
	}
	if whole := math.Round(value * scale); whole != 0 {
		return whole / scale
	}
	return 0 // and not −0
}

func (n *Numeric) hasMasses() bool { return n.Shape != nil && len(n.Shape.Masses) > 0 }

func (n *Numeric) given(v *Variable, at setting) conditional {
	if n.Shape == nil {
		return donorGiven{n.additive(v, at), at.conditions}
	}
	return n.shaped(v, at)
}

// additiveGiven is a Numeric's mean and scale at given values of its parents.
type additiveGiven struct {
	*Numeric
	variable *Variable
	inputs   [][]float64
	// offsets is the conditions' part in the means. It and scales may be nil.
	means, scales, offsets []float64
}

func (n *Numeric) additive(v *Variable, at setting) additiveGiven {
	r, inputs := n.Regression, at.withRanks(n.Ranks)
	given := additiveGiven{Numeric: n, variable: v, inputs: inputs, means: r.Predict(inputs, at.rows)}
	for k, set := range at.labelSets() {
		switch {
		case len(r.Shifts) == 0:
		case set.Batch:
			given.offsets = linalg.Pick(r.Shifts[k], set.Of)
		default:
			floats.Add(given.means, linalg.Pick(r.Shifts[k], set.Of))
		}
	}
	if r.Spread != nil {
		given.scales = r.Spread.At(inputs, given.means)
	}
	if given.offsets != nil {
		floats.Add(given.means, given.offsets)
	}
	return given
}

// features returns what regions are cut by.
func (g additiveGiven) features() [][]float64 { return append(slices.Clip(g.inputs), g.means) }

func (g additiveGiven) scale(row int) float64 {
	if g.scales == nil {
		return 1
	}
	return g.scales[row]
}

func (g additiveGiven) unbounded(row int, residual float64) float64 {
	return g.variable.fromAnalysed(g.means[row] + g.scale(row)*residual)
}

func (g additiveGiven) value(row int, noise []float64) float64 {
	value := g.unbounded(row, noise[0]/g.Unit)
	// Undoing a subtraction can miss by the last bits, which would spoil a short decimal.
	if rounded := roundTo(value, g.Decimals); math.Abs(rounded-value) < 1e-14*(math.Abs(value)+g.variable.Deviation) {
		value = rounded
	}
	return g.variable.legal(value)
}

func (g additiveGiven) abduct(row int, value float64, rng *rand.Rand, noise []float64) {
	noise[0] = (g.variable.analysed(g.unrounded(value, rng)) - g.means[row]) / g.scale(row) * g.Unit
}

// unrounded draws a small count anywhere in the interval that rounds to it. From its middle, small
// effects would vanish.
func (g additiveGiven) unrounded(value float64, rng *rand.Rand) float64 {
	if g.Coarse && g.variable.Kind == table.Count {
		value += openUniform(rng) - 0.5
	}
	return value
}

// usual reports whether a fresh value may stand: it is not cut off in a column that never holds 0,
// and no noise has carried a share past its whole.
func (g additiveGiven) usual(row int, value float64) bool {
	cutOff, ceiling := g.variable.Low > 0 && value <= math.SmallestNonzeroFloat64, g.variable.ceiling()
	return !cutOff && (value <= ceiling || g.unbounded(row, 0) > ceiling)
}

func (g additiveGiven) expect(row int, level float64, noise []float64) float64 {
	switch {
	case !math.IsNaN(level):
		return indicator(g.value(row, noise) == level)
	case g.variable.Log:
		return g.unbounded(row, noise[0]/g.Unit)
	case g.variable.Low >= 0:
		return max(0, g.means[row])
	}
	return g.means[row]
}

// logDensity is Student's with 5 degrees of freedom, so that one odd cell does not decide.
func (g additiveGiven) logDensity(row int, value float64) float64 {
	score := (g.variable.analysed(value) - g.means[row]) / (g.scale(row) * g.Deviation)
	return -3*math.Log1p(score*score/3) - math.Log(g.scale(row))
}

func (g additiveGiven) likeliest(row int) float64 { return g.variable.legal(g.unbounded(row, 0)) }

// usualNoise returns count noises that span the distribution evenly and have mean 0, in random order.
func (n *Numeric) usualNoise(count int, rng *rand.Rand) []float64 {
	var noise []float64
	shape := n.Shape
	switch {
	case shape == nil:
		noise = quantilesOf(n.Donors.Residuals).thinned(count)
	case shape.Ranked():
		for i := range count {
			noise = append(noise, logit((float64(i)+0.5)/float64(count))*n.Deviation/logisticDeviation)
		}
	case len(shape.Unbatched) > 0:
		noise = shape.Unbatched.thinned(count)
	default:
		noise = shape.Regions.Residuals.thinned(count)
	}
	floats.Scale(n.Unit, noise)
	floats.AddConst(-stat.Mean(noise, nil), noise)
	rng.Shuffle(count, func(a, b int) { noise[a], noise[b] = noise[b], noise[a] })
	return noise
}

// valid reports whether a stored mechanism has all that it needs, beyond its regression.
func (n *Numeric) valid(at setting) bool {
	d, labels := at.data, at.labelCounts()
	fit := func(sets [][]float64, counts []int) bool {
		return len(sets) == 0 || slices.EqualFunc(sets, counts, func(set []float64, count int) bool { return len(set) == count })
	}
	if !fit(n.Regression.Shifts, labels) || !fit(n.Ranks, labels[:len(at.labels)]) {
		return false
	}
	if d.format1 {
		return n.Shape == nil && n.Donors.valid() && (len(n.Offsets) == 0 || len(n.Offsets) == d.conditions)
	}
	return n.Shape != nil && n.Shape.valid(at, len(at.x)+len(n.Ranks)+1)
}
