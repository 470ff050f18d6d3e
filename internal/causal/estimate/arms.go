package estimate

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// mostLearnedArms is the number of values of a cause up to which the learners let its effect vary
// with the covariates. With more, the values are absorbed like a covariate's labels.
const mostLearnedArms = 8

// armsModel is the fit for a cause each of whose values has a mean of its own.
type armsModel struct {
	*workingFit
	arms *labels
	// values holds each arm's value of the cause, shares its part of the mass, and armOf its number.
	values, shares []float64
	armOf          map[float64]int
	// chances and offsets hold each arm's propensities and predicted outcomes. With many arms there
	// are none, and one offset serves for all. chances is nil also in a trial.
	chances, offsets [][]float64
	// learned is nil for the linear estimator.
	learned *learned
}

func (m *armsModel) many() bool { return m.arms.count > mostLearnedArms }

func (st *study) fitArms(ctx context.Context) (*armsModel, error) {
	m := &armsModel{workingFit: &workingFit{study: st}, arms: &labels{}, armOf: map[float64]int{}}
	m.arms.of, m.arms.count = number(st.pick(byLabel(st.question.Cause)))
	m.values, m.shares = make([]float64, m.arms.count), m.arms.sums(st.mass)
	floats.Scale(1/floats.Sum(m.shares), m.shares)
	for row, arm := range m.arms.of {
		m.values[arm], m.armOf[st.cause[row]] = st.cause[row], arm
	}
	if err := m.checkSteps(); err != nil {
		return nil, err
	}

	if m.many() && st.question.Linear && st.groups != nil {
		return nil, fmt.Errorf("the linear estimator compares groups only for a cause of at most %d values: leave `estimator` at auto", mostLearnedArms)
	}

	var plan workingPlan
	covariates := *st.covariates
	if m.many() {
		plan.causeLabels = m.arms
		covariates.absorbed = append(slices.Clip(covariates.absorbed), m.arms)
	} else {
		for arm := 1; arm < m.arms.count; arm++ {
			plan.columns = append(plan.columns, m.arms.indicator(arm))
		}
		plan.terms = st.causeTerms(len(plan.columns))
	}
	in := inputs{cause: plan.columns, features: covariates.features, arms: true}
	var err error
	plan.weight, err = st.outcomeWeights(ctx, in, covariates.absorbed)
	if err != nil {
		return nil, err
	}
	if err := m.fitChances(ctx); err != nil {
		return nil, err
	}
	if !st.question.Linear {
		m.learned, err = st.learn(ctx, in, &covariates, st.outcome, st.known(st.outcome))
		if err != nil {
			return nil, err
		}
		if err := m.addLearned(ctx, &plan); err != nil {
			return nil, err
		}
	}
	m.workingFit, err = st.fitWorking(ctx, plan)
	return m, err
}

// checkSteps makes sure that each value to be contrasted has outcomes, and in more than one cluster.
func (m *armsModel) checkSteps() error {
	st, cause := m.study, m.study.question.Cause
	known := st.known(st.outcome)
	seen, cluster, apart := m.arms.sums(known), make([]int, m.arms.count), make([]bool, m.arms.count)
	for row, arm := range m.arms.of {
		if st.clusters != nil && known[row] > 0 {
			apart[arm] = apart[arm] || cluster[arm] != 0 && cluster[arm] != st.clusters.of[row]+1
			cluster[arm] = st.clusters.of[row] + 1
		}
	}
	for _, value := range st.question.values() {
		arm, found := m.armOf[value]
		switch {
		case !found || seen[arm] == 0:
			return fmt.Errorf("no row with an outcome has %q at %s", cause.Name, labelOf(cause, value))
		case st.clusters != nil && !apart[arm]:
			return fmt.Errorf("all rows with %q at %s are in one cluster, and an interval needs at least two", cause.Name, labelOf(cause, value))
		}
	}
	return nil
}

// columnsAt returns the cause's columns for an arm.
func (m *armsModel) columnsAt(arm int) []float64 {
	if m.many() {
		return nil
	}
	return each(m.arms.count-1, func(column int) float64 { return oneIf(column+1 == arm) })
}

