package indep

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// Unrolled is a series whose rows each hold a step and its past. Column lag·d + v of Table holds variable v of the d,
// for each lag from 0 to Lags. More columns may follow.
type Unrolled struct {
	Table *table.Table
	Lags  int
	// Besides lists, for each variable, the columns that it depends on whatever the graph, such as its own past.
	Besides [][]int
}

// CheckSeries is [Check] for the graph of a series: each variable is also independent of the others' past, given its causes.
func CheckSeries(ctx context.Context, u Unrolled, g *graph.Graph, seed uint64) (*Result, error) {
	d, err := newData(ctx, u.Table, seed)
	if err != nil {
		return nil, err
	}
	size := len(g.Variables)
	own := u.claims(g, linalg.Sequence(size))
	result, err := d.testClaims(ctx, u.claims(g, linalg.Sequence(size)))
	if err != nil {
		return nil, err
	}
	result.Rows = d.rows
	same := linalg.Sequence(len(u.Table.Columns))
	ownMisfit, links := d.misfit(own, same), linksOf(g, same)
	misfits := make([]float64, min(max(500_000/(size*size*u.Lags), 20), 200))
	err = parallel.For(ctx, len(misfits), func(i int) error {
		relabel := rand.New(rand.NewPCG(seed, uint64(i))).Perm(size)
		misfits[i] = math.NaN()
		if !slices.Equal(linksOf(g, relabel), links) {
			misfits[i] = d.misfit(u.claims(g, relabel), same)
		}
		return nil
	})
	for _, misfit := range slices.DeleteFunc(misfits, math.IsNaN) {
		result.Shuffles++
		if misfit <= ownMisfit {
			result.AsGood++
		}
	}
	return result, err
}

// linksOf lists a relabelled graph's edges in order, those within a step without their directions.
func linksOf(g *graph.Graph, relabel []int) [][3]int {
	var links [][3]int
	for _, edge := range g.Edges {
		links = append(links, [3]int{min(relabel[edge.From], relabel[edge.To]), max(relabel[edge.From], relabel[edge.To])})
	}
	for _, edge := range g.Lagged {
		if edge.From != edge.To {
			links = append(links, [3]int{relabel[edge.From], relabel[edge.To], edge.Lag})
		}
	}
	slices.SortFunc(links, func(a, b [3]int) int { return slices.Compare(a[:], b[:]) })
	return links
}

// claims returns those of g with variable v moved to relabel[v].
func (u Unrolled) claims(g *graph.Graph, relabel []int) []claim {
	size := len(g.Variables)
	pasts := make([][]int, size)
	for v := range pasts {
		pasts[v] = slices.Clone(u.Besides[relabel[v]])
	}
	for _, edge := range g.Lagged {
		pasts[edge.To] = append(pasts[edge.To], edge.Lag*size+relabel[edge.From])
	}
	claims := make([]claim, size)
	for v, parents := range g.Parents() {
		claims[v].given = parents
	}
	for _, c := range claimsOf(g) {
		claims[c.variable] = c
	}
	confounded := confoundedWith(g)
	for v, c := range claims {
		given := slices.Concat(linalg.Pick(relabel, c.given), pasts[v])
		for _, w := range c.given {
			// A variable that shares a hidden cause, or may be the effect instead, brings its own causes along.
			undecided := slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return e.From == w && e.To == v && !e.Decided })
			if undecided || confounded[v] != nil && confounded[w] != nil {
				given = append(given, pasts[w]...)
			}
		}
		given = slices.Compact(slices.Sorted(slices.Values(given)))
		others := linalg.Pick(relabel, c.others)
		for column := size; column < (u.Lags+1)*size; column++ {
			w := slices.Index(relabel, column%size)
			// A hidden cause may have a memory, and an undecided edge may point the other way.
			excused := slices.Contains(confounded[v], w) || slices.ContainsFunc(g.Edges, func(e graph.Edge) bool {
				return e.From == v && !e.Decided && (e.To == w || slices.Contains(pasts[e.To], column))
			})
			if w != v && !excused && !slices.Contains(given, column) {
				others = append(others, column)
			}
		}
		claims[v] = claim{relabel[v], given, others}
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return len(c.others) == 0 })
}
