// Package kernel holds the float32 vector and matrix routines that the networks and the table
// statistics spend their time in.
//
// Each routine is specified by a plain Go loop in reference.go, which is also what runs under the
// purego build tag and on processors without a supported vector unit. Every routine runs on the
// calling goroutine, and its result depends only on its arguments and the instruction set. A length
// or shape mismatch is a programmer's slip, and panics.
package kernel

import "fmt"

//go:generate go run -C _asm .

// Matrix is a view of a row-major matrix: element (i, j) is Data[i*Stride+j].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// Dense views data as a matrix with no gap between its rows.
func Dense(rows, cols int, data []float32) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Block views the rows × cols block whose first element is (row, col).
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	if rows == 0 || cols == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[row*m.Stride+col:]}
}

// mustBe guards the assembly, which checks no bounds.
func (m *Matrix) mustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 || rows > 0 && cols > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		m.mismatch(rows, cols)
	}
}

func (m *Matrix) mismatch(rows, cols int) {
	panic(fmt.Sprintf("kernel: want a %d × %d matrix, got %d × %d with stride %d over %d numbers",
		rows, cols, m.Rows, m.Cols, m.Stride, len(m.Data)))
}

// Mode says what becomes of the destination's old contents.
type Mode bool

// The modes.
const (
	Overwrite  Mode = false
	Accumulate Mode = true
)

// Transpose sets dst to the transpose of x. They must not overlap.
func Transpose(dst, x Matrix) {
	x.mustBe(dst.Cols, dst.Rows)
	dst.mustBe(x.Cols, x.Rows)
	transposeByTiles(dst, x, Overwrite)
}

// TransposeAdd adds the transpose of x to dst.
func TransposeAdd(dst, x Matrix) {
	x.mustBe(dst.Cols, dst.Rows)
	dst.mustBe(x.Cols, x.Rows)
	transposeByTiles(dst, x, Accumulate)
}

// transposeByTiles gives whole tiles to the vector kernels and the ragged edges to the plain loops.
func transposeByTiles(dst, x Matrix, mode Mode) {
	const tile = 8
	rows, cols := x.Rows/tile*tile, x.Cols/tile*tile
	if mode == Overwrite {
		transpose(dst.Block(0, 0, cols, rows), x.Block(0, 0, rows, cols))
	} else {
		transposeAdd(dst.Block(0, 0, cols, rows), x.Block(0, 0, rows, cols))
	}
	if rows == x.Rows && cols == x.Cols {
		return
	}
	edge := transposeGo
	if mode == Accumulate {
		edge = transposeAddGo
	}
	edge(dst.Block(cols, 0, x.Cols-cols, rows), x.Block(0, cols, rows, x.Cols-cols))
	edge(dst.Block(0, rows, x.Cols, x.Rows-rows), x.Block(rows, 0, x.Rows-rows, x.Cols))
}

// SumProducts sets dst to the sum over rows of a ⊙ b.
func SumProducts(dst []float32, a, b Matrix) {
	a.mustBe(a.Rows, len(dst))
	b.mustBe(a.Rows, len(dst))
	sumProducts(dst, a, b)
}

// MulAddRows adds each row of x, times factors element by element, to that row of dst.
func MulAddRows(dst, x Matrix, factors []float32) {
	dst.mustBe(x.Rows, len(factors))
	x.mustBe(dst.Rows, len(factors))
	mulAddRows(dst, x, factors)
}

// SoftmaxColumns replaces each column of x by the softmax of scale times it, for a positive scale.
// What is under e⁻⁴⁰ of the column's largest becomes 0, so that products with it stay normal numbers.
func SoftmaxColumns(x Matrix, scale float32) {
	x.mustBe(x.Rows, x.Cols)
	softmaxColumns(x, scale)
}

// SoftmaxColumnsGrad turns the gradient of SoftmaxColumns' output p, in place, into that of its input.
func SoftmaxColumnsGrad(grad, p Matrix, scale float32) {
	grad.mustBe(p.Rows, p.Cols)
	p.mustBe(grad.Rows, grad.Cols)
	softmaxColumnsGrad(grad, p, scale)
}

// SumRows adds every row of x to dst.
func SumRows(dst []float32, x Matrix) {
	x.mustBe(x.Rows, len(dst))
	sumRows(dst, x)
}

// LayerNorm sets each row of dst to (x − mean)/√(variance + 1e-5) ⊙ gain + bias. Rows are len(gain)
// long and dense. It leaves each row's mean and reciprocal deviation in stats, two numbers a row.
func LayerNorm(dst, x, gain, bias, stats []float32) {
	sameLength(len(dst), len(x))
	sameLength(len(gain), len(bias))
	sameLength(2*len(x), len(stats)*len(gain))
	layerNorm(dst, x, gain, bias, stats)
}

// LayerNormGrad adds the gradients of LayerNorm's input, gain and bias to dx, dGain and dBias.
func LayerNormGrad(dx, dGain, dBias, dy, x, gain, stats []float32) {
	sameLengths(dx, dy, x)
	sameLengths(dGain, dBias, gain)
	sameLength(2*len(x), len(stats)*len(gain))
	layerNormGrad(dx, dGain, dBias, dy, x, gain, stats)
}
