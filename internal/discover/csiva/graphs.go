package csiva

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
)

// mostGraphs exceeds the 25 acyclic graphs on three columns, so up to three the answer is exact.
const mostGraphs = 128

// partial is an adjacency matrix filled in up to some entry, with its probability.
type partial struct {
	entries []float32
	weight  float64
	past    *memory
}

// marginals returns the probability of each entry, given that the graph is acyclic. It grows every
// such graph entry by entry, and thins them at random whenever there are too many.
func (n *Network) marginals(ctx context.Context, t *nn.Tape, encoded encoding) ([]float64, error) {
	d, random := encoded.summary.Rows, rand.New(rand.NewPCG(1, 2))
	graphs, places := []partial{{entries: make([]float32, d*d), weight: 1}}, n.places(t, encoded)
	for l := range d * d {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		mark := t.Mark()
		logits := n.advance(t, graphs, l, places, encoded.summary)
		for g, graph := range graphs {
			// The bound keeps the total weight above zero whatever a network claims.
			odds := math.Exp(max(-50, min(50, float64(logits.Data[g]))))
			if math.IsNaN(odds) {
				return nil, errors.New("these csiva weights give no finite answer for the table")
			}
			graphs[g].weight /= 1 + odds
			if !reaches(graph.entries, d, l%d, l/d) {
				with := partial{slices.Clone(graph.entries), graph.weight * odds / (1 + odds), graph.past}
				with.entries[l] = 1
				graphs = append(graphs, with)
			}
		}
		t.Release(mark)
		normalise(graphs)
		graphs = thin(graphs, mostGraphs, random)
	}
	marginals := make([]float64, d*d)
	for _, graph := range graphs {
		for l, entry := range graph.entries {
			marginals[l] += graph.weight * float64(entry)
		}
	}
	return marginals, nil
}

// reaches reports whether a directed path, perhaps an empty one, leads from one column to another.
func reaches(entries []float32, d, from, to int) bool {
	seen := []int{from}
	for i := 0; i < len(seen); i++ {
		for child := range d {
			if entries[seen[i]*d+child] == 1 && !slices.Contains(seen, child) {
				seen = append(seen, child)
			}
		}
	}
	return slices.Contains(seen, to)
}

func normalise(graphs []partial) {
	total := 0.0
	for _, graph := range graphs {
		total += graph.weight
	}
	for g := range graphs {
		graphs[g].weight /= total
	}
}

// thin keeps at most limit graphs without biasing their weights (Fearnhead and Clifford 2003): the
// heavy ones stay as they are, and a systematic sample of the light ones shares the rest equally.
func thin(graphs []partial, limit int, random *rand.Rand) []partial {
	if len(graphs) <= limit {
		return graphs
	}
	slices.SortStableFunc(graphs, func(a, b partial) int { return cmp.Compare(b.weight, a.weight) })
	tails := make([]float64, len(graphs)+1)
	for g, graph := range slices.Backward(graphs) {
		tails[g] = tails[g+1] + graph.weight
	}
	heavy := 0
	for heavy < limit-1 && graphs[heavy].weight*float64(limit-heavy) >= tails[heavy] {
		heavy++
	}
	kept, share := graphs[:heavy], tails[heavy]/float64(limit-heavy)
	next := random.Float64() * share
	for _, graph := range graphs[heavy:] {
		if next -= graph.weight; next < 0 && len(kept) < limit {
			kept = append(kept, partial{graph.entries, share, graph.past})
			next += share
		}
	}
	return kept
}
