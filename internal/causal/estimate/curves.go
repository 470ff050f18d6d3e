package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// curvedControls returns unshrunk splines of the covariates in which the cause or the outcome is
// plainly curved, given their residuals from linear fits (double selection: Belloni, Chernozhukov and
// Hansen 2014). The learners leave out whatever part of a curve is too faint to help them predict, and
// k such parts bias an effect by k/√n standard errors, which matters only in a table of modest size.
func (st *study) curvedControls(weight []float64, residuals ...[]float64) []regressor {
	const mostRows, rowsPerColumn, level = 50_000, 15, 1e-3
	rows := st.effectiveRows(weight)
	columns := min(int(2.5*math.Pow(rows, 0.2)), int(rows/rowsPerColumn))
	if st.question.Randomized || st.rows() > mostRows || columns < 2 {
		return nil
	}
	type curve struct {
		columns [][]float64
		p       float64
	}
	var curves []curve
	for j, feature := range st.covariates.features {
		if !st.covariates.origins[j].graded {
			continue
		}
		own := curve{newSpline(feature, weight, newDistribution(feature, weight).wideKnots(columns)).columns(feature)[1:], 1}
		for _, target := range residuals {
			own.p = min(own.p, st.scoreTest(own.columns, product(target, weight)))
		}
		if own.p < level {
			curves = append(curves, own)
		}
	}
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(a.p, b.p) })
	var controls []regressor
	for _, c := range curves {
		if len(controls)+len(c.columns) > min(int(rows/rowsPerColumn), 100) {
			break
		}
		for _, column := range c.columns {
			controls = append(controls, regressor{column, st.spread})
		}
	}
	return controls
}

// scoreTest returns the p-value of uncorrelated columns having nothing to do with weighted residuals.
func (s *sample) scoreTest(columns [][]float64, weighted []float64) float64 {
	var statistic float64
	for _, column := range columns {
		terms := product(column, weighted)
		statistic += orZero(square(floats.Sum(terms)) / s.sumOfSquares(terms, s.clusters))
	}
	return distuv.ChiSquared{K: float64(max(len(columns), 1))}.Survival(statistic)
}
