package indep

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
)

// misfit sums, over the claims that the rough test rejects, how far they fail. relabel maps the
// graph's variables to the table's.
func (d *data) misfit(claims []claim, relabel []int) float64 {
	const featurePairs = 16
	critical := math.Pow(distuv.UnitNormal.Quantile(Level/2/featurePairs/float64(max(countPairs(claims), 1))), 2)
	sum := 0.0
	for _, c := range claims {
		for _, score := range d.gram.scores(relabel[c.variable], d.withBatch(linalg.Pick(relabel, c.given)), linalg.Pick(relabel, c.others)) {
			sum += max(score-critical, 0)
		}
	}
	return sum
}

// compareWithShuffles moves the variables' names around g at random, as Eulig and others do. It returns
// how many such graphs differ from g in what they imply, and how many of those fit the data as well.
func (d *data) compareWithShuffles(ctx context.Context, g *graph.Graph, seed uint64) (shuffles, asGood int, err error) {
	claims, size := claimsOf(g), len(g.Variables)
	own := d.misfit(claims, linalg.Sequence(size))
	// Shuffling positions in the causal order gives the same graphs in any order of columns.
	order, heads := causalOrder(g, g.Parents(), confoundedWith(g)), arrowheads(g)
	misfits := make([]float64, min(max(2_000_000/(size*size), 20), 200))
	err = parallel.For(ctx, len(misfits), func(i int) error {
		relabel := make([]int, size)
		for from, to := range rand.New(rand.NewPCG(seed, uint64(i))).Perm(size) {
			relabel[order[from]] = order[to]
		}
		if misfits[i] = math.NaN(); !sameIndependences(heads, relabel) {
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

// arrowheads returns, for each variable, those whose edge or shared hidden cause points at it.
func arrowheads(g *graph.Graph) [][]int {
	heads := g.Parents()
	for v, partners := range confoundedWith(g) {
		heads[v] = append(heads[v], partners...)
	}
	return heads
}

// sameIndependences reports whether relabelling keeps a graph's links and colliders.
func sameIndependences(heads [][]int, relabel []int) bool {
	points := func(from, to int) bool { return slices.Contains(heads[to], from) }
	linked := func(a, b int) bool { return points(a, b) || points(b, a) }
	for to, sources := range heads {
		for _, from := range sources {
			collides := slices.ContainsFunc(sources, func(other int) bool { return other != from && !linked(other, from) })
			if !linked(relabel[from], relabel[to]) || collides && !points(relabel[from], relabel[to]) {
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
	least := d.misfit(claimsOf(g), linalg.Sequence(size))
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
				misfit = d.misfit(claimsOf(trial), linalg.Sequence(size))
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
