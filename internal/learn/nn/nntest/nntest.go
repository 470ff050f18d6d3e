// Package nntest checks the gradients of operations and models against finite differences.
package nntest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
)

const (
	probesPerParam = 24
	tolerance      = 0.01
)

// Input declares a standard normal tensor, so that Gradients checks the gradient with respect to it.
func Input(p *nn.Params, name string, rows, cols int) nn.Param {
	return p.Add(name, rows, cols, nn.Normal(1))
}

// Jitter adds noise to every weight, so that none sits at a special value such as a zero bias.
func Jitter(p *nn.Params, deviation float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, entry := range p.Entries() {
		values := entry.In(p.Data)
		for i := range values {
			values[i] += float32(deviation * random.NormFloat64())
		}
	}
}

// Probe records and returns a loss that weighs every element of x by a fixed random number.
func Probe(t *nn.Tape, x *nn.Tensor) float64 {
	random := rand.New(rand.NewPCG(3, 4))
	weights, total := t.Floats(len(x.Data)), 0.0
	for i, value := range x.Data {
		weights[i] = float32(random.NormFloat64())
		total += float64(weights[i]) * float64(value)
	}
	t.Loss(x, weights)
	return total
}

// Gradients fails the test unless the gradient that Backward gives for loss agrees with central
// differences, at up to 24 weights of every parameter, to 1% of that parameter's largest gradient
// plus rounding. The tape is dirtied first, so that reading unset memory shows.
func Gradients(test testing.TB, p *nn.Params, loss func(t *nn.Tape) float64) {
	test.Helper()
	var tape nn.Tape
	grads := make([]float32, len(p.Data))
	tape.Reset(p.Data, grads)
	for range 64 {
		dirty := tape.Floats(1 << 10)
		for i := range dirty {
			dirty[i] = float32(math.NaN())
		}
	}
	tape.Reset(p.Data, grads)
	value := loss(&tape)
	tape.Backward()

	lossAt := func(index int, weight float32) float64 {
		defer func(old float32) { p.Data[index] = old }(p.Data[index])
		p.Data[index] = weight
		tape.Reset(p.Data, nil)
		return loss(&tape)
	}
	random := rand.New(rand.NewPCG(5, 6))
	for _, entry := range p.Entries() {
		largest := 0.0
		for _, grad := range entry.In(grads) {
			largest = max(largest, math.Abs(float64(grad)))
		}
		allowed := tolerance*largest + 1e-4*(1+math.Abs(value))
		size := entry.Rows * entry.Cols
		for _, i := range random.Perm(size)[:min(size, probesPerParam)] {
			index := entry.Offset + i
			// A long step may cross a kink and a short one drowns in rounding: one must agree.
			// The last two are one-sided, for a weight that sits right beside a kink.
			agrees, numeric := false, 0.0
			for _, step := range [][2]float32{{3e-3, 3e-3}, {2e-2, 2e-2}, {1e-3, 1e-3}, {2e-4, 2e-4}, {1e-3, 0}, {0, 1e-3}} {
				above, below := p.Data[index]+step[0], p.Data[index]-step[1]
				numeric = (lossAt(index, above) - lossAt(index, below)) / float64(above-below)
				if agrees = math.Abs(numeric-float64(grads[index])) <= allowed; agrees {
					break
				}
			}
			if !agrees {
				test.Errorf("%s[%d]: backward gives %.5g, finite differences %.5g", entry.Name, i, grads[index], numeric)
				break
			}
		}
	}
}
