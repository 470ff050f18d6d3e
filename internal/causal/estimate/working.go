package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

const (
	// widePrior, in standard deviations of the outcome, is the prior of a term in the cause. It matters
	// only where the covariates all but determine that term.
	widePrior = 3
	// textbookPrior is so wide that it leaves least squares as it is, to five digits or more.
	textbookPrior = 300
	// learnedPrior is the share by which something that the learners found may be too large or too small.
	learnedPrior = 0.5
)

// causeTerm is a regressor that setting the cause changes: one of the cause's columns, times a modifier or not.
type causeTerm struct {
	column   int
	modifier []float64
	prior    float64
}

// workingPlan lists what the final regression holds.
type workingPlan struct {
	// columns code the cause. A cause with many values is absorbed as causeLabels, and has none.
	columns     [][]float64
	causeLabels *labels
	terms       []causeTerm
	// controls depend on the covariates alone. The linear terms and absorbed labels are added to them.
	controls []regressor
	// offset is the learners' prediction, or nil.
	offset, weight []float64
}

// workingFit is the final regression, of the outcome less the learners' prediction. It mends what
// they got wrong in the cause's own terms and in the linear ones, and its leverages correct the variance.
type workingFit struct {
	*regression
	study *study
	plan  workingPlan
	// target is the outcome less the offset, and zero where there is none.
	target, coefficients, residuals, leverage []float64
	// rest is the fit without the cause's part.
	rest []float64
	// noise is the variance of the outcome about the fit, and parameters the trace of the hat matrix.
	noise, parameters float64
}

// causeTerms returns a term for each of that many columns, alone and in each group.
func (st *study) causeTerms(columns int) []causeTerm {
	prior := widePrior * st.spread
	if st.question.Linear {
		prior = textbookPrior * st.spread
	}
	var terms []causeTerm
	for _, modifier := range append([][]float64{nil}, st.groupIndicators()...) {
		for column := range columns {
			terms = append(terms, causeTerm{column, modifier, prior})
		}
	}
	return terms
}

func (st *study) fitWorking(ctx context.Context, plan workingPlan) (*workingFit, error) {
	f := &workingFit{study: st, plan: plan, target: slices.Clone(st.outcome)}
	if plan.offset != nil {
		floats.Sub(f.target, plan.offset)
	}
	for row, value := range f.target {
		f.target[row] = orZero(value)
	}
	var regressors []regressor
	for _, term := range plan.terms {
		values := plan.columns[term.column]
		if term.modifier != nil {
			values = product(values, term.modifier)
		}
		regressors = append(regressors, regressor{values, term.prior})
	}
	_, spread := moments(f.target, plan.weight)
	regressors = slices.Concat(regressors, plan.controls, st.covariates.linearTerms(st.mostFree(plan.weight), spread))
	absorbed := st.covariates.absorbed
	if plan.causeLabels != nil {
		absorbed = append(slices.Clip(absorbed), plan.causeLabels)
	}
	var err error
	f.regression, err = st.regress(ctx, regressors, absorbed, plan.weight, spread*spread)
	if err != nil {
		return nil, err
	}

	f.coefficients, f.residuals = f.solve(f.target)
	f.leverage = f.leverages()
	f.parameters = linalg.Dot(f.leverage, st.count)
	observations := st.observations(plan.weight)
	if observations-f.parameters < 0.5 {
		return nil, errNoRowsLeft
	}
	_, f.noise = moments(f.residuals, plan.weight)
	f.noise *= f.noise * observations / (observations - f.parameters)
	f.setRest()
	return f, nil
}

func (st *study) mostFree(weight []float64) float64 {
	most := st.covariates.mostFree(st.sample, weight)
	switch {
	case st.question.Linear:
		return math.Inf(1)
	case st.question.Randomized:
		// Nothing is confounded, so free terms are worth only the precision that they cost.
		return most / 10
	}
	return most
}

