package effect

import (
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
)

const (
	graphDraws = 200
	// Each distinct DAG with a path may need several fits.
	mostLinkedGraphs, mostCauseFirstGraphs = 20, 6
)

// Graphs are the DAGs over which an effect is averaged.
type Graphs struct {
	Likely ensemble
	// causeFirst is the same draws, altered so that the cause comes before the outcome. It may be empty.
	causeFirst ensemble
	// direct is a DAG that keeps the two apart, given an edge from one to the other. It may be empty.
	direct ensemble
}

// Belief is what is known of the graph.
type Belief struct {
	Graph      *graph.Graph
	Discovered bool
	Knowledge  *graph.Knowledge
	// OutcomeLast states that the outcome causes nothing.
	OutcomeLast bool
}

// Draw draws DAGs from a discovered graph's probabilities, or directs the undecided edges of a supplied one.
func (b Belief) Draw(ctx context.Context, q Question) (Graphs, error) {
	cause, outcome := q.Cause, q.Target.Variable
	g, knowledge := *b.Graph, b.Knowledge
	if b.OutcomeLast {
		knowledge = withoutEffectsOf(knowledge, g.Variables, outcome)
	}
	constraints, err := knowledge.Resolve(g.Variables)
	if err != nil {
		return Graphs{}, err
	}
	count := graphDraws
	if b.Discovered {
		g.Probability = edgeProbabilities(g.Probability, constraints, outcome, b.OutcomeLast)
	} else {
		// A file's matrix may be older than its edges, which are what its author stands by.
		g.Probability = nil
		if !slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return !e.Decided }) {
			count = 1
		}
	}
	draws := make([]scm.DAG, count)
	err = parallel.For(ctx, count, func(i int) error {
		drawn, err := g.Draw(scm.GraphSeed(q.Seed, i), constraints)
		if err == nil {
			draws[i], err = scm.NewDAG(drawn)
		}
		return err
	})
	if err != nil {
		return Graphs{}, err
	}

	graphs := Graphs{Likely: newEnsemble(draws, cause, outcome, mostLinkedGraphs)}
	if b.Discovered {
		var turned []scm.DAG
		for _, dag := range draws[:count/4] {
			if first, ok := dag.CauseFirst(cause, outcome, constraints); ok {
				turned = append(turned, first)
			}
		}
		graphs.causeFirst = newEnsemble(turned, cause, outcome, mostCauseFirstGraphs)
		if last := graphs.Likely[len(graphs.Likely)-1]; last.Apart {
			if joined, ok := last.CauseFirst(cause, outcome, constraints); ok {
				graphs.direct = newEnsemble([]scm.DAG{joined}, cause, outcome, 1)
			}
		}
	}
	return graphs, nil
}

func withoutEffectsOf(knowledge *graph.Knowledge, names []string, outcome int) *graph.Knowledge {
	var more graph.Knowledge
	if knowledge != nil {
		more = *knowledge
	}
	more.Forbidden = slices.Clone(more.Forbidden)
	for _, name := range names {
		if name != names[outcome] {
			more.Forbidden = append(more.Forbidden, graph.Link{From: names[outcome], To: name})
		}
	}
	return &more
}

// edgeProbabilities drops the many faint pairs, each of which would cost a fit of its own and move
// the answer little. If the outcome comes last, its links stay and all point into it.
func edgeProbabilities(p [][]float64, constraints *graph.Constraints, outcome int, outcomeLast bool) [][]float64 {
	const faint = 0.05
	kept := make([][]float64, len(p))
	for i := range p {
		kept[i] = make([]float64, len(p))
		for j := range p {
			switch linked := p[i][j] + p[j][i]; {
			case linked < faint || constraints.Forbidden(i, j):
			case outcomeLast && j == outcome:
				kept[i][j] = min(1, linked)
			default:
				kept[i][j] = p[i][j]
			}
		}
	}
	return kept
}
