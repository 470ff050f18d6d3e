package csiva

import (
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// lattice indexes the d² ordered pairs of columns: pair i·d + j has from i, to j and mirror j·d + i.
type lattice struct {
	d                int
	from, to, mirror []int
}

func newLattice(t *nn.Tape, d int) lattice {
	l := lattice{d, t.Ints(d * d), t.Ints(d * d), t.Ints(d * d)}
	for pair := range d * d {
		l.from[pair], l.to[pair] = pair/d, pair%d
		l.mirror[pair] = pair%d*d + pair/d
	}
	return l
}

// diagonal returns the pairs of each column with itself.
func diagonal(t *nn.Tape, d int) []int {
	pairs := t.Ints(d)
	for i := range pairs {
		pairs[i] = i*d + i
	}
	return pairs
}

// pairBlock updates each pair from itself, its mirror and the paths through a third column.
type pairBlock struct {
	norm nn.LayerNorm
	legs nn.Linear
	mlp  nn.MLP
}

func newPairBlock(p *nn.Params, name string, c Config) pairBlock {
	h := c.Width
	return pairBlock{
		norm: nn.NewLayerNorm(p, name+".norm", h),
		legs: nn.NewLinear(p, name+".legs", h, h),
		mlp:  nn.NewMLP(p, name+".mlp", 2*h+h/2, c.FeedForward, h),
	}
}

func (b *pairBlock) forward(t *nn.Tape, pairs *nn.Tensor, l lattice) *nn.Tensor {
	normed := b.norm.Forward(t, pairs)
	through := t.Asinh(paths(t, b.legs.Forward(t, normed), l.d))
	return b.mlp.ForwardAdd(t, t.ConcatCols(normed, t.Gather(normed, l.mirror), through), pairs)
}

type pathsOp struct {
	legs, out *nn.Tensor
	d         int
}

// paths returns Σₖ a(i, k) ⊙ b(k, j) for each pair (i, j), where a and b are the halves of a row of
// legs (the "triangle update" of Jumper et al. 2021).
func paths(t *nn.Tape, legs *nn.Tensor, d int) *nn.Tensor {
	half := legs.Cols / 2
	out := t.Zeros(d*d, half)
	for i := range d {
		for k := range d {
			kernel.MulAddRows(out.Matrix().Block(i*d, 0, d, half), legs.Matrix().Block(k*d, half, d, half), legs.Row(i*d + k)[:half])
		}
	}
	nn.Record(t, pathsOp{legs, out, d})
	return out
}

func (op pathsOp) Backward(t *nn.Tape) {
	d, half := op.d, op.out.Cols
	dOut, dLegs := kernel.Dense(d*d, half, t.Grad(op.out)), kernel.Dense(d*d, 2*half, t.Grad(op.legs))
	sum := t.Floats(half)
	for i := range d {
		for k := range d {
			outgoing, dFirst := dOut.Block(i*d, 0, d, half), dLegs.Row(i*d + k)[:half]
			kernel.MulAddRows(dLegs.Block(k*d, half, d, half), outgoing, op.legs.Row(i*d + k)[:half])
			kernel.SumProducts(sum, outgoing, op.legs.Matrix().Block(k*d, half, d, half))
			kernel.Add(dFirst, dFirst, sum)
		}
	}
}
