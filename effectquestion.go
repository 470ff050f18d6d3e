package etio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// question checks the options, and puts them in the table's codes.
func (p profile) question(options EffectOptions) (effect.Question, []table.Warning, error) {
	q := effect.Question{Table: p.table, Data: p.data, Linear: options.Estimator == linearEstimator, Seed: options.Seed}
	if !slices.Contains(estimators, cmp.Or(options.Estimator, autoEstimator)) {
		return q, nil, suggest.Unknown("estimator", options.Estimator, estimators)
	}
	if options.Horizon != 0 && p.table.Design.Time == nil {
		return q, nil, errors.New("`horizon` needs the column that orders the rows; name it with `time`")
	}
	on := slices.Index(populations, cmp.Or(options.On, populations[estimate.All]))
	if on < 0 {
		return q, nil, suggest.Unknown("population", options.On, populations)
	}
	q.On, q.OnStated, q.StepsStated = estimate.Population(on), options.On != "", options.From != nil
	var err error
	q.Cause, err = p.table.Index(options.Cause)
	if err != nil {
		return q, nil, err
	}
	q.Target, err = p.target(options.Outcome)
	if err != nil {
		return q, nil, err
	}
	cause, err := effect.AsObserved(&p.data.Variables[q.Cause], p.table.Design.Frequency)
	switch {
	case err != nil:
		return q, nil, err
	case q.Target.Variable == q.Cause:
		return q, nil, fmt.Errorf("%q is both the cause and the outcome", cause.Name)
	case cause.Low == cause.High:
		return q, nil, fmt.Errorf("column %q never varies, so the table says nothing of its effect", cause.Name)
	}
	q.Doses = effect.Doses(cause, effect.CurveDoses)
	q.Steps, err = chooseSteps(cause, options.From, options.To)
	if err != nil {
		return q, nil, err
	}
	var warnings []table.Warning
	for _, step := range q.Steps {
		warnings = append(warnings, rangeWarning(cause, min(step.From, step.To), max(step.From, step.To))...)
	}
	subgroup, subgroupWarnings, err := p.subgroup(q.Cause, takeArmFilter(&q, cause, options.Where))
	if err != nil {
		return q, nil, err
	}
	q.Subgroup = subgroup
	if options.By != "" {
		by, err := p.table.Index(options.By)
		if err != nil {
			return q, nil, fmt.Errorf("`by`: %w", err)
		}
		q.Subgroup.Variables = append(q.Subgroup.Variables, by)
	}
	return q, append(warnings, subgroupWarnings...), nil
}

func chooseSteps(cause *scm.Variable, from, to *Value) ([]scm.Step, error) {
	if (from == nil) != (to == nil) {
		return nil, errors.New("a contrast needs both of its values, from and to")
	}
	if from == nil {
		return effect.DefaultSteps(cause), nil
	}
	first, err := from.code(cause)
	if err != nil {
		return nil, err
	}
	second, err := to.code(cause)
	return []scm.Step{{From: first, To: second}}, err
}

// takeArmFilter turns a filter that picks one side of the only contrast into the question's population,
// and returns the other filters.
func takeArmFilter(q *effect.Question, cause *scm.Variable, where []Filter) []Filter {
	if q.On != estimate.All || len(q.Steps) > 1 || !cause.Nominal() {
		return where
	}
	for i, filter := range where {
		if filter.Column != cause.Name || cmp.Or(filter.Comparison, "=") != "=" {
			continue
		}
		value, err := filter.Value.code(cause)
		switch {
		case err == nil && value == q.Steps[0].To:
			q.On = estimate.Treated
		case err == nil && value == q.Steps[0].From:
			q.On = estimate.Untreated
		default:
			continue
		}
		return slices.Delete(slices.Clone(where), i, i+1)
	}
	return where
}

// statedPlan finds the columns that the options say to adjust for, and their instruments.
func (p profile) statedPlan(q effect.Question, options EffectOptions) (graph.Identification, error) {
	plan := graph.Identification{Strategy: graph.Adjustment}
	if options.Randomized {
		plan.Strategy = effect.Randomized
	}
	if options.AdjustAll && len(options.Adjust) > 0 {
		return plan, errors.New("give `adjust` or `adjust_all`, not both; `exclude` leaves columns out of the latter")
	}
	var err error
	plan.Instruments, err = p.statedInstruments(q, options)
	if err != nil {
		return plan, err
	}
	for _, name := range options.Adjust {
		index, err := p.table.Index(name)
		switch {
		case err != nil:
			return plan, fmt.Errorf("`adjust`: %w", err)
		case index == q.Cause:
			return plan, fmt.Errorf("`adjust`: %q is the cause; name only columns that come before it", name)
		case index == q.Target.Variable:
			return plan, fmt.Errorf("`adjust`: %q is the outcome; name only columns that come before the cause", name)
		}
		plan.Adjust = append(plan.Adjust, index)
	}
	for index := range p.table.Columns {
		if options.AdjustAll && index != q.Cause && index != q.Target.Variable && !slices.Contains(plan.Instruments, index) {
			plan.Adjust = append(plan.Adjust, index)
		}
	}
	return plan, nil
}
