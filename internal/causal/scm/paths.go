package scm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Path is a chain of variables from a cause to a target, and the effect that passes along it alone.
type Path struct {
	Variables []int
	Effect    float64
}

// Paths returns the strongest paths for the question's first target and step, at most limit. A
// path's effect is the change when only its own edges see the cause move from From to To; in a
// linear model the effects of all paths sum to the total.
func (f *Fitter) Paths(ctx context.Context, dag DAG, q Question, limit int) ([]Path, error) {
	const mostExtensions = 120 // there can be exponentially many paths, so the strongest starts are followed first
	e, err := f.newExperiment(ctx, dag, q)
	if err != nil || len(e.path) == 0 {
		return nil, err
	}
	target, rows, base := q.Targets[0], e.distinct*e.copies, slices.Clone(e.rows)
	base[q.Cause] = slices.Repeat([]float64{q.Steps[0].From}, rows)
	for i, variable := range e.path {
		base[variable] = e.mechanisms[i].apply(base, e.noise[variable])
	}
	outcome := e.mechanisms[len(e.path)-1]
	mean := func(frame Frame) float64 {
		return stat.Mean(expectAll(outcome.given(frame, rows), outcome.variable.NoiseWidth(), target.Level, e.noise[target.Variable]), nil)
	}

	type start struct {
		variables []int
		values    []float64 // of its last variable
		strength  float64
	}
	var paths []Path
	open, before := []start{{[]int{q.Cause}, slices.Repeat([]float64{q.Steps[0].To}, rows), 1}}, mean(base)
	for extensions := 0; len(open) > 0 && (extensions < mostExtensions || len(paths) == 0); {
		slices.SortStableFunc(open, func(a, b start) int { return cmp.Compare(b.strength, a.strength) })
		if extensions >= mostExtensions {
			open = open[:1]
		}
		from, frame := open[0], slices.Clone(base)
		last := from.variables[len(from.variables)-1]
		open, frame[last] = open[1:], from.values
		for i, variable := range e.path {
			if !slices.Contains(e.mechanisms[i].Parents, last) {
				continue
			}
			extensions++
			variables := append(slices.Clip(from.variables), variable)
			if variable != target.Variable {
				values := e.mechanisms[i].apply(frame, e.noise[variable])
				open = append(open, start{variables, values, floats.Distance(values, base[variable], 1) / f.Variables[variable].Deviation})
			} else if effect := mean(frame) - before; finite([]float64{effect}) {
				paths = append(paths, Path{variables, effect})
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b Path) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return paths[:min(limit, len(paths))], nil
}

// Dependence returns the target's mean under its mechanism when one parent takes each of the values
// and the others are as in the rows.
func (m *Mechanism) Dependence(rows Frame, parent int, values []float64, target Target) []float64 {
	frame, width := slices.Clone(rows), m.variable.NoiseWidth()
	count := len(rows[target.Variable])
	noise, means := m.abduct(rows, rows[target.Variable], stream(0, forAbduction)), make([]float64, len(values))
	for i, value := range values {
		frame[parent] = slices.Repeat([]float64{value}, count)
		means[i] = stat.Mean(expectAll(m.given(frame, count), width, target.Level, noise), nil)
	}
	return means
}
