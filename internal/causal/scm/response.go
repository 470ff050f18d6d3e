package scm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// Target is the mean of a variable, or the probability of its Level unless that is NaN.
type Target struct {
	Variable int
	Level    float64
}

// Of returns what a value of the variable adds to the target.
func (t Target) Of(value float64) float64 {
	if math.IsNaN(t.Level) {
		return value
	}
	return indicator(value == t.Level)
}

// Step is the change in a target from setting the cause to From to setting it to To. With From NaN
// it stands for the target itself when the cause is set to To.
type Step struct{ From, To float64 }

// Question asks how targets respond to a cause.
type Question struct {
	Cause   int
	Targets []Target
	Steps   []Step
	// Population holds the complete rows over which to average.
	Population Frame
	// Rows bounds the rows behind an estimate. Draws is the number of posterior draws behind its
	// error, each run on DrawRows of those.
	Rows, Draws, DrawRows int
	Seed                  uint64
}

// Estimate is a number with its standard error.
type Estimate struct{ Value, Error float64 }

// experiment is a question put to one DAG. Each row keeps its own noise and all that lies off the
// paths; the variables on the paths are generated again.
type experiment struct {
	Question
	data       *Data
	path       []int
	mechanisms []*Mechanism // of path
	doses      []float64    // NaN leaves the cause alone
	doseAt     map[uint64]int
	// seen is the share of the rows in which each target was observed, rather than filled in.
	seen  []float64
	rows  Frame
	noise Frame
	// Where mediators move in rare jumps, each row is there several times, with noise drawn anew.
	distinct, copies int
}

func (f *Fitter) newExperiment(ctx context.Context, dag DAG, q Question) (*experiment, error) {
	var outcomes []int
	for _, target := range q.Targets {
		outcomes = append(outcomes, target.Variable)
	}
	e := &experiment{Question: q, data: f.Data, path: dag.Between(q.Cause, outcomes...), copies: 1}
	e.listDoses()
	for _, target := range q.Targets {
		e.seen = append(e.seen, f.seenShare(q.Population, target.Variable))
	}
	e.mechanisms = make([]*Mechanism, len(e.path))
	err := parallel.For(ctx, len(e.path), func(i int) (err error) {
		e.mechanisms[i], err = f.Mechanism(ctx, e.path[i], dag.Parents[e.path[i]])
		return err
	})
	if err != nil {
		return nil, err
	}

	needed := make(Frame, len(q.Population))
	copy(needed[len(f.Variables):], q.Population[len(f.Variables):])
	for _, variable := range slices.Concat(e.path, outcomes, []int{q.Cause}) {
		needed[variable] = q.Population[variable]
	}
	for _, m := range e.mechanisms {
		for _, parent := range m.Parents {
			needed[parent] = q.Population[parent]
			at := slices.Index(e.path, parent)
			if at >= 0 && e.mechanisms[at].stepped() {
				e.copies = 4
			}
		}
	}
	if len(needed[q.Cause]) > q.Rows {
		needed = needed.Spread(q.Cause, q.Rows, q.Seed)
	}
	e.distinct = len(needed[q.Cause])
	e.rows, e.noise = needed.Pick(slices.Repeat(linalg.Sequence(e.distinct), e.copies)), make(Frame, len(needed))
	for i, variable := range e.path {
		e.noise[variable] = e.mechanisms[i].abduct(e.rows, e.rows[variable], stream(q.Seed, forAbduction, variable))
	}
	return e, nil
}

func doseKey(dose float64) uint64 {
	if math.IsNaN(dose) {
		return math.MaxUint64
	}
	return math.Float64bits(dose + 0) // −0 becomes 0
}

func (e *experiment) listDoses() {
	e.doseAt = map[uint64]int{}
	for _, step := range e.Steps {
		for _, dose := range []float64{step.From, step.To} {
			_, known := e.doseAt[doseKey(dose)]
			if !known {
				e.doseAt[doseKey(dose)] = len(e.doses)
				e.doses = append(e.doses, dose)
			}
		}
	}
}

