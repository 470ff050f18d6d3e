package pairnet

import (
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// A row of messages has three parts of equal width: the two factors of the triangle product, and
// what is pooled.
const (
	firstFactor = iota
	secondFactor
	pooledPart
)

func part(messages []float32, pair, which, channels int) []float32 {
	return messages[(3*pair+which)*channels:][:channels]
}

type triangleOp struct {
	messages, out *nn.Tensor
	in            *input
}

// triangleProduct returns t_ij = Σ_k a_ik ⊙ b_kj over the columns k that are paired with both.
func triangleProduct(t *nn.Tape, messages *nn.Tensor, channels int, in *input) *nn.Tensor {
	out := t.Zeros(messages.Rows, channels)
	for _, tri := range in.triangles {
		kernel.MulAdd(out.Row(int(tri.direct)),
			part(messages.Data, int(tri.first), firstFactor, channels), part(messages.Data, int(tri.second), secondFactor, channels))
	}
	nn.Record(t, triangleOp{messages, out, in})
	return out
}

func (op triangleOp) Backward(t *nn.Tape) {
	dOut, dMessages, messages, channels := t.Grad(op.out), t.Grad(op.messages), op.messages.Data, op.out.Cols
	for _, tri := range op.in.triangles {
		d, first, second := dOut[int(tri.direct)*channels:][:channels], int(tri.first), int(tri.second)
		kernel.MulAdd(part(dMessages, first, firstFactor, channels), d, part(messages, second, secondFactor, channels))
		kernel.MulAdd(part(dMessages, second, secondFactor, channels), d, part(messages, first, firstFactor, channels))
	}
}

type poolOp struct {
	messages, out *nn.Tensor
	in            *input
}

// poolByNode returns, for each column, [Σ m | Σ m²] over the pairs from it. The squares stand in for
// a maximum: they tell one strong message from many weak ones, and need no search.
func poolByNode(t *nn.Tape, messages *nn.Tensor, channels int, in *input) *nn.Tensor {
	out := t.Zeros(len(in.Columns), 2*channels)
	for p, node := range in.From {
		m, sums := part(messages.Data, p, pooledPart, channels), out.Row(node)
		kernel.Axpy(sums[:channels], 1, m)
		kernel.MulAdd(sums[channels:], m, m)
	}
	nn.Record(t, poolOp{messages, out, in})
	return out
}

func (op poolOp) Backward(t *nn.Tape) {
	dOut, dMessages, channels := t.Grad(op.out), t.Grad(op.messages), op.out.Cols/2
	for node := range op.out.Rows {
		dSum, dSquares := dOut[2*node*channels:][:channels], dOut[(2*node+1)*channels:][:channels]
		kernel.Scale(dSquares, 2, dSquares)
		for p := op.in.First[node]; p < op.in.First[node+1]; p++ {
			d := part(dMessages, p, pooledPart, channels)
			kernel.Axpy(d, 1, dSum)
			kernel.MulAdd(d, dSquares, part(op.messages.Data, p, pooledPart, channels))
		}
	}
}

type endsOp struct {
	from, to, out *nn.Tensor
	in            *input
}

// sumEnds returns from_i + to_j for each pair i → j.
func sumEnds(t *nn.Tape, from, to *nn.Tensor, in *input) *nn.Tensor {
	out := t.New(len(in.From), from.Cols)
	for p := range in.From {
		kernel.Add(out.Row(p), from.Row(in.From[p]), to.Row(in.To[p]))
	}
	nn.Record(t, endsOp{from, to, out, in})
	return out
}

func (op endsOp) Backward(t *nn.Tape) {
	dOut, dFrom, dTo, width := t.Grad(op.out), t.Grad(op.from), t.Grad(op.to), op.out.Cols
	for p := range op.in.From {
		kernel.Axpy(dFrom[op.in.From[p]*width:][:width], 1, dOut[p*width:][:width])
		kernel.Axpy(dTo[op.in.To[p]*width:][:width], 1, dOut[p*width:][:width])
	}
}

type foldOp struct {
	both, out *nn.Tensor
	in        *input
}

// foldReverse adds the second half of each pair's reverse to its own first half. After a linear layer
// that equals the layer applied to both pairs' features side by side, without copying those.
func foldReverse(t *nn.Tape, both *nn.Tensor, in *input) *nn.Tensor {
	out := t.New(both.Rows, both.Cols/2)
	for p, reverse := range in.Reverse {
		kernel.Add(out.Row(p), both.Row(p)[:out.Cols], both.Row(reverse)[out.Cols:])
	}
	nn.Record(t, foldOp{both, out, in})
	return out
}

func (op foldOp) Backward(t *nn.Tape) {
	dOut, dBoth, width := t.Grad(op.out), t.Grad(op.both), op.out.Cols
	for p, reverse := range op.in.Reverse {
		kernel.Axpy(dBoth[2*p*width:][:width], 1, dOut[p*width:][:width])
		kernel.Axpy(dBoth[(2*reverse+1)*width:][:width], 1, dOut[p*width:][:width])
	}
}
