package pairnet

import (
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/sim"
)

func TestFamiliarityLearnsItsOwnPrior(t *testing.T) {
	task := newTestTask(Config{Width: 8, Hidden: 32, Channels: 4, Blocks: 1, Familiarity: 4})
	size := sim.Size{Variables: 4, Rows: 200}
	known, params, f := drawExamples(t, task, "linear-gauss", size, 330), task.Params(), task.network.familiarity
	grads, optimiser := make([]float32, len(params.Data)), nn.NewAdamW(params)
	var tape nn.Tape
	const steps = 6000
	for step := range steps {
		clear(grads)
		tape.Reset(params.Data, grads)
		f.loss(&tape, known[step%300].in)
		tape.Backward()
		optimiser.Step(params, grads, 0.01*(1-float64(step)/steps))
	}
	unfamiliarShare := func(examples []Example) (share float64) {
		for _, example := range examples {
			strangeness := make([]float64, size.Variables)
			tape.Reset(params.Data, nil)
			f.addStrangeness(&tape, example.in, strangeness)
			for _, s := range strangeness {
				if s > 0 {
					share += 1 / float64(size.Variables*len(examples))
				}
			}
		}
		return share
	}
	if own, other := unfamiliarShare(known[300:]), unfamiliarShare(drawExamples(t, task, "discrete", size, 30)); own > 0.02 || other < 0.9 {
		t.Errorf("unfamiliar: %.2f of fresh Gaussian columns, and %.2f of discrete ones", own, other)
	}
}

func TestDoubtLowersConfidenceAndKeepsEdgesAndKnowledge(t *testing.T) {
	// Column 0 is unfamiliar. 0 → 3 is required, and 4 → 0 forbidden.
	p := &Prediction{Pairs: []graph.Pair{
		{B: 1, Forward: 0.81, Reverse: 0.09}, {B: 2, Forward: 0.2, Reverse: 0.2}, {A: 1, B: 2, Forward: 0.95, Reverse: 0.01}, {B: 3, Forward: 1}, {B: 4, Forward: 0.9},
	}}
	p.doubt([]float64{1e-12, -1, -1, -1, -1})
	// Odds of 9 become odds of 3.
	for i, want := range [][2]float64{{0.75 * 0.75, 0.75 * 0.25}, {0.2, 0.2}, {0.95, 0.01}, {1, 0}, {0.75, 0}} {
		if pair := p.Pairs[i]; math.Abs(pair.Forward-want[0]) > 1e-9 || math.Abs(pair.Reverse-want[1]) > 1e-9 {
			t.Errorf("%+v, want %v", pair, want)
		}
	}
	if !slices.Equal(p.Unfamiliar, []int{0}) {
		t.Errorf("unfamiliar columns %v", p.Unfamiliar)
	}
}
