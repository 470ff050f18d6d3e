package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// FrontDoor estimates an effect that passes wholly through the mediators, when, given the covariates,
// nothing confounds them with the cause, and nothing but the cause with the outcome (Pearl 1995).
//
// It first finds what the mediators add to the outcome, by a partially linear model that adjusts for
// the cause, and then the effect of the cause on that part, as [Effect] does. The first step's
// residuals are uncorrelated with all that the second reads, so their variances add.
func FrontDoor(ctx context.Context, question Question, mediators []*table.Column) (*Answer, error) {
	if question.On != All {
		return nil, errors.New("the front door gives only the effect on all rows: leave `on` at all")
	}
	mediators, err := sortedByName(mediators, len(question.Outcome))
	if err != nil {
		return nil, err
	}
	question.Randomized = false
	st, err := newStudy(question, nil, mediators)
	if err != nil {
		return nil, err
	}
	door, err := st.fitMediators(ctx, mediators)
	if err != nil {
		return nil, err
	}
	second := *st
	second.outcome, second.yesNo = door.carried, false
	if err := second.checkRows(); err != nil {
		return nil, err
	}
	m, err := second.fitModel(ctx)
	if err != nil {
		return nil, err
	}
	door.model = m
	answer, err := st.answer(ctx, door, door.variance)
	if err != nil {
		return nil, err
	}
	answer.model = nil
	return answer, nil
}

// doorModel is the effect of the cause on what the mediators carry.
type doorModel struct {
	model
	study *study
	// first regresses the outcome on the mediators' columns, all without what the cause and the covariates predict.
	first *workingFit
	// columns are the mediators' terms, zero where one is missing.
	columns [][]float64
	// carried is the mediators' part of the outcome, or NaN where one is missing, and rest the remainder.
	carried, rest []float64
}

func (st *study) fitMediators(ctx context.Context, mediators []*table.Column) (*doorModel, error) {
	encoded, err := st.encode(mediators)
	if err != nil {
		return nil, err
	}
	if len(encoded.absorbed) > 0 || len(encoded.features) == 0 {
		return nil, errors.New("the front door needs mediators that vary, as numbers or with few labels")
	}
	complete := st.mass
	for _, mediator := range mediators {
		complete = where(complete, st.pick(mediator.Values))
	}
	first, err := st.mediatorStudy(complete)
	if err != nil {
		return nil, err
	}
	straight, curved := mediatorColumns(encoded, complete)
	if st.question.Linear {
		curved = nil
	}
	return first.chooseDoor(ctx, st, straight, curved, complete)
}

// mediatorStudy returns the study of the rows with every mediator, with the cause among its covariates.
func (st *study) mediatorStudy(complete []float64) (*study, error) {
	first := *st
	first.outcome = withGaps(st.outcome, complete)
	cause, err := st.encode([]*table.Column{st.question.Cause})
	if err != nil {
		return nil, err
	}
	first.covariates = &covariates{
		features: slices.Concat(st.covariates.features, cause.features),
		absorbed: slices.Concat(st.covariates.absorbed, cause.absorbed),
	}
	return &first, first.checkRows()
}

// mediatorColumns returns the mediators' features, and the further columns of their splines.
func mediatorColumns(encoded *covariates, weight []float64) (straight, curved [][]float64) {
	const splineColumns = 4
	for j, feature := range encoded.features {
		if encoded.origins[j].level == gapLabel {
			continue
		}
		straight = append(straight, feature)
		if encoded.origins[j].graded {
			curved = append(curved, newSpline(feature, weight, newDistribution(feature, weight).quantileKnots(splineColumns)).columns(feature)[1:]...)
		}
	}
	return straight, curved
}

