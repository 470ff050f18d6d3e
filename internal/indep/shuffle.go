package indep

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/parallel"
)

// misfit sums, over the claims that the rough test rejects, how far they fail. relabel maps the
// graph's variables to the table's.
func (d *data) misfit(claims []claim, relabel []int) float64 {
	const featurePairs = 16
	critical := math.Pow(distuv.UnitNormal.Quantile(Level/2/featurePairs/float64(max(countPairs(claims), 1))), 2)
	sum := 0.0
	for _, c := range claims {
		for _, score := range d.gram.scores(relabel[c.variable], d.withBatch(pick(relabel, c.given)), pick(relabel, c.others)) {
			sum += max(score-critical, 0)
		}
	}
	return sum
}

// compareWithShuffles moves the variables' names around g at random (Eulig et al., 2023). It returns
// how many such graphs differ from g in what they imply, and how many of those fit the data as well.
func (d *data) compareWithShuffles(ctx context.Context, g *graph.Graph, seed uint64) (shuffles, asGood int, err error) {
	claims, size := claimsOf(g), len(g.Variables)
	own := d.misfit(claims, identity(size))
	// Shuffling positions in the causal order gives the same graphs in any order of columns.
	order := causalOrder(g, g.Parents())
	misfits := make([]float64, min(max(2_000_000/(size*size), 20), 200))
	err = parallel.For(ctx, len(misfits), func(i int) error {
		relabel := make([]int, size)
		for from, to := range rand.New(rand.NewPCG(seed, uint64(i))).Perm(size) {
			relabel[order[from]] = order[to]
		}
		if misfits[i] = math.NaN(); !sameIndependences(g, relabel) {
			misfits[i] = d.misfit(claims, relabel)
		}
		return nil
	})
	for _, misfit := range slices.DeleteFunc(misfits, math.IsNaN) {
		if shuffles++; misfit <= own {
			asGood++
		}
	}
	return shuffles, asGood, err
}

// sameIndependences reports whether relabelling keeps g's links and colliders.
func sameIndependences(g *graph.Graph, relabel []int) bool {
	parents := g.Parents()
	points := func(from, to int) bool { return slices.Contains(parents[to], from) }
	linked := func(a, b int) bool { return points(a, b) || points(b, a) }
	for _, edge := range g.Edges {
		from, to := relabel[edge.From], relabel[edge.To]
		if !linked(from, to) {
			return false
		}
		for _, other := range parents[edge.To] {
			if other != edge.From && !linked(other, edge.From) && !points(from, to) {
				return false
			}
		}
	}
	return true
}

// bestOrientation turns g's undecided edges one at a time while the fit gets no worse. It returns
// the best graph that it met, or nil if none beat g.
func (d *data) bestOrientation(ctx context.Context, g *graph.Graph) *graph.Graph {
	const passes = 3
	size := len(g.Variables)
	trials := 20_000_000 / (size * size)
	trial := &graph.Graph{Variables: g.Variables, Edges: slices.Clone(g.Edges), Confounded: g.Confounded}
	least := d.misfit(claimsOf(g), identity(size))
	var best *graph.Graph
	for range passes {
		for e, edge := range trial.Edges {
			if edge.Decided || trials == 0 || ctx.Err() != nil {
				continue
			}
			trials--
			trial.Edges[e].From, trial.Edges[e].To = edge.To, edge.From
			misfit := math.Inf(1)
			if _, cycle := trial.Order(); cycle == nil {
				misfit = d.misfit(claimsOf(trial), identity(size))
			}
			// Equivalent graphs differ a little under the rough test; the slack lets the search cross them.
			if misfit > 1.2*least {
				trial.Edges[e] = edge
			} else if misfit < least {
				least, best = misfit, &graph.Graph{Variables: g.Variables, Edges: slices.Clone(trial.Edges), Confounded: g.Confounded}
			}
		}
	}
	return best
}

func identity(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
