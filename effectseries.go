package etio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/response"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// ResponsePoint is the change in the outcome so many steps after the cause changes, 0 being that same step.
type ResponsePoint struct {
	Step int `json:"step"`
	Interval
}

const laggedStrategy, interruptedStrategy = "lagged", "interrupted-series"

// unfolds reports whether the question is about series, rather than independent rows or a panel design.
func (o EffectOptions) unfolds(t *table.Table) bool {
	return t.Design.Time != nil && (t.Design.Unit == nil || o.Horizon != 0)
}

func (o EffectOptions) statesOrder() bool { return len(o.Adjust) > 0 || o.AdjustAll || o.Randomized }

// seriesNeedsGraph reports whether it takes a graph to tell which columns come before the cause within a step.
// A fault in the question is left for the estimate to name.
func (o EffectOptions) seriesNeedsGraph(t *table.Table) bool {
	cause, err := t.Index(o.Cause)
	if err != nil || o.statesOrder() || o.checkSeries() != nil {
		return false
	}
	once, err := response.FindSwitch(t, cause)
	return err == nil && once == nil
}

func (o EffectOptions) checkSeries() error {
	for _, setting := range []struct {
		name  string
		given bool
	}{
		{"where", len(o.Where) > 0}, {"by", o.By != ""}, {"row_effects", o.RowEffects}, {"instrument", len(o.Instrument) > 0},
		{"on", o.On != "" && o.On != "all"}, {"estimator=" + o.Estimator, o.Estimator == modelEstimator || o.Estimator == robustEstimator},
	} {
		if setting.given {
			return fmt.Errorf("an effect over time cannot honour `%s`", setting.name)
		}
	}
	return nil
}

// seriesEffect answers for a table that has a time. The model, if there is one, has the graph.
func seriesEffect(ctx context.Context, t *table.Table, m *Model, options EffectOptions) (*Effect, error) {
	if err := errors.Join(options.checkSeries(), series.CheckDesign(t)); err != nil {
		return nil, err
	}
	p, err := newProfile(t)
	if err != nil {
		return nil, err
	}
	q, warnings, err := p.question(options)
	if err != nil {
		return nil, err
	}
	once, err := response.FindSwitch(t, q.Cause)
	if err != nil {
		return nil, err
	}
	if once != nil && options.From == nil {
		q.Steps = q.Steps[:1]
		q.Steps[0].From, q.Steps[0].To = once.Before, once.After
	}
	orders, err := p.orders(q, m, once != nil, options)
	if err != nil {
		return nil, err
	}
	if m != nil {
		warnings = append(m.Warnings(), warnings...)
	} else {
		warnings = slices.Concat(t.Warnings, warnings)
	}

	answer := p.effectOf(q, &effect.Answer{PathProbability: 1})
	question := response.Question{Table: withNumericOutcome(t, q), Cause: q.Cause, Outcome: q.Target.Variable, Horizon: options.Horizon, Orders: orders}
	for i, step := range q.Steps {
		question.From, question.To = step.From, step.To
		found, err := response.Estimate(ctx, question, once)
		if err != nil {
			return nil, err
		}
		cause := &p.data.Variables[q.Cause]
		answer.Contrasts = append(answer.Contrasts, Contrast{
			From: valueOf(cause, step.From), To: valueOf(cause, step.To), Interval: intervalOver(found.Overall), SE: found.Overall.SE, Unadjusted: found.Unadjusted,
		})
		if i == 0 {
			p.describeResponse(answer, found, orders[0], m != nil && !options.statesOrder())
			answer.Warnings = appendNew(warnings, found.Warnings)
		}
	}
	return answer, nil
}

func intervalOver(i response.Interval) Interval { return Interval{i.Estimate, i.Low, i.High} }

// appendNew adds the warnings whose codes are not there yet.
func appendNew(warnings, more []table.Warning) []table.Warning {
	for _, warning := range more {
		if !slices.ContainsFunc(warnings, func(known table.Warning) bool { return known.Code == warning.Code }) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// withNumericOutcome returns the table with the outcome as the number that the question is about.
func withNumericOutcome(t *table.Table, q effect.Question) *table.Table {
	copied := &table.Table{Columns: slices.Clone(t.Columns), Design: t.Design}
	outcome := &copied.Columns[q.Target.Variable]
	outcome.Values = slices.Clone(outcome.Values)
	for row, value := range outcome.Values {
		if !math.IsNaN(value) {
			outcome.Values[row] = q.Target.Of(value)
		}
	}
	if !math.IsNaN(q.Target.Level) {
		outcome.Kind, outcome.Levels, outcome.Log = table.Binary, nil, false
	}
	return copied
}

// orders tells which columns come before the cause within a step: as the options state, or else as the graph has it.
func (p profile) orders(q effect.Question, m *Model, switches bool, options EffectOptions) ([]response.Order, error) {
	if options.statesOrder() || m == nil || switches && m.Discovered() {
		stated, err := p.statedPlan(q, options)
		return []response.Order{{Before: stated.Adjust, Probability: 1}}, err
	}
	var last []int
	if options.OutcomeLast || switches {
		last = []int{q.Target.Variable}
	}
	constraints, err := bindingRows(m.Knowledge(), p.table).Resolve(p.table.Names())
	if err != nil {
		return nil, err
	}
	return response.Orders(m.Graph(), m.Discovered(), constraints, q.Cause, last)
}

func (p profile) describeResponse(answer *Effect, found *response.Answer, likeliest response.Order, fromGraph bool) {
	answer.Rows, answer.Estimator = found.Rows, linearEstimator
	for step, point := range found.Response {
		answer.Response = append(answer.Response, ResponsePoint{step, intervalOver(point)})
	}
	answer.Study = &Study{Method: found.Method, Population: found.Population}
	answer.Identification = Identification{Strategy: laggedStrategy, Adjusted: p.names(likeliest.Before), Assumption: found.Assumption}
	id := &answer.Identification
	switch {
	case found.Since != "":
		id.Strategy, id.Reason = interruptedStrategy, fmt.Sprintf("%q switches once, at %q", answer.Cause, found.Since)
	case fromGraph:
		id.Reason = fmt.Sprintf("the past comes before %q, and the graph tells which columns do within its step", answer.Cause)
	default:
		id.Reason = fmt.Sprintf("the past comes before %q, and you stated which columns do within its step", answer.Cause)
	}
}
