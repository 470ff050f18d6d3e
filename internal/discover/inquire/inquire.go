// Package inquire finds the questions about a graph that are most worth an expert's answer.
package inquire

import (
	"cmp"
	"context"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
)

const (
	draws = 200
	// mostEdges bounds the work, which grows with their square. Edges come strongest first.
	mostEdges = 80
	// An edge counts as settled if settledShare of at least leastDraws draws agree. That is stricter than
	// discovery's 0.8, which an edge at 0.75 would pass by chance.
	settledShare, leastDraws = 0.92, 15
)

// Question asks which way an undecided edge points.
type Question struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Settles is the expected number of other undecided edges that the answer directs.
	Settles float64 `json:"settles"`

	doubt float64
}

// The ways in which a drawn DAG may hold an edge.
const forward, backward, absent = 0, 1, 2

// Rank returns a question for each undecided edge, the most useful first. With A the answer, and DAGs drawn
// from the graph's probabilities, Settles = Σₐ P(A = a) · #{other edges whose direction the draws with A = a
// agree on}. It assumes that the expert knows the answer. Among equals,
// the likeliest link with the most even directions comes first.
func Rank(ctx context.Context, g *graph.Graph, constraints *graph.Constraints) ([]Question, error) {
	open := slices.DeleteFunc(slices.Clone(g.Edges), func(e graph.Edge) bool { return e.Decided })
	open = open[:min(len(open), mostEdges)]
	questions := make([]Question, len(open))
	if len(open) == 0 {
		return questions, nil
	}
	ways, err := drawWays(ctx, g, constraints, open)
	if err != nil {
		return nil, err
	}
	for asked, edge := range open {
		questions[asked] = Question{edge.From, edge.To, settledBy(ways, asked), min(edge.Probability, edge.Reverse)}
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(b.Settles+b.doubt, a.Settles+a.doubt) })
	return questions, nil
}

// drawWays returns how each draw holds each of the edges.
func drawWays(ctx context.Context, g *graph.Graph, constraints *graph.Constraints, edges []graph.Edge) ([][]int, error) {
	ways := make([][]int, draws)
	return ways, parallel.For(ctx, draws, func(draw int) error {
		dag, err := g.Draw(uint64(draw), constraints)
		if err != nil {
			return err
		}
		parents := dag.Parents()
		for _, edge := range edges {
			way := absent
			if slices.Contains(parents[edge.To], edge.From) {
				way = forward
			} else if slices.Contains(parents[edge.From], edge.To) {
				way = backward
			}
			ways[draw] = append(ways[draw], way)
		}
		return nil
	})
}

func settledBy(ways [][]int, asked int) float64 {
	counts := make([][3][3]int, len(ways[0])) // [edge][answer][the edge's own way]
	for _, drawn := range ways {
		for edge, way := range drawn {
			counts[edge][drawn[asked]][way]++
		}
	}
	var settled, answers int
	for _, answer := range []int{forward, backward} {
		given := counts[asked][answer][answer]
		answers += given
		for edge := range counts {
			one, other := counts[edge][answer][forward], counts[edge][answer][backward]
			if edge != asked && one+other >= leastDraws && float64(max(one, other)) >= settledShare*float64(one+other) {
				settled += given
			}
		}
	}
	return float64(settled) / float64(max(answers, 1))
}
