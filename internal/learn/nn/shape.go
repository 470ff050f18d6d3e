package nn

import "github.com/etio/etio/internal/num/kernel"

type gatherOp struct {
	x, out *Tensor
	rows   []int
}

// Gather returns the given rows of x, in order; −1 gives a row of zeros. The indices must stay
// unchanged until Backward: [Tape.Ints] is a good home for them.
func (t *Tape) Gather(x *Tensor, rows []int) *Tensor {
	out := t.New(len(rows), x.Cols)
	for i, row := range rows {
		if row < 0 {
			clear(out.Row(i))
		} else {
			copy(out.Row(i), x.Row(row))
		}
	}
	if x.NeedsGrad() {
		Record(t, gatherOp{x, out, rows})
	} else {
		out.kind = constant
	}
	return out
}

func (op gatherOp) Backward(t *Tape) {
	dOut, dx := op.out.shaped(t.Grad(op.out)), op.x.shaped(t.Grad(op.x))
	for i, row := range op.rows {
		if row >= 0 {
			kernel.Add(dx.Row(row), dx.Row(row), dOut.Row(i))
		}
	}
}

// copyOp copies a block between two tensors; it is half of a concatenation, or a slice.
type copyOp struct {
	to, from         *Tensor
	toStart, fromCol int // toStart indexes to.Data
	cols             int
}

func (op copyOp) blocks(to, from []float32) (_, _ kernel.Matrix) {
	rows := op.from.Rows
	return kernel.Matrix{Rows: rows, Cols: op.cols, Stride: op.to.Cols, Data: to[min(op.toStart, len(to)):]},
		op.from.shaped(from).Block(0, op.fromCol, rows, op.cols)
}

func (op copyOp) run(t *Tape) {
	to, from := op.blocks(op.to.Data, op.from.Data)
	for i := range to.Rows {
		copy(to.Row(i), from.Row(i))
	}
	if op.from.NeedsGrad() {
		op.to.kind = computed
		Record(t, op)
	}
}

func (op copyOp) Backward(t *Tape) {
	grad, mode := []float32(nil), kernel.Accumulate
	if op.cols == op.from.Cols {
		grad, mode = t.GradMode(op.from)
	} else {
		grad = t.Grad(op.from)
	}
	dTo, dFrom := op.blocks(t.Grad(op.to), grad)
	for i := range dTo.Rows {
		if mode == kernel.Overwrite {
			copy(dFrom.Row(i), dTo.Row(i))
		} else {
			kernel.Add(dFrom.Row(i), dFrom.Row(i), dTo.Row(i))
		}
	}
}

// SliceCols returns a copy of columns from to to−1 of x.
func (t *Tape) SliceCols(x *Tensor, from, to int) *Tensor {
	if from < 0 || to > x.Cols {
		x.mustBe("SliceCols", x.Rows, to-from)
	}
	out := t.Constant(x.Rows, to-from, nil)
	copyOp{to: out, from: x, fromCol: from, cols: out.Cols}.run(t)
	return out
}

// ConcatCols puts its arguments side by side.
func (t *Tape) ConcatCols(parts ...*Tensor) *Tensor {
	cols := 0
	for _, part := range parts {
		part.mustBe("ConcatCols", parts[0].Rows, part.Cols)
		cols += part.Cols
	}
	out, start := t.Constant(parts[0].Rows, cols, nil), 0
	for _, part := range parts {
		copyOp{to: out, from: part, toStart: start, cols: part.Cols}.run(t)
		start += part.Cols
	}
	return out
}

// ConcatRows puts its arguments one below another.
func (t *Tape) ConcatRows(parts ...*Tensor) *Tensor {
	rows := 0
	for _, part := range parts {
		part.mustBe("ConcatRows", part.Rows, parts[0].Cols)
		rows += part.Rows
	}
	out, start := t.Constant(rows, parts[0].Cols, nil), 0
	for _, part := range parts {
		copyOp{to: out, from: part, toStart: start, cols: part.Cols}.run(t)
		start += len(part.Data)
	}
	return out
}

type meanRowsOp struct{ x, out *Tensor }

// MeanRows returns the mean of the rows of x, as one row. To average an n × d lattice over n,
// reshape it to n rows first.
func (t *Tape) MeanRows(x *Tensor) *Tensor {
	out := t.Zeros(1, x.Cols)
	kernel.SumRows(out.Data, x.Matrix())
	kernel.Scale(out.Data, 1/float32(x.Rows), out.Data)
	Record(t, meanRowsOp{x, out})
	return out
}

func (op meanRowsOp) Backward(t *Tape) {
	dOut, dx := t.Grad(op.out), op.x.shaped(t.Grad(op.x))
	for i := range dx.Rows {
		kernel.Axpy(dx.Row(i), 1/float32(dx.Rows), dOut)
	}
}
