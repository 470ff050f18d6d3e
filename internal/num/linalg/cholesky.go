package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Cholesky replaces the symmetric m, of which it reads the upper triangle, by the upper triangular
// U with UᵀU = m. It returns ln det m, or false if m is not positive definite.
func (m *Matrix) Cholesky() (logDeterminant float64, ok bool) {
	stride := m.Stride()
	for top := 0; top < m.Rows; top += tileRows {
		left := top &^ (lanes - 1)
		for j := left; j < m.Cols && top > 0; j += lanes {
			tile(m.Data[top*stride+j:], stride, m.Data[top:], 1, stride, m.Data[j:], stride, top, -1)
		}
		for i := top; i < min(top+tileRows, m.Rows); i++ {
			row := m.Data[i*stride:][:stride]
			for k := top; k < i; k++ {
				addScaled(row[left:], m.Data[k*stride+left:], -m.Data[k*stride+i])
			}
			pivot := row[i]
			if !(pivot > 0) {
				return 0, false
			}
			logDeterminant += math.Log(pivot)
			clear(row[:i])
			floats.Scale(1/math.Sqrt(pivot), row[i:m.Cols])
		}
	}
	return logDeterminant, true
}

// InverseFactor sets m to the lower triangular W = U⁻ᵀ for a Cholesky factor U, so that the
// inverse of the factored matrix is WᵀW.
func (m *Matrix) InverseFactor(upper *Matrix) *Matrix {
	m.Reset(upper.Rows, upper.Cols)
	stride := m.Stride()
	for top := 0; top < m.Rows; top += tileRows {
		for j := 0; j < top; j += lanes {
			tile(m.Data[top*stride+j:], stride, upper.Data[j*stride+top:], 1, stride, m.Data[j*stride+j:], stride, top-j, -1)
		}
		for i := top; i < min(top+tileRows, m.Rows); i++ {
			row := m.Data[i*stride:][:pad(i+1)]
			row[i] = 1
			for k := top; k < i; k++ {
				addScaled(row, m.Data[k*stride:], -upper.Data[k*stride+i])
			}
			floats.Scale(1/upper.Data[i*stride+i], row[:i+1])
		}
	}
	return m
}

// GramOfLower sets m to WᵀW for a lower triangular W.
func (m *Matrix) GramOfLower(lower *Matrix) *Matrix {
	m.Reset(lower.Rows, lower.Cols)
	stride := m.Stride()
	for j := 0; j < m.Cols; j += lanes {
		rows := lower.Data[j*stride:]
		for i := 0; i < j+lanes; i += tileRows {
			tile(m.Data[i*stride+j:], stride, rows[i:], 1, stride, rows[j:], stride, m.Rows-j, 1)
		}
	}
	return m.Mirror()
}

// Solve returns the x with UᵀU·x = b, where m is the Cholesky factor U.
func (m *Matrix) Solve(b []float64) []float64 {
	x := slices.Clone(b)
	for i := range x {
		row := m.Row(i)
		x[i] /= row[i]
		AddScaled(x[i+1:], row[i+1:], -x[i])
	}
	for i := len(x) - 1; i >= 0; i-- {
		row := m.Row(i)
		x[i] = (x[i] - Dot(x[i+1:], row[i+1:])) / row[i]
	}
	return x
}
