package nn_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

func TestAdamWFollowsItsFormula(t *testing.T) {
	p := nn.NewParams(1)
	matrix, bias := p.Add("matrix", 2, 1, nn.Fill(1)), p.Add("bias", 1, 1, nn.Fill(1))
	optimiser := nn.NewAdamW(p)
	optimiser.WeightDecay, optimiser.ClipNorm = 0.5, 2
	grads := make([]float32, len(p.Data))
	var mean, square float64
	decayed, spared := 1.0, 1.0
	for i, grad := range []float64{1, -30, 0.1} {
		matrix.In(grads)[0], bias.In(grads)[0] = float32(grad), float32(grad)
		if norm := optimiser.Step(p, grads, 0.1); math.Abs(norm-math.Sqrt2*math.Abs(grad)) > 1e-5 {
			t.Errorf("norm %v for two gradients of %v", norm, grad)
		}
		grad = max(grad, -math.Sqrt2)
		mean, square = 0.9*mean+0.1*grad, 0.999*square+0.001*grad*grad
		move := 0.1 * mean / (1 - math.Pow(0.9, float64(i+1))) / math.Sqrt(square/(1-math.Pow(0.999, float64(i+1))))
		decayed, spared = 0.95*decayed-move, spared-move
		if got := float64(matrix.In(p.Data)[0]); math.Abs(got-decayed) > 1e-5 {
			t.Errorf("step %d: weight %v, want %v", i, got, decayed)
		}
		if got := float64(bias.In(p.Data)[0]); math.Abs(got-spared) > 1e-5 {
			t.Errorf("step %d: bias %v, want %v", i, got, spared)
		}
	}

	before := slices.Clone(p.Data)
	grads[0] = float32(math.NaN())
	if norm := optimiser.Step(p, grads, 0.1); !math.IsNaN(norm) || optimiser.Steps != 3 || !slices.Equal(p.Data, before) {
		t.Error("a gradient that is not finite must be reported and change nothing")
	}
}

func TestMuonStepsAlongTheGradientsPolarFactor(t *testing.T) {
	for _, shape := range [][2]int{{9, 25}, {25, 9}} {
		p, source := nn.NewParams(1), nn.NewParams(2)
		weights := p.Add("w", shape[0], shape[1], nn.Fill(0))
		nntest.Input(source, "gradient", shape[0], shape[1])
		dense := func(flat []float32) *mat.Dense {
			m := mat.NewDense(shape[0], shape[1], nil)
			m.Apply(func(i, j int, _ float64) float64 { return float64(weights.In(flat)[i*shape[1]+j]) }, m)
			return m
		}
		for j := range shape[1] {
			source.Data[j] *= 30 // one direction dominates the gradient, and must not dominate the step
		}
		optimiser := nn.NewAdamW(p)
		optimiser.Muon = true
		optimiser.Step(p, source.Data, 1)

		// With gradient U·S·Vᵀ, and 0.2·√25 = 1, the step is about −U·Vᵀ.
		var svd mat.SVD
		var u, v, inner mat.Dense
		svd.Factorize(dense(source.Data), mat.SVDThin)
		svd.UTo(&u)
		svd.VTo(&v)
		inner.Product(u.T(), dense(p.Data), &v)
		for i := range 81 {
			got := inner.At(i/9, i%9)
			if i/9 == i%9 && (got < -1.25 || got > -0.65) || i/9 != i%9 && math.Abs(got) > 1e-3 {
				t.Errorf("%v: the step has %v at (%d, %d) in the gradient's singular basis", shape, got, i/9, i%9)
			}
		}
	}
}
