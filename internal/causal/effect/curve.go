package effect

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// CurveDoses is how many points a curve has.
const CurveDoses = 9

// Point is a target's mean when the cause is set to a dose.
type Point struct {
	Dose float64
	Interval
}

// Curve is how a target follows a cause.
type Curve struct {
	Target    scm.Target
	Points    []Point
	Contrasts []Interval
}

func curveSteps(doses []float64) []scm.Step {
	var steps []scm.Step
	for _, dose := range doses {
		steps = append(steps, scm.Step{From: math.NaN(), To: dose})
	}
	return steps
}

// curvePoints keeps a probability's band between 0 and 1, and that of a column without negative values above 0.
func curvePoints(data *scm.Data, steps []scm.Step, target scm.Target, e ensemble) []Point {
	least, most := math.Inf(-1), math.Inf(1)
	v := &data.Variables[target.Variable]
	switch {
	case !math.IsNaN(target.Level):
		least, most = 0, 1
	case v.Discrete():
		least, most = v.Low, v.High
	case v.Low >= 0:
		least = 0
	}
	legal := func(value float64) float64 { return max(least, min(most, value)) }
	points := make([]Point, len(steps))
	for i, step := range steps {
		band := e.interval(i)
		points[i] = Point{step.To, Interval{legal(band.Estimate), legal(band.Low), legal(band.High)}}
	}
	return points
}

// Curves simulates, under one DAG, the curve of every variable downstream of the cause, and its contrasts
// at the cause's [DefaultSteps]. A variable's default target comes before its other levels.
func Curves(ctx context.Context, model Model, dag scm.DAG, cause int) ([]Curve, error) {
	data := model.Fitter.Data
	question := scm.Question{Cause: cause, Steps: curveSteps(Doses(&data.Variables[cause], CurveDoses)), Rows: 160, Draws: 32, DrawRows: 12}
	for variable, reached := range dag.Downstream(cause) {
		if reached && variable != cause {
			question.Targets = append(question.Targets, everyTarget(data, variable)...)
		}
	}
	if question.Targets == nil {
		return nil, nil
	}
	complete, err := model.Complete(ctx)
	if err != nil {
		return nil, err
	}
	everyone := Everyone(data, cause)
	question.Population = everyone.Pick(complete)
	estimates, err := model.Fitter.Respond(ctx, dag, question)
	if err != nil {
		return nil, err
	}
	// The contrasts are read as figures, so they get more rows and draws than a picture needs.
	contrasted := question
	contrasted.Steps = DefaultSteps(&data.Variables[cause])
	contrasted.Rows, contrasted.Draws, contrasted.DrawRows = max(400, 1600/max(1, len(contrasted.Steps))), 64, 24
	contrasts, err := model.Fitter.Respond(ctx, dag, contrasted)
	if err != nil {
		return nil, err
	}
	curves := make([]Curve, len(estimates))
	for i, target := range question.Targets {
		curves[i] = Curve{Target: target, Points: curvePoints(data, question.Steps, target, ensemble{{Weight: 1, Estimates: estimates[i]}})}
		for step := range contrasted.Steps {
			curves[i].Contrasts = append(curves[i].Contrasts, ensemble{{Weight: 1, Estimates: contrasts[i]}}.interval(step))
		}
	}
	return curves, nil
}

// everyTarget returns a variable's default target and then, of a categorical one, its other common levels.
func everyTarget(data *scm.Data, variable int) []scm.Target {
	targets := []scm.Target{DefaultTarget(data, variable)}
	v := &data.Variables[variable]
	if v.Kind != table.Categorical || len(v.Support) <= 2 {
		return targets
	}
	for _, level := range Doses(v, CurveDoses) {
		if level != targets[0].Level {
			targets = append(targets, scm.Target{Variable: variable, Level: level})
		}
	}
	return targets
}

// averagedCurve mixes the plans' curves with the flat one of the graphs without a path.
func averagedCurve(q Question, likely ensemble) ([]Point, error) {
	steps := curveSteps(q.Doses)
	var flat []scm.Estimate
	if slices.ContainsFunc(likely, func(m member) bool { return m.plan == nil }) {
		mean, err := q.meanOutcome()
		if err != nil {
			return nil, err
		}
		flat = slices.Repeat(asNormal(mean), len(steps))
	}
	curves := slices.Clone(likely)
	curves.fill(flat, func(found *estimate.Answer) []scm.Estimate { return asNormal(found.Curve...) })
	if slices.ContainsFunc(curves, func(m member) bool { return len(m.Estimates) < len(steps) }) {
		return nil, nil // some strategies give no curve
	}
	return curvePoints(q.Data, steps, q.Target, curves), nil
}

func (q Question) meanOutcome() (estimate.Interval, error) {
	t := q.rows()
	outcomes := q.outcomes(t)
	for row, inside := range q.Subgroup.mask() {
		if !inside {
			outcomes[row] = math.NaN()
		}
	}
	return estimate.SamplingOf(t.Design).Mean(outcomes)
}
