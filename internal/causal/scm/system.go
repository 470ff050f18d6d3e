package scm

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// BatchRows is the number of rows that are worked on together, and share a random stream.
const BatchRows = 2048

// System is the mechanisms of a DAG, or of a part of it that includes its own causes.
type System struct {
	*Data
	// Mechanisms is nil for the variables that are left out.
	Mechanisms []*Mechanism
	dag        DAG
	order      []int
	guard      func() *copyGuard
}

// System fits the mechanisms of the marked variables, or of all if wanted is nil.
func (f *Fitter) System(ctx context.Context, dag DAG, wanted []bool) (*System, error) {
	s := &System{Data: f.Data, dag: dag, Mechanisms: make([]*Mechanism, len(f.Variables))}
	s.guard = sync.OnceValue(s.newCopyGuard)
	s.order = slices.DeleteFunc(slices.Clone(dag.Order), func(v int) bool { return wanted != nil && !wanted[v] })
	// The dearest first, so that no core is left with a long fit at the end.
	queue := slices.Clone(s.order)
	slices.SortStableFunc(queue, func(a, b int) int { return len(dag.Parents[b]) - len(dag.Parents[a]) })
	return s, parallel.For(ctx, len(queue), func(i int) (err error) {
		s.Mechanisms[queue[i]], err = f.Mechanism(ctx, queue[i], dag.Parents[queue[i]])
		return err
	})
}

// Change is an intervention: the variable becomes Factor times what it would have been, plus Shift.
type Change struct {
	Variable      int
	Factor, Shift float64
}

func (s *System) intervene(changes []Change, variable int, values []float64) {
	for _, change := range changes {
		if change.Variable != variable {
			continue
		}
		for row, value := range values {
			values[row] = change.Shift
			if change.Factor != 0 {
				values[row] += change.Factor * value
			}
			if s.Variables[variable].Kind == table.Count {
				values[row] = math.Round(values[row])
			}
		}
	}
}

// check keeps an intervention far outside the data from giving numbers that are not numbers.
func (s *System) check(variable int, values []float64) error {
	v := &s.Variables[variable]
	if v.Log && slices.ContainsFunc(values, func(value float64) bool { return value <= 0 }) {
		return fmt.Errorf("column %q is analysed as a logarithm, so it cannot be zero or negative", v.Name)
	}
	if !finite(values) {
		return fmt.Errorf("column %q grows too large for a number; stay nearer to the observed values", v.Name)
	}
	return nil
}

// Generate returns the rows that the noise gives. It holds NoiseWidth terms of each row in turn.
func (s *System) Generate(noise Frame, changes []Change) (Frame, error) {
	return s.run(changes, nil, func(variable int, frame Frame) []float64 {
		return s.Mechanisms[variable].apply(frame, noise[variable])
	})
}

// run fills a frame in causal order with what natural returns, changed where there is a change.
// Origins, which may be nil, are the rows of the table whose conditions the rows have.
func (s *System) run(changes []Change, origins []float64, natural func(variable int, frame Frame) []float64) (Frame, error) {
	frame := make(Frame, len(s.Variables))
	if origins != nil {
		frame = append(frame, origins)
	}
	for _, variable := range s.order {
		frame[variable] = natural(variable, frame)
		s.intervene(changes, variable, frame[variable])
		if err := s.check(variable, frame[variable]); err != nil {
			return nil, err
		}
	}
	return frame[:len(s.Variables)], nil
}

// Noise returns the noise of a batch of complete rows, laid out as Generate takes it.
func (s *System) Noise(seed uint64, batch int, rows Frame) (Frame, error) {
	noise := make(Frame, len(rows))
	for _, variable := range s.order {
		noise[variable] = s.Mechanisms[variable].abduct(rows, rows[variable], stream(seed, forAbduction, batch, variable))
		if !finite(noise[variable]) {
			return nil, fmt.Errorf("the noise of column %q is too large for a number", s.Variables[variable].Name)
		}
	}
	return noise, nil
}

// Counterfactual returns what a batch of complete rows would have been. A cell whose parents stay
// as they were keeps its bits, and so does one for which held is true.
func (s *System) Counterfactual(seed uint64, batch int, rows Frame, held func(variable, row int) bool, changes []Change) (Frame, error) {
	return s.run(changes, nil, func(variable int, frame Frame) []float64 {
		m, values := s.Mechanisms[variable], slices.Clone(rows[variable])
		moved := slices.DeleteFunc(linalg.Sequence(len(values)), func(row int) bool {
			return held(variable, row) ||
				!slices.ContainsFunc(m.Parents, func(parent int) bool { return frame[parent][row] != rows[parent][row] })
		})
		if len(moved) > 0 {
			changed := m.apply(frame, m.abduct(rows, values, stream(seed, forAbduction, batch, variable)))
			for _, row := range moved {
				values[row] = changed[row]
			}
		}
		return values
	})
}
