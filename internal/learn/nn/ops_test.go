package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

func TestEveryOperationHasTheRightGradient(t *testing.T) {
	const rows, cols = 6, 19
	p := nn.NewParams(1)
	first, second := nntest.Input(p, "a", rows, cols), nntest.Input(p, "b", rows, cols)
	linear, norm := nn.NewLinear(p, "linear", cols, cols), nn.NewLayerNorm(p, "norm", cols)
	mlp := nn.NewMLP(p, "mlp", cols, 7, 33, cols)
	nntest.Jitter(p, 0.1)
	type tensor = *nn.Tensor
	for name, op := range map[string]func(t *nn.Tape, a, b tensor) tensor{
		"linear":          func(t *nn.Tape, a, _ tensor) tensor { return linear.Forward(t, a) },
		"linear, no bias": func(t *nn.Tape, a, _ tensor) tensor { return nn.Linear{Weight: linear.Weight}.Forward(t, a) },
		"linear, relu":    func(t *nn.Tape, a, _ tensor) tensor { return linear.ForwardReLU(t, a) },
		"linear, add":     func(t *nn.Tape, a, _ tensor) tensor { return linear.ForwardAdd(t, a, a) },
		"linear, both":    linear.ForwardAddReLU,
		"layer norm":      func(t *nn.Tape, a, _ tensor) tensor { return norm.Forward(t, a) },
		"residual block":  func(t *nn.Tape, a, _ tensor) tensor { return mlp.ForwardAdd(t, norm.Forward(t, a), a) },
		"add":             (*nn.Tape).Add,
		"add to itself":   func(t *nn.Tape, a, _ tensor) tensor { return t.Add(a, a) },
		"add, repeated":   func(t *nn.Tape, a, b tensor) tensor { return t.Add(a, t.SliceRows(b, 1, 3)) },
		"mul":             (*nn.Tape).Mul,
		"square":          func(t *nn.Tape, a, _ tensor) tensor { return t.Mul(a, a) },
		"mul, repeated":   func(t *nn.Tape, a, b tensor) tensor { return t.Mul(a, t.MeanRows(b)) },
		"scale rows":      func(t *nn.Tape, a, b tensor) tensor { return t.ScaleRows(a, t.SliceCols(b, 3, 4)) },
		"scale and shift": func(t *nn.Tape, a, _ tensor) tensor { return t.ScaleShift(a, -2, 1) },
		"relu":            func(t *nn.Tape, a, _ tensor) tensor { return t.ReLU(a) },
		"leaky relu":      func(t *nn.Tape, a, _ tensor) tensor { return t.LeakyReLU(a, 0.1) },
		"silu":            func(t *nn.Tape, a, _ tensor) tensor { return t.SiLU(a) },
		"sigmoid":         func(t *nn.Tape, a, _ tensor) tensor { return t.Sigmoid(a) },
		"asinh":           func(t *nn.Tape, a, _ tensor) tensor { return t.Asinh(a) },
		"exp":             func(t *nn.Tape, a, _ tensor) tensor { return t.Exp(a) },
		"sin":             func(t *nn.Tape, a, _ tensor) tensor { return t.Sin(a) },
		"gather":          func(t *nn.Tape, a, _ tensor) tensor { return t.Gather(a, []int{5, 0, -1, 5}) },
		"concat columns":  func(t *nn.Tape, a, b tensor) tensor { return t.ConcatCols(a, b, a) },
		"concat rows":     func(t *nn.Tape, a, b tensor) tensor { return t.ConcatRows(a, t.SliceRows(b, 2, 5)) },
		"reshape":         func(t *nn.Tape, a, b tensor) tensor { return t.MeanRows(t.Reshape(t.Mul(a, b), cols, rows)) },
		"unused branch":   func(t *nn.Tape, a, b tensor) tensor { mlp.Forward(t, b); return t.Sin(a) },
	} {
		t.Run(name, func(t *testing.T) {
			nntest.Gradients(t, p, func(t *nn.Tape) float64 {
				return nntest.Probe(t, op(t, t.Param(first), t.Param(second)))
			})
			// Computed inputs take over and recycle gradient buffers, which parameters never do.
			nntest.Gradients(t, p, func(t *nn.Tape) float64 {
				a, b := t.Scale(t.Param(first), 0.5), t.Sin(t.Param(second))
				return nntest.Probe(t, op(t, a, b)) + nntest.Probe(t, b)
			})
		})
	}
}

func TestLosses(t *testing.T) {
	p := nn.NewParams(1)
	x := nntest.Input(p, "x", 2, 2)
	targets := []float32{0, 1, 0.25, 1}
	nntest.Gradients(t, p, func(t *nn.Tape) float64 {
		return t.BCE(t.Param(x), targets, 2) + t.MSE(t.Param(x), targets, 0.5)
	})

	var tape nn.Tape
	tape.Reset(nil, nil)
	if got, want := tape.BCE(tape.Constant(1, 4, []float32{0, 0, 0, -200}), targets, 1), (3*math.Ln2+200)/4; math.Abs(got-want) > 1e-6 {
		t.Errorf("BCE = %v, want %v", got, want)
	}
	if got := tape.MSE(tape.Constant(1, 4, []float32{2, 1, 0.25, -1}), targets, 3); got != 6 {
		t.Errorf("MSE = %v, want 6", got)
	}
}

func TestKnownValues(t *testing.T) {
	p := nn.NewParams(1)
	linear := nn.NewLinear(p, "linear", 2, 2)
	copy(linear.Weight.In(p.Data), []float32{1, 2, 3, -4})
	copy(linear.Bias.In(p.Data), []float32{10, 0})
	var tape nn.Tape
	tape.Reset(p.Data, nil)
	x := tape.Constant(2, 2, []float32{1, 0, 1, 1})
	for name, c := range map[string]struct {
		got  *nn.Tensor
		want []float32
	}{
		"linear":      {linear.Forward(&tape, x), []float32{11, 2, 14, -2}},
		"add, relu":   {linear.ForwardAddReLU(&tape, x, x), []float32{12, 2, 15, 0}},
		"gather":      {tape.Gather(x, []int{1, -1, 0}), []float32{1, 1, 0, 0, 1, 0}},
		"concat":      {tape.ConcatCols(tape.SliceCols(x, 1, 2), x), []float32{0, 1, 0, 1, 1, 1}},
		"concat rows": {tape.ConcatRows(tape.SliceRows(x, 1, 2), x), []float32{1, 1, 1, 0, 1, 1}},
		"centre":      {tape.Add(x, tape.Scale(tape.MeanRows(x), -1)), []float32{0, -0.5, 0, 0.5}},
	} {
		if !slices.Equal(c.got.Data, c.want) {
			t.Errorf("%s = %v, want %v", name, c.got.Data, c.want)
		}
	}
}
