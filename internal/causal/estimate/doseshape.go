package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// doseShape is the final regression for one spline of the dose.
type doseShape struct {
	*workingFit
	basis *spline
}

// chooseShape sets the shape of the dose's effect, and a richer rival whose disagreement widens the interval.
//
// The straight line is kept unless a spline is clearly better on held-out rows, or the noise changes in
// size with the dose or the fit: an outcome that is a bent function of a sum shows in its noise long
// before it does in its mean. Of splines the next richer than the best is taken, since the one that
// predicts best is still biased by about its standard error.
func (m *doseModel) chooseShape(ctx context.Context, weight []float64) error {
	const cubic = 2 // the place among the knots of the least spline that can bend both ways
	doses := newDistribution(m.dose, weight)
	knots, local := m.knotsToTry(doses, weight), m.localWeights(doses, m.evenWeights(weight))
	line, err := m.fitShape(ctx, nil, weight)
	if err != nil {
		return err
	}
	best, usable, err := m.bestShape(ctx, knots, local)
	if err != nil {
		return err
	}
	chosen := 0
	if best > 0 || m.unevenNoise(line) {
		chosen = min(max(best+1, cubic), usable-1)
	}
	if chosen == 0 {
		m.doseShape = line
	} else {
		m.doseShape, err = m.fitShape(ctx, knots[chosen], local)
		if err != nil {
			return err
		}
	}
	rival := min(chosen+2, usable-1)
	if rival <= chosen {
		return nil
	}
	m.rival, err = m.fitShape(ctx, knots[rival], local)
	if errors.Is(err, errNoRowsLeft) {
		return nil
	}
	return err
}

// knotsToTry lists ever richer splines, from the straight line on, as far as the data can bear them.
func (m *doseModel) knotsToTry(doses distribution, weight []float64) [][]float64 {
	const rowsPerColumn = 15
	st := m.study
	rows := st.effectiveRows(weight)
	if st.clusters != nil {
		// As far as the dose is the same within a cluster, the cluster is one row.
		_, between := moments(st.clusters.means(m.dose, weight), st.clusters.sums(weight))
		rows = min(rows, float64(st.clusters.count)/(between*between))
	}
	list := [][]float64{nil}
	for _, columns := range []int{2, 3, 4, 6, 9, 14} {
		knots := doses.quantileKnots(columns)
		if float64(rowsPerColumn*columns) <= rows && len(knots) > max(len(list[len(list)-1]), 2) {
			list = append(list, knots)
		}
	}
	return list
}

// evenWeights divides by the variance of the dose among rows with a like expected dose. Least squares
// averages slopes in proportion to that variance (Angrist 1998), and the effect is their plain average.
func (m *doseModel) evenWeights(weight []float64) []float64 {
	const rowsPerBand, mostBands, leastSpread = 50, 20, 0.1
	rows := m.study.effectiveRows(weight)
	bands := &labels{count: min(int(rows/rowsPerBand), mostBands)}
	_, typical := moments(m.unexpected, weight)
	expected := difference(m.dose, m.unexpected)
	_, spread := moments(expected, weight)
	if bands.count < 2 || spread < leastSpread || typical < leastPenalty {
		return weight
	}
	for _, rank := range ranks(expected, weight) {
		bands.of = append(bands.of, min(max(int((rank+0.5)*float64(bands.count)), 0), bands.count-1))
	}
	variances := bands.means(product(m.unexpected, m.unexpected), weight)
	even := each(len(weight), func(row int) float64 {
		return weight[row] / (variances[bands.of[row]]/(typical*typical) + damping(rows))
	})
	floats.Scale(floats.Sum(weight)/floats.Sum(even), even)
	return even
}

