package effect

import (
	"context"
	"math"

	"github.com/etio/etio/internal/causal/scm"
)

const curveDoses = 9

// Point is a target's mean when the cause is set to a dose.
type Point struct {
	Dose float64
	Interval
}

// Curve is how a target follows a cause.
type Curve struct {
	Target scm.Target
	Points []Point
}

func curveSteps(cause *scm.Variable) []scm.Step {
	var steps []scm.Step
	for _, dose := range Doses(cause, curveDoses) {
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

// Curves simulates, under one DAG, the curve of every variable downstream of the cause.
func Curves(ctx context.Context, model Model, dag scm.DAG, cause int) ([]Curve, error) {
	data := model.Fitter.Data
	question := scm.Question{Cause: cause, Steps: curveSteps(&data.Variables[cause]), Rows: 160, Draws: 32, DrawRows: 12}
	for variable, reached := range dag.Downstream(cause) {
		if reached && variable != cause {
			question.Targets = append(question.Targets, DefaultTarget(data, variable))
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
	curves := make([]Curve, len(estimates))
	for i, target := range question.Targets {
		curves[i] = Curve{target, curvePoints(data, question.Steps, target, ensemble{{Weight: 1, Estimates: estimates[i]}})}
	}
	return curves, nil
}
