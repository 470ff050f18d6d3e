package pairnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
	"github.com/etio/etio/sim"
)

func revisedConfig() Config {
	config := tinyConfig
	config.Evidence, config.Knowledge = evidence.TraitsVersion, 0
	config.Reviser = ReviserConfig{Members: 1, Width: 4, Blocks: 1, Doubt: 0.1, YesNo: 2, Pace: 1}
	return config
}

// asRealTable leaves an example the labels that a real table would have.
func asRealTable(example Example) Example {
	example.origin = realTable
	example.labels = []label{
		{pair: example.labels[0].pair, state: forward, confounded: 1, yesNoEffect: true},
		{pair: example.labels[1].pair, state: backward, confounded: unknown},
		{pair: example.labels[2].pair, state: unknown, confounded: 0},
	}
	return example
}

func TestGradientOfTheRevisersLoss(t *testing.T) {
	task := newTestTask(revisedConfig())
	nntest.Jitter(task.Params(), 0.1)
	task.Params().Frozen = task.network.trunkEnd
	example := drawExamples(t, task, "gp-gauss", sim.Size{Variables: 3, Rows: 100}, 1)[0]
	for _, example := range []Example{example, asRealTable(example)} {
		nntest.Gradients(t, task.Params(), func(tape *nn.Tape) float64 { return task.Loss(tape, example, rand.New(rand.NewPCG(1, 2))) })
	}
}

func TestARealTableSaysNothingOfLinksOrOfUnlistedPairs(t *testing.T) {
	task := newTestTask(Config{Width: 8, Hidden: 8, Channels: 4, Blocks: 1})
	example := asRealTable(drawExamples(t, task, "gp-gauss", sim.Size{Variables: 3, Rows: 100}, 1)[0])
	example.labels[2].confounded = unknown
	p := nn.NewParams(1)
	logits := nntest.Input(p, "logits", len(example.in.From), logitCount)
	grads := make([]float32, len(p.Data))
	var tape nn.Tape
	tape.Reset(p.Data, grads)
	partialLoss(&tape, example, tape.Param(logits))
	tape.Backward()
	slopes := func(label int) []float32 {
		return logits.In(grads)[example.labels[label].pair*logitCount:][:logitCount]
	}
	if s := slopes(0); s[absentLogit] != 0 || s[edgeLogit] >= 0 || s[confoundedLogit] >= 0 {
		t.Errorf("a known order and hidden cause have the slopes %v", s)
	}
	if s := slopes(1); s[absentLogit] != 0 || s[edgeLogit] <= 0 || s[confoundedLogit] != 0 {
		t.Errorf("a known reverse order has the slopes %v", s)
	}
	if s := slopes(2); !slices.Equal(s, make([]float32, logitCount)) {
		t.Errorf("an unlisted pair has the slopes %v", s)
	}
}

func TestTheReviserKeepsLinksAndKnowledgeAndAddsNoHiddenCause(t *testing.T) {
	config := revisedConfig()
	config.Knowledge = 0.7
	task := newTestTask(config)
	nntest.Jitter(task.Params(), 0.3)
	var tape nn.Tape
	turned := 0.0
	for _, example := range drawExamples(t, task, "measurements", sim.Size{Variables: 4, Rows: 60}, 20) {
		tape.Reset(task.Params().Data, nil)
		plain := answer{in: example.in, opinion: task.network.forward(&tape, example.in)}
		revised := plain
		revised.revision = task.network.reviser.average(&tape, example.in, plain.opinion)
		for _, known := range example.labels {
			before, after := plain.states(known.pair), revised.states(known.pair)
			if after[none] != before[none] || math.Abs(after[none]+after[forward]+after[backward]-1) > 1e-12 ||
				before[forward]*before[backward] == 0 && after != before || revised.confounded(known.pair) > plain.confounded(known.pair) {
				t.Fatalf("%v became %v", before, after)
			}
			turned = max(turned, math.Abs(after[forward]-before[forward]))
		}
	}
	if turned < 0.01 {
		t.Errorf("no direction moved by more than %v", turned)
	}
}