func (f *workingFit) setRest() {
	f.rest = difference(f.target, f.residuals)
	for j := range f.plan.terms {
		linalg.AddScaled(f.rest, f.regressors[j].values, -f.coefficients[j])
	}
	if f.plan.causeLabels == nil {
		return
	}
	ofLabels := slices.Clone(f.rest)
	for j := len(f.plan.terms); j < len(f.regressors); j++ {
		linalg.AddScaled(ofLabels, f.regressors[j].values, -f.coefficients[j])
	}
	effects := f.absorb(ofLabels)
	floats.Sub(f.rest, linalg.Pick(effects[len(effects)-1], f.plan.causeLabels.of))
}

// setting is a value of the cause, given to the rows of a population.
type setting struct {
	// columns holds the cause's columns at that value, or label its label if it is absorbed.
	columns []float64
	label   int
	// offset is the learners' prediction for each row at that value, or nil.
	offset []float64
	// population holds the rows' shares, which sum to one.
	population []float64
	// shares are the weights that the propensities give the rows' residuals, or nil.
	shares []float64
}

// mean estimates the outcome's mean in a setting: the mean of the fit there, plus the weighted
// residuals. That is augmented inverse weighting (Robins, Rotnitzky and Zhao 1994), with weights that
// are calibrated to the regression.
func (f *workingFit) mean(s setting) *linearEstimate {
	rows := f.study.rows()
	e := &linearEstimate{shares: s.shares, population: slices.Clone(f.rest)}
	if e.shares == nil {
		e.shares = make([]float64, rows)
	}
	e.open, e.unmet = f.calibrate(e.shares, f.targets(s), f.labelTargets(s))
	e.value = linalg.Dot(e.shares, f.target)
	if s.offset != nil {
		e.value += linalg.Dot(s.population, s.offset)
		floats.Add(e.population, s.offset)
	}
	for j, term := range f.plan.terms {
		if term.modifier != nil {
			linalg.AddScaled(e.population, term.modifier, f.coefficients[j]*s.columns[term.column])
		}
	}
	floats.AddConst(-linalg.Dot(e.population, s.population), e.population)
	floats.Mul(e.population, s.population)
	return e
}

// targets returns each regressor's mean in a setting.
func (f *workingFit) targets(s setting) []float64 {
	return each(len(f.regressors), func(j int) float64 {
		if j >= len(f.plan.terms) {
			return linalg.Dot(f.regressors[j].values, s.population)
		}
		term := f.plan.terms[j]
		if term.modifier == nil {
			return s.columns[term.column]
		}
		return s.columns[term.column] * linalg.Dot(term.modifier, s.population)
	})
}

func (f *workingFit) labelTargets(s setting) [][]float64 {
	targets := make([][]float64, len(f.sets))
	for k, set := range f.sets {
		if set == f.plan.causeLabels {
			targets[k] = make([]float64, set.count)
			targets[k][s.label] = 1
		} else {
			targets[k] = set.sums(s.population)
		}
	}
	return targets
}

// cautiousError is the measure by which models are compared. It counts the optimism twice, since by
// held-out error alone a needless term is taken one time in six.
func (f *workingFit) cautiousError() float64 {
	fitted, optimism := f.heldOutError()
	return fitted + 2*optimism
}

// heldOutError returns the weighted sum of the squared residuals, and how much larger it is when each
// row, or to first order each cluster, is predicted by a fit to the others.
func (f *workingFit) heldOutError() (fitted, optimism float64) {
	weighted := product(f.residuals, f.weight)
	fitted = linalg.Dot(weighted, f.residuals)
	if f.study.clusters != nil {
		for _, rows := range f.study.clusters.members() {
			optimism += 2 * f.explained(rows, weighted)
		}
		return fitted, optimism
	}
	for row, leverage := range f.leverage {
		if f.weight[row] == 0 {
			continue
		}
		// The labels' part is the same in every model, and would only magnify the differences.
		ofLabels := f.weight[row] * f.labelLeverage(row) / f.study.count[row]
		kept := max(1-leverage, 1-mostLeverage) / max(1-ofLabels, 1-mostLeverage)
		optimism += weighted[row] * f.residuals[row] * (1/(kept*kept) - 1)
	}
	return fitted, optimism
}
