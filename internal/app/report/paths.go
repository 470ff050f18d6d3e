package report

import (
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
)

const graphDraws = 200

// pair is a cause and an outcome.
type pair [2]int

// pathProbabilities returns, for each pair, the share of the possible DAGs with a directed path.
func pathProbabilities(model *etio.Model, seed uint64) ([][]float64, error) {
	g := model.Graph()
	constraints, err := model.Knowledge().Resolve(g.Variables)
	if err != nil {
		return nil, err
	}
	drawDAG := g.Orient
	if model.Discovered() {
		drawDAG = g.Draw
	}
	shares := linalg.Square(len(g.Variables))
	for i := range uint64(graphDraws) {
		dag, err := drawDAG(seed*graphDraws+i, constraints)
		if err != nil {
			return nil, err
		}
		for _, joined := range paths(dag) {
			shares[joined[0]][joined[1]]++
		}
	}
	for _, row := range shares {
		for j := range row {
			row[j] /= graphDraws
		}
	}
	return shares, nil
}

// paths lists the pairs that a directed path joins, in order of their causes.
func paths(dag *graph.Graph) []pair {
	var pairs []pair
	for cause := range dag.Variables {
		for outcome, reached := range dag.Descendants(cause) {
			if reached {
				pairs = append(pairs, pair{cause, outcome})
			}
		}
	}
	return pairs
}

// turned returns a DAG in which as many as can be of the wanted pairs, each an undecided edge of g the other
// way round, are edges. The other undecided edges keep their directions unless that would close a cycle.
func turned(g *graph.Graph, wanted []pair) *graph.Graph {
	dag := &graph.Graph{Variables: g.Variables, Confounded: g.Confounded, Latent: g.Latent}
	link := func(from, to int) {
		if dag.Descendants(to)[from] {
			from, to = to, from
		}
		dag.Edges = append(dag.Edges, graph.Edge{From: from, To: to, Probability: 1, Decided: true})
	}
	for _, edge := range g.Edges {
		if edge.Decided {
			link(edge.From, edge.To)
		}
	}
	for _, ends := range wanted {
		link(ends[0], ends[1])
	}
	for _, edge := range g.Edges {
		if !edge.Decided && !slices.Contains(wanted, pair{edge.To, edge.From}) {
			link(edge.From, edge.To)
		}
	}
	return dag
}