// addLearned gives the final regression the learners' predictions as an offset, and terms that let it
// rescale their differences between rows' effects and remove what goes with the propensities. The
// offset itself is not rescaled: its noise would dilute its slope, and leave confounding behind.
func (m *armsModel) addLearned(ctx context.Context, plan *workingPlan) error {
	st := m.study
	if st.covariates.none() {
		return nil
	}
	plan.offset = m.learned.heldOut
	uneven := [][]float64{m.learned.linearResiduals(st.outcome)}
	for _, column := range plan.columns {
		uneven = append(uneven, centred(column, plan.weight))
	}
	plan.controls = st.curvedControls(plan.weight, uneven...)
	if m.many() {
		return nil
	}
	for arm := range m.arms.count {
		offset, err := m.learned.at(ctx, st.everyRow(m.columnsAt(arm)))
		if err != nil {
			return err
		}
		m.offsets = append(m.offsets, offset)
	}
	_, noise := moments(difference(st.outcome, plan.offset), plan.weight)
	for arm := 1; arm < m.arms.count; arm++ {
		gain := centred(difference(m.offsets[arm], m.offsets[0]), st.mass)
		plan.terms = append(plan.terms, causeTerm{arm - 1, gain, learnedPrior})
		plan.controls = append(plan.controls, regressor{gain, learnedPrior})
		if m.chances != nil && !slices.ContainsFunc(st.covariates.absorbed, st.hasSmallLabels) {
			plan.controls = append(plan.controls, regressor{m.chances[arm], noise})
		}
	}
	return nil
}

// hasSmallLabels reports whether a propensity from a label's other folds gives a row's own cause away. Within
// the label it would then stand in for the cause, and as a control take up what the effect is read from.
func (s *sample) hasSmallLabels(l *labels) bool {
	const rowsPerFold = 20
	return s.rows() < rowsPerFold*s.folds*l.count
}

// everyRow returns a constant column for each value.
func (s *sample) everyRow(values []float64) [][]float64 {
	columns := make([][]float64, len(values))
	for j, value := range values {
		columns[j] = constant(s.rows(), value)
	}
	return columns
}

// armsPopulation is the rows that a step is averaged over.
type armsPopulation struct {
	// shares sum to one, and density is the expected share per unit of mass, given the covariates.
	shares, density []float64
	// even is set where the density already falls with the chances, so that the weights need no damping.
	even bool
}

func (m *armsModel) population(ctx context.Context, who scope) (*armsPopulation, error) {
	st := m.study
	asked := st.askedMass(who.group)
	p := &armsPopulation{shares: asked, density: each(len(asked), func(row int) float64 { return oneIf(asked[row] > 0) })}
	if who.on != All {
		from, to := m.armOf[who.step.From], m.armOf[who.step.To]
		chances, err := m.chancesOf(ctx, from, to)
		if err != nil {
			return nil, err
		}
		p.even = who.on == Overlap
		for row, arm := range m.arms.of {
			share, density := membership(who.on, arm == from, arm == to, chances[0][row], chances[1][row])
			p.shares[row] *= share
			p.density[row] *= density
		}
	}
	total := floats.Sum(p.shares)
	if total == 0 {
		return nil, fmt.Errorf("no row of the subgroup has the value of %q whose rows the effect is asked for", st.question.Cause.Name)
	}
	floats.Scale(1/total, p.shares)
	floats.Scale(1/total, p.density)
	return p, nil
}

// membership returns how far a row belongs to a population, and the expectation of that given its
// chances. The overlap population is that of Li, Morgan and Zaslavsky (2018).
func membership(on Population, atFrom, atTo bool, chanceFrom, chanceTo float64) (share, density float64) {
	switch on {
	case Treated:
		return oneIf(atTo), chanceTo
	case Untreated:
		return oneIf(atFrom), chanceFrom
	}
	odds := chanceTo / (chanceFrom + chanceTo)
	return oneIf(atFrom || atTo) * square(oneIf(atTo)-odds), chanceFrom * odds
}

