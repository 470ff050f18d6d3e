package baseline

import (
	"github.com/etio/etio/internal/num/linalg"
)

// jitter keeps a covariance matrix of unit diagonal invertible when columns are collinear.
const jitter = 1e-10

// byRow lays columns side by side.
func byRow(columns [][]float64) *linalg.Matrix {
	m := linalg.New(len(columns), len(columns[0]))
	for i, column := range columns {
		copy(m.Row(i), column)
	}
	return m.Transposed()
}

// covarianceOf takes centred columns.
func covarianceOf(columns [][]float64) *linalg.Matrix {
	return linalg.New(len(columns), len(columns)).AddGram(byRow(columns), 1/float64(len(columns[0]))).Mirror()
}

// factorBlock sets into to the Cholesky factor of the chosen rows and columns of a covariance matrix.
func factorBlock(into, covariance *linalg.Matrix, chosen []int) *linalg.Matrix {
	for ridge := jitter; ; ridge *= 100 {
		into.Reset(len(chosen), len(chosen))
		for a, i := range chosen {
			from, to := covariance.Row(i), into.Row(a)
			for b := a; b < len(chosen); b++ {
				to[b] = from[chosen[b]]
			}
			to[a] += ridge
		}
		if _, ok := into.Cholesky(); ok || ridge > 1 {
			return into
		}
	}
}
