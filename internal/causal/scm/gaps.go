package scm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Complete returns the rows with each missing cell at its likeliest value, given the parents and
// the children in its row. Columns without gaps are shared.
func (s *System) Complete(ctx context.Context, rows Frame) (Frame, error) {
	filled, gaps := slices.Clone(rows), make([][]int, len(rows))
	for _, variable := range s.order {
		for row, value := range rows[variable] {
			if math.IsNaN(value) {
				gaps[variable] = append(gaps[variable], row)
			}
		}
		if len(gaps[variable]) == 0 {
			continue
		}
		filled[variable] = slices.Clone(rows[variable])
		for batch := range slices.Chunk(gaps[variable], BatchRows) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			given := s.Mechanisms[variable].given(filled.Pick(batch), len(batch))
			for i, row := range batch {
				filled[variable][row] = given.likeliest(i)
			}
		}
	}
	for _, variable := range s.order {
		for batch := range slices.Chunk(gaps[variable], BatchRows) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for i, value := range s.likeliest(variable, filled.Pick(batch), rows.Pick(batch)) {
				filled[variable][batch[i]] = value
			}
		}
	}
	return filled, nil
}

// Population returns the table's own rows, whole, for averaging effects over. Each missing cell is
// drawn given the parents and the children in its row: likeliest values would vary less than true ones.
func (f *Fitter) Population(ctx context.Context, dag DAG) (Frame, error) {
	rows := f.Frame()
	if !f.format1 {
		rows = append(rows, floating(linalg.Sequence(f.Rows)))
	}
	if !slices.ContainsFunc(f.Variables, func(v Variable) bool { return v.Gaps > 0 }) {
		return rows, nil
	}
	s, err := f.System(ctx, dag, nil)
	if err != nil {
		return nil, err
	}
	filled, err := s.Complete(ctx, rows)
	if err != nil || f.format1 {
		return filled, err
	}
	for _, variable := range s.order {
		gaps := slices.DeleteFunc(linalg.Sequence(f.Rows), func(row int) bool { return !math.IsNaN(rows[variable][row]) })
		rng := stream(0, forGaps, variable)
		for batch := range slices.Chunk(gaps, BatchRows) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for i, value := range s.plausible(variable, filled.Pick(batch), rows.Pick(batch), rng) {
				filled[variable][batch[i]] = value
			}
		}
	}
	return filled, nil
}

// plausible draws a variable's missing cells. From the likeliest values in filled it takes steps of a
// Metropolis chain whose proposals come from the variable's own mechanism, so that the children decide.
func (s *System) plausible(variable int, filled, known Frame, rng *rand.Rand) []float64 {
	const steps = 16
	m, values := s.Mechanisms[variable], slices.Clone(filled[variable])
	own, fits := m.given(filled, len(values)), make([]float64, len(values))
	s.addChildren(fits, variable, filled, known)
	for range steps {
		for row := range values {
			filled[variable][row] = m.drawWithin(own, row, false, rng)
		}
		proposed := make([]float64, len(values))
		s.addChildren(proposed, variable, filled, known)
		for row, fit := range proposed {
			if rng.Float64() < math.Exp(fit-fits[row]) {
				values[row], fits[row] = filled[variable][row], fit
			}
		}
	}
	return values
}

// addChildren adds to each row's score the log density of the variable's children that are present in known.
func (s *System) addChildren(scores []float64, variable int, filled, known Frame) {
	for _, child := range s.order {
		if !slices.Contains(s.Mechanisms[child].Parents, variable) {
			continue
		}
		given := s.Mechanisms[child].given(filled, len(scores))
		for row, value := range known[child] {
			if !math.IsNaN(value) {
				scores[row] += given.logDensity(row, value)
			}
		}
	}
}

// likeliest improves a variable's first guesses in filled. Only children that are present in known count.
func (s *System) likeliest(variable int, filled, known Frame) []float64 {
	m, v, count := s.Mechanisms[variable], &s.Variables[variable], len(filled[variable])
	own, best, highest := m.given(filled, count), make([]float64, count), make([]float64, count)
	floats.AddConst(math.Inf(-1), highest)
	for row := range best {
		best[row] = own.likeliest(row)
	}
	try := func(candidate func(row int) float64) {
		scores := make([]float64, count)
		for row := range scores {
			filled[variable][row] = candidate(row)
			scores[row] = own.logDensity(row, filled[variable][row])
		}
		s.addChildren(scores, variable, filled, known)
		for row, score := range scores {
			if score > highest[row] {
				best[row], highest[row] = filled[variable][row], score
			}
		}
	}

	if m.Choice != nil {
		for _, level := range v.Support {
			try(func(int) float64 { return level })
		}
		return best
	}
	// A grid over three deviations each way, then ever finer ones about the best.
	const rounds, reach = 4, 3
	for round, step := 0, m.Numeric.Deviation; round < rounds; round, step = round+1, step/(reach+1) {
		centres := mapped(best, v.analysed)
		for offset := -reach; offset <= reach; offset++ {
			try(func(row int) float64 { return v.legal(v.fromAnalysed(centres[row] + float64(offset)*step)) })
		}
	}
	return mapped(best, func(value float64) float64 { return v.legal(roundTo(value, m.Numeric.Decimals)) })
}