// seenShare returns the share of a population's cells of a variable that the table has.
func (d *Data) seenShare(population Frame, variable int) float64 {
	v, origins := &d.Variables[variable], d.origins(population, len(population[variable]))
	if origins == nil || v.Gaps == 0 {
		return 1
	}
	return float64(max(1, len(present(linalg.Pick(v.Values, origins))))) / float64(len(origins))
}

// run returns the expected value of each target as [target][dose*len(rows)+row].
func (e *experiment) run(mechanisms []*Mechanism, rows []int) [][]float64 {
	tiled := slices.Repeat(rows, len(e.doses))
	frame := e.rows.Pick(tiled)
	for i, dose := range e.doses {
		for row := range rows {
			if !math.IsNaN(dose) {
				frame[e.Cause][i*len(rows)+row] = dose
			}
		}
	}
	results := make([][]float64, len(e.Targets))
	for i, variable := range e.path {
		width := mechanisms[i].variable.NoiseWidth()
		given, noise := mechanisms[i].given(frame, len(tiled)), pickRuns(e.noise[variable], width, tiled)
		for t, target := range e.Targets {
			if target.Variable == variable {
				results[t] = expectAll(given, width, target.Level, noise)
			}
		}
		for row := 0; row < len(tiled) && i < len(e.path)-1; row++ {
			frame[variable][row] = given.value(row, noise[row*width:][:width])
		}
	}
	for t := range results {
		if results[t] == nil {
			results[t] = make([]float64, len(tiled))
		}
	}
	return results
}

// fromObserved reports whether a step is taken as a change from the target's observed mean, which a few
// rows spread over the cause give well. A target with gaps has no such mean, and rests on its mechanism.
func (e *experiment) fromObserved(t int, step Step) bool {
	return math.IsNaN(step.From) && (e.seen[t] == 1 || !slices.Contains(e.path, e.Targets[t].Variable))
}

// changes returns each row's change over a step, from what run gave for target t.
func (e *experiment) changes(result []float64, t int, step Step) []float64 {
	rows := len(result) / len(e.doses)
	changes := slices.Clone(result[e.doseAt[doseKey(step.To)]*rows:][:rows])
	if !math.IsNaN(step.From) || e.fromObserved(t, step) {
		floats.Sub(changes, result[e.doseAt[doseKey(step.From)]*rows:][:rows])
	}
	return changes
}

// Respond returns an estimate for each target and step under one DAG. Its error joins two
// variances: that of the mechanisms, from their posterior, and that of having these rows for the
// population. The fitter must be ForEffects.
func (f *Fitter) Respond(ctx context.Context, dag DAG, q Question) ([][]Estimate, error) {
	e, err := f.newExperiment(ctx, dag, q)
	if err != nil {
		return nil, err
	}
	results := e.run(e.mechanisms, linalg.Sequence(e.distinct*e.copies))
	changes := make([][][]float64, len(q.Targets)) // [target][step][row]
	for t := range changes {
		for _, step := range q.Steps {
			changes[t] = append(changes[t], e.changes(results[t], t, step))
		}
	}
	variances, err := e.posteriorVariances(ctx, changes)
	if err != nil {
		return nil, err
	}

	estimates := make([][]Estimate, len(q.Targets))
	for t, target := range q.Targets {
		unit := f.unit(target)
		observed := mapped(q.Population[target.Variable], target.Of)
		for s, step := range q.Steps {
			perRow := make([]float64, e.distinct)
			for copied := range slices.Chunk(changes[t][s], e.distinct) {
				floats.AddScaled(perRow, 1/float64(e.copies), copied)
			}
			value, rows := stat.Mean(perRow, nil), float64(e.distinct)
			if e.fromObserved(t, step) {
				value, rows = value+stat.Mean(observed, nil), e.seen[t]*float64(len(observed))
				floats.Add(perRow, mapped(e.rows[target.Variable][:e.distinct], target.Of))
			} else if f.Variables[target.Variable].Log { // whose rows each bring their own noise
				rows = min(rows, e.seen[t]*float64(len(observed)))
			}
			floats.Scale(1/unit, perRow)
			variance := variances[t][s] + stat.PopVariance(perRow, nil)/rows
			estimate := Estimate{value, unit * math.Sqrt(max(0, variance))}
			if !finite([]float64{estimate.Value, estimate.Error}) {
				return nil, fmt.Errorf("the effect on %q is too large for a number; stay nearer to the observed values", f.Variables[target.Variable].Name)
			}
			estimates[t] = append(estimates[t], estimate)
		}
	}
	return estimates, nil
}

