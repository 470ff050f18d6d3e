package response

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// Switch is a cause's only change in a single series.
type Switch struct {
	Before, After float64
	axis          *series.Axis
	row           int
}

// FindSwitch returns nil unless the table is one series in which the column changes exactly once.
func FindSwitch(t *table.Table, column int) (*Switch, error) {
	axis, err := series.Place(t.Design)
	if err != nil || len(axis.Units) > 1 {
		return nil, err
	}
	var found *Switch
	last := math.NaN()
	for _, row := range axis.Rows {
		value := t.Columns[column].Values[row]
		switch {
		case math.IsNaN(value):
			continue
		case math.IsNaN(last) || value == last:
		case found != nil:
			return nil, nil
		default:
			found = &Switch{Before: last, After: value, axis: axis, row: row}
		}
		last = value
	}
	return found, nil
}

// interrupt compares the outcome since the switch with the course that it would have taken without. That course is a
// line, the seasons and the columns that come before the cause, with a wandering level and AR(1) noise on top. The
// effect sets in at once, or approaches its level geometrically (Box and Tiao 1975), or keeps growing. The answer
// averages over these shapes and a grid of noise models by their restricted likelihoods, so its intervals hold the
// doubt about them. It assumes that nothing else changed at that time.
func interrupt(ctx context.Context, q Question, s *Switch) (*Answer, error) {
	if min(q.From, q.To) != min(s.Before, s.After) || max(q.From, q.To) != max(s.Before, s.After) {
		return nil, fmt.Errorf("%q switches once, so only its two values can be compared; leave out `from` and `to`", q.Table.Columns[q.Cause].Name)
	}
	in, err := newInterruption(ctx, q, s)
	if err != nil {
		return nil, err
	}
	last := in.since[len(in.since)-1]
	horizon, err := q.horizon(last)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Since: s.axis.When(s.row), Rows: len(in.since), Warnings: s.axis.Warnings()}
	answer.Method = fmt.Sprintf("an interrupted series, against a trend%s with a wandering level; a step is %s", in.describeSeasons(), s.axis.Clock)
	answer.Population = "the steps from the switch on"
	answer.Assumption = "nothing else changed the outcome's course at that time"
	if horizon > last {
		horizon = last
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "short-horizon", Message: fmt.Sprintf("the series ends %d steps after the switch, and so does the response", last)})
	}
	fits, err := in.fitAll(ctx)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(in.since, func(since int) bool { return since >= 0 })
	after := stat.Mean(in.raw[first:], nil)
	direction := 1.0
	if q.From == s.After {
		direction = -1
	}
	// Going back from what was seen gives the effect in the table's units even if it is a factor.
	effectOver := func(steps ...int) Interval {
		return q.inUnits(in.effect(fits, steps).scaled(-in.scale), after).scaled(-direction)
	}
	for step := range horizon + 1 {
		answer.Response = append(answer.Response, effectOver(step))
	}
	answer.Overall, answer.Unadjusted = effectOver(in.since[first:]...), new(direction*(after-stat.Mean(in.raw[:first], nil)))
	return answer, nil
}

// An interruption holds the rows that have the outcome and the covariates, in order.
type interruption struct {
	// since counts each row's steps from the switch, and raw is its outcome as the table has it.
	since []int
	raw   []float64
	// end counts the steps from the switch to the end of the series.
	end float64
	// columns holds the regressors of the course, then one for each shape of the effect, then the outcome without its seasons.
	columns [][]float64
	course  int
	// scale is the outcome's unit in columns, and spent counts the seasons' coefficients.
	scale   float64
	spent   int
	seasons []float64
}