// localWeights fades out the doses far beyond both the bulk and the steps. No spline fits a long tail
// well, and least squares would let that misfit bend the rest of the curve.
func (m *doseModel) localWeights(doses distribution, weight []float64) []float64 {
	const tail = 0.05
	low, high := doses.quantile(tail), doses.quantile(1-tail)
	for _, step := range m.study.question.Steps {
		from, to := m.scale.apply(step.From), m.scale.apply(step.To)
		low, high = min(low, from, to), max(high, from, to)
	}
	reach := max(doses.quantile(0.75)-doses.quantile(0.25), (high-low)/4, leastPenalty)
	return each(len(weight), func(row int) float64 {
		beyond := min(max(low-m.dose[row], m.dose[row]-high, 0)/reach, 100)
		return weight[row] / square(1+beyond*beyond)
	})
}

// bestShape returns which of the splines has the least held-out error, and how many the rows allow.
func (m *doseModel) bestShape(ctx context.Context, knots [][]float64, weight []float64) (best, usable int, err error) {
	const patience = 3
	bestError := math.Inf(1)
	for k := 0; k < len(knots) && k <= best+patience; k++ {
		shape, err := m.fitShape(ctx, knots[k], weight)
		if errors.Is(err, errNoRowsLeft) {
			return best, max(k, 1), nil
		}
		if err != nil {
			return 0, 0, err
		}
		// Without noise every spline fits exactly, and the last term prefers the plainest.
		own := shape.cautiousError() + freePenalty*shape.total*square(m.study.spread*float64(k+1))
		if own < bestError {
			best, bestError = k, own
		}
	}
	return best, len(knots), nil
}

// unevenNoise tests whether the ranks of the residuals' sizes follow those of the dose or the fit, or their squares.
func (m *doseModel) unevenNoise(line doseShape) bool {
	const level = 0.005
	st, weight := m.study, line.weight
	if line.noise < leastPenalty*st.spread*st.spread {
		return false
	}
	sizes := ranks(each(st.rows(), func(row int) float64 { return math.Abs(line.residuals[row]) }), weight)
	fitted := each(st.rows(), func(row int) float64 { return orZero(st.outcome[row] - line.residuals[row]) })
	return slices.ContainsFunc([][]float64{m.dose, fitted}, func(values []float64) bool {
		own := ranks(values, weight)
		return st.scoreTest([][]float64{own, centred(product(own, own), weight)}, product(sizes, weight)) < level
	})
}

func (m *doseModel) fitShape(ctx context.Context, knots, weight []float64) (doseShape, error) {
	m.study.freeColumns()
	basis := newSpline(m.dose, weight, knots)
	plan := workingPlan{columns: basis.columns(m.dose), terms: m.study.causeTerms(basis.size()), weight: weight}
	if !m.study.question.Linear {
		m.addLearned(&plan, basis)
	}
	fit, err := m.study.fitWorking(ctx, plan)
	return doseShape{fit, basis}, err
}

// addLearned gives the final regression the learners' offset, and the terms by which the effect may
// differ between rows: their slopes, and for a spline also their expected doses and baselines, since
// a curve of the dose is easily mistaken for its products with those.
func (m *doseModel) addLearned(plan *workingPlan, basis *spline) {
	const mostModified = 3
	st, expected := m.study, difference(m.dose, m.unexpected)
	plan.offset = product(m.dose, m.slope)
	floats.Add(plan.offset, m.baseline)
	modifiers := []regressor{{centred(m.slope, st.mass), learnedPrior}}
	plan.controls = slices.Concat(m.curves, modifiers)
	if basis.size() > 1 {
		modifiers = append(modifiers, regressor{centred(expected, st.mass), st.spread}, regressor{centred(m.baseline, st.mass), learnedPrior})
	}
	for _, modifier := range modifiers {
		for column := range min(basis.size(), mostModified) {
			plan.terms = append(plan.terms, causeTerm{column, modifier.values, modifier.prior})
		}
	}
	if m.expected != nil {
		for _, column := range append(basis.columns(expected)[1:], m.expected) {
			plan.controls = append(plan.controls, regressor{column, widePrior * st.spread})
		}
	}
}
