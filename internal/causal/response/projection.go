package response

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// project estimates the response to changing the cause for one step, after which all columns, the cause too, follow
// their own course. For each h it regresses the outcome h steps on upon the cause, the columns that come before it,
// and the past of all (local projections; Jordà 2005). It assumes that those hold the confounders. If the effect
// is not linear, the slope is an average over the cause's range.
func project(ctx context.Context, q Question) (*Answer, error) {
	axis, err := series.Place(q.Table.Design)
	if err != nil {
		return nil, err
	}
	length := len(axis.Rows) / len(axis.Units)
	horizon, err := q.horizon(max(1, length/10))
	if err != nil {
		return nil, err
	}
	if usable := axis.Following(horizon + 1); usable < 2*leastRows {
		return nil, axis.TooShort(usable, 2*leastRows)
	}
	p := &projection{Question: q, axis: axis, reach: max(1, min(farthest, len(axis.Rows)/20, length/8))}
	p.grid = axis.Grid(axis.Rows, max(p.reach, horizon+1, series.MinReach))
	p.prepared, err = series.Prepare(ctx, p.grid, q.Table.Columns, series.ForResponses)
	if err != nil {
		return nil, err
	}
	if p.prepared[q.Cause].Determined {
		return nil, p.errDetermined()
	}
	answer := &Answer{Warnings: axis.Warnings()}
	beliefs := make([]belief, horizon+2)
	for _, order := range q.Orders {
		if err := p.addOrder(ctx, order, beliefs, answer); err != nil {
			return nil, err
		}
	}
	answer.Method = fmt.Sprintf("local projections, given the columns' past up to lag %d, their trends and their seasons; a step is %s", p.lags, axis.Clock)
	answer.Population = "a typical step, at which the cause is changed once and then follows its own course"
	answer.Assumption = "nothing outside the table moves both the cause and the outcome"
	typical := stat.Mean(series.Observed(q.Table.Columns[q.Outcome].Values), nil)
	scale := p.distance() * p.prepared[q.Outcome].Scale
	for _, b := range beliefs[:horizon+1] {
		answer.Response = append(answer.Response, q.inUnits(b.interval().scaled(scale), typical))
	}
	steps := float64(horizon + 1)
	answer.Overall = q.inUnits(beliefs[horizon+1].interval().scaled(scale/steps), typical).scaled(steps)
	if df := beliefs[0][0].df; df < 10 && df > 0 {
		name := q.Table.Columns[q.Cause].Name
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "few-changes", Columns: []string{name}, Message: fmt.Sprintf(
			"the response rests on about %.0f steps at which %q changed unforeseen, so anything else that happened at those times counts as its effect", df, name)})
	}
	return answer, nil
}

type projection struct {
	Question
	axis     *series.Axis
	grid     *series.Grid
	prepared []series.Prepared
	// reach is the farthest lag that is considered, and lags the farthest that was adjusted for.
	reach, lags int
}

func (p *projection) errDetermined() error {
	return fmt.Errorf("time, the unit and the other columns determine %q, so its effect cannot be told from theirs", p.Table.Columns[p.Cause].Name)
}

// treatment returns the cause as a regressor and, if it has labels, the indicators of those outside the contrast.
func (p *projection) treatment() (cause []float64, others [][]float64) {
	column, values := &p.Table.Columns[p.Cause], p.prepared[p.Cause].Values
	if column.Kind != table.Categorical {
		return values, nil
	}
	for level := range column.Levels {
		if code := float64(level); code != p.From && code != p.To {
			others = append(others, indicator(values, code))
		}
	}
	return indicator(values, p.To), others
}

// distance returns the contrast in units of the regressor.
func (p *projection) distance() float64 {
	column := &p.Table.Columns[p.Cause]
	switch {
	case column.Kind == table.Categorical:
		return min(1, math.Abs(p.To-p.From))
	case column.Log:
		return math.Log(p.To/p.From) / p.prepared[p.Cause].Scale
	}
	return (p.To - p.From) / p.prepared[p.Cause].Scale
}

// ahead returns the outcome h steps on. A random walk's is counted from the step before.
func (p *projection) ahead(h int) []float64 {
	outcome := p.prepared[p.Outcome]
	if outcome.Level == nil {
		return series.Shift(outcome.Values, -h)
	}
	ahead := series.Shift(outcome.Level, -h)
	floats.Sub(ahead, series.Shift(outcome.Level, 1))
	return ahead
}

// addOrder adds one order's slopes to the beliefs: one for each step, and the last for their sum.
func (p *projection) addOrder(ctx context.Context, order Order, beliefs []belief, answer *Answer) error {
	cause, controls := p.treatment()
	for _, column := range order.Before {
		controls = append(controls, terms(&p.Table.Columns[column], p.prepared[column].Values)...)
	}
	past, lags := p.choosePast(cause, controls, order.Before)
	controls = slices.Concat(controls, past)
	targets := make([][]float64, len(beliefs))
	sum := make([]float64, len(cause))
	for h := range len(beliefs) - 1 {
		targets[h] = p.ahead(h)
		floats.Add(sum, targets[h])
	}
	targets[len(beliefs)-1] = sum
	slopes := make([]slope, len(targets))
	err := parallel.For(ctx, len(targets), func(h int) error {
		var err error
		slopes[h], err = p.regress(targets[h], cause, controls, min(h, len(targets)-2))
		return err
	})
	if err != nil {
		return err
	}
	p.allowForBaselines(slopes)
	if slices.Contains(order.Before, p.Outcome) {
		slopes[0].estimate, slopes[0].se = 0, 0
	}
	for h, s := range slopes {
		beliefs[h] = append(beliefs[h], component{order.Probability, s.estimate, s.se, s.df})
	}
	p.lags, answer.Rows = max(p.lags, lags), max(answer.Rows, slopes[0].rows)
	return nil
}
