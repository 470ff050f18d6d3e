package response

import (
	"cmp"
	"slices"

	"github.com/etio/etio/graph"
)

// Orders returns the cause's parents within a step in the DAGs that a graph allows, likeliest first. The columns
// in last are never among them.
func Orders(g *graph.Graph, discovered bool, constraints *graph.Constraints, cause int, last []int) ([]Order, error) {
	const draws, most = 50, 6
	draw := g.Orient
	if discovered {
		draw = g.Draw
	}
	var orders []Order
	for seed := range uint64(draws) {
		drawn, err := draw(seed, constraints)
		if err != nil {
			return nil, err
		}
		before := slices.DeleteFunc(drawn.Parents()[cause], func(column int) bool { return slices.Contains(last, column) })
		slices.Sort(before)
		at := slices.IndexFunc(orders, func(order Order) bool { return slices.Equal(order.Before, before) })
		if at < 0 {
			at, orders = len(orders), append(orders, Order{Before: before})
		}
		orders[at].Probability += 1.0 / draws
	}
	slices.SortStableFunc(orders, func(a, b Order) int { return cmp.Compare(b.Probability, a.Probability) })
	return orders[:min(len(orders), most)], nil
}
