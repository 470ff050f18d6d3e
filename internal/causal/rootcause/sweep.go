package rootcause

import (
	"math"
	"slices"
)

// sweeper does least squares on a matrix of inner products whose last row is the target's, one term
// at a time, by the sweep operator (Goodnight 1979). Once the terms S are swept, entry [s][last] is
// the coefficient of s, [last][last] the residual sum of squares, and the block [S][S] is −(XᵀX)⁻¹.
type sweeper struct {
	matrix [][]float64
	// squares holds the diagonal before any sweep.
	squares []float64
	swept   []bool
}

func newSweeper(size int, product func(i, j int) float64) *sweeper {
	s := &sweeper{swept: make([]bool, size)}
	for i := range size {
		row := make([]float64, size)
		for j := range row {
			row[j] = product(i, j)
		}
		s.matrix, s.squares = append(s.matrix, row), append(s.squares, row[i])
	}
	return s
}

// sweep adds a term, or reports false if the others already determine it.
func (s *sweeper) sweep(k int) bool {
	const tolerance = 1e-11
	pivot := s.matrix[k][k]
	if !(pivot > tolerance*s.squares[k]) || pivot < leastVariation*leastVariation {
		return false
	}
	line := slices.Clone(s.matrix[k])
	for i, row := range s.matrix {
		factor := line[i] / pivot
		for j := range row {
			row[j] -= factor * line[j]
		}
		row[k] = factor
	}
	for j := range line {
		s.matrix[k][j] = line[j] / pivot
	}
	s.matrix[k][k], s.swept[k] = -1/pivot, true
	return true
}

func (s *sweeper) target() int { return len(s.matrix) - 1 }

func (s *sweeper) coefficient(k int) float64 {
	if !s.swept[k] {
		return 0
	}
	return s.matrix[k][s.target()]
}

// residualSquares stops short of zero, below which there is only rounding to fit.
func (s *sweeper) residualSquares() float64 {
	return max(s.matrix[s.target()][s.target()], 1e-10*s.squares[s.target()], math.SmallestNonzeroFloat64)
}

// gain returns by how much a group of further terms would lower Akaike's criterion, n·ln RSS + 2k.
func (s *sweeper) gain(group []int, rows float64) float64 {
	picked := append(slices.Clone(group), s.target())
	trial := newSweeper(len(picked), func(i, j int) float64 { return s.matrix[picked[i]][picked[j]] })
	for i, k := range picked {
		trial.squares[i] = s.squares[k]
	}
	for i := range group {
		trial.sweep(i)
	}
	return rows*math.Log(s.residualSquares()/trial.residualSquares()) - 2*float64(len(group))
}
