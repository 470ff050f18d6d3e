package report

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
)

const (
	graphDraws = 200
	// Each further orientation of the undecided edges costs a model of its own.
	orientationDraws, mostOrientations = 24, 3
)

// whatIf is an outcome's response to setting a cause.
type whatIf struct {
	Cause   int `json:"cause"`
	Outcome int `json:"outcome"`
	*curve
}

// pathProbabilities returns, for each pair, the share of the possible DAGs with a directed path.
func pathProbabilities(model *etio.Model, options etio.DiscoverOptions) ([][]float64, error) {
	g := model.Graph()
	constraints, err := options.Knowledge.Resolve(g.Variables)
	if err != nil {
		return nil, err
	}
	drawDAG := g.Orient
	if model.Discovered() {
		drawDAG = g.Draw
	}
	shares := square(len(g.Variables))
	for i := range uint64(graphDraws) {
		dag, err := drawDAG(options.Seed*graphDraws+i, constraints)
		if err != nil {
			return nil, err
		}
		for _, pair := range paths(dag) {
			shares[pair[0]][pair[1]]++
		}
	}
	for _, row := range shares {
		for j := range row {
			row[j] /= graphDraws
		}
	}
	return shares, nil
}

// paths lists the causes and outcomes that a directed path joins.
func paths(dag *graph.Graph) [][2]int {
	var pairs [][2]int
	for cause := range dag.Variables {
		for outcome, reached := range dag.Descendants(cause) {
			if reached {
				pairs = append(pairs, [2]int{cause, outcome})
			}
		}
	}
	return pairs
}

// whatIfs returns a curve for every pair with a path. So as not to favour the placeholder directions
// of undecided edges, it goes on to the pairs that other directions would join.
func whatIfs(ctx context.Context, model *etio.Model, options Options, columns []column) ([]whatIf, error) {
	if model.Table().Design.Time != nil {
		return []whatIf{}, nil // an effect in a series is no single curve
	}
	var orientations []*graph.Graph
	for i := range uint64(orientationDraws) {
		dag, err := model.Graph().Orient(options.Fit.Discover.Seed*orientationDraws+i, nil) // knowledge has decided all that it can
		if err != nil {
			return nil, err
		}
		orientations = append(orientations, dag)
	}
	found, covered := []whatIf{}, map[[2]int]bool{}
	uncovered := func(dag *graph.Graph) [][2]int {
		return slices.DeleteFunc(paths(dag), func(pair [2]int) bool { return covered[pair] })
	}
	for round := 0; ; round++ {
		pairs := uncovered(model.Graph())
		curves, err := curvesOf(ctx, model, pairs, columns, options.Progress)
		if err != nil {
			return nil, err
		}
		found = append(found, curves...)
		for _, pair := range pairs {
			covered[pair] = true
		}
		next := slices.MaxFunc(orientations, func(a, b *graph.Graph) int { return len(uncovered(a)) - len(uncovered(b)) })
		if round == mostOrientations || len(uncovered(next)) == 0 {
			return found, nil
		}
		fit := options.Fit
		fit.Graph, fit.OnDemand = next, true
		if model, err = etio.Fit(ctx, model.Table(), fit); err != nil {
			return nil, err
		}
	}
}

// curvesOf returns the curves of the given pairs, which are in order of their causes.
func curvesOf(ctx context.Context, model *etio.Model, pairs [][2]int, columns []column, progress func(string, int, int)) ([]whatIf, error) {
	causes := slices.CompactFunc(slices.Clone(pairs), func(a, b [2]int) bool { return a[0] == b[0] })
	found := make([][]whatIf, len(causes))
	var done atomic.Int64
	err := parallel.For(ctx, len(causes), func(i int) error {
		cause := causes[i][0]
		curves, err := model.Curves(ctx, columns[cause].Name)
		for _, source := range curves {
			outcome := slices.IndexFunc(columns, func(c column) bool { return c.Name == source.Outcome })
			if slices.Contains(pairs, [2]int{cause, outcome}) {
				found[i] = append(found[i], whatIf{cause, outcome, newCurve(source, &columns[cause], &columns[outcome])})
			}
		}
		progress("what-if curves", int(done.Add(1)), len(causes))
		return err
	})
	return slices.Concat(found...), err
}