func newInterruption(ctx context.Context, q Question, s *Switch) (*interruption, error) {
	grid := s.axis.Grid(s.axis.Rows, series.MinReach)
	columns := linalg.Pick(q.Table.Columns, append([]int{q.Outcome}, q.Orders[0].Before...))
	prepared, err := series.Prepare(ctx, grid, columns, series.AsGiven)
	if err != nil {
		return nil, err
	}
	var covariates [][]float64
	for j := range columns[1:] {
		covariates = append(covariates, terms(&columns[j+1], prepared[j+1].Deseasonalised)...)
	}
	outcome := prepared[0]
	in := &interruption{course: 2 + len(covariates), scale: outcome.Scale, spent: outcome.SeasonSpent, seasons: outcome.Seasons}
	in.columns = make([][]float64, in.course+len(shapes)+1)
	in.end = float64(s.axis.Steps - s.axis.Step[s.row])
	for _, slot := range grid.Slots {
		row := grid.Row[slot]
		since := s.axis.Step[row] - s.axis.Step[s.row]
		values := []float64{1, float64(since) / float64(s.axis.Steps)}
		for _, covariate := range covariates {
			values = append(values, covariate[slot])
		}
		for _, shape := range shapes {
			values = append(values, shape.at(since, in.end))
		}
		values = append(values, outcome.Deseasonalised[slot])
		if floats.HasNaN(values) || math.IsNaN(q.Table.Columns[q.Cause].Values[row]) {
			continue
		}
		in.since, in.raw = append(in.since, since), append(in.raw, columns[0].Values[row])
		for k, value := range values {
			in.columns[k] = append(in.columns[k], value)
		}
	}
	const leastBefore = 8
	before := slices.IndexFunc(in.since, func(since int) bool { return since >= 0 })
	if before < leastBefore || len(in.since) < in.course+in.spent+leastRows {
		return nil, s.axis.TooShortAround(s.row, leastBefore)
	}
	return in, nil
}

func (in *interruption) describeSeasons() string {
	text := ""
	for _, period := range in.seasons {
		text += fmt.Sprintf(" and a season of %v steps", period)
	}
	return text
}

// A shape is how an effect sets in.
type shape struct {
	// delay is the share of the way to the full effect that is still left after each step.
	delay float64
	// growing adds an effect that rises in a straight line to one that is there at once.
	growing bool
	prior   float64
}

var shapes = []shape{{0, false, 0.4}, {0.3, false, 0.1}, {0.5, false, 0.1}, {0.7, false, 0.1}, {0.85, false, 0.1}, {0, true, 0.2}}

func (s shape) at(since int, end float64) float64 {
	switch {
	case since < 0:
		return 0
	case s.growing:
		return float64(since) / end
	}
	return 1 - math.Pow(s.delay, float64(since+1))
}

// A noise is an AR(1) process with unit shocks, plus a random walk whose steps have the variance drift.
type noise struct{ memory, drift, prior float64 }

func noises() []noise {
	var all []noise
	drifts := []float64{0, 0.001, 0.004, 0.016, 0.06, 0.25, 1, 4, 30}
	for _, memory := range []float64{-0.4, -0.2, 0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.87, 0.93} {
		all = append(all, noise{memory, 0, float64(len(drifts)-1) / 2})
		for _, drift := range drifts[1:] {
			all = append(all, noise{memory, drift, 1})
		}
	}
	return all
}

// whiten returns the Gram matrix of the columns' standardised forecast errors, by the Kalman filter, and the log
// determinant of the noise's covariance. A gap only lengthens a forecast.
func (in *interruption) whiten(n noise) (gram *linalg.Matrix, logDeterminant float64) {
	width := len(in.columns)
	white := linalg.New(len(in.since), width)
	level, ar := make([]float64, width), make([]float64, width)
	stationary := 1 / (1 - n.memory*n.memory)
	levelVariance, covariance, arVariance := 0.0, 0.0, stationary
	for i, since := range in.since {
		steps := 0.0
		if i > 0 {
			steps = float64(since - in.since[i-1])
		}
		decay := math.Pow(n.memory, steps)
		levelVariance += steps * n.drift
		covariance *= decay
		arVariance = decay*decay*(arVariance-stationary) + stationary
		withLevel, withAR := levelVariance+covariance, covariance+arVariance
		variance := withLevel + withAR
		for k, column := range in.columns {
			surprise := column[i] - level[k] - decay*ar[k]
			level[k] += withLevel / variance * surprise
			ar[k] = decay*ar[k] + withAR/variance*surprise
			white.Row(i)[k] = surprise / math.Sqrt(variance)
		}
		levelVariance -= withLevel * withLevel / variance
		covariance -= withLevel * withAR / variance
		arVariance -= withAR * withAR / variance
		logDeterminant += math.Log(variance)
	}
	return linalg.New(width, width).AddGram(white, 1).Mirror(), logDeterminant
}

