package csiva

import (
	"context"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

// fillPattern makes the numbers that bench/torch_csiva.py makes under that name.
func fillPattern(values []float32, name string, scale, shift float32) {
	state := crc32.ChecksumIEEE([]byte(name))
	for i := range values {
		state = 1664525*state + 1013904223
		values[i] = scale*(float32(state>>8)/(1<<24)-0.5) + shift
	}
}

func patternInput(rows, columns int) input {
	in := input{make([]float32, rows*columns), make([]float32, rows*columns), columns}
	fillPattern(in.cells, "cells", 4, 0)
	fillPattern(in.scores, "scores", 4, 0)
	return in
}

func mustBeNear(t *testing.T, name string, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d numbers, and %d in PyTorch", name, len(got), len(want))
	}
	var worst, largest float64
	for i := range want {
		worst, largest = max(worst, math.Abs(float64(got[i]-want[i]))), max(largest, math.Abs(float64(want[i])))
	}
	if !(worst <= 3e-4*largest+1e-9) {
		t.Errorf("%s differs from PyTorch by up to %.3g, in values of up to %.3g", name, worst, largest)
	}
}

func TestForwardAndBackwardMatchPyTorch(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Config            Config
		Rows              int
		Adjacency, Logits []float32
		Loss              float32
		Gradients         map[string][]float32
	}
	if err := yaml.Unmarshal(text, &cases); err != nil || len(cases) != 2 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		n, in := newNetwork(c.Config, 1), patternInput(c.Rows, 3)
		for _, entry := range n.params.Entries() {
			var shift float32
			if strings.HasSuffix(entry.Name, "gain") {
				shift = 1
			}
			fillPattern(entry.In(n.params.Data), entry.Name, 1, shift)
		}
		var tape nn.Tape
		tape.Reset(n.params.Data, nil)
		mustBeNear(t, "logits", n.decode(&tape, n.encode(&tape, in), c.Adjacency).Data, c.Logits)

		grads := make([]float32, len(n.params.Data))
		tape.Reset(n.params.Data, grads)
		mustBeNear(t, "loss", []float32{float32(n.loss(&tape, in, c.Adjacency))}, []float32{c.Loss})
		tape.Backward()
		for _, entry := range n.params.Entries() {
			mustBeNear(t, entry.Name, entry.In(grads), c.Gradients[entry.Name])
		}
		if len(c.Gradients) != len(n.params.Entries()) {
			t.Errorf("%d parameters, and %d in PyTorch", len(n.params.Entries()), len(c.Gradients))
		}
	}
}

var tiny = Config{Width: 8, Heads: 2, FeedForward: 6, EncoderLayers: 1, DecoderLayers: 1, Columns: 5, Auxiliary: 1, Inducing: 2}

// opinionated returns an untrained network whose answers vary with its input.
func opinionated() *Network {
	n := newNetwork(tiny, 1)
	nntest.Jitter(n.params, 0.4)
	return n
}

func TestBothOrdersAddsTheMirroredTable(t *testing.T) {
	n := opinionated()
	loss := func(cells, adjacency []float32) float64 {
		var tape nn.Tape
		tape.Reset(n.params.Data, nil)
		return (&Task{n}).Loss(&tape, Example{input{cells: cells, columns: 2}, adjacency}, nil)
	}
	want := loss([]float32{1, 2, -1, 0}, []float32{0, 1, 0, 0}) + loss([]float32{2, 1, 0, -1}, []float32{0, 0, 1, 0})
	n.config.BothOrders = true
	if got := loss([]float32{1, 2, -1, 0}, []float32{0, 1, 0, 0}); got != want {
		t.Errorf("loss %v, want %v", got, want)
	}
}

// enumerate scores every acyclic graph by teacher forcing.
func enumerate(n *Network, t *nn.Tape, encoded encoding) (marginals []float64, graphs int) {
	d, total := encoded.summary.Rows, 0.0
	marginals = make([]float64, d*d)
	for bits := range 1 << (d * d) {
		entries, cyclic := make([]float32, d*d), false
		for l := range entries {
			entries[l] = float32(bits >> l & 1)
		}
		for l, entry := range entries {
			cyclic = cyclic || entry == 1 && reaches(entries, d, l%d, l/d)
		}
		if cyclic {
			continue
		}
		mark := t.Mark()
		p := math.Exp(-t.BCE(n.decode(t, encoded, entries), entries, float64(d*d)))
		t.Release(mark)
		graphs, total = graphs+1, total+p
		for l, entry := range entries {
			marginals[l] += p * float64(entry)
		}
	}
	for l := range marginals {
		marginals[l] /= total
	}
	return marginals, graphs
}

func TestMarginalsAreThoseOfAllAcyclicGraphs(t *testing.T) {
	axial, moments := opinionated(), opinionatedMoments()
	for _, c := range []struct {
		n         *Network
		d, graphs int
		tolerance float64
	}{{axial, 2, 3, 1e-5}, {axial, 3, 25, 1e-5}, {moments, 3, 25, 1e-5}, {axial, 4, 543, 0.06}} {
		var tape nn.Tape
		tape.Reset(c.n.params.Data, nil)
		encoded := c.n.encode(&tape, patternInput(30, c.d))
		want, graphs := enumerate(c.n, &tape, encoded)
		got, err := c.n.marginals(context.Background(), &tape, encoded)
		if err != nil || graphs != c.graphs {
			t.Fatal(graphs, err)
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= c.tolerance }) {
			t.Errorf("%d columns: marginals %.3f, want %.3f", c.d, got, want)
		}
	}
}

func TestThinningIsUnbiased(t *testing.T) {
	const draws = 4000
	weights, random := []float64{0.05, 0.5, 0.1, 0.2, 0.15, 0}, rand.New(rand.NewPCG(1, 1))
	means := make([]float64, len(weights))
	for range draws {
		var graphs []partial
		for g, weight := range weights {
			graphs = append(graphs, partial{entries: []float32{float32(g)}, weight: weight})
		}
		kept := thin(graphs, 3, random)
		if len(kept) != 3 {
			t.Fatalf("kept %d of 6, want 3", len(kept))
		}
		for _, graph := range kept {
			means[int(graph.entries[0])] += graph.weight / draws
		}
	}
	if !slices.EqualFunc(means, weights, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
		t.Errorf("mean weights %.3f, want %v", means, weights)
	}
}

// BenchmarkStep times one training step. bench/training_step.py runs it beside PyTorch.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct {
		name         string
		config       Config
		tables, rows int
	}{
		{"small", Config{Width: 32, Heads: 2, FeedForward: 64, EncoderLayers: 3, DecoderLayers: 1, Columns: 2, Auxiliary: 1, Inducing: 16, CountRows: 1500}, 16, 400},
		{"published", Config{Width: 64, Heads: 8, FeedForward: 256, EncoderLayers: 8, DecoderLayers: 8, Columns: 2}, 1, 1500},
	} {
		b.Run(c.name, func(b *testing.B) {
			n, in, adjacency := newNetwork(c.config, 1), patternInput(c.rows, 2), []float32{0, 1, 0, 0}
			grads, optimiser := make([]float32, len(n.params.Data)), nn.NewAdamW(n.params)
			var tape nn.Tape
			step := func() {
				clear(grads)
				for range c.tables {
					tape.Reset(n.params.Data, grads)
					n.loss(&tape, in, adjacency)
					tape.Backward()
				}
				optimiser.Step(n.params, grads, 1e-5)
			}
			step()
			b.ReportAllocs()
			for b.Loop() {
				step()
			}
			b.ReportMetric(float64(n.params.Count()), "weights")
		})
	}
}
