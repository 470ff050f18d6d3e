package nn

import "github.com/etio/etio/internal/num/kernel"

type addOp struct{ a, b, out *Tensor }

// Add returns a + b. If b has fewer rows than a, it is repeated: row i gets row i mod b.Rows.
func (t *Tape) Add(a, b *Tensor) *Tensor {
	out := t.broadcast("Add", a, b, kernel.Add)
	Record(t, addOp{a, b, out})
	return out
}

func (op addOp) Backward(t *Tape) {
	dOut := t.Grad(op.out)
	if size := len(op.b.Data); size == len(dOut) {
		t.addGrad(op.b, dOut)
	} else if op.b.NeedsGrad() {
		kernel.SumRows(t.Grad(op.b), kernel.Dense(len(dOut)/size, size, dOut))
	}
	t.passGrad(op.a, op.out)
}

type mulOp struct{ a, b, out *Tensor }

// Mul returns a ⊙ b, repeating b as Add does.
func (t *Tape) Mul(a, b *Tensor) *Tensor {
	out := t.broadcast("Mul", a, b, kernel.Mul)
	Record(t, mulOp{a, b, out})
	return out
}

func (op mulOp) Backward(t *Tape) {
	dOut, size := t.Grad(op.out), len(op.b.Data)
	for start := 0; start < len(dOut); start += size {
		part := dOut[start:][:size]
		if op.b.NeedsGrad() {
			kernel.MulAdd(t.Grad(op.b), part, op.a.Data[start:][:size])
		}
		kernel.Mul(part, part, op.b.Data)
	}
	t.passGrad(op.a, op.out)
}

func (t *Tape) broadcast(operation string, a, b *Tensor, apply func(dst, a, b []float32)) *Tensor {
	if b.Cols != a.Cols || b.Rows == 0 || a.Rows%b.Rows != 0 {
		b.mustBe(operation, a.Rows, a.Cols)
	}
	out, size := t.New(a.Rows, a.Cols), len(b.Data)
	for start := 0; start < len(a.Data); start += size {
		apply(out.Data[start:][:size], a.Data[start:][:size], b.Data)
	}
	return out
}

type scaleRowsOp struct{ x, factors, out *Tensor }

// ScaleRows multiplies each row of x by that row of factors, which has one column.
func (t *Tape) ScaleRows(x, factors *Tensor) *Tensor {
	factors.mustBe("ScaleRows", x.Rows, 1)
	out := t.New(x.Rows, x.Cols)
	for i, factor := range factors.Data {
		kernel.Scale(out.Row(i), factor, x.Row(i))
	}
	Record(t, scaleRowsOp{x, factors, out})
	return out
}

func (op scaleRowsOp) Backward(t *Tape) {
	dOut, dFactors := op.out.shaped(t.Grad(op.out)), t.Grad(op.factors)
	for i, factor := range op.factors.Data {
		row := dOut.Row(i)
		dFactors[i] += kernel.Dot(row, op.x.Row(i))
		kernel.Scale(row, factor, row)
	}
	t.passGrad(op.x, op.out)
}

// unaryOp is an elementwise function. Its chain turns out's gradient, in place, into x's.
type unaryOp struct {
	x, out *Tensor
	factor float32
	chain  func(t *Tape, op unaryOp, grad []float32)
}

func (op unaryOp) Backward(t *Tape) {
	op.chain(t, op, t.Grad(op.out))
	t.passGrad(op.x, op.out)
}

func (t *Tape) unary(x *Tensor, apply func(dst, x []float32), chain func(*Tape, unaryOp, []float32)) *Tensor {
	out := t.New(x.Rows, x.Cols)
	apply(out.Data, x.Data)
	Record(t, unaryOp{x: x, out: out, chain: chain})
	return out
}

// Scale returns alpha·x.
func (t *Tape) Scale(x *Tensor, alpha float32) *Tensor { return t.ScaleShift(x, alpha, 0) }

// ScaleShift returns alpha·x + beta.
func (t *Tape) ScaleShift(x *Tensor, alpha, beta float32) *Tensor {
	out := t.New(x.Rows, x.Cols)
	kernel.ScaleShift(out.Data, alpha, x.Data, beta)
	Record(t, unaryOp{x, out, alpha, func(_ *Tape, op unaryOp, grad []float32) { kernel.Scale(grad, op.factor, grad) }})
	return out
}

// ReLU returns max(x, 0). After a linear layer, [Linear.ForwardReLU] is cheaper.
func (t *Tape) ReLU(x *Tensor) *Tensor { return t.LeakyReLU(x, 0) }

// LeakyReLU returns x where that is positive and slope·x elsewhere.
func (t *Tape) LeakyReLU(x *Tensor, slope float32) *Tensor {
	out := t.New(x.Rows, x.Cols)
	kernel.LeakyReLU(out.Data, x.Data, slope)
	Record(t, unaryOp{x, out, slope, func(_ *Tape, op unaryOp, grad []float32) {
		kernel.LeakyReLUGrad(grad, grad, op.x.Data, op.factor)
	}})
	return out
}

// SiLU returns x·sigmoid(x).
func (t *Tape) SiLU(x *Tensor) *Tensor {
	return t.unary(x, kernel.SiLU, func(_ *Tape, op unaryOp, grad []float32) { kernel.SiLUGrad(grad, grad, op.x.Data) })
}

// Sigmoid returns 1/(1 + e⁻ˣ).
func (t *Tape) Sigmoid(x *Tensor) *Tensor {
	return t.unary(x, kernel.Sigmoid, func(_ *Tape, op unaryOp, grad []float32) { kernel.SigmoidGrad(grad, grad, op.out.Data) })
}

// Asinh returns ln(x + √(x² + 1)).
func (t *Tape) Asinh(x *Tensor) *Tensor {
	return t.unary(x, kernel.Asinh, func(_ *Tape, op unaryOp, grad []float32) { kernel.AsinhGrad(grad, grad, op.x.Data) })
}

// Exp returns eˣ.
func (t *Tape) Exp(x *Tensor) *Tensor {
	return t.unary(x, kernel.Exp, func(_ *Tape, op unaryOp, grad []float32) { kernel.Mul(grad, grad, op.out.Data) })
}

// Sin returns sin x.
func (t *Tape) Sin(x *Tensor) *Tensor {
	return t.unary(x, kernel.Sin, func(t *Tape, op unaryOp, grad []float32) {
		mark := t.Mark()
		slope := t.Floats(len(grad))
		kernel.Cos(slope, op.x.Data)
		kernel.Mul(grad, grad, slope)
		t.release(mark)
	})
}