// A shapeFit is the generalised least-squares fit of one shape under one noise. Its effect's coefficients come last.
type shapeFit struct {
	shapes               []shape
	factor               *linalg.Matrix
	coefficients         []float64
	variance, df, weight float64
}

func (in *interruption) fitAll(ctx context.Context) ([]shapeFit, error) {
	all := noises()
	fits := make([]shapeFit, len(all)*len(shapes))
	err := parallel.For(ctx, len(all), func(i int) error {
		gram, logDeterminant := in.whiten(all[i])
		for k, s := range shapes {
			fit := in.fit(gram, k)
			fit.weight += math.Log(all[i].prior*s.prior) - logDeterminant/2
			fits[i*len(shapes)+k] = fit
		}
		return nil
	})
	logs := make([]float64, len(fits))
	for i, fit := range fits {
		logs[i] = fit.weight
	}
	total := floats.LogSumExp(logs)
	for i := range fits {
		fits[i].weight = math.Exp(logs[i] - total)
	}
	return fits, err
}

// fit leaves in weight the log of the restricted likelihood, less the noise's own determinant.
func (in *interruption) fit(gram *linalg.Matrix, k int) shapeFit {
	fit := shapeFit{shapes: []shape{shapes[k]}}
	picked := append(linalg.Sequence(in.course), in.course+k)
	if shapes[k].growing {
		fit.shapes, picked = append(fit.shapes, shapes[0]), append(picked, in.course)
	}
	fit.factor = linalg.New(len(picked), len(picked))
	for i, from := range picked {
		copy(fit.factor.Row(i), linalg.Pick(gram.Row(from), picked))
		fit.factor.Row(i)[i] += 1e-9 * (1 + fit.factor.Row(i)[i])
	}
	logDeterminant, _ := fit.factor.Cholesky()
	outcome := gram.Row(gram.Rows - 1)
	moments := linalg.Pick(outcome, picked)
	fit.coefficients = fit.factor.Solve(moments)
	left := max(outcome[gram.Rows-1]-linalg.Dot(moments, fit.coefficients), 1e-12)
	fit.df = float64(len(in.since) - in.spent - in.course - 1)
	fit.variance = left / fit.df
	fit.weight = -logDeterminant/2 - fit.df/2*math.Log(left)
	if shapes[k].growing {
		// The further coefficient is expected to be of about twice the outcome's deviation, which is 1.
		fit.weight += math.Log(math.Sqrt(fit.variance) / 2)
	}
	return fit
}

// effect returns the mean effect over some steps since the switch.
func (in *interruption) effect(fits []shapeFit, steps []int) Interval {
	means := map[shape]float64{}
	for _, s := range shapes {
		for _, step := range steps {
			means[s] += s.at(step, in.end) / float64(len(steps))
		}
	}
	var b belief
	for _, fit := range fits {
		weights := make([]float64, len(fit.coefficients))
		for k, s := range fit.shapes {
			weights[in.course+k] = means[s]
		}
		b = append(b, component{fit.weight, linalg.Dot(weights, fit.coefficients), math.Sqrt(fit.variance * linalg.Dot(weights, fit.factor.Solve(weights))), fit.df})
	}
	return b.interval()
}
