package effect

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/design"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// Plan is one way to estimate an effect.
type Plan struct {
	graph.Identification
	// Probability is that of the graphs for which it was used.
	Probability float64
	// Stated tells that the user gave it, rather than a graph.
	Stated bool
	// Condition tells that the table's conditions were adjusted for too.
	Condition bool
	Found     *estimate.Answer
	// Design is set if an instrument or a panel gave what was found.
	Design *design.Answer

	// adjustment is what was asked, if adjusting gave it.
	adjustment *estimate.Question
}

// run estimates the effect as the plan says. A plan that identifies nothing adjusts as best it can.
func (p *Plan) run(ctx context.Context, q Question) error {
	if p.Strategy == graph.Instrument && p.runInstruments(ctx, q) {
		return nil
	}
	t := q.rows()
	question := estimate.Question{
		Cause: &t.Columns[q.Cause], Outcome: q.outcomes(t), Covariates: p.covariates(q, t),
		Sampling: estimate.SamplingOf(t.Design), Where: q.Subgroup.mask(), On: q.On,
		Doses: q.Doses, Linear: q.Linear, Seed: q.Seed,
	}
	for _, step := range q.Steps {
		question.Steps = append(question.Steps, estimate.Step(step))
	}
	question.Randomized = p.Strategy == Randomized && !p.Condition

	var err error
	switch p.Strategy {
	case graph.FrontDoor:
		p.Found, err = estimate.FrontDoor(ctx, question, columnsOf(t, p.Mediators))
	default:
		p.adjustment = &question
		p.Found, err = estimate.Effect(ctx, question)
	}
	return err
}

// covariates returns the columns to adjust for, and notes whether the conditions are among them.
func (p *Plan) covariates(q Question, t *table.Table) []*table.Column {
	// A batch may move both the cause and the outcome. An experiment that sets the cause is no such batch.
	p.Condition = len(t.Conditions) > 1 && !slices.Contains(t.Columns[q.Cause].Intervened, true)
	if p.Condition {
		return append(columnsOf(t, p.Adjust), conditionColumn(t))
	}
	return columnsOf(t, p.Adjust)
}

// rows returns the table without the rows in which an experiment set anything but the cause.
func (q Question) rows() *table.Table {
	if len(q.Subgroup.natural) == q.Table.Rows() {
		return q.Table
	}
	return q.Table.Select(q.Subgroup.natural)
}

func (q Question) outcomes(t *table.Table) []float64 {
	outcomes := slices.Clone(t.Columns[q.Target.Variable].Values)
	for row, value := range outcomes {
		if !math.IsNaN(value) {
			outcomes[row] = q.Target.Of(value)
		}
	}
	return outcomes
}

func columnsOf(t *table.Table, variables []int) []*table.Column {
	columns := make([]*table.Column, len(variables))
	for i, variable := range variables {
		columns[i] = &t.Columns[variable]
	}
	return columns
}

// ConditionName stands for the table's conditions among the covariates.
const ConditionName = "condition"

func conditionColumn(t *table.Table) *table.Column {
	column := &table.Column{Name: ConditionName, Kind: table.Categorical, Levels: t.Conditions, Values: make([]float64, t.Rows())}
	for row, condition := range t.Condition {
		column.Values[row] = float64(condition)
	}
	return column
}

// Stated answers by the plan that the user states. What narrows the subgroup is adjusted for too. If a graph
// was supplied as well, and that adjustment is not valid in it, the effect is not identified.
func Stated(ctx context.Context, q Question, stated graph.Identification, supplied *graph.Graph) (*Answer, error) {
	if slices.Contains(q.Subgroup.Variables, q.Cause) || slices.Contains(q.Subgroup.Variables, q.Target.Variable) {
		return nil, errSubgroupAfterCause
	}
	stated.Adjust = union(stated.Adjust, q.Subgroup.Variables)
	query := graph.Query{Cause: q.Cause, Outcome: q.Target.Variable}
	if supplied != nil && stated.Strategy == graph.Adjustment && !supplied.IsAdjustmentSet(query, stated.Adjust) {
		stated.Strategy = graph.NotIdentified
		stated.Obstacle = &graph.Obstacle{
			Reason: "in the graph, the columns of `adjust` leave a back door open or follow from the cause",
			Remedy: "leave out `adjust` to let the graph choose",
		}
	}
	plan := &Plan{Identification: stated, Probability: 1, Stated: true}
	if err := plan.run(ctx, q); err != nil {
		return nil, err
	}
	answer := &Answer{PathProbability: 1, Strategy: plan.Strategy, Plans: []*Plan{plan}, Rows: plan.Found.Rows}
	for _, contrast := range plan.Found.Contrasts {
		answer.Contrasts = append(answer.Contrasts, contrastOf(contrast))
	}
	var err error
	answer.Curve, err = averagedCurve(q, ensemble{{Weight: 1, plan: plan}})
	return answer, err
}

var errSubgroupAfterCause = errors.New("`where` and `by` may only name columns that come before the cause; for the rows with one value of the cause, use `on=treated` or `on=untreated`")

func intervalOf(i estimate.Interval) Interval { return Interval{i.Estimate, i.Low, i.High} }

func contrastOf(c estimate.Contrast) Contrast {
	contrast := Contrast{Interval: intervalOf(c.Interval), SE: c.SE}
	if !math.IsNaN(c.Unadjusted) {
		contrast.Unadjusted = &c.Unadjusted
	}
	if c.Ratio != nil {
		contrast.Ratio = new(intervalOf(*c.Ratio))
	}
	return contrast
}

// asNormal gives each estimate the error with which a normal distribution has an interval as wide.
func asNormal(intervals ...estimate.Interval) []scm.Estimate {
	estimates := make([]scm.Estimate, len(intervals))
	for i, interval := range intervals {
		estimates[i] = scm.Estimate{Value: interval.Estimate, Error: (interval.High - interval.Low) / (2 * normal975)}
	}
	return estimates
}

// union returns the variables of all the sets in ascending order.
func union(sets ...[]int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets...))))
}
