package condfip

import (
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// embedValues returns a token for each cell of the constant values, sources × rows: z·C + P, with the
// source's own rows of the codebook C and the positions P.
func embedValues(t *nn.Tape, values, codebook, positions *nn.Tensor) *nn.Tensor {
	op := embedValuesOp{values, codebook, positions, t.New(len(values.Data), codebook.Cols)}
	for j := range values.Rows {
		tokens := op.tokens(op.out.Data, j)
		tile(tokens.Data, positions.Row(j))
		kernel.MatMul(tokens, kernel.Dense(values.Cols, 1, values.Row(j)), kernel.Dense(1, codebook.Cols, codebook.Row(j)), kernel.Accumulate)
	}
	nn.Record(t, op)
	return op.out
}

type embedValuesOp struct{ values, codebook, positions, out *nn.Tensor }

func (op embedValuesOp) tokens(all []float32, source int) kernel.Matrix {
	size := op.values.Cols * op.out.Cols
	return kernel.Dense(op.values.Cols, op.out.Cols, all[source*size:][:size])
}

func (op embedValuesOp) Backward(t *nn.Tape) {
	dCodebook, dPositions := gradOf(t, op.codebook), gradOf(t, op.positions)
	for j := range op.values.Rows {
		dTokens := op.tokens(t.Grad(op.out), j)
		kernel.SumRows(dPositions.Row(j), dTokens)
		kernel.MatMul(dCodebook.Block(j, 0, 1, dCodebook.Cols), kernel.Dense(1, op.values.Cols, op.values.Row(j)), dTokens, kernel.Accumulate)
	}
}

// weighRows returns weights·x for constant weights: weighted sums of the rows of x.
func weighRows(t *nn.Tape, weights, x *nn.Tensor) *nn.Tensor {
	out := t.New(weights.Rows, x.Cols)
	kernel.MatMul(out.Matrix(), weights.Matrix(), x.Matrix(), kernel.Overwrite)
	nn.Record(t, constantProductOp{weights, x, out, kernel.MatMulTA})
	return out
}

// spread returns valuesᵀ·x for constant values, sources × rows: in each row, Σ_j z_j·x_j.
func spread(t *nn.Tape, values, x *nn.Tensor) *nn.Tensor {
	out := t.New(values.Cols, x.Cols)
	kernel.MatMulTA(out.Matrix(), values.Matrix(), x.Matrix(), kernel.Overwrite)
	nn.Record(t, constantProductOp{values, x, out, kernel.MatMul})
	return out
}

type constantProductOp struct {
	constant, x, out *nn.Tensor
	adjoint          func(c, a, b kernel.Matrix, mode kernel.Mode)
}

func (op constantProductOp) Backward(t *nn.Tape) {
	dOut := gradOf(t, op.out)
	dx, mode := t.GradMode(op.x)
	op.adjoint(kernel.Dense(op.x.Rows, op.x.Cols, dx), op.constant.Matrix(), dOut, mode)
}

// dotRows returns, as a column, the inner product of each row of x with the single row of weights.
func dotRows(t *nn.Tape, x, weights *nn.Tensor) *nn.Tensor {
	out := t.New(x.Rows, 1)
	kernel.MatMul(out.Matrix(), x.Matrix(), kernel.Dense(x.Cols, 1, weights.Data), kernel.Overwrite)
	nn.Record(t, dotRowsOp{x, weights, out})
	return out
}

type dotRowsOp struct{ x, weights, out *nn.Tensor }

func (op dotRowsOp) Backward(t *nn.Tape) {
	dOut := gradOf(t, op.out)
	kernel.MatMul(gradOf(t, op.weights), kernel.Dense(1, dOut.Rows, dOut.Data), op.x.Matrix(), kernel.Accumulate)
	dx, mode := t.GradMode(op.x)
	kernel.MatMul(kernel.Dense(op.x.Rows, op.x.Cols, dx), dOut, op.weights.Matrix(), mode)
}

// maxRows returns the largest value in each column of x, as one row.
func maxRows(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
	op := maxRowsOp{x, t.New(1, x.Cols), t.Ints(x.Cols)}
	copy(op.out.Data, x.Row(0))
	clear(op.winners)
	for s := 1; s < x.Rows; s++ {
		for channel, value := range x.Row(s) {
			if value > op.out.Data[channel] {
				op.out.Data[channel], op.winners[channel] = value, s
			}
		}
	}
	nn.Record(t, op)
	return op.out
}

type maxRowsOp struct {
	x, out  *nn.Tensor
	winners []int
}

func (op maxRowsOp) Backward(t *nn.Tape) {
	dOut, dx := t.Grad(op.out), gradOf(t, op.x)
	for channel, s := range op.winners {
		dx.Row(s)[channel] += dOut[channel]
	}
}

func gradOf(t *nn.Tape, x *nn.Tensor) kernel.Matrix { return kernel.Dense(x.Rows, x.Cols, t.Grad(x)) }
