package estimate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// doseModel is the fit for a numeric cause a: a partially linear model (Robinson 1988) in a spline of
// it, y = g(x) + Σ φ_j(a)·(β_j + γ_j·s(x)). The learners supply g, and s, by which the slope differs
// between rows. Splines of the expected dose are controls, so the effect is right if either g or that is.
type doseModel struct {
	doseShape
	// rival is a richer shape, or empty.
	rival doseShape
	scale doseScale
	// dose is on the scale, and unexpected is its residual given the covariates.
	dose, unexpected []float64
	// expected is the learners' part of the dose, or nil in a trial.
	expected []float64
	// The offset at a dose a is baseline + a·slope. These are nil for the linear estimator.
	baseline, slope []float64
	learned         *learned
	curves          []regressor
}

// doseScale maps a cause to zero mean and unit spread, in its logarithm if the column asks for that.
type doseScale struct {
	log          bool
	mean, spread float64
}

func (s doseScale) apply(value float64) float64 {
	if s.log {
		value = math.Log(value)
	}
	return (value - s.mean) / s.spread
}

func (s doseScale) applyAll(values []float64) []float64 {
	return each(len(values), func(row int) float64 { return s.apply(values[row]) })
}

func (st *study) fitDose(ctx context.Context) (*doseModel, error) {
	q := st.question
	m := &doseModel{doseShape: doseShape{workingFit: &workingFit{study: st}}, scale: doseScale{log: q.Cause.Log, spread: 1}}
	m.scale.mean, m.scale.spread = moments(m.scale.applyAll(st.cause), st.mass)
	m.dose = m.scale.applyAll(st.cause)
	for _, value := range q.values() {
		if !(math.Abs(m.scale.apply(value)) < 1e50) {
			return nil, fmt.Errorf("%q cannot be set to %g", q.Cause.Name, value)
		}
	}
	if q.On == Treated || q.On == Untreated {
		return nil, fmt.Errorf("%q is a number with many values, so no rows are the treated or the untreated: leave `on` at all", q.Cause.Name)
	}

	m.unexpected = m.dose
	beyondLinear := m.dose
	if !q.Randomized {
		fit, err := st.learn(ctx, inputs{features: st.covariates.features}, st.covariates, m.dose, st.mass)
		if err != nil {
			return nil, err
		}
		m.expected, m.unexpected = fit.heldOut, fit.residuals(m.dose)
		beyondLinear = fit.linearResiduals(m.dose)
	}
	in := inputs{cause: [][]float64{m.dose}, features: st.covariates.features}
	weight, err := st.outcomeWeights(ctx, in, st.covariates.absorbed)
	if err != nil {
		return nil, err
	}
	if q.Linear {
		m.doseShape, err = m.fitShape(ctx, nil, weight)
		return m, err
	}
	if err := m.learnOutcome(ctx, in); err != nil {
		return nil, err
	}
	m.curves = st.curvedControls(weight, beyondLinear, m.learned.linearResiduals(st.outcome))
	return m, m.chooseShape(ctx, weight)
}

// learnOutcome reads the baseline and the slope off the learners, at doses on either side of the mean.
func (m *doseModel) learnOutcome(ctx context.Context, in inputs) error {
	st := m.study
	var err error
	m.learned, err = st.learn(ctx, in, st.covariates, st.outcome, st.known(st.outcome))
	if err != nil {
		return err
	}
	low, high := max(-1, slices.Min(m.dose)), min(1, slices.Max(m.dose))
	m.baseline, err = m.learned.at(ctx, st.everyRow([]float64{low}))
	if err != nil {
		return err
	}
	m.slope, err = m.learned.at(ctx, st.everyRow([]float64{high}))
	if err != nil {
		return err
	}
	floats.Sub(m.slope, m.baseline)
	floats.Scale(1/(high-low), m.slope)
	floats.AddScaled(m.baseline, -low, m.slope)
	return nil
}

// population weighs the overlap population by how far each row's dose is from the expected.
func (m *doseModel) population(who scope) []float64 {
	shares := m.study.askedMass(who.group)
	if who.on == Overlap {
		for row, unexpected := range m.unexpected {
			shares[row] *= unexpected*unexpected + freePenalty
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}

func (m *doseModel) meanAt(_ context.Context, value float64, who scope) (*linearEstimate, error) {
	dose := m.scale.apply(value)
	s := setting{columns: m.basis.at(dose), population: m.population(who)}
	if m.baseline != nil {
		s.offset = slices.Clone(m.baseline)
		linalg.AddScaled(s.offset, m.slope, dose)
	}
	mean := m.mean(s)
	if m.rival.workingFit == nil {
		return mean, nil
	}
	s.columns = m.rival.basis.at(dose)
	rival := m.rival.mean(s)
	mean.gap, mean.gapTerms = rival.value-mean.value, difference(m.rival.rowTerms(rival), m.rowTerms(mean))
	if m.basis.size() == 1 {
		// A line has passed its tests, so only a gap of two standard errors counts against it.
		floats.Scale(2, mean.gapTerms)
	}
	return mean, nil
}

func (m *doseModel) name() string {
	if m.scale.log {
		return m.basis.String() + " in the logarithm"
	}
	return m.basis.String()
}

func (m *doseModel) fit() *workingFit { return m.workingFit }

func (m *doseModel) unadjusted(step Step, outcome, mass []float64) float64 {
	dose := centred(m.dose, mass)
	weighted := product(dose, mass)
	slope := linalg.Dot(weighted, centred(outcome, mass)) / linalg.Dot(weighted, dose)
	return slope * (m.scale.apply(step.To) - m.scale.apply(step.From))
}

func (m *doseModel) withFit(fit *workingFit) model {
	other := *m
	other.workingFit, other.rival = fit, doseShape{}
	return &other
}

func (m *doseModel) predictByAll(ctx context.Context, value float64) ([][]float64, error) {
	return m.learned.predictByAll(ctx, m.study.everyRow([]float64{m.scale.apply(value)}))
}

func (m *doseModel) information(_ context.Context, step Step) ([]float64, error) {
	_, spread := moments(m.unexpected, m.study.mass)
	rise := math.Abs(m.scale.apply(step.To) - m.scale.apply(step.From))
	return constant(m.study.rows(), square((spread+leastPenalty)/(rise+leastPenalty))), nil
}

func (m *doseModel) sides(Step) (dose, mass []float64) { return m.dose, m.study.mass }
