package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

func TestMomentsOfKnownColumns(t *testing.T) {
	var tape nn.Tape
	x := tape.Constant(2, 4, []float32{1, 2, 7, 0, 3, -2, 7, 2})
	standard, stats := tape.Standardise(x)
	for _, c := range []struct{ got, want []float32 }{
		{standard.Data, []float32{-1, 1, 0, -1, 1, -1, 0, 1}},
		{stats.Data[:4], []float32{2, 0, 0, math.Ln2}},
		{tape.OuterMean(x, 2).Data, []float32{5, -2, -2, 4, 14, 3, 0, -2, 14, 0, 3, -2, 49, 7, 7, 2}},
	} {
		if !slices.EqualFunc(c.got, c.want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestGradientsOfMoments(t *testing.T) {
	p := nn.NewParams(1)
	x := nntest.Input(p, "x", 11, 6)
	nntest.Gradients(t, p, func(tape *nn.Tape) float64 {
		standard, stats := tape.Standardise(tape.Param(x))
		return nntest.Probe(tape, standard) + nntest.Probe(tape, stats) + nntest.Probe(tape, tape.OuterMean(tape.Param(x), 3))
	})
}
