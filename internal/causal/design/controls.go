package design

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// collinear is the share of a column's variance below which what is left of it is rounding error.
const collinear = 1e-14

// basis holds columns that are orthonormal under the weights.
type basis struct {
	weight  []float64
	columns [][]float64
}

// remove takes the columns out of y, in place.
func (b *basis) remove(y []float64) {
	for _, column := range b.columns {
		linalg.AddScaled(y, column, -weightedDot(b.weight, column, y))
	}
}

// add takes y over, and keeps what is new in it (Gram–Schmidt). It returns false if that is nothing
// beside size, the sum of squares that y had to begin with.
func (b *basis) add(y []float64, size float64) bool {
	b.remove(y)
	left := weightedDot(b.weight, y, y)
	if left <= collinear*size {
		return false
	}
	floats.Scale(1/math.Sqrt(left), y)
	b.columns = append(b.columns, y)
	return true
}

// variation returns the weighted sum of squares about the mean, with a floor for the rounding error
// that centring leaves of a constant.
func variation(values, weight []float64) float64 {
	deviations := centred(values, weight)
	return weightedDot(weight, deviations, deviations) + 1e-10*weightedDot(weight, values, values)
}

// controls takes fixed effects and covariates out of other columns by weighted least squares. The slope
// among what is left is that of the whole regression (Frisch, Waugh and Lovell).
type controls struct {
	factors []factor
	terms   basis
	// parameters counts the coefficients, less the fixed effects that lie within clusters, as fixest does.
	parameters int
}

// newControls gives each numeric covariate a straight line if the question is linear, and else a spline.
func (s *sample) newControls(ctx context.Context) (*controls, error) {
	c := &controls{terms: basis{weight: s.weight}, parameters: 1}
	var factors []factor
	if s.axis != nil {
		factors = append(factors, s.units, newFactor(asFloats(linalg.Pick(s.axis.Step, s.rows))))
	}
	var terms [][]float64
	for _, covariate := range s.Covariates {
		values := s.values(covariate)
		switch {
		case covariate.Kind == table.Categorical:
			factors = append(factors, newFactor(values))
		case s.Linear:
			terms = append(terms, values)
		default:
			terms = append(terms, curveTerms(values, len(s.rows)/len(s.Covariates))...)
		}
	}
	for _, f := range factors {
		if slices.ContainsFunc(c.factors, func(earlier factor) bool { return earlier.nestedIn(f) }) {
			continue
		}
		c.factors = append(c.factors, f)
		if !s.clustered || !f.nestedIn(s.clusters) {
			c.parameters += f.count - 1
		}
	}
	for _, term := range terms {
		left, err := absorb(ctx, c.factors, s.weight, term)
		if err != nil {
			return nil, err
		}
		c.terms.add(left, variation(term, s.weight))
	}
	c.parameters += len(c.terms.columns)
	return c, nil
}

func (c *controls) residuals(ctx context.Context, y []float64) ([]float64, error) {
	left, err := absorb(ctx, c.factors, c.terms.weight, y)
	if err != nil {
		return nil, err
	}
	c.terms.remove(left)
	return left, nil
}

// filledTerms returns the values with their mean in the gaps, and an indicator of the gaps if there are any.
func filledTerms(values []float64) [][]float64 {
	present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	switch len(present) {
	case 0:
		return nil
	case len(values):
		return [][]float64{values}
	}
	mean := stat.Mean(present, nil)
	filled, missing := slices.Clone(values), make([]float64, len(values))
	for row, value := range values {
		if math.IsNaN(value) {
			filled[row], missing[row] = mean, 1
		}
	}
	return [][]float64{filled, missing}
}

// curveTerms adds to filledTerms a natural cubic spline with knots at up to five quantiles (Hastie,
// Tibshirani and Friedman, section 5.2.1). It has fewer where the column has few rows to spend.
func curveTerms(values []float64, rowsToSpend int) [][]float64 {
	const mostKnots, rowsPerKnot = 5, 25
	terms := filledTerms(values)
	count := min(mostKnots, rowsToSpend/rowsPerKnot)
	if terms == nil || count < 3 {
		return terms
	}
	sorted := slices.Sorted(slices.Values(terms[0]))
	var knots []float64
	for _, share := range floats.Span(make([]float64, count), 0.05, 0.95) {
		knots = append(knots, stat.Quantile(share, stat.Empirical, sorted, nil))
	}
	knots = slices.Compact(knots)
	last := len(knots) - 1
	ramp := func(x float64, k int) float64 {
		above, beyond := max(x-knots[k], 0), max(x-knots[last], 0)
		return (above*above*above - beyond*beyond*beyond) / (knots[last] - knots[k])
	}
	for k := range last - 1 {
		term := make([]float64, len(values))
		for row, x := range terms[0] {
			term[row] = ramp(x, k) - ramp(x, last-1)
		}
		terms = append(terms, term)
	}
	return terms
}

func asFloats(integers []int) []float64 {
	values := make([]float64, len(integers))
	for i, integer := range integers {
		values[i] = float64(integer)
	}
	return values
}
