package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Benefits is the answer of [RowEffects].
type Benefits struct {
	// Rows holds the expected effect for rows like each of the table's, given the covariates. Its
	// estimate and bounds are NaN for a row that lacks the cause or has no weight.
	Rows []Interval
	// Check is nil where the learners predict the same effect for every row, or the rows are too few.
	Check *Check
}

// Check tests on held-out rows whether the predicted differences between rows' effects are real.
type Check struct {
	// Lowest and Highest are the effects found in the thirds of the rows for which learners that had
	// not seen them predicted the lowest and the highest effects.
	Lowest, Highest Interval
	// P is the chance of Highest lying this far above Lowest if the predictions tell nothing.
	P float64
}

// RowEffects predicts the effect of a step for each row. The question's own steps, doses, subgroup and
// population are ignored.
//
// A row's effect is the average effect, plus how far the folds' learners on average put it from the other
// rows'. Its interval is approximate, as no method can cover every row without assuming a shape.
func RowEffects(ctx context.Context, question Question, step Step) (*Benefits, error) {
	if question.Linear {
		return nil, errors.New("the linear estimator gives every row the same effect: leave `estimator` at auto")
	}
	question.Steps, question.Doses, question.Where, question.On = []Step{step}, nil, nil, All
	st, err := newStudy(question, nil, nil)
	if err != nil {
		return nil, err
	}
	m, err := st.fitModel(ctx)
	if err != nil {
		return nil, err
	}
	who := scope{anyGroup, All, step}
	from, to, err := meansOver(ctx, m, who)
	if err != nil {
		return nil, err
	}
	average := st.contrast(m, who, from, to, m.fit().variance).Interval
	gains, err := st.gainsByFold(ctx, m, step)
	if err != nil {
		return nil, err
	}
	departures := averageOf(gains)
	doubts, err := st.rowDoubts(ctx, m, step, gains, departures)
	if err != nil {
		return nil, err
	}

	benefits := &Benefits{Rows: make([]Interval, len(question.Outcome))}
	reach := NewInterval(0, 1, average.DF).High
	doubts = st.restore(doubts)
	for row, departure := range st.restore(departures) {
		effect, se := average.Estimate+departure, math.Sqrt(average.SE*average.SE+doubts[row])
		benefits.Rows[row] = st.bounded(Interval{effect, se, effect - reach*se, effect + reach*se, average.DF}, -1)
	}
	benefits.Check, err = st.checkGains(ctx, m, step, each(st.rows(), func(row int) float64 { return gains[st.fold[row]][row] }))
	return benefits, err
}

// gainsByFold returns each fold's prediction of every row's effect, less the mean of those.
func (st *study) gainsByFold(ctx context.Context, m model, step Step) ([][]float64, error) {
	before, err := m.predictByAll(ctx, step.From)
	if err != nil {
		return nil, err
	}
	gains, err := m.predictByAll(ctx, step.To)
	if err != nil {
		return nil, err
	}
	for fold, after := range gains {
		gains[fold] = centred(difference(after, before[fold]), st.mass)
	}
	return gains, nil
}

// rowDoubts returns the variance of each row's departure from the average effect. It is the jackknife
// over the folds, but at least the variance that a linear model of the effects would have: learners that found
// no difference agree with each other, though the data may only have been too few to show one.
func (st *study) rowDoubts(ctx context.Context, m model, step Step, gains [][]float64, departures []float64) ([]float64, error) {
	information, err := m.information(ctx, step)
	if err != nil {
		return nil, err
	}
	noise, observed := m.fit().noise, st.effectiveRows(m.fit().weight)/floats.Sum(st.mass)
	floats.Mul(information, st.mass)
	floats.Scale(observed, information)
	linear, err := st.regress(ctx, st.covariates.linearTerms(0, st.spread), nil, information, noise)
	if err != nil {
		return nil, err
	}
	doubts := linear.leverages()
	for row, leverage := range doubts {
		var jackknife float64
		for _, own := range gains {
			jackknife += square(own[row]-departures[row]) * float64(st.folds-1) / float64(st.folds)
		}
		doubts[row] = max(jackknife, noise*(leverage*st.count[row]/information[row]-1/linear.total))
	}
	return doubts, nil
}

// checkGains estimates the effect in the thirds of the held-out predictions (Chernozhukov, Demirer,
// Duflo and Fernández-Val 2018). Each fold's thirds come from the other folds' outcomes, so pairs of
// folds can agree by chance twice over, which at worst doubles the variance. The test allows for that.
func (st *study) checkGains(ctx context.Context, m model, step Step, heldOut []float64) (*Check, error) {
	const lowest, highest, fewestRows = 1, 3, 30
	_, spread := moments(heldOut, st.mass)
	if spread < 1e-6*st.spread || st.observations(m.fit().weight) < fewestRows {
		return nil, nil
	}
	// Rounded, predictions that are equal but for their last digits fall in one third.
	for row, gain := range heldOut {
		heldOut[row] = math.Round(1e6 * gain / spread)
	}
	gains := newDistribution(heldOut, st.mass)
	low, high := gains.quantile(1.0/3), gains.quantile(2.0/3)
	thirds := *st
	thirds.groups = &labels{count: highest + 1}
	for _, gain := range heldOut {
		atTop := gain > high || gain == high && high > low
		atBottom := gain < low || gain == low && high > low
		thirds.groups.of = append(thirds.groups.of, 2+int(oneIf(atTop)-oneIf(atBottom)))
	}

	plan := m.fit().plan
	plan.terms = slices.Concat(plan.terms, thirds.causeTerms(len(plan.columns))[len(plan.columns):])
	for _, indicator := range thirds.groupIndicators() {
		plan.controls = append(slices.Clip(plan.controls), regressor{values: indicator})
	}
	fit, err := thirds.fitWorking(ctx, plan)
	if errors.Is(err, errNoRowsLeft) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return thirds.compareThirds(ctx, m.withFit(fit), scope{lowest, All, step}, scope{highest, All, step})
}

func (st *study) compareThirds(ctx context.Context, m model, lowest, highest scope) (*Check, error) {
	bottom, below, err := st.groupEffect(ctx, m, lowest)
	if err != nil || below == nil {
		return nil, err
	}
	top, above, err := st.groupEffect(ctx, m, highest)
	if err != nil || above == nil {
		return nil, err
	}
	gap := combine(1, above, -1, below)
	v := m.fit().variance(gap)
	p := distuv.StudentsT{Sigma: 1, Nu: min(v.df, asNormal)}.Survival(gap.value / math.Sqrt(2*v.value+1e-100))
	return &Check{*bottom.Interval, *top.Interval, p}, nil
}
