package condfip

import (
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// modulated relates a tensor of cells to its modulation, which has a row for each variable.
type modulated struct {
	modulation *nn.Tensor
	width      int
	size       int // of one variable's cells
}

func modulate(x, modulation *nn.Tensor) modulated {
	return modulated{modulation, x.Cols, len(x.Data) / modulation.Rows}
}

func (m modulated) cells(all []float32, variable int) []float32 {
	return all[variable*m.size:][:m.size]
}

// vector returns one part of a variable's modulation, or of its gradient.
func (m modulated) vector(all []float32, variable, part int) []float32 {
	return all[variable*m.modulation.Cols+part*m.width:][:m.width]
}

// adaptiveNorm returns norm(x) ⊙ (1 + γ) + β, where β is that part of the variable's modulation and γ the next.
func adaptiveNorm(t *nn.Tape, x *nn.Tensor, norm nn.LayerNorm, modulation *nn.Tensor, shift int) *nn.Tensor {
	op := adaptiveNormOp{
		modulated: modulate(x, modulation), shift: shift,
		x: x, gain: t.Param(norm.Gain), bias: t.Param(norm.Bias),
		stats: t.Floats(2 * x.Rows), scratch: t.Floats(3 * x.Cols), out: t.New(x.Rows, x.Cols),
	}
	gain, bias := op.scratch[:op.width], op.scratch[op.width:][:op.width]
	for i := range modulation.Rows {
		op.scaled(gain, op.gain, i)
		op.scaled(bias, op.bias, i)
		kernel.Add(bias, bias, op.vector(modulation.Data, i, shift))
		kernel.LayerNorm(op.cells(op.out.Data, i), op.cells(x.Data, i), gain, bias, op.statsOf(i))
	}
	nn.Record(t, op)
	return op.out
}

type adaptiveNormOp struct {
	modulated
	shift              int
	x, gain, bias, out *nn.Tensor
	stats, scratch     []float32
}

// scaled sets dst to weights ⊙ (1 + γ).
func (op adaptiveNormOp) scaled(dst []float32, weights *nn.Tensor, variable int) {
	copy(dst, weights.Data)
	kernel.MulAdd(dst, weights.Data, op.vector(op.modulation.Data, variable, op.shift+1))
}

func (op adaptiveNormOp) statsOf(variable int) []float32 {
	size := len(op.stats) / op.modulation.Rows
	return op.stats[variable*size:][:size]
}

func (op adaptiveNormOp) Backward(t *nn.Tape) {
	dOut, dx, dModulation := t.Grad(op.out), t.Grad(op.x), t.Grad(op.modulation)
	gain, dGain, dBias := op.scratch[:op.width], op.scratch[op.width:][:op.width], op.scratch[2*op.width:]
	for i := range op.modulation.Rows {
		clear(op.scratch)
		op.scaled(gain, op.gain, i)
		kernel.LayerNormGrad(op.cells(dx, i), dGain, dBias, op.cells(dOut, i), op.cells(op.x.Data, i), gain, op.statsOf(i))
		kernel.Axpy(op.vector(dModulation, i, op.shift), 1, dBias)
		unscale := func(weights *nn.Tensor, dScaled []float32) {
			kernel.MulAdd(op.vector(dModulation, i, op.shift+1), dScaled, weights.Data)
			kernel.Axpy(t.Grad(weights), 1, dScaled)
			kernel.MulAdd(t.Grad(weights), dScaled, op.vector(op.modulation.Data, i, op.shift+1))
		}
		unscale(op.gain, dGain)
		unscale(op.bias, dBias)
	}
}

// addGated returns x + α ⊙ branch, where α is that part of the variable's modulation.
func addGated(t *nn.Tape, x, branch, modulation *nn.Tensor, gate int) *nn.Tensor {
	op := addGatedOp{modulate(x, modulation), gate, x, branch, t.New(x.Rows, x.Cols)}
	for i := range modulation.Rows {
		tile(op.cells(op.out.Data, i), op.vector(modulation.Data, i, gate))
	}
	kernel.Mul(op.out.Data, op.out.Data, branch.Data)
	kernel.Add(op.out.Data, op.out.Data, x.Data)
	nn.Record(t, op)
	return op.out
}

type addGatedOp struct {
	modulated
	gate           int
	x, branch, out *nn.Tensor
}

func (op addGatedOp) Backward(t *nn.Tape) {
	dOut, dModulation := t.Grad(op.out), t.Grad(op.modulation)
	if dx, mode := t.GradMode(op.x); mode == kernel.Overwrite {
		copy(dx, dOut)
	} else {
		kernel.Add(dx, dx, dOut)
	}
	dBranch, scratch := t.Grad(op.branch), t.Floats(op.size)
	for i := range op.modulation.Rows {
		kernel.Mul(scratch, op.cells(dOut, i), op.cells(op.branch.Data, i))
		kernel.SumRows(op.vector(dModulation, i, op.gate), kernel.Dense(op.size/op.width, op.width, scratch))
		tile(scratch, op.vector(op.modulation.Data, i, op.gate))
		kernel.MulAdd(op.cells(dBranch, i), op.cells(dOut, i), scratch)
	}
}

// tile fills dst with copies of row.
func tile(dst, row []float32) {
	for done := copy(dst, row); done < len(dst); {
		done += copy(dst[done:], dst[:done])
	}
}
