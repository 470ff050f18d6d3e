package etio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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
	question, answer, err := m.effectQuestion(ctx, options)
	if err != nil {
		return nil, err
	}
	cause, outcome := question.Cause, question.Targets[0].Variable
	graphs, err := m.possibleGraphs(ctx, cause, outcome, options)
	if err != nil {
		return nil, err
	}
	answer.PathProbability = graphs.likely.Linked().Weight()

	likely, err := m.contrast(ctx, answer, question, graphs)
	if err != nil {
		return nil, err
	}
	largest := 0
	for i, contrast := range answer.Contrasts {
		if math.Abs(contrast.Estimate) > math.Abs(answer.Contrasts[largest].Estimate) {
			largest = i
		}
	}
	for _, pivot := range likely.Pivots(cause, outcome, largest, 5) {
		ends := m.names([]int{pivot.From, pivot.To})
		answer.PivotalEdges = append(answer.PivotalEdges, PivotalEdge{ends[0], ends[1], pivot.Probability, pivot.With, pivot.Without})
	}
	question.Steps = question.Steps[largest:][:1]
	if answer.Paths, err = m.paths(ctx, question, likely); err != nil {
		return nil, err
	}
	if answer.Curve, err = m.averagedCurve(ctx, question, likely); err != nil {
		return nil, err
	}
	warnings, err := m.effectWarnings(cause, outcome, options.Where, graphs)
	answer.Warnings = append(answer.Warnings, warnings...)
	return answer, err
}

// effectQuestion checks the options, and starts the answer.
func (m *Model) effectQuestion(ctx context.Context, options EffectOptions) (scm.Question, *Effect, error) {
	question := scm.Question{Seed: options.Seed}
	var err error
	if question.Cause, err = m.Table().Index(options.Cause); err != nil {
		return question, nil, err
	}
	target, err := m.target(options.Outcome)
	if err != nil {
		return question, nil, err
	}
	cause := &m.data.Variables[question.Cause]
	switch {
	case target.Variable == question.Cause:
		return question, nil, fmt.Errorf("%q is both the cause and the outcome", cause.Name)
	case cause.Low == cause.High:
		return question, nil, fmt.Errorf("column %q never varies, so the table says nothing of its effect", cause.Name)
	}
	question.Targets = []scm.Target{target}
	answer := &Effect{
		Cause: cause.Name, Outcome: options.Outcome.Column, OutcomeLevel: m.level(target), Level: 0.95,
		Paths: []Path{}, PivotalEdges: []PivotalEdge{}, Warnings: m.Warnings(),
	}
	if question.Steps, err = chooseSteps(cause, options.From, options.To); err != nil {
		return question, nil, err
	}
	for _, step := range question.Steps {
		answer.Contrasts = append(answer.Contrasts, Contrast{From: valueOf(cause, step.From), To: valueOf(cause, step.To)})
		answer.Warnings = append(answer.Warnings, rangeWarning(cause, min(step.From, step.To), max(step.From, step.To))...)
	}
	population, warnings, err := m.population(ctx, question.Cause, options.Where)
	if err != nil {
		return question, nil, err
	}
	question.Population, answer.Rows = population, len(population[question.Cause])
	answer.Warnings = append(answer.Warnings, warnings...)
	return question, answer, nil
}

func chooseSteps(cause *scm.Variable, from, to *Value) ([]scm.Step, error) {
	switch {
	case (from == nil) != (to == nil):
		return nil, errors.New("a contrast needs both of its values, from and to")
	case from != nil:
		first, err := from.code(cause)
		if err != nil {
			return nil, err
		}
		second, err := to.code(cause)
		return []scm.Step{{From: first, To: second}}, err
	case cause.Levels != nil && cause.Kind != table.Ordinal:
		var steps []scm.Step
		commonest := cause.Support[cause.ByFrequency()[0]]
		for _, level := range cause.Support {
			if level != commonest {
				steps = append(steps, scm.Step{From: commonest, To: level})
			}
		}
		return steps, nil
	}
	sorted := cause.Sorted()
	step := scm.Step{From: quantile(cause, sorted, 0.25), To: quantile(cause, sorted, 0.75)}
	if step.From == step.To {
		distinct := slices.Compact(sorted)
		at := min(slices.Index(distinct, step.From), len(distinct)-2)
		step = scm.Step{From: distinct[at], To: distinct[at+1]}
	}
	return []scm.Step{step}, nil
}

// quantile interpolates between the sorted values of a continuous column, and takes the nearest of any other.
func quantile(v *scm.Variable, sorted []float64, share float64) float64 {
	position := share * float64(len(sorted)-1)
	if v.Kind != table.Continuous {
		return sorted[int(math.Round(position))]
	}
	below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
	return below + (position-math.Floor(position))*(above-below)
}

func intervalOf(ensemble scm.Ensemble, step int) Interval {
	mean, low, high := ensemble.Interval(step)
	return Interval{mean, low, high}
}

// contrast fills in the answer's contrasts, and returns the likely graphs with their estimates.
func (m *Model) contrast(ctx context.Context, answer *Effect, question scm.Question, graphs possibleGraphs) (scm.Ensemble, error) {
	const leastRows = 400
	question.Rows, question.Draws, question.DrawRows = max(1000, 20000/len(question.Steps)), 240, 64
	likely, err := m.effectFitter.Ask(ctx, graphs.likely, question, leastRows)
	if err != nil {
		return nil, err
	}
	question.Rows, question.Draws = question.Rows/2, question.Draws/3
	causeFirst, err := m.effectFitter.Ask(ctx, graphs.causeFirst, question, leastRows)
	if err != nil {
		return nil, err
	}
	direct, err := m.effectFitter.Ask(ctx, graphs.direct, question, leastRows)
	if err != nil {
		return nil, err
	}
	if len(direct) > 0 {
		likely = likely.WithDoubt(direct[0].Estimates)
	}
	for step := range answer.Contrasts {
		contrast := &answer.Contrasts[step]
		contrast.Interval = intervalOf(likely, step)
		if answer.PathProbability > 0 && answer.PathProbability < 1 {
			contrast.IfPath = new(intervalOf(likely.Linked(), step))
		}
		if len(causeFirst) > 0 {
			contrast.IfCauseFirst = new(intervalOf(causeFirst, step))
		}
	}
	return likely, nil
}

func (m *Model) paths(ctx context.Context, question scm.Question, likely scm.Ensemble) ([]Path, error) {
	const mostPaths = 8
	paths := []Path{}
	typical, found := likely.Typical(question.Cause, question.Targets[0].Variable)
	if !found {
		return paths, nil
	}
	question.Rows = 400
	strongest, err := m.effectFitter.Paths(ctx, typical, question, mostPaths)
	for _, path := range strongest {
		paths = append(paths, Path{m.names(path.Variables), path.Effect, likely.EdgeShare(path.Variables...)})
	}
	return paths, err
}