// Moments returns the mean and standard deviation of a target over the cells that are present.
func (d *Data) Moments(target Target) (mean, deviation float64) {
	scaling := regress.Standardize(mapped(present(d.Variables[target.Variable].Values), target.Of))
	return scaling.Centre, scaling.Scale
}

// unit is the scale in which a target's squares are safe to take.
func (d *Data) unit(target Target) float64 {
	if math.IsNaN(target.Level) {
		return d.Variables[target.Variable].Deviation
	}
	return 1
}

// posteriorVariances runs each draw on a few rows and compares it with the posterior mean on the
// same rows, so that the choice of rows cancels. Variances are relative to Data.unit.
func (e *experiment) posteriorVariances(ctx context.Context, changes [][][]float64) ([][]float64, error) {
	variances, fewest := make([][]float64, len(e.Targets)), math.MaxInt
	for t := range variances {
		variances[t] = make([]float64, len(e.Steps))
	}
	for _, m := range e.mechanisms {
		fewest = min(fewest, m.spare)
	}
	if len(e.path) == 0 {
		return variances, nil
	}
	total := e.distinct * e.copies
	shuffled := stream(e.Seed, forRows, 1).Perm(total)
	count, errors := min(total, e.drawRows()*e.copies), make([][]float64, e.Draws)
	shuffled = append(shuffled, shuffled[:count]...)
	err := parallel.For(ctx, e.Draws, func(draw int) error {
		rng, rows := stream(e.Seed, forPosterior, draw), shuffled[draw*count%total:][:count]
		drawn := make([]*Mechanism, len(e.mechanisms))
		for i, m := range e.mechanisms {
			drawn[i] = m.drawn(rng)
		}
		for t, result := range e.run(drawn, rows) {
			for s, step := range e.Steps {
				errors[draw] = append(errors[draw], stat.Mean(e.changes(result, t, step), nil)-stat.Mean(linalg.Pick(changes[t][s], rows), nil))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	student := e.data.student(max(fewest, 2))
	for t, target := range e.Targets {
		unit := e.data.unit(target)
		for s := range e.Steps {
			for _, drawn := range errors {
				relative := drawn[t*len(e.Steps)+s] / unit
				variances[t][s] += student * relative * relative / float64(e.Draws)
			}
		}
	}
	return variances, nil
}

// drawRows returns DrawRows, or fewer for a cause with many labels, since every draw runs them all.
func (e *experiment) drawRows() int {
	const mostCells, fewestRows = 2048, 8
	if e.data.format1 {
		return e.DrawRows
	}
	return min(e.DrawRows, max(fewestRows, mostCells/len(e.doses)))
}

// student returns the factor on a variance that allows for the noise's own being estimated: the square
// of Student's quantile over the normal one, at 97.5%.
func (d *Data) student(freedom int) float64 {
	ratio := 1 + 1.3/float64(freedom) // format 1's approximation
	if !d.format1 {
		ratio = distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(0.975) / distuv.UnitNormal.Quantile(0.975)
	}
	return ratio * ratio
}
