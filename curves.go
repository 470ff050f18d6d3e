package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// Curve is how the mean of an outcome follows a cause.
type Curve struct {
	Cause   string `json:"cause"`
	Outcome string `json:"outcome"`
	// OutcomeLevel is set if the curve is the probability of that level: the second of two labels, or
	// the commonest of more.
	OutcomeLevel *Value       `json:"outcome_level,omitempty"`
	Points       []CurvePoint `json:"points"`
	// Contrasts are those that [Model.Effect] makes by default, under this one graph and without their SE.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	// OtherLevels holds the curves of a categorical outcome's other levels, up to the 20 commonest.
	OtherLevels []Curve `json:"other_levels,omitempty"`
	// Warnings tell of what the bands do not cover, beyond the model's own.
	Warnings []table.Warning `json:"-"`
}

func curvePoints(cause *scm.Variable, points []effect.Point) []CurvePoint {
	labelled := make([]CurvePoint, len(points))
	for i, point := range points {
		labelled[i] = CurvePoint{valueOf(cause, point.Dose), Interval(point.Interval)}
	}
	return labelled
}

// Curves returns the dose–response curve of every column downstream of a cause, in the table's
// order. It is far cheaper than [Model.Effect] for each, but takes the model's graph as it stands:
// its bands leave out the doubt about the graph.
func (m *Model) Curves(ctx context.Context, cause string) ([]Curve, error) {
	if err := m.refuseTime("a curve"); err != nil {
		return nil, err
	}
	index, err := m.Table().Index(cause)
	if err != nil {
		return nil, err
	}
	found, err := effect.Curves(ctx, m.mechanisms(), m.dag, index)
	if err != nil {
		return nil, err
	}
	var curves []Curve
	for i, source := range found {
		curve := m.curveOf(index, source)
		if i > 0 && found[i-1].Target.Variable == source.Target.Variable {
			first := &curves[len(curves)-1]
			first.OtherLevels = append(first.OtherLevels, curve)
			continue
		}
		curve.Warnings, err = m.curveWarnings(ctx, index, source.Target.Variable)
		if err != nil {
			return nil, err
		}
		curves = append(curves, curve)
	}
	return curves, nil
}

func (m *Model) curveOf(index int, source effect.Curve) Curve {
	cause := &m.data.Variables[index]
	curve := Curve{
		Cause: cause.Name, Outcome: m.data.Variables[source.Target.Variable].Name,
		OutcomeLevel: m.level(source.Target), Points: curvePoints(cause, source.Points),
	}
	for i, step := range effect.DefaultSteps(cause) {
		curve.Contrasts = append(curve.Contrasts, Contrast{From: valueOf(cause, step.From), To: valueOf(cause, step.To), Interval: Interval(source.Contrasts[i])})
	}
	return curve
}

// curveWarnings tells of poor mechanisms and of hidden causes on the way from the cause to the outcome.
func (m *Model) curveWarnings(ctx context.Context, cause, outcome int) ([]table.Warning, error) {
	between := m.dag.Between(cause, outcome)
	used := make([]*scm.Mechanism, len(m.data.Variables))
	for _, variable := range between {
		var err error
		used[variable], err = m.effectFitter.Mechanism(ctx, variable, m.dag.Parents[variable])
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(m.confoundingWarnings([]int{cause}, append(between, cause)), m.mechanismWarnings(used)), nil
}

// EdgeCurve returns the fitted mechanism along one edge: the mean of the child as the parent varies
// and its other parents stay as observed. The points have no band: Low and High equal Estimate.
func (m *Model) EdgeCurve(ctx context.Context, parent, child string) (Curve, error) {
	if err := m.refuseTime("a curve"); err != nil {
		return Curve{}, err
	}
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
	mechanism, err := m.fitter.Mechanism(ctx, to, m.dag.Parents[to])
	if err != nil {
		return Curve{}, err
	}
	target, values := effect.DefaultTarget(m.data, to), effect.Doses(&m.data.Variables[from], points)
	curve := Curve{Cause: parent, Outcome: child, OutcomeLevel: m.level(target)}
	for i, mean := range mechanism.Dependence(complete.Spread(to, rows, 0), from, values, target) {
		curve.Points = append(curve.Points, CurvePoint{valueOf(&m.data.Variables[from], values[i]), Interval{mean, mean, mean}})
	}
	return curve, nil
}
