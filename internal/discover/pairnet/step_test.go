package pairnet

import (
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/sim"
)

// BenchmarkStep times one training step of the shipped network, on tables of 7 columns, which is
// about the mean of its prior. bench/training_step.py runs it beside PyTorch.
func BenchmarkStep(b *testing.B) {
	const tables, columns = 72, 7
	task := newTestTask(Config{Width: 80, Hidden: 160, Channels: 32, Blocks: 5})
	examples := drawExamples(b, task, "linear-gauss", sim.Size{Variables: columns, Rows: 100}, tables)
	for _, example := range examples {
		if tokens := len(example.in.From); tokens != columns*(columns-1) {
			b.Fatalf("a table has %d tokens, and the PyTorch version takes every pair", tokens)
		}
	}
	params := task.Params()
	grads, optimiser := make([]float32, len(params.Data)), nn.NewAdamW(params)
	var tape nn.Tape
	step := func() {
		clear(grads)
		for _, example := range examples {
			tape.Reset(params.Data, grads)
			task.Loss(&tape, example, nil)
			tape.Backward()
		}
		optimiser.Step(params, grads, 1e-5)
	}
	step()
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(params.Count()), "weights")
}
