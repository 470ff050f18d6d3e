package graph

import (
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// withoutLatent returns the graph that the observed variables show: a path through latent variables
// becomes an edge, and a latent common cause becomes confounding.
func (g *Graph) withoutLatent(latent map[int]bool) *Graph {
	observed := &Graph{}
	position := make([]int, len(g.Variables))
	for v, name := range g.Variables {
		if !latent[v] {
			position[v] = len(observed.Variables)
			observed.Variables = append(observed.Variables, name)
		}
	}
	observed.Confounded = linalg.Square(len(observed.Variables))

	// shown[v] holds the observed variables in which v shows first: itself, or those below it.
	shown, children := bitMatrix(len(g.Variables)), g.children()
	order, _ := g.Order() // g is settled
	for _, v := range slices.Backward(order) {
		if !latent[v] {
			shown[v].add(position[v])
			continue
		}
		for _, child := range children[v] {
			shown[v].addAll(shown[child])
		}
	}
	confound := func(a, b int, p float64) {
		for i := range shown[a].members() {
			for j := range shown[b].members() {
				if i != j {
					observed.Confounded[i][j] = max(observed.Confounded[i][j], p)
				}
			}
		}
	}
	for _, listed := range g.Latent {
		effects := make(bitset, len(shown[0]))
		for _, v := range listed.Effects {
			effects.addAll(shown[v])
		}
		if listed.Name != "" || len(effects.list()) == 2 {
			observed.Latent = append(observed.Latent, Latent{listed.Name, effects.list()})
		}
	}
	for v, name := range g.Variables {
		if latent[v] {
			confound(v, v, 1)
			observed.Latent = append(observed.Latent, Latent{name, shown[v].list()})
		}
	}
	for _, edge := range g.Edges {
		if (latent[edge.From] || latent[edge.To]) && (!edge.Decided || edge.Doubt != NoDoubt) {
			confound(edge.From, edge.To, 1)
			confound(edge.To, edge.From, 1)
		}
	}
	for a, row := range g.Confounded {
		for b, p := range row {
			if p > 0 {
				confound(a, b, p)
			}
		}
	}

	linked := bitMatrix(len(observed.Variables))
	for _, throughLatent := range []bool{false, true} {
		for _, edge := range g.Edges {
			if latent[edge.From] || latent[edge.To] != throughLatent {
				continue
			}
			from := position[edge.From]
			for to := range shown[edge.To].members() {
				if !linked[from].has(to) {
					linked[from].add(to)
					shownEdge := edge
					shownEdge.From, shownEdge.To = from, to
					observed.Edges = append(observed.Edges, shownEdge)
				}
			}
		}
	}
	return observed
}