// chooseDoor fits the mediators' straight columns, and with them the curved if that is clearly better
// on held-out rows. Both have products with the cause, which average to nothing over its values.
func (st *study) chooseDoor(ctx context.Context, whole *study, straight, curved [][]float64, complete []float64) (*doorModel, error) {
	weight, columns := st.known(st.outcome), slices.Concat(straight, curved)
	unexplained := make([][]float64, len(columns)+1)
	for j, target := range append(slices.Clip(columns), st.outcome) {
		var err error
		unexplained[j], err = st.unexplained(ctx, target, weight)
		if err != nil {
			return nil, err
		}
	}
	var swings [][]float64
	for _, feature := range st.covariates.features[len(whole.covariates.features):] {
		swing, err := whole.unexplained(ctx, feature, whole.mass)
		if err != nil {
			return nil, err
		}
		swings = append(swings, swing)
	}

	var best *doorModel
	bestError := math.Inf(1)
	for _, count := range slices.Compact([]int{len(straight), len(columns)}) {
		plan := workingPlan{columns: unexplained[:count], terms: st.causeTerms(count), weight: weight}
		plan.offset = difference(st.outcome, unexplained[len(columns)])
		if !st.question.Linear {
			for _, swing := range swings {
				for _, column := range unexplained[:len(straight)] {
					plan.controls = append(plan.controls, regressor{product(column, swing), st.spread})
				}
			}
		}
		fit, err := st.fitWorking(ctx, plan)
		if err != nil {
			return nil, err
		}
		own := fit.cautiousError()
		if own < bestError {
			best, bestError = &doorModel{study: whole, first: fit, columns: columns[:count]}, own
		}
	}
	best.split(complete)
	return best, nil
}

// unexplained returns what the covariates leave of a target.
func (st *study) unexplained(ctx context.Context, target, weight []float64) ([]float64, error) {
	if !st.question.Linear {
		fit, err := st.learn(ctx, inputs{features: st.covariates.features}, st.covariates, target, weight)
		if err != nil {
			return nil, err
		}
		return fit.residuals(target), nil
	}
	linear, err := st.regress(ctx, st.covariates.linearTerms(math.Inf(1), 0), st.covariates.absorbed, weight, 0)
	if err != nil {
		return nil, err
	}
	_, residuals := linear.solve(centred(target, weight))
	return residuals, nil
}

// term returns the mediators' part of a term of the first regression.
func (d *doorModel) term(j int) []float64 {
	term := d.first.plan.terms[j]
	if term.modifier == nil {
		return d.columns[term.column]
	}
	return product(d.columns[term.column], term.modifier)
}

// split divides the outcome into the mediators' part and the rest.
func (d *doorModel) split(complete []float64) {
	st := d.study
	d.carried = make([]float64, st.rows())
	for j := range d.first.plan.terms {
		linalg.AddScaled(d.carried, d.term(j), d.first.coefficients[j])
	}
	d.carried = withGaps(d.carried, complete)
	d.rest = difference(st.outcome, d.carried)
}

// meanAt adds the mean of the rest, which setting the cause leaves as it is.
func (d *doorModel) meanAt(ctx context.Context, value float64, who scope) (*linearEstimate, error) {
	mean, err := d.model.meanAt(ctx, value, who)
	if err != nil {
		return nil, err
	}
	shares := where(d.study.askedMass(who.group), d.rest)
	if floats.Sum(shares) == 0 {
		return nil, errors.New("no row asked about has both an outcome and every mediator")
	}
	floats.Scale(1/floats.Sum(shares), shares)
	level, _ := moments(d.rest, shares)
	mean.value += level
	floats.Add(mean.population, product(centred(d.rest, shares), shares))
	for j := range d.first.plan.terms {
		mean.loadings = append(mean.loadings, linalg.Dot(difference(mean.shares, shares), d.term(j)))
	}
	return mean, nil
}

// variance adds the doubt about the first regression's coefficients.
func (d *doorModel) variance(e *linearEstimate) variance {
	first := &linearEstimate{shares: make([]float64, len(e.shares)), population: make([]float64, len(e.shares))}
	targets, labelTargets := make([]float64, len(d.first.regressors)), make([][]float64, len(d.first.sets))
	copy(targets, e.loadings)
	for k, set := range d.first.sets {
		labelTargets[k] = make([]float64, set.count)
	}
	first.open, first.unmet = d.first.calibrate(first.shares, targets, labelTargets)
	return d.fit().variance(e).plus(d.first.variance(first))
}
