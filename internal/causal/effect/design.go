package effect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/design"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// IsPanel reports whether the table follows units over time.
func IsPanel(t *table.Table) bool { return t.Design.Unit != nil && t.Design.Time != nil }

// Designed answers by the instruments that the user states, or else by the table's panel. For a policy that
// units adopt, it settles the population and the step that the question left open. If a graph was supplied
// as well, and an instrument is not valid in it, the effect is not identified.
func Designed(ctx context.Context, q *Question, stated graph.Identification, supplied *graph.Graph) (*Answer, error) {
	if slices.Contains(q.Subgroup.Variables, q.Cause) || slices.Contains(q.Subgroup.Variables, q.Target.Variable) {
		return nil, errors.New("`where` may only name columns that come before the cause")
	}
	plan := &Plan{Identification: stated, Probability: 1, Stated: true}
	found, err := plan.askDesign(ctx, *q)
	if err != nil {
		return nil, err
	}
	if found.Adoption != nil && !q.StepsStated {
		q.Steps = []scm.Step{scm.Step(found.Adoption.Step)}
	}
	if err := plan.takeDesign(*q, found); err != nil {
		return nil, err
	}
	if found.Adoption != nil {
		q.On = estimate.Treated
	}
	if supplied != nil && !IsPanel(q.Table) {
		plan.checkInstruments(*q, supplied)
	}
	answer := &Answer{PathProbability: 1, Strategy: plan.Strategy, Plans: []*Plan{plan}, Rows: found.Rows}
	for _, contrast := range plan.Found.Contrasts {
		answer.Contrasts = append(answer.Contrasts, contrastOf(contrast))
	}
	return answer, nil
}

// runInstruments uses those that a graph offers, and returns false if they cannot answer the question. Nobody
// asked for them, so that is no error, and the bounds stay finite. Weak ones identify nothing.
func (p *Plan) runInstruments(ctx context.Context, q Question) bool {
	found, err := p.askDesign(ctx, q)
	if err == nil && math.IsInf(found.Slope.High-found.Slope.Low, 0) {
		found.Slope, found.FirstStage.Gap = found.FirstStage.Wald, nil
	}
	if err == nil {
		err = p.takeDesign(q, found)
	}
	switch {
	case err != nil:
		p.giveUp(fmt.Sprintf("%s, and the graph's instrument cannot be used (%v)", p.Obstacle.Reason, err), p.Obstacle.Remedy)
	case found.FirstStage.Weak:
		p.giveUp(p.Obstacle.Reason+", and the graph's instrument is weak", p.Obstacle.Remedy+"; `instrument` gives an interval that holds all the same")
	}
	return err == nil
}

func (p *Plan) giveUp(reason, remedy string) {
	p.Strategy, p.Obstacle = graph.NotIdentified, &graph.Obstacle{Reason: reason, Remedy: remedy}
}

// checkInstruments requires that, without the cause's own edges, nothing links an instrument to the outcome.
func (p *Plan) checkInstruments(q Question, supplied *graph.Graph) {
	cut := *supplied
	cut.Edges = slices.DeleteFunc(slices.Clone(supplied.Edges), func(e graph.Edge) bool { return e.From == q.Cause && e.Decided })
	for _, instrument := range p.Instruments {
		if !cut.Separated(instrument, q.Target.Variable, union(p.Adjust, q.Subgroup.Variables)...) {
			p.giveUp(fmt.Sprintf("in the graph, %q reaches the outcome by another way than through the cause", q.Table.Columns[instrument].Name),
				"block that way with `adjust`, or leave out `instrument` to let the graph choose")
			return
		}
	}
}

func (p *Plan) askDesign(ctx context.Context, q Question) (*design.Answer, error) {
	t := q.rows()
	return design.Effect(ctx, design.Question{
		Cause: &t.Columns[q.Cause], Outcome: q.outcomeColumn(t), Instruments: columnsOf(t, p.Instruments), Covariates: p.covariates(q, t),
		Design: t.Design, Where: q.Subgroup.mask(), Linear: q.Linear, Seed: q.Seed,
	})
}

func (q Question) outcomeColumn(t *table.Table) *table.Column {
	outcome := &t.Columns[q.Target.Variable]
	return &table.Column{Name: outcome.Name, Values: q.outcomes(t), Log: outcome.Log && math.IsNaN(q.Target.Level)}
}

// takeDesign turns a design's slope into the question's contrasts.
func (p *Plan) takeDesign(q Question, found *design.Answer) error {
	offered := estimate.All
	if found.Adoption != nil {
		offered = estimate.Treated
	}
	if q.On != offered && (q.OnStated || q.On != estimate.All) {
		return fmt.Errorf("`on` cannot choose whose effect this design gives, which is that on %s", found.Population)
	}
	answer := &estimate.Answer{Rows: found.Rows}
	for _, step := range q.Steps {
		distance, err := found.Distance(estimate.Step(step))
		if err != nil {
			return err
		}
		answer.Contrasts = append(answer.Contrasts, estimate.Contrast{Interval: design.Scaled(found.Slope, distance), Unadjusted: distance * found.Unadjusted})
	}
	p.Strategy, p.Design, p.Found = graph.Strategy(found.Strategy), found, answer
	return nil
}

// DependentRows warns of a group or a time that the likeliest plan should have allowed for.
func DependentRows(ctx context.Context, q Question, found *Answer) ([]table.Warning, error) {
	if len(found.Plans) == 0 {
		return nil, nil
	}
	plan, t := found.Plans[0], q.rows()
	// With an instrument, it is the instrument's going by groups that narrows the interval.
	assigned := q.Cause
	if plan.Design != nil && len(plan.Instruments) > 0 {
		assigned = plan.Instruments[0]
	}
	return design.DependentRows(ctx, t, &t.Columns[assigned], q.outcomeColumn(t), plan.covariates(q, t))
}
