package scm

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Sample returns the given batch of fresh rows, at most BatchRows. Fewer rows are a prefix of more.
func (s *System) Sample(seed uint64, batch, rows int, changes []Change) (Frame, error) {
	guard := s.guard()
	if guard == nil {
		return s.sample(seed, batch, rows, changes, nil)
	}
	natural, err := s.sample(seed, batch, rows, nil, nil)
	if err != nil {
		return nil, err
	}
	refused := guard.refuse(natural, seed, batch)
	if len(changes) == 0 && !slices.Contains(refused, true) {
		return natural, nil
	}
	return s.sample(seed, batch, rows, changes, refused)
}

// sample gives no repeats to the rows that plain, which may be nil, marks.
func (s *System) sample(seed uint64, batch, rows int, changes []Change, plain []bool) (Frame, error) {
	var origins []float64
	if s.condition != nil {
		rng := stream(seed, forCondition, batch)
		for range rows {
			origins = append(origins, float64(rng.IntN(s.Rows)))
		}
	}
	var changed []int
	for _, change := range changes {
		changed = append(changed, change.Variable)
	}
	moved := s.dag.Downstream(changed...)
	return s.run(changes, origins, func(variable int, frame Frame) []float64 {
		m, values := s.Mechanisms[variable], make([]float64, rows)
		given, rng := m.fresh(frame, rows), stream(seed, forSample, batch, variable)
		if s.format1 {
			for row := range values {
				values[row] = given.draw(row, rng)
			}
			return values
		}
		// Each row has random numbers of its own, so that it keeps its noise under an intervention.
		source := new(rand.PCG)
		own := rand.New(source)
		for row := range values {
			source.Seed(rng.Uint64(), rng.Uint64())
			values[row] = m.drawWithin(given, row, anyOf(moved, m.Parents), own)
			for _, repeat := range m.Repeats {
				value, repeats := repeat.draw(frame, row, own)
				if repeats && (plain == nil || !plain[row]) && !anyOf(moved, repeat.Parents) {
					values[row] = value
				}
			}
		}
		return values
	})
}

func anyOf(marked []bool, variables []int) bool {
	return slices.ContainsFunc(variables, func(variable int) bool { return marked[variable] })
}

// drawWithin returns a fresh value that lies less than the column's range outside that range. Parents
// that are each usual can meet as no row of the table has them, and a regression is then free to say
// anything. If an intervention has moved them, the bounds make room for the mean that they give.
func (m *Mechanism) drawWithin(given conditional, row int, moved bool, rng *rand.Rand) float64 {
	v, value := m.variable, given.draw(row, rng)
	if v.Support != nil || v.Low <= value && value <= v.High {
		return value
	}
	low, high := v.Low-(v.High-v.Low), v.High+(v.High-v.Low)
	if moved {
		centre := given.likeliest(row)
		low, high = low+min(0, centre-v.Low), high+max(0, centre-v.High)
		if v.Log {
			high *= max(1, centre/v.High)
		}
	}
	for range attempts {
		if low < value && value < high {
			return value
		}
		value = given.draw(row, rng)
	}
	if moved || math.IsNaN(value) {
		return value
	}
	return max(v.Low, min(v.High, value))
}