func (m *armsModel) meanAt(ctx context.Context, value float64, who scope) (*linearEstimate, error) {
	arm := m.armOf[value]
	p, err := m.population(ctx, who)
	if err != nil {
		return nil, err
	}
	s := setting{columns: m.columnsAt(arm), label: arm, population: p.shares, offset: m.plan.offset}
	if m.study.question.Linear {
		return m.mean(s), nil
	}
	if m.offsets != nil {
		s.offset = m.offsets[arm]
	}
	var trust []float64
	s.shares, trust, err = m.inverseWeights(ctx, arm, p)
	if err != nil {
		return nil, err
	}
	// As far as a row's propensities are not trusted, its own residual stands in for that of every arm.
	perMass := floats.Sum(m.study.mass) / m.total
	for row, share := range p.shares {
		s.shares[row] += (1 - trust[row]) * share * perMass * m.weight[row] / m.study.mass[row]
	}
	return m.mean(s), nil
}

// inverseWeights returns the weights that make an arm's rows stand for a population, as far as they
// are trusted. A row's trust is 1/(1 + κ·c/c̄), where c is the variance that it would add undamped, c̄
// the harmonic mean of that, and κ the damping. Few arms share one trust, so that an error of the
// outcome model that is the same in all of them cancels, however poor the overlap.
func (m *armsModel) inverseWeights(ctx context.Context, arm int, p *armsPopulation) (weights, trust []float64, err error) {
	own, err := m.chancesOf(ctx, arm)
	if err != nil {
		return nil, nil, err
	}
	counted := m.chances
	if counted == nil {
		counted = own
	}
	costs := make([]float64, len(p.shares))
	var rows float64 // the weights' worth in rows, 1/c̄
	for row, density := range p.density {
		for _, chances := range counted {
			costs[row] += density / chances[row]
		}
		if density > 0 {
			rows += p.shares[row] / costs[row]
		}
	}
	trust = each(len(costs), func(row int) float64 {
		if p.even || m.study.question.Randomized {
			return 1
		}
		return 1 / (1 + damping(rows)*costs[row]*rows)
	})
	weights = each(len(costs), func(row int) float64 {
		return oneIf(m.arms.of[row] == arm) * m.weight[row] * trust[row] * p.density[row] / own[0][row]
	})
	if floats.Sum(weights) > 0 {
		floats.Scale(linalg.Dot(trust, p.shares)/floats.Sum(weights), weights)
	}
	return weights, trust, nil
}

func (m *armsModel) name() string { return "" }

func (m *armsModel) fit() *workingFit { return m.workingFit }

func (m *armsModel) unadjusted(step Step, outcome, mass []float64) float64 {
	sums, totals := m.arms.sums(product(centred(outcome, mass), mass)), m.arms.sums(mass)
	from, to := m.armOf[step.From], m.armOf[step.To]
	return sums[to]/totals[to] - sums[from]/totals[from]
}

func (m *armsModel) withFit(fit *workingFit) model {
	other := *m
	other.workingFit = fit
	return &other
}

func (m *armsModel) predictByAll(ctx context.Context, value float64) ([][]float64, error) {
	return m.learned.predictByAll(ctx, m.study.everyRow(m.columnsAt(m.armOf[value])))
}

func (m *armsModel) information(ctx context.Context, step Step) ([]float64, error) {
	chances, err := m.chancesOf(ctx, m.armOf[step.From], m.armOf[step.To])
	if err != nil {
		return nil, err
	}
	return each(m.study.rows(), func(row int) float64 { return 1 / (1/chances[0][row] + 1/chances[1][row]) }), nil
}

func (m *armsModel) sides(step Step) (dose, mass []float64) {
	from, to := m.armOf[step.From], m.armOf[step.To]
	mass = each(m.study.rows(), func(row int) float64 {
		return m.study.mass[row] * oneIf(m.arms.of[row] == from || m.arms.of[row] == to)
	})
	return m.arms.indicator(to), mass
}
