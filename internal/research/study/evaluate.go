package study

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

// finder returns a table's graph, over the table's columns in their order.
type finder func(ctx context.Context, t *table.Table) (*graph.Graph, error)

// evaluate scores find on all of a set of real tables, or on that many simulated ones.
func evaluate(ctx context.Context, find finder, set testSet, simulated int) (score, error) {
	count := cmp.Or(set.count, simulated)
	distances, beliefs := make([]float64, count), make([]float64, count)
	err := parallel.For(ctx, count, func(index int) error {
		c, err := set.draw(index)
		if err != nil {
			return err
		}
		found, err := find(ctx, c.Table)
		if err != nil {
			return fmt.Errorf("test table %d: %w", index+1, err)
		}
		distances[index], beliefs[index] = compare(found, c.Truth)
		return nil
	})
	if err != nil {
		return score{}, err
	}
	result, belief := summarise(distances), stat.Mean(beliefs, nil)
	result.Belief = &belief
	return result, nil
}

// compare returns the structural Hamming distance, in which a missing, extra or reversed edge counts
// 1, and the mean probability that found gives to the true state of a pair. As in the paper every
// edge is forced into a direction, so an undecided one takes the likelier.
func compare(found, truth *graph.Graph) (distance, belief float64) {
	d := len(truth.Variables)
	adjacency := func(g *graph.Graph) []bool {
		matrix := make([]bool, d*d)
		for _, edge := range g.Edges {
			if !edge.Decided && edge.Reverse > edge.Probability {
				edge.From, edge.To = edge.To, edge.From
			}
			matrix[edge.From*d+edge.To] = true
		}
		return matrix
	}
	has, want := adjacency(found), adjacency(truth)
	for i := range d {
		for j := range i {
			if has[i*d+j] != want[i*d+j] || has[j*d+i] != want[j*d+i] {
				distance++
			}
			switch p := found.Probability; {
			case p == nil:
			case want[i*d+j]:
				belief += p[i][j]
			case want[j*d+i]:
				belief += p[j][i]
			default:
				belief += max(0, 1-p[i][j]-p[j][i])
			}
		}
	}
	return distance, belief / float64(max(1, d*(d-1)/2))
}
