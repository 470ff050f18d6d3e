package csiva

import (
	"path/filepath"
	"testing"

	"github.com/etio/etio/sim"
)

func TestShippedWeightsDecideOnlyWhatCanBeKnown(t *testing.T) {
	const tables = 20
	n := load(t, filepath.Join(modelsFolder, "csiva", "weights.safetensors"))
	for _, c := range []struct {
		prior string
		// The bounds are on the mean probability of the true direction, and of either.
		right, adjacent [2]float64
	}{
		{"pair-linear", [2]float64{0.8, 1}, [2]float64{0.95, 1}},
		{"pair-nonlinear", [2]float64{0.8, 1}, [2]float64{0.9, 1}},
		{"pair-pnl", [2]float64{0.8, 1}, [2]float64{0.9, 1}},
		{"pair-linear-gauss", [2]float64{0.4, 0.6}, [2]float64{0.95, 1}},
		{"pair-independent", [2]float64{0, 0}, [2]float64{0, 0.2}},
	} {
		var right, adjacent float64
		for seed := range uint64(tables) {
			pair := draw(t, c.prior, seed, sim.Size{Rows: 1000})
			p := answer(t, n, pair.Table)
			adjacent += p[0][1] + p[1][0]
			for _, edge := range pair.Truth.Edges {
				right += p[edge.From][edge.To]
			}
		}
		right, adjacent = right/tables, min(1, adjacent/tables)
		if right < c.right[0] || right > c.right[1] || adjacent < c.adjacent[0] || adjacent > c.adjacent[1] {
			t.Errorf("%s: true direction %.2f, want %v; an edge %.2f, want %v", c.prior, right, c.right, adjacent, c.adjacent)
		}
	}
}
