package pairnet

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
	"github.com/etio/etio/sim"
)

var tinyConfig = Config{Width: 8, Hidden: 8, Channels: 4, Blocks: 2, Knowledge: 1}

func TestGradientsOfTheOperations(t *testing.T) {
	in := drawExamples(t, newTestTask(tinyConfig), "gp-gauss", sim.Size{Variables: 12, Rows: 100}, 1)[0].in
	p := nn.NewParams(1)
	pairs, from, to := nntest.Input(p, "pairs", len(in.From), 12), nntest.Input(p, "from", 12, 3), nntest.Input(p, "to", 12, 3)
	for name, op := range map[string]func(*nn.Tape) *nn.Tensor{
		"triangle": func(t *nn.Tape) *nn.Tensor { return triangleProduct(t, t.Param(pairs), 4, in) },
		"pool":     func(t *nn.Tape) *nn.Tensor { return poolByNode(t, t.Param(pairs), 4, in) },
		"ends":     func(t *nn.Tape) *nn.Tensor { return sumEnds(t, t.Param(from), t.Param(to), in) },
		"fold":     func(t *nn.Tape) *nn.Tensor { return foldReverse(t, t.Param(pairs), in) },
	} {
		t.Run(name, func(t *testing.T) {
			nntest.Gradients(t, p, func(tape *nn.Tape) float64 { return nntest.Probe(tape, op(tape)) })
		})
	}
}

func TestGradientOfTheLoss(t *testing.T) {
	task := newTestTask(tinyConfig)
	example := drawExamples(t, task, "gp-gauss", sim.Size{Variables: 3, Rows: 100}, 1)[0]
	nntest.Jitter(task.Params(), 0.1)
	nntest.Gradients(t, task.Params(), func(tape *nn.Tape) float64 { return task.Loss(tape, example, nil) })
}

func TestTrianglesAreThoseOfTheSparsePairs(t *testing.T) {
	// 0, 1 and 2 form a triangle, and 3 hangs on 2.
	in := newInput(&evidence.Evidence{
		From: []int{0, 0, 1, 1, 2, 2, 2, 3}, To: []int{1, 2, 0, 2, 0, 1, 3, 2},
		Reverse: []int{2, 4, 0, 5, 1, 3, 7, 6}, First: []int{0, 2, 4, 7, 8},
	})
	want := []triangle{{0, 1, 5}, {1, 0, 3}, {2, 3, 4}, {3, 2, 1}, {4, 5, 2}, {5, 4, 0}}
	if !slices.Equal(in.triangles, want) {
		t.Errorf("got %v, want %v", in.triangles, want)
	}
}

func TestOnlyANetworkTrainedOnTheSecondScaleIsShownIt(t *testing.T) {
	prior, err := sim.Load("pnl-mixed")
	if err != nil {
		t.Fatal(err)
	}
	both := tinyConfig
	both.Unskewed = 0.5
	for columns, wantSame := range map[int]bool{2: true, 6: false} {
		c, err := prior.Draw(1, sim.Size{Variables: columns, Rows: 300})
		if err != nil {
			t.Fatal(err)
		}
		for row, x := range c.Table.Columns[0].Values {
			c.Table.Columns[0].Values[row] = math.Exp(x)
		}
		var answers [2][]float64
		for i, config := range []Config{tinyConfig, both} {
			task := newTestTask(config)
			nntest.Jitter(task.Params(), 0.1)
			prediction, err := task.network.Predict(t.Context(), c.Table, evidence.Options{}, 2)
			if err != nil {
				t.Fatal(err)
			}
			probability, _ := prediction.Matrices()
			answers[i] = slices.Concat(probability...)
		}
		if same := slices.Equal(answers[0], answers[1]); same != wantSame {
			t.Errorf("%d columns: the answers are the same: %v", columns, same)
		}
	}
}

func TestTrainingKnowledgeNeverContradictsTheAnswer(t *testing.T) {
	task := newTestTask(tinyConfig)
	var tape nn.Tape
	for i, example := range drawExamples(t, task, "measurements", sim.Size{Rows: 40}, 60) {
		tape.Reset(task.Params().Data, nil)
		logits := task.network.forward(&tape, example.in).logits
		for _, answer := range example.labels {
			states := example.in.states(logits, answer.pair)
			if states[answer.state] == 0 || math.Abs(states[0]+states[1]+states[2]-1) > 1e-12 {
				t.Fatalf("example %d: state %d of %v", i, answer.state, states)
			}
		}
	}
}
