package nn

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// leastVariance keeps a column that does not vary finite.
const leastVariance = 1e-5

type standardiseOp struct {
	x, out, stats *Tensor
	inverse       []float32
}

// Standardise gives each column of x mean 0 and variance 1. Row c of stats holds the mean of column
// c and the logarithm of its deviation.
func (t *Tape) Standardise(x *Tensor) (out, stats *Tensor) {
	op := standardiseOp{x, t.New(x.Rows, x.Cols), t.New(x.Cols, 2), t.Floats(x.Cols)}
	mark, share := t.Mark(), 1/float32(x.Rows)
	shift, squares, centred := t.Floats(x.Cols), t.Floats(x.Cols), t.Floats(len(x.Data))
	clear(shift)
	kernel.SumRows(shift, x.Matrix())
	kernel.Scale(shift, -share, shift)
	repeat(centred, shift)
	kernel.Add(centred, centred, x.Data)
	kernel.SumProducts(squares, x.shaped(centred), x.shaped(centred))
	for c, sum := range squares {
		deviation := math.Sqrt(float64(sum*share) + leastVariance)
		op.inverse[c] = float32(1 / deviation)
		op.stats.Data[2*c] = -shift[c]
		op.stats.Data[2*c+1] = float32(math.Log(deviation))
	}
	clear(op.out.Data)
	kernel.MulAddRows(op.out.Matrix(), x.shaped(centred), op.inverse)
	t.release(mark)
	Record(t, op)
	return op.out, op.stats
}

func (op standardiseOp) Backward(t *Tape) {
	if !op.x.NeedsGrad() {
		return
	}
	dOut, dStats, dx := op.out.shaped(t.Grad(op.out)), t.Grad(op.stats), t.Grad(op.x)
	mark, share := t.Mark(), 1/float32(op.x.Rows)
	level, slope, levels := t.Floats(op.x.Cols), t.Floats(op.x.Cols), t.Floats(len(dx))
	clear(level)
	kernel.SumRows(level, dOut)
	kernel.SumProducts(slope, dOut, op.out.Matrix())
	for c, inverse := range op.inverse {
		level[c] = share * (dStats[2*c] - level[c]*inverse)
		slope[c] = share * inverse * (dStats[2*c+1] - slope[c])
	}
	repeat(levels, level)
	kernel.Add(dx, dx, levels)
	kernel.MulAddRows(op.x.shaped(dx), dOut, op.inverse)
	kernel.MulAddRows(op.x.shaped(dx), op.out.Matrix(), slope)
	t.release(mark)
}

// repeat fills dst with copies of row.
func repeat(dst, row []float32) {
	for filled := copy(dst, row); filled < len(dst); {
		filled += copy(dst[filled:], dst[:filled])
	}
}

type outerMeanOp struct {
	x, out *Tensor
	groups int
}

// OuterMean reads each row of x as groups of k numbers. Row i·groups + j of the result holds the k × k
// products of groups i and j, averaged over the rows (the "outer product mean" of Jumper et al. 2021).
func (t *Tape) OuterMean(x *Tensor, groups int) *Tensor {
	k := x.Cols / groups
	x.mustBe("OuterMean", x.Rows, k*groups)
	op := outerMeanOp{x, t.New(groups*groups, k*k), groups}
	for i := range groups {
		for j := range i + 1 {
			left, right := x.Matrix().Block(0, i*k, x.Rows, k), x.Matrix().Block(0, j*k, x.Rows, k)
			block := kernel.Dense(k, k, op.out.Row(i*groups+j))
			kernel.MatMulTA(block, left, right, kernel.Overwrite)
			if j < i {
				kernel.Transpose(kernel.Dense(k, k, op.out.Row(j*groups+i)), block)
			}
		}
	}
	kernel.Scale(op.out.Data, 1/float32(x.Rows), op.out.Data)
	Record(t, op)
	return op.out
}

func (op outerMeanOp) Backward(t *Tape) {
	width, k := op.x.Cols, op.x.Cols/op.groups
	dOut := op.out.shaped(t.Grad(op.out))
	dx, mode := t.GradMode(op.x)
	mark := t.Mark()
	symmetric := kernel.Dense(width, width, t.Floats(width*width))
	for i := range op.groups {
		for j := range op.groups {
			block, own := symmetric.Block(i*k, j*k, k, k), kernel.Dense(k, k, dOut.Row(i*op.groups+j))
			kernel.Transpose(block, kernel.Dense(k, k, dOut.Row(j*op.groups+i)))
			for row := range k {
				kernel.Add(block.Row(row), block.Row(row), own.Row(row))
			}
		}
	}
	kernel.Scale(symmetric.Data, 1/float32(op.x.Rows), symmetric.Data)
	kernel.MatMul(op.x.shaped(dx), op.x.Matrix(), symmetric, mode)
	t.release(mark)
}
