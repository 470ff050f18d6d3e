package etio

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

const curveDoses = 9

// Curve is how the mean of an outcome follows a cause.
type Curve struct {
	Cause   string `json:"cause"`
	Outcome string `json:"outcome"`
	// OutcomeLevel is set if the curve is the probability of that level: the second of two labels, or
	// the commonest of more.
	OutcomeLevel *Value       `json:"outcome_level,omitempty"`
	Points       []CurvePoint `json:"points"`
}

// doses returns the values of a cause at which a curve is taken: its commonest levels, or equal
// steps over the middle 95% of its values.
func doses(v *scm.Variable, count int) []float64 {
	const mostLevels = 20
	var values []float64
	if v.Discrete() || v.Levels != nil {
		for _, level := range v.ByFrequency()[:min(len(v.Support), mostLevels)] {
			values = append(values, v.Support[level])
		}
		return slices.Sorted(slices.Values(values))
	}
	sorted := v.Sorted()
	low, high := quantile(v, sorted, 0.025), quantile(v, sorted, 0.975)
	if low == high {
		low, high = v.Low, v.High
	}
	for i := range count {
		share := float64(i) / float64(count-1)
		value := low + share*(high-low)
		if v.Log {
			value = low * math.Pow(high/low, share)
		}
		if v.Kind != table.Continuous {
			value = math.Round(value)
		}
		values = append(values, value)
	}
	return slices.Compact(values)
}

func (m *Model) asCurve(question scm.Question) scm.Question {
	question.Steps = nil
	for _, dose := range doses(&m.data.Variables[question.Cause], curveDoses) {
		question.Steps = append(question.Steps, scm.Step{From: math.NaN(), To: dose})
	}
	return question
}

// curvePoints keeps a probability's band between 0 and 1, and that of a column without negative values above 0.
func (m *Model) curvePoints(question scm.Question, target scm.Target, ensemble scm.Ensemble) []CurvePoint {
	least, most := math.Inf(-1), math.Inf(1)
	if v := &m.data.Variables[target.Variable]; !math.IsNaN(target.Level) {
		least, most = 0, 1
	} else if v.Discrete() {
		least, most = v.Low, v.High
	} else if v.Low >= 0 {
		least = 0
	}
	legal := func(value float64) float64 { return max(least, min(most, value)) }
	points := make([]CurvePoint, len(question.Steps))
	for i, step := range question.Steps {
		mean, low, high := ensemble.Interval(i)
		points[i] = CurvePoint{valueOf(&m.data.Variables[question.Cause], step.To), Interval{legal(mean), legal(low), legal(high)}}
	}
	return points
}

func (m *Model) averagedCurve(ctx context.Context, question scm.Question, graphs scm.Ensemble) ([]CurvePoint, error) {
	question = m.asCurve(question)
	question.Rows, question.Draws, question.DrawRows = 1000, 60, 16
	graphs, err := m.effectFitter.Ask(ctx, graphs, question, 48)
	if err != nil {
		return nil, err
	}
	return m.curvePoints(question, question.Targets[0], graphs), nil
}

// Curves returns the dose–response curve of every column downstream of a cause, in the table's
// order. It is far cheaper than [Model.Effect] for each, but takes the model's graph as it stands:
// its bands leave out the doubt about the graph.
func (m *Model) Curves(ctx context.Context, cause string) ([]Curve, error) {
	index, err := m.Table().Index(cause)
	if err != nil {
		return nil, err
	}
	question := m.asCurve(scm.Question{Cause: index, Rows: 160, Draws: 32, DrawRows: 12})
	for variable, reached := range m.dag.Downstream(index) {
		if reached && variable != index {
			question.Targets = append(question.Targets, m.defaultTarget(variable))
		}
	}
	if question.Targets == nil {
		return nil, nil
	}
	if question.Population, _, err = m.population(ctx, index, nil); err != nil {
		return nil, err
	}
	estimates, err := m.effectFitter.Respond(ctx, m.dag, question)
	if err != nil {
		return nil, err
	}
	curves := make([]Curve, len(estimates))
	for i, target := range question.Targets {
		points := m.curvePoints(question, target, scm.Ensemble{{Weight: 1, Estimates: estimates[i]}})
		curves[i] = Curve{cause, m.data.Variables[target.Variable].Name, m.level(target), points}
	}
	return curves, nil
}

// EdgeCurve returns the fitted mechanism along one edge: the mean of the child as the parent varies
// and its other parents stay as observed. The points have no band: Low and High equal Estimate.
func (m *Model) EdgeCurve(ctx context.Context, parent, child string) (Curve, error) {
	const points, rows = 21, 48
	from, err := m.Table().Index(parent)
	if err != nil {
		return Curve{}, err
	}
	to, err := m.Table().Index(child)
	if err != nil {
		return Curve{}, err
	}
	if !slices.Contains(m.dag.Parents[to], from) {
		return Curve{}, fmt.Errorf("the graph has no edge from %q to %q", parent, child)
	}
	complete, err := m.completeTable(ctx)
	if err != nil {
		return Curve{}, err
	}
	mechanism, err := m.fitter.Mechanism(to, m.dag.Parents[to])
	if err != nil {
		return Curve{}, err
	}
	target, values := m.defaultTarget(to), doses(&m.data.Variables[from], points)
	curve := Curve{Cause: parent, Outcome: child, OutcomeLevel: m.level(target)}
	for i, mean := range mechanism.Dependence(complete.Spread(to, rows, 0), from, values, target) {
		curve.Points = append(curve.Points, CurvePoint{valueOf(&m.data.Variables[from], values[i]), Interval{mean, mean, mean}})
	}
	return curve, nil
}
