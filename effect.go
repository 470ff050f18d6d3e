package etio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// EffectOptions are the question put to [Model.Effect].
type EffectOptions struct {
	Cause   string
	Outcome Outcome
	// From and To, both or neither, are the values of the cause to contrast. The default is its
	// quartiles, or each of its labels against the commonest.
	From, To *Value
	// Where limits the average to the rows that meet every filter.
	Where []Filter
	// OutcomeLast states that the outcome causes nothing in the table.
	OutcomeLast bool
	Seed        uint64
}

// Interval is an estimate with its 95% interval.
type Interval struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Contrast is the change in the outcome's mean between setting the cause to From and to To.
type Contrast struct {
	From Value `json:"from"`
	To   Value `json:"to"`
	// Interval averages over the graphs that are possible, counting 0 for those without a path.
	Interval
	// IfPath is the effect among the graphs with a path from cause to outcome, if only some have one.
	IfPath *Interval `json:"if_path,omitempty"`
	// IfCauseFirst is the effect if the cause comes before the outcome, whatever discovery found. It is
	// nil for a supplied graph, and where knowledge rules that order out.
	IfCauseFirst *Interval `json:"if_cause_first,omitempty"`
}

// CurvePoint is the outcome's mean when the cause is set to a value.
type CurvePoint struct {
	Value Value `json:"value"`
	Interval
}

// Path is a chain of columns from the cause to the outcome.
type Path struct {
	Variables []string `json:"variables"`
	// Effect is the part of the largest contrast that passes along this path alone, in the most typical
	// graph that has a path. In a linear model the parts sum to the whole.
	Effect float64 `json:"effect"`
	// Probability is that of all the path's edges being there.
	Probability float64 `json:"probability"`
}

// PivotalEdge is an uncertain edge on which the largest contrast turns.
type PivotalEdge struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Probability float64 `json:"probability"`
	// With and Without are the estimates among the graphs that have the edge, and those that do not.
	With    float64 `json:"with"`
	Without float64 `json:"without"`
}

// Effect is the answer of [Model.Effect].
type Effect struct {
	Cause   string `json:"cause"`
	Outcome string `json:"outcome"`
	// OutcomeLevel is set if the effect is on the probability of that level.
	OutcomeLevel *Value     `json:"outcome_level,omitempty"`
	Contrasts    []Contrast `json:"contrasts"`
	// Level is that of the intervals, 0.95.
	Level float64 `json:"level"`
	// PathProbability is that of a directed path from the cause to the outcome.
	PathProbability float64       `json:"path_probability"`
	Curve           []CurvePoint  `json:"curve"`
	Paths           []Path        `json:"paths"`
	PivotalEdges    []PivotalEdge `json:"pivotal_edges"`
	// Rows counts the rows averaged over.
	Rows     int             `json:"row_count"`
	Warnings []table.Warning `json:"-"`
}

// Effect estimates how far setting the cause moves the outcome's mean. Its intervals hold the doubt
// about the mechanisms, about the rows as a sample, and about the graph: it averages over DAGs drawn
// from a discovered graph's probabilities, or over the undecided edges of a supplied one.
func (m *Model) Effect(ctx context.Context, options EffectOptions) (*Effect, error) {
	question, warnings, err := m.question(options)
	if err != nil {
		return nil, err
	}
	belief := effect.Belief{Graph: m.Graph(), Discovered: m.Discovered(), Knowledge: m.Knowledge(), OutcomeLast: options.OutcomeLast}
	graphs, err := belief.Draw(ctx, question)
	if err != nil {
		return nil, err
	}
	found, err := effect.Simulate(ctx, m.mechanisms(), question, graphs)
	if err != nil {
		return nil, err
	}
	uncovered, err := m.effectWarnings(ctx, question.Cause, question.Target.Variable, options.Where, graphs)
	if err != nil {
		return nil, err
	}
	answer := m.effectOf(question, found)
	answer.Warnings = slices.Concat(m.Warnings(), warnings, uncovered)
	return answer, nil
}

func (m *Model) mechanisms() effect.Model {
	return effect.Model{Fitter: m.effectFitter, Complete: m.completeTable}
}

// question checks the options, and puts them in the table's codes.
func (p profile) question(options EffectOptions) (effect.Question, []table.Warning, error) {
	q := effect.Question{Seed: options.Seed}
	var err error
	q.Cause, err = p.table.Index(options.Cause)
	if err != nil {
		return q, nil, err
	}
	q.Target, err = p.target(options.Outcome)
	if err != nil {
		return q, nil, err
	}
	cause := &p.data.Variables[q.Cause]
	switch {
	case q.Target.Variable == q.Cause:
		return q, nil, fmt.Errorf("%q is both the cause and the outcome", cause.Name)
	case cause.Low == cause.High:
		return q, nil, fmt.Errorf("column %q never varies, so the table says nothing of its effect", cause.Name)
	}
	q.Steps, err = chooseSteps(cause, options.From, options.To)
	if err != nil {
		return q, nil, err
	}
	var warnings []table.Warning
	for _, step := range q.Steps {
		warnings = append(warnings, rangeWarning(cause, min(step.From, step.To), max(step.From, step.To))...)
	}
	subgroup, subgroupWarnings, err := p.subgroup(q.Cause, options.Where)
	q.Subgroup = subgroup
	return q, append(warnings, subgroupWarnings...), err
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

// effectOf puts an answer in the table's names and labels.
func (p profile) effectOf(q effect.Question, found *effect.Answer) *Effect {
	cause := &p.data.Variables[q.Cause]
	answer := &Effect{
		Cause: cause.Name, Outcome: p.data.Variables[q.Target.Variable].Name, OutcomeLevel: p.level(q.Target), Level: 0.95,
		PathProbability: found.PathProbability, Curve: curvePoints(cause, found.Curve),
		Paths: []Path{}, PivotalEdges: []PivotalEdge{}, Rows: len(q.Subgroup.Rows),
	}
	for i, c := range found.Contrasts {
		answer.Contrasts = append(answer.Contrasts, Contrast{
			From: valueOf(cause, q.Steps[i].From), To: valueOf(cause, q.Steps[i].To),
			Interval: Interval(c.Interval), IfPath: (*Interval)(c.IfPath), IfCauseFirst: (*Interval)(c.IfCauseFirst),
		})
	}
	for _, path := range found.Paths {
		answer.Paths = append(answer.Paths, Path{p.names(path.Variables), path.Effect, path.Probability})
	}
	for _, pivot := range found.Pivots {
		ends := p.names([]int{pivot.From, pivot.To})
		answer.PivotalEdges = append(answer.PivotalEdges, PivotalEdge{ends[0], ends[1], pivot.Probability, pivot.With, pivot.Without})
	}
	return answer
}
