package indep

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

const (
	// minRows is the fewest on which a test is made.
	minRows = 20
	// tolerance is the correlation that a test forgives. No regression removes all that the given
	// variables explain, and with enough rows the remainder would refute any graph.
	tolerance = 0.03
)

// residualTest tests one variable against others, given the same set, by the generalised covariance
// measure of Shah and Peters: both sides are regressed on the given variables, and what is
// left must be uncorrelated. It holds its level if the product of the two regressions' errors is
// small, and needs no assumption about the noise.
type residualTest struct {
	rows     []int // those in which the variable and the given ones are observed
	cluster  []int // of each of those, or nil
	inputs   [][]float64
	smoother *regress.Smoother // nil when nothing is given
	// left is what the given variables leave of this one: of its level and its spread, or of each category.
	left    [][]float64
	numeric bool
}

// newResidualTest returns nil if there are too few rows or the variable is constant.
func (d *data) newResidualTest(ctx context.Context, c claim) *residualTest {
	v, given := &d.variables[c.variable], d.withBatch(c.given)
	test := &residualTest{numeric: v.numeric}
	for row := range d.rows {
		// A manipulated variable does not follow its usual causes.
		if v.observed(row) && (v.intervened == nil || !v.intervened[row]) && !slices.ContainsFunc(given, func(g int) bool { return !d.variables[g].observed(row) }) {
			test.rows = append(test.rows, row)
		}
	}
	for _, g := range given {
		for _, input := range d.variables[g].inputs {
			test.inputs = append(test.inputs, linalg.Pick(input, test.rows))
		}
	}
	if len(test.rows) < max(minRows, 2*len(test.inputs)) || len(v.features) == 0 {
		return nil
	}
	if d.cluster != nil {
		test.cluster = linalg.Pick(d.cluster, test.rows)
	}
	if len(test.inputs) > 0 {
		test.smoother = regress.NewSmoother(test.inputs, len(test.rows))
	}
	if !v.numeric {
		for _, feature := range v.features {
			test.left = append(test.left, test.fitted(ctx, linalg.Pick(feature, test.rows)))
		}
		return test
	}
	level := test.levelLeft(ctx, v)
	spread := mapped(quantiles(level), func(q float64) float64 { return math.Abs(distuv.UnitNormal.Quantile(q)) })
	test.left = [][]float64{level, test.smoothed(spread)}
	return test
}

// levelLeft regresses the variable's values or their normal scores, whichever the given variables
// explain better, and pulls in the outliers of what is left.
func (t *residualTest) levelLeft(ctx context.Context, v *variable) []float64 {
	values, scores := linalg.Pick(v.inputs[0], t.rows), linalg.Pick(v.features[0], t.rows)
	if t.smoother == nil {
		return centred(scores)
	}
	values = regress.Standardize(values).ApplyAll(values)
	if meanSquare(t.smoothed(scores)) < meanSquare(t.smoothed(values)) {
		values = scores
	}
	left := t.fitted(ctx, values)
	limit := 4 * math.Sqrt(meanSquare(left))
	return centred(mapped(left, func(r float64) float64 { return min(max(r, -limit), limit) }))
}

// smoothed returns the held-out residuals of y on fixed features; a missing y stays NaN.
func (t *residualTest) smoothed(y []float64) []float64 {
	filled := centred(y)
	left := filled
	if t.smoother != nil {
		if slices.ContainsFunc(y, math.IsNaN) {
			for range 4 { // each round moves the gaps closer to the fit of the observed rows
				for row, residual := range t.smoother.Residuals(filled) {
					if math.IsNaN(y[row]) {
						filled[row] -= residual
					}
				}
			}
		}
		left = t.smoother.HeldOut(filled)
	}
	for row, value := range y {
		if math.IsNaN(value) {
			left[row] = value
		}
	}
	return left
}

// fitted is like smoothed, but searches for the regression that suits y, at many times the cost.
func (t *residualTest) fitted(ctx context.Context, y []float64) []float64 {
	var observed []int
	for row, value := range y {
		if !math.IsNaN(value) {
			observed = append(observed, row)
		}
	}
	if t.smoother == nil || len(observed) < minRows {
		return t.smoothed(y)
	}
	inputs := make([][]float64, len(t.inputs))
	for i, input := range t.inputs {
		inputs[i] = linalg.Pick(input, observed)
	}
	r, err := regress.Fit(ctx, inputs, linalg.Pick(y, observed), regress.Options{Quick: true})
	if err != nil {
		return t.smoothed(y) // the context has ended, and the caller returns its error
	}
	left := slices.Clone(y)
	for i, residual := range r.HeldOut {
		left[observed[i]] = residual
	}
	return left
}

// against tests the variable against w, with residuals of w's features from the given regression.
// It returns false if the two are seldom observed together.
func (t *residualTest) against(w *variable, residuals func([]float64) []float64) (result Dependence, ok bool) {
	strongest := math.Inf(-1)
	for j, feature := range w.features {
		other := residuals(linalg.Pick(feature, t.rows))
		for i, own := range t.left {
			correlation, z, rows := covariance(own, other)
			if rows < minRows {
				return result, false
			}
			if t.cluster != nil && z > 0 {
				z = clustered(z, own, other, t.cluster)
			}
			if z > strongest {
				strongest, result.Correlation, result.Rows = z, math.Abs(correlation), rows
				result.Nonlinear = w.numeric && j > 0 || t.numeric && i > 0
			}
		}
	}
	result.z = strongest
	result.P = min(1, math.Erfc(max(strongest, 0)/math.Sqrt2)*float64(len(t.left)*len(w.features)))
	return result, len(w.features) > 0
}

// covariance returns the correlation of a and b where b is not NaN, and by how many standard errors
// it exceeds the tolerance.
func covariance(a, b []float64) (correlation, z float64, rows int) {
	var ab, aa, bb, abab float64
	for i, y := range b {
		if x := a[i]; !math.IsNaN(y) {
			ab, aa, bb, abab = ab+x*y, aa+x*x, bb+y*y, abab+x*y*x*y
			rows++
		}
	}
	// Both have about unit scale before the regression, so this much means that one is determined.
	if min(aa, bb) <= 1e-8*float64(rows) {
		return 0, 0, rows
	}
	// The products' own variance allows for uneven noise. It is too low when two rare events never
	// meet, so the variance under full independence is its floor.
	deviation := math.Sqrt(max(abab, aa*bb/float64(rows)))
	return ab / math.Sqrt(aa*bb), (math.Abs(ab) - tolerance*math.Sqrt(aa*bb)) / deviation, rows
}

func meanSquare(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value * value
	}
	return sum / float64(len(values))
}
