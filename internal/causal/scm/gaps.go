package scm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Complete returns the rows with each missing cell at its likeliest value, given the parents and
// the children in its row. Columns without gaps are shared.
func (s *System) Complete(rows Frame) Frame {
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
		given := s.Mechanisms[variable].given(filled.Pick(gaps[variable]), len(gaps[variable]))
		for i, row := range gaps[variable] {
			filled[variable][row] = given.likeliest(i)
		}
	}
	for _, variable := range s.order {
		for batch := range slices.Chunk(gaps[variable], BatchRows) {
			for i, value := range s.likeliest(variable, filled.Pick(batch), rows.Pick(batch)) {
				filled[variable][batch[i]] = value
			}
		}
	}
	return filled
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
		for _, child := range s.order {
			if slices.Contains(s.Mechanisms[child].Parents, variable) {
				given := s.Mechanisms[child].given(filled, count)
				for row, value := range known[child] {
					if !math.IsNaN(value) {
						scores[row] += given.logDensity(row, value)
					}
				}
			}
		}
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
