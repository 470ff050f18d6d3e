// Package linalg holds the few dense float64 routines on which the regressions spend their time.
//
// It exists beside gonum because a fit makes thousands of products and factorisations of a few
// dozen to a few hundred rows, which one AVX2 tile runs several times faster. A size mismatch is a
// programmer's slip and panics.
package linalg

const (
	lanes    = 8 // both sides of a matrix are padded to a multiple of this
	tileRows = 4
	maxDepth = 128 // longer sums are cut up, so that their operands stay in cache
)

// Matrix is a dense matrix padded with zeros, which spares the routines all edge cases.
type Matrix struct {
	Rows, Cols int
	// Data[i*Stride()+j] is the entry in row i and column j.
	Data []float64
}

func pad(size int) int { return (size + lanes - 1) &^ (lanes - 1) }

// New returns a matrix of zeros.
func New(rows, cols int) *Matrix {
	return &Matrix{rows, cols, make([]float64, pad(rows)*pad(cols))}
}

// Reset makes m a matrix of zeros of the given size, reusing its memory if it can.
func (m *Matrix) Reset(rows, cols int) *Matrix {
	size := pad(rows) * pad(cols)
	if size > cap(m.Data) {
		*m = *New(rows, cols)
		return m
	}
	*m = Matrix{rows, cols, m.Data[:size]}
	clear(m.Data)
	return m
}

// Valid reports whether m, perhaps read from a file, is a whole matrix of the given size.
func (m *Matrix) Valid(rows, cols int) bool {
	return m != nil && m.Rows == rows && m.Cols == cols && len(m.Data) == pad(rows)*pad(cols)
}

// Stride returns the distance between rows in Data.
func (m *Matrix) Stride() int { return pad(m.Cols) }

// Row returns row i, sharing m's memory.
func (m *Matrix) Row(i int) []float64 { return m.Data[i*m.Stride():][:m.Cols] }

// CopyOf makes m equal to source.
func (m *Matrix) CopyOf(source *Matrix) *Matrix {
	*m = Matrix{source.Rows, source.Cols, append(m.Data[:0], source.Data...)}
	return m
}

// Transposed returns mᵀ.
func (m *Matrix) Transposed() *Matrix {
	result := New(m.Cols, m.Rows)
	stride := result.Stride()
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			result.Data[j*stride+i] = value
		}
	}
	return result
}

// Times returns m·x.
func (m *Matrix) Times(x []float64) []float64 {
	result := make([]float64, m.Rows)
	for i := range result {
		result[i] = Dot(m.Row(i), x)
	}
	return result
}

// TransposeTimes returns mᵀ·x.
func (m *Matrix) TransposeTimes(x []float64) []float64 {
	result := make([]float64, m.Cols)
	for i := range m.Rows {
		AddScaled(result, m.Row(i), x[i])
	}
	return result
}

// Product sets m to a·b.
func (m *Matrix) Product(a, b *Matrix) *Matrix {
	return m.product(a, b, func(int) int { return b.Rows })
}

// ProductUpper sets m to a·upper in half the time of Product, for an upper triangular factor.
func (m *Matrix) ProductUpper(a, upper *Matrix) *Matrix {
	return m.product(a, upper, func(column int) int { return min(upper.Rows, column+lanes) })
}

func (m *Matrix) product(a, b *Matrix, depthAt func(column int) int) *Matrix {
	if a.Cols != b.Rows {
		panic("linalg: the factors' inner sizes differ")
	}
	m.Reset(a.Rows, b.Cols)
	aStride, stride := a.Stride(), m.Stride()
	for j := 0; j < m.Cols && b.Rows > 0; j += lanes {
		depth := depthAt(j)
		for i := 0; i < m.Rows; i += tileRows {
			tile(m.Data[i*stride+j:], stride, a.Data[i*aStride:], aStride, 1, b.Data[j:], stride, depth, 1)
		}
	}
	return m
}

// AddGram adds scale · aᵀ·a to the symmetric m. Only the upper triangle is right until Mirror.
func (m *Matrix) AddGram(a *Matrix, scale float64) *Matrix {
	if m.Rows != a.Cols || m.Cols != a.Cols {
		panic("linalg: the Gram matrix has the wrong size")
	}
	stride := m.Stride()
	for k := 0; k < a.Rows; k += maxDepth {
		rows, depth := a.Data[k*stride:], min(maxDepth, a.Rows-k)
		for j := 0; j < m.Cols; j += lanes {
			for i := 0; i < j+lanes; i += tileRows {
				tile(m.Data[i*stride+j:], stride, rows[i:], 1, stride, rows[j:], stride, depth, scale)
			}
		}
	}
	return m
}

// Mirror copies the upper triangle onto the lower.
func (m *Matrix) Mirror() *Matrix {
	stride := m.Stride()
	for i := 1; i < m.Rows; i++ {
		row := m.Data[i*stride:][:i]
		for j := range row {
			row[j] = m.Data[j*stride+i]
		}
	}
	return m
}

// AddScaled adds scale · src to dst.
func AddScaled(dst, src []float64, scale float64) {
	whole := len(dst) &^ (lanes - 1)
	if whole > 0 {
		addScaled(dst[:whole], src, scale)
	}
	addScaledGo(dst[whole:], src[whole:], scale)
}

// Dot returns Σ x[i]·y[i] over the length of x.
func Dot(x, y []float64) float64 {
	whole := len(x) &^ (lanes - 1)
	sum := dotGo(x[whole:], y[whole:])
	if whole > 0 {
		sum += dot(x[:whole], y)
	}
	return sum
}

// Gaussian sets dst[j] to exp(−‖point − column j of centres‖²), but no lower than exp(−100). The
// point has at least one coordinate.
func Gaussian(dst []float64, centres *Matrix, point []float64) {
	whole := len(dst) &^ (lanes - 1)
	if whole > 0 {
		gaussian(dst[:whole], centres.Data, centres.Stride(), point)
	}
	if whole < len(dst) {
		var last [lanes]float64
		gaussian(last[:], centres.Data[whole:], centres.Stride(), point)
		copy(dst[whole:], last[:])
	}
}
