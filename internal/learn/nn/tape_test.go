package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

// transformer is one pre-norm block over the first rows of a fixed input.
type transformer struct {
	params    *nn.Params
	input     nn.Param
	norm      nn.LayerNorm
	attention nn.MultiHead
	mlp       nn.MLP
}

func newTransformer() transformer {
	p := nn.NewParams(1)
	return transformer{
		p, nntest.Input(p, "input", 128, 16), nn.NewLayerNorm(p, "norm", 16),
		nn.NewMultiHead(p, "attention", 16, 32), nn.NewMLP(p, "mlp", 32, 24, 16),
	}
}

func (m transformer) forward(t *nn.Tape, rows int) *nn.Tensor {
	x := t.SliceRows(t.Param(m.input), 0, rows)
	for _, axis := range [2]nn.Sequences{nn.Consecutive(rows/2, 2), nn.Interleaved(2, rows/2)} {
		normed := m.norm.Forward(t, x)
		x = m.attention.Forward(t, normed, normed, x, nn.Pattern{Heads: 2, Queries: axis, Keys: axis})
	}
	return m.mlp.ForwardAdd(t, t.ConcatCols(x, t.SiLU(x)), x)
}

func (m transformer) gradient(t *nn.Tape, rows int, grads []float32, weight float32) {
	t.Reset(m.params.Data, grads)
	out := m.forward(t, rows)
	t.MSE(out, m.params.Data[:len(out.Data)], 1)
	t.BackwardScaled(weight)
}

func TestATransformerHasTheRightGradient(t *testing.T) {
	m := newTransformer()
	nntest.Gradients(t, m.params, func(t *nn.Tape) float64 { return nntest.Probe(t, m.forward(t, 20)) })
}

func TestSteadyStepsOfVaryingShapeDoNotAllocate(t *testing.T) {
	m := newTransformer()
	grads, optimiser := make([]float32, len(m.params.Data)), nn.NewAdamW(m.params)
	optimiser.Muon = true
	var tape nn.Tape
	steps := func() {
		for _, rows := range [...]int{20, 128, 4, 90} {
			clear(grads)
			m.gradient(&tape, rows, grads, 1)
			optimiser.Step(m.params, grads, 1e-3)
		}
	}
	steps()
	if allocations := testing.AllocsPerRun(5, steps); allocations > 0 && !raceDetector {
		t.Errorf("%v allocations in four steps", allocations)
	}
}

func TestGradientsDoNotDependOnWhatTheTapeDidBefore(t *testing.T) {
	m := newTransformer()
	fresh, reused := make([]float32, len(m.params.Data)), make([]float32, len(m.params.Data))
	m.gradient(new(nn.Tape), 50, fresh, 1)
	var tape nn.Tape
	m.gradient(&tape, 128, reused, 1)
	clear(reused)
	m.gradient(&tape, 50, reused, 4)
	for i := range fresh {
		if reused[i] != 4*fresh[i] {
			t.Fatalf("gradient %d is %v, want exactly 4 × %v", i, reused[i], fresh[i])
		}
	}
}

func TestInferenceInChunksNeedsRoomForOneChunk(t *testing.T) {
	m := newTransformer()
	var tape nn.Tape
	tape.Reset(m.params.Data, nil)
	start := tape.Mark()
	want := slices.Clone(m.forward(&tape, 128).Data)
	var held int
	for round := range 40 {
		if round == 2 {
			held = tape.Held()
		}
		kept := tape.Keep(start, m.forward(&tape, 128))
		mark := tape.Mark()
		m.forward(&tape, 64)
		tape.Release(mark)
		if !slices.Equal(kept.Data, want) {
			t.Fatal("a kept tensor changed")
		}
	}
	if tape.Held() != held {
		t.Errorf("the arena grew from %d to %d numbers", held, tape.Held())
	}
}

func TestAttentionHoldsNoSquareMatrix(t *testing.T) {
	const rows = 2000
	p := nn.NewParams(1)
	x := nntest.Input(p, "x", rows, 4)
	var tape nn.Tape
	tape.Reset(p.Data, make([]float32, len(p.Data)))
	all, q := nn.Consecutive(1, rows), tape.Param(x)
	nntest.Probe(&tape, tape.Attention(q, q, q, nn.Pattern{Heads: 1, Queries: all, Keys: all}))
	tape.Backward()
	if tape.Held() > rows*rows/4 {
		t.Errorf("the arena holds %d numbers for %d rows", tape.Held(), rows)
	}
}

func TestInitialWeightsDependOnSeedAndNameAlone(t *testing.T) {
	draw := func(seed uint64, names ...string) []float32 {
		p := nn.NewParams(seed)
		var last nn.Param
		for _, name := range names {
			last = p.Add(name, 50, 100, nn.Normal(2))
		}
		return last.In(p.Data)
	}
	values := draw(1, "w")
	if !slices.Equal(values, draw(1, "v", "w")) || slices.Equal(values, draw(2, "w")) || slices.Equal(values, draw(1, "v")) {
		t.Error("the draws are not a function of seed and name")
	}
	variance := 0.0
	for _, value := range values {
		variance += float64(value*value) / float64(len(values))
	}
	if math.Abs(variance-4) > 0.3 {
		t.Errorf("variance %v, want 4", variance)
	}
}
