package draw

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/graph"
)

// An arrow stands for an edge within a step, for all the lagged edges from one variable to another, or for both.
type arrow struct {
	graph.Edge
	sign int
	// lags is nil unless the graph is that of a series.
	lags  []int
	spare bool
}

// arrows lists the graph's edges, then the spare ones, and then the pairs that only lagged edges join.
// A variable's own past is not drawn.
func arrows(g *graph.Graph, options Options) []arrow {
	var all []arrow
	for e, edge := range slices.Concat(g.Edges, options.Spare) {
		all = append(all, arrow{Edge: edge, sign: signAt(options.Signs, e), spare: e >= len(g.Edges)})
		if g.LongestLag() > 0 {
			all[e].lags = []int{0}
		}
	}
	for e, edge := range g.Lagged {
		if edge.From == edge.To {
			continue
		}
		sign := signAt(options.LaggedSigns, e)
		at := slices.IndexFunc(all, func(a arrow) bool { return a.From == edge.From && a.To == edge.To && a.Decided && !a.spare })
		if at < 0 {
			at, all = len(all), append(all, arrow{Edge: graph.Edge{From: edge.From, To: edge.To, Decided: true}, sign: sign})
		}
		a := &all[at]
		a.lags, a.Probability = append(a.lags, edge.Lag), max(a.Probability, cmp.Or(edge.Probability, 1))
		slices.Sort(a.lags)
		if a.sign != sign {
			a.sign = 0
		}
	}
	return all
}

func signAt(signs []int, e int) int {
	if e >= len(signs) {
		return 0
	}
	return min(max(signs[e], -1), 1)
}

// route lays the variables out by the arrows that close no loop, and gives the others arcs.
func route(g *graph.Graph, all []arrow) (*layout, [][]point, error) {
	layered := &graph.Graph{Variables: g.Variables, Edges: slices.Clone(g.Edges)}
	routed := make([]int, len(all)) // each arrow's edge in layered, or -1
	for i, a := range all {
		routed[i] = i
		if i < len(g.Edges) {
			continue
		}
		routed[i] = -1
		trial := &graph.Graph{Variables: g.Variables, Edges: append(layered.Edges, a.Edge)}
		if !a.spare && trial.Validate() == nil {
			routed[i], layered = len(layered.Edges), trial
		}
	}
	l, err := arrange(layered)
	if err != nil {
		return nil, nil, err
	}
	routes := make([][]point, len(all))
	for i, a := range all {
		if routed[i] >= 0 {
			routes[i] = l.routes[routed[i]]
		} else {
			routes[i] = l.arc(a.From, a.To)
		}
	}
	return l, routes, nil
}

// when gives the arrow's lags as "lag 1, 3", or "" if it has none.
func (a arrow) when() string {
	if a.lags == nil {
		return ""
	}
	numbers := make([]string, len(a.lags))
	for i, lag := range a.lags {
		numbers[i] = strconv.Itoa(lag)
	}
	return "lag " + strings.Join(numbers, ", ")
}
