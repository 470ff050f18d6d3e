package effect

import (
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
)

const graphDraws = 200

// Belief is what is known of the graph.
type Belief struct {
	Graph      *graph.Graph
	Discovered bool
	Knowledge  *graph.Knowledge
	// OutcomeLast states that the outcome causes nothing.
	OutcomeLast bool
}

// Graphs are equally likely DAGs, over which an effect is averaged.
type Graphs struct {
	Belief
	cause, outcome int
	constraints    *graph.Constraints
	dags           []scm.DAG
}

// Draw draws DAGs from a discovered graph's probabilities, or settles the doubtful edges of a supplied one.
func (b Belief) Draw(ctx context.Context, cause, outcome int, seed uint64) (*Graphs, error) {
	g, knowledge := *b.Graph, b.Knowledge
	if b.OutcomeLast {
		knowledge = withoutEffectsOf(knowledge, g.Variables, outcome)
	}
	constraints, err := knowledge.Resolve(g.Variables)
	if err != nil {
		return nil, err
	}
	count := graphDraws
	if b.Discovered {
		g.Probability = edgeProbabilities(g.Probability, constraints, outcome, b.OutcomeLast)
	} else {
		// A file's matrix may be older than its edges, which are what its author stands by.
		g.Probability = nil
		if !slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return !e.Decided || e.Doubt == graph.Circle }) {
			count = 1
		}
	}
	graphs := &Graphs{b, cause, outcome, constraints, make([]scm.DAG, count)}
	return graphs, parallel.For(ctx, count, func(i int) error {
		drawn, err := g.Draw(scm.GraphSeed(seed, i), constraints)
		if err != nil {
			return err
		}
		// A circle leaves open whether the link is a cause at all, as an undecided edge does its direction.
		random := seeds.Stream(seed, i)
		drawn.Edges = slices.DeleteFunc(drawn.Edges, func(e graph.Edge) bool {
			return e.Doubt == graph.Circle && !constraints.Required(e.From, e.To) && random.IntN(2) == 0
		})
		graphs.dags[i], err = scm.NewDAG(drawn)
		return err
	})
}

// likely groups the DAGs by the mechanisms on their paths.
func (g *Graphs) likely() ensemble {
	const mostLinked = 20 // each may need several fits
	return newEnsemble(g.dags, g.cause, g.outcome, mostLinked)
}

// Typical returns the DAG with a path that is most like the others, if any has one.
func (g *Graphs) Typical() (scm.DAG, bool) { return g.likely().Typical(g.cause, g.outcome) }

// graphOf returns a DAG with the hidden causes of the graph that it was drawn from.
func (g *Graphs) graphOf(dag scm.DAG) *graph.Graph {
	whole := &graph.Graph{Variables: g.Graph.Variables, Confounded: g.Graph.Confounded, Latent: g.Graph.Latent}
	for child, parents := range dag.Parents {
		for _, parent := range parents {
			whole.Edges = append(whole.Edges, graph.Edge{From: parent, To: child, Probability: 1, Decided: true})
		}
	}
	return whole
}

// causeStatedFirst reports whether knowledge keeps the outcome from causing the cause. A graph that was
// discovered with that knowledge and saved shows it by a probability of exactly 0 one way only.
func (g *Graphs) causeStatedFirst() bool {
	p := g.Graph.Probability
	return g.constraints.Forbidden(g.outcome, g.cause) || p != nil && p[g.outcome][g.cause] == 0 && p[g.cause][g.outcome] > 0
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
	kept := linalg.Square(len(p))
	for i := range p {
		for j := range p {
			linked := p[i][j] + p[j][i]
			switch {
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
