package pairnet

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

func newTestTask(c Config) *Task { return newTask(c, 1) }

func drawExamples(t testing.TB, task *Task, prior string, size sim.Size, count int) []Example {
	t.Helper()
	p, err := sim.Load(prior)
	if err != nil {
		t.Fatal(err)
	}
	var examples []Example
	for seed := uint64(0); len(examples) < count; seed++ {
		c, err := p.Draw(seed, size)
		if err != nil {
			t.Fatal(err)
		}
		example, err := task.Prepare(c, rand.New(rand.NewPCG(seed, 0)))
		if err == nil {
			examples = append(examples, example)
		} else if !errors.Is(err, train.ErrSkip) {
			t.Fatal(err)
		}
	}
	return examples
}

func BenchmarkLossAndGradient(b *testing.B) {
	task := newTestTask(defaultConfig)
	examples := drawExamples(b, task, "measurements", sim.Size{Rows: 200}, 64)
	grads, tokens := make([]float32, len(task.Params().Data)), 0
	var tape nn.Tape
	for i := 0; b.Loop(); i++ {
		example := examples[i%len(examples)]
		tape.Reset(task.Params().Data, grads)
		task.Loss(&tape, example, nil)
		tape.Backward()
		tokens += len(example.in.From)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(tokens), "ns/token")
}
