package nn

import (
	"math"
	"strconv"

	"github.com/etio/etio/internal/num/kernel"
)

// Linear is y = x·Weight + Bias, with Weight in × out. A zero Bias means none.
type Linear struct{ Weight, Bias Param }

// NewLinear declares name.weight, drawn from U(±1/√in), and name.bias, which starts at zero.
func NewLinear(p *Params, name string, in, out int) Linear {
	return Linear{
		Weight: p.Add(name+".weight", in, out, Uniform(1/math.Sqrt(float64(in)))),
		Bias:   p.Add(name+".bias", 1, out, Fill(0)),
	}
}

// Forward returns x·Weight + Bias.
func (l Linear) Forward(t *Tape, x *Tensor) *Tensor { return l.apply(t, x, nil, false) }

// ForwardReLU returns ReLU(x·Weight + Bias).
func (l Linear) ForwardReLU(t *Tape, x *Tensor) *Tensor { return l.apply(t, x, nil, true) }

// ForwardAdd returns x·Weight + Bias + residual. A nil residual means none.
func (l Linear) ForwardAdd(t *Tape, x, residual *Tensor) *Tensor {
	return l.apply(t, x, residual, false)
}

// ForwardAddReLU returns ReLU(x·Weight + Bias + addend).
func (l Linear) ForwardAddReLU(t *Tape, x, addend *Tensor) *Tensor {
	return l.apply(t, x, addend, true)
}

type linearOp struct {
	Linear
	x, addend, out *Tensor
	relu           bool
}

func (l Linear) apply(t *Tape, x, addend *Tensor, relu bool) *Tensor {
	x.mustBe("Linear", x.Rows, l.Weight.Rows)
	out := t.New(x.Rows, l.Weight.Cols)
	epilogue := kernel.Epilogue{ReLU: relu}
	if l.Bias.Cols > 0 {
		epilogue.Bias = l.Bias.In(t.weights)
	}
	if addend != nil {
		addend.mustBe("Linear's residual", out.Rows, out.Cols)
		epilogue.Addend = addend.Data
	}
	kernel.Affine(out.Matrix(), x.Matrix(), l.Weight.matrix(t.weights), epilogue)
	Record(t, linearOp{l, x, addend, out, relu})
	return out
}

func (op linearOp) Backward(t *Tape) {
	dOut := op.out.shaped(t.Grad(op.out))
	if op.relu {
		kernel.LeakyReLUGrad(dOut.Data, dOut.Data, op.out.Data, 0)
	}
	if op.Bias.Cols > 0 {
		kernel.SumRows(op.Bias.In(t.grads), dOut)
	}
	kernel.MatMulTA(op.Weight.matrix(t.grads), op.x.Matrix(), dOut, kernel.Accumulate)
	if op.x.NeedsGrad() {
		dx, mode := t.GradMode(op.x)
		kernel.MatMulTB(op.x.shaped(dx), dOut, op.Weight.matrix(t.weights), mode)
	}
	if op.addend != nil {
		t.passGrad(op.addend, op.out)
	}
}

func (p Param) matrix(flat []float32) kernel.Matrix { return kernel.Dense(p.Rows, p.Cols, p.In(flat)) }

// LayerNorm standardises each row, then applies a learned gain and bias (Ba et al. 2016; ε = 1e-5).
type LayerNorm struct{ Gain, Bias Param }

// NewLayerNorm declares name.gain and name.bias.
func NewLayerNorm(p *Params, name string, width int) LayerNorm {
	return LayerNorm{Gain: p.Add(name+".gain", 1, width, Fill(1)), Bias: p.Add(name+".bias", 1, width, Fill(0))}
}

type layerNormOp struct {
	LayerNorm
	x, out *Tensor
	stats  []float32
}

// Forward returns the normalised rows of x.
func (l LayerNorm) Forward(t *Tape, x *Tensor) *Tensor {
	x.mustBe("LayerNorm", x.Rows, l.Gain.Cols)
	out, stats := t.New(x.Rows, x.Cols), t.Floats(2*x.Rows)
	kernel.LayerNorm(out.Data, x.Data, l.Gain.In(t.weights), l.Bias.In(t.weights), stats)
	Record(t, layerNormOp{l, x, out, stats})
	return out
}

func (op layerNormOp) Backward(t *Tape) {
	kernel.LayerNormGrad(t.Grad(op.x), op.Gain.In(t.grads), op.Bias.In(t.grads),
		t.Grad(op.out), op.x.Data, op.Gain.In(t.weights), op.stats)
}

// MLP is linear layers with a ReLU between each two.
type MLP []Linear

// NewMLP declares the layers name.0, name.1, … between the given widths, input first.
func NewMLP(p *Params, name string, widths ...int) MLP {
	layers := make(MLP, len(widths)-1)
	for i := range layers {
		layers[i] = NewLinear(p, name+"."+strconv.Itoa(i), widths[i], widths[i+1])
	}
	return layers
}

// Forward returns MLP(x).
func (m MLP) Forward(t *Tape, x *Tensor) *Tensor { return m.ForwardAdd(t, x, nil) }

// ForwardAdd returns MLP(x) + residual. A nil residual means none.
func (m MLP) ForwardAdd(t *Tape, x, residual *Tensor) *Tensor {
	last := len(m) - 1
	for _, layer := range m[:last] {
		x = layer.ForwardReLU(t, x)
	}
	return m[last].ForwardAdd(t, x, residual)
}
