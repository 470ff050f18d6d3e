package condfip

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func shipped(t testing.TB) *Network {
	t.Helper()
	weights, err := os.ReadFile(filepath.Join(modelsFolder, "condfip", "weights.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	n, err := Load(weights)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestShippedWeightsRecoverKnownMechanisms(t *testing.T) {
	const known, rows, noise = 400, 600, 0.2
	n := shipped(t)
	for name, c := range map[string]struct {
		parents       int
		f             func(z []float64) float64
		plain, solved float64
	}{
		"a line":         {2, func(z []float64) float64 { return 0.8*z[0] - 0.5*z[1] }, 0.04, 0.04},
		"a wave":         {1, func(z []float64) float64 { return 1.3 * math.Sin(2*z[0]) }, 0.3, 0.12},
		"a product":      {2, func(z []float64) float64 { return z[0] * z[1] }, 0.5, 0.2},
		"a hub":          {30, func(z []float64) float64 { return floats.Sum(z) / 5.5 }, 0.09, 0.09},
		"unused parents": {6, func(z []float64) float64 { return 1.5 * math.Tanh(z[3]) }, 0.15, 0.1},
	} {
		parents, truth, child := normalColumns(1, c.parents, rows), make([]float64, rows), normalColumns(2, 1, rows)[0]
		z := make([]float64, c.parents)
		for s := range truth {
			for j := range z {
				z[j] = parents[j][s]
			}
			truth[s] = c.f(z)
			child[s] = truth[s] + noise*child[s]
		}
		embedding, err := n.EmbedNode(window(parents, 0, known), child[:known])
		if err != nil {
			t.Fatal(err)
		}
		m, err := n.Mechanism(embedding)
		if err != nil {
			t.Fatal(err)
		}
		plain, solved := estimates(t, m, parents, child, known)
		rmse := func(estimate []float64) float64 {
			return floats.Distance(estimate, truth[known:], 2) / math.Sqrt(rows-known)
		}
		t.Log(name, rmse(plain), rmse(solved))
		if !(rmse(plain) < c.plain && rmse(solved) < c.solved) {
			t.Errorf("%s: errors %.3f plain and %.3f solved, want below %v and %v", name, rmse(plain), rmse(solved), c.plain, c.solved)
		}
	}
}

func BenchmarkEmbedNode(b *testing.B) {
	n, columns := shipped(b), normalColumns(1, 3, 400)
	for b.Loop() {
		if _, err := n.EmbedNode(columns[1:], columns[0]); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	const rows = 1024
	_, mechanisms := mechanismsOf(b, shipped(b), normalColumns(1, len(diamond), 400), diamond)
	m, parents := mechanisms[3], normalColumns(2, 2, rows)
	prediction, features := make([]float64, rows), make([]float64, rows*m.Features())
	for b.Loop() {
		m.Predict(parents, prediction, features)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}
