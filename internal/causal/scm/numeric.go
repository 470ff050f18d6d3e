package scm

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

const mostDonors = 20000

// Numeric is the mechanism x = mean(parents) + scale(parents)·noise/Unit, on the logarithm where the
// column asks for that, and then made legal.
type Numeric struct {
	Regression *regress.Regression
	// Embedding conditions the network, if that has a part in the regression.
	Embedding *condfip.Embedding
	// Unit is 1, or for a logarithm the geometric mean, which puts the noise in the column's units.
	Unit float64
	// Deviation is that of the held-out residuals at the average scale.
	Deviation float64
	// Coarse tells that rounding to whole numbers hides a part of the noise that matters.
	Coarse bool
	// Decimals is the number of places to which fresh values are rounded, or −1.
	Decimals int
	// Offsets holds the shift of each experimental condition, which is a part of the noise.
	Offsets []float64
	Donors  Donors
}

// Donors are the held-out residuals, at the average scale, from which fresh noise is resampled.
type Donors struct {
	Residuals []float64
	// Near zero, and among small counts, the shape of the noise follows the mean. Means is then set, in
	// ascending order, and a row borrows from donors with a mean like its own. Zero marks those that were 0.
	Means []float64
	Zero  []bool
}

func newNumeric(v *Variable, r *regress.Regression, x [][]float64, values, y []float64) (n *Numeric, score float64) {
	n = &Numeric{Regression: r, Unit: 1, Offsets: r.Nuisance}
	if v.Log {
		n.Unit = math.Exp(r.Output.Centre)
	}
	residuals := r.HeldOut
	r.HeldOut, r.Nuisance = nil, nil
	if len(x) == 0 && len(n.Offsets) == 0 {
		floats.ScaleTo(residuals, 1-1/float64(len(y)), residuals) // a root repeats the values that it had
	} else if slices.Min(y) < slices.Max(y) {
		score = 1 - math.Pow(floats.Norm(residuals, 2)/r.Output.Scale, 2)/float64(len(y))
	}
	var given numericGiven
	if r.Spread != nil || v.Low >= 0 {
		given = n.given(v, x, len(y))
	}
	if r.Spread != nil {
		floats.Div(residuals, given.scales)
	}
	floats.AddConst(-regress.Standardize(residuals).Centre, residuals)
	n.Deviation = max(floats.Norm(residuals, 2)/math.Sqrt(float64(len(y))), 1e-12*r.Output.Scale)

	whole := v.Kind != table.Continuous && len(x) > 0
	n.Coarse = whole && n.Deviation*n.Unit < 5 && n.Deviation*n.Unit > 1e-6
	if len(x) > 0 && v.Low >= 0 && !v.Log && (n.Coarse || given.oftenNegative(residuals)) {
		order := evenly(linalg.Sequence(len(y)), given.means, mostDonors)
		n.Donors = Donors{linalg.Pick(residuals, order), linalg.Pick(given.means, order), make([]bool, len(order))}
		for i, row := range order {
			n.Donors.Zero[i] = values[row] == 0
		}
	} else {
		n.Donors.Residuals = linalg.Pick(residuals, evenly(linalg.Sequence(len(y)), residuals, mostDonors))
	}
	// Most values may be rounder than the rest, as ages are; fresh ones follow them if that hides no signal.
	if n.Decimals = decimals(values, 0.9); len(x) == 0 || math.Pow10(-n.Decimals) > n.Deviation*n.Unit/4 {
		n.Decimals = decimals(values, 1)
	}
	return n, score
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

type numericGiven struct {
	*Numeric
	variable      *Variable
	means, scales []float64
}

func (n *Numeric) given(v *Variable, x [][]float64, rows int) numericGiven {
	given := numericGiven{Numeric: n, variable: v, means: n.Regression.Predict(x, rows)}
	if spread := n.Regression.Spread; spread != nil {
		given.scales = spread.At(x, given.means)
	}
	return given
}

func (g numericGiven) scale(row int) float64 {
	if g.scales == nil {
		return 1
	}
	return g.scales[row]
}

// oftenNegative reports whether rows that swap their residuals fall below zero.
func (g numericGiven) oftenNegative(residuals []float64) bool {
	sorted, negative := slices.Sorted(slices.Values(residuals)), 0
	for row, mean := range g.means {
		negative += sort.SearchFloat64s(sorted, -mean/g.scale(row))
	}
	return float64(negative) > 0.003*float64(len(sorted))*float64(len(sorted))
}

func (g numericGiven) unbounded(row int, residual float64) float64 {
	return g.variable.fromAnalysed(g.means[row] + g.scale(row)*residual)
}

func (g numericGiven) value(row int, noise []float64) float64 {
	value := g.unbounded(row, noise[0]/g.Unit)
	// Undoing a subtraction can miss by the last bits, which would spoil a short decimal.
	if rounded := roundTo(value, g.Decimals); math.Abs(rounded-value) < 1e-14*(math.Abs(value)+g.variable.Deviation) {
		value = rounded
	}
	return g.variable.legal(value)
}

func (g numericGiven) abduct(row int, value float64, rng *rand.Rand, noise []float64) {
	if g.Coarse && g.variable.Kind == table.Count {
		// Anywhere in the interval that rounds to the count; from its middle, small effects would vanish.
		value += openUniform(rng) - 0.5
	}
	noise[0] = (g.variable.analysed(value) - g.means[row]) / g.scale(row) * g.Unit
}

func (g numericGiven) draw(row, condition int, rng *rand.Rand) float64 {
	const attempts = 12
	first, last, inside := g.Donors.near(g.means[row], 1e-9*g.Regression.Output.Scale)
	var value float64
	for range attempts {
		donor := first + rng.IntN(last-first)
		if inside && g.Donors.Zero[donor] {
			return 0
		}
		residual := g.Donors.Residuals[donor]
		if len(g.Offsets) > 0 {
			residual += g.Offsets[condition] / g.scale(row)
		}
		value = g.variable.legal(roundTo(g.unbounded(row, residual), g.Decimals))
		cutOff := g.variable.Low > 0 && value <= math.SmallestNonzeroFloat64 // in a column that never holds 0
		if ceiling := g.variable.ceiling(); !cutOff && (value <= ceiling || g.unbounded(row, 0) > ceiling) {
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
	if lacking := min(count, max(16, int(math.Sqrt(float64(count))))) - (last - first); lacking > 0 {
		size := last - first + lacking
		first = max(0, min(count-size, first-lacking/2))
		last = first + size
	}
	return first, last, inside
}

func (g numericGiven) expect(row int, level float64, noise []float64) float64 {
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
func (g numericGiven) logDensity(row int, value float64) float64 {
	score := (g.variable.analysed(value) - g.means[row]) / (g.scale(row) * g.Deviation)
	return -3*math.Log1p(score*score/3) - math.Log(g.scale(row))
}

func (g numericGiven) likeliest(row int) float64 { return g.variable.legal(g.unbounded(row, 0)) }

// usualNoise returns count noises that span the distribution evenly and have mean 0, in random order.
func (n *Numeric) usualNoise(count int, rng *rand.Rand) []float64 {
	sorted, noise := slices.Sorted(slices.Values(n.Donors.Residuals)), make([]float64, count)
	for i := range noise {
		noise[i] = n.Unit * sorted[(2*i+1)*len(sorted)/(2*count)]
	}
	floats.AddConst(-stat.Mean(noise, nil), noise)
	rng.Shuffle(count, func(a, b int) { noise[a], noise[b] = noise[b], noise[a] })
	return noise
}
