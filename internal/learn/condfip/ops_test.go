package condfip

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

// diamond has a root, nodes of one and two parents, and a hub.
var diamond = [][]int{{}, {0}, {0}, {1, 2}, {0, 1, 2, 3}}

func normals(seed uint64, count int) []float32 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestGradientsOfOperations(test *testing.T) {
	const variables, rows, width = 5, 7, 6
	p := nn.NewParams(1)
	cellsA, cellsB, cellsC := nntest.Input(p, "a", variables*rows, width), nntest.Input(p, "b", variables*rows, width), nntest.Input(p, "c", variables*rows, width)
	codesA, codesB := nntest.Input(p, "codes a", variables, width), nntest.Input(p, "codes b", variables, width)
	modulation, column := nntest.Input(p, "modulation", variables, modulationParts*width), nntest.Input(p, "column", variables*rows, 1)
	norm := nn.NewLayerNorm(p, "norm", width)
	nntest.Jitter(p, 0.3)
	values := func(t *nn.Tape) *nn.Tensor { return t.Constant(variables, rows, normals(2, variables*rows)) }

	for name, operation := range map[string]func(t *nn.Tape) *nn.Tensor{
		"DAG attention": func(t *nn.Tape) *nn.Tensor {
			return dagAttention(t, t.Param(cellsA), t.Param(cellsB), t.Param(cellsC), diamond, 2)
		},
		"adaptive norm": func(t *nn.Tape) *nn.Tensor {
			return adaptiveNorm(t, t.Param(cellsA), norm, t.Param(modulation), feedShift)
		},
		"gated sum": func(t *nn.Tape) *nn.Tensor {
			return addGated(t, t.Param(cellsA), t.Param(cellsB), t.Param(modulation), feedGate)
		},
		"tokens":     func(t *nn.Tape) *nn.Tensor { return embedValues(t, values(t), t.Param(codesA), t.Param(codesB)) },
		"weigh rows": func(t *nn.Tape) *nn.Tensor { return weighRows(t, values(t), t.SliceRows(t.Param(cellsA), 0, rows)) },
		"spread":     func(t *nn.Tape) *nn.Tensor { return spread(t, values(t), t.Param(codesA)) },
		"dot rows":   func(t *nn.Tape) *nn.Tensor { return dotRows(t, t.Param(cellsA), t.SliceRows(t.Param(codesA), 1, 2)) },
		"max rows":   func(t *nn.Tape) *nn.Tensor { return maxRows(t, t.Param(cellsA)) },
		"ridge":      func(t *nn.Tape) *nn.Tensor { return ridge(t, t.Param(cellsA), t.Param(column), normals(3, 20)) },
		"dropout": func(t *nn.Tape) *nn.Tensor {
			return pass{t, 0.3, rand.New(rand.NewPCG(4, 0))}.drop(t.Param(cellsA))
		},
	} {
		test.Run(name, func(test *testing.T) {
			nntest.Gradients(test, p, func(t *nn.Tape) float64 { return nntest.Probe(t, operation(t)) })
		})
	}
	test.Run("root loss", func(test *testing.T) {
		nntest.Gradients(test, p, func(t *nn.Tape) float64 {
			return rootLoss(t, t.Param(column), normals(5, variables*rows), rows, 3)
		})
	})
}

func TestAttentionWeightsSumToAtMostOne(t *testing.T) {
	log := func(x float64) float32 { return float32(math.Log(x)) }
	// Two parents in four rows: a sum below 1, above 1, and scores that would overflow or vanish.
	scores := []float32{log(0.2), log(3), 1000, -1000, log(0.3), log(1), 1000, -1000}
	full := make([]float32, 4)
	cappedSoftmax(scores, full, make([]float32, 8))
	for i, want := range []float32{0.2, 0.75, 0.5, 0, 0.3, 0.25, 0.5, 0} {
		if !(math.Abs(float64(scores[i]-want)) < 1e-6) {
			t.Errorf("weight %d is %v, want %v", i, scores[i], want)
		}
	}
	if want := []float32{0, 1, 1, 0}; !slices.Equal(full, want) {
		t.Errorf("full is %v, want %v", full, want)
	}
}

func TestRidgeShrinksByOnePseudoRow(t *testing.T) {
	var tape nn.Tape
	tape.Reset(nil, nil)
	// A constant feature and three rows that lie 2 above the prior: β = 3·2/(3 + 1).
	out := ridge(&tape, tape.Constant(4, 1, []float32{1, 1, 1, 1}), tape.Constant(4, 1, []float32{0, 1, 2, 10}), []float32{2, 3, 4})
	if want := []float32{11.5}; !slices.Equal(out.Data, want) {
		t.Errorf("got %v, want %v", out.Data, want)
	}
}
