package pairnet

import (
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/graph"
)

// drawKnowledge returns true statements about a graph, of the kinds that users make.
func drawKnowledge(truth *graph.Graph, random *rand.Rand) *graph.Knowledge {
	knowledge, names, parents := &graph.Knowledge{}, truth.Variables, truth.Parents()
	if random.Float64() < 0.4 {
		knowledge.Forbidden = drawEnds(truth, random)
		return knowledge
	}
	if random.Float64() < 0.7 {
		knowledge.Tiers = make([]graph.Tier, 2+random.IntN(3))
		listed := 0.4 + random.Float64()
		for place, v := range randomCausalOrder(parents, random) {
			if tier := &knowledge.Tiers[place*len(knowledge.Tiers)/len(names)]; random.Float64() < listed {
				tier.Variables = append(tier.Variables, names[v])
			}
		}
		if random.Float64() < 0.6 {
			return knowledge
		}
	}
	forbidden, required := 0.3*random.Float64(), 0.3*random.Float64()
	for to := range names {
		for from := range names {
			link, isEdge := graph.Link{From: names[from], To: names[to]}, slices.Contains(parents[to], from)
			if isEdge && random.Float64() < required {
				knowledge.Required = append(knowledge.Required, link)
			} else if !isEdge && from != to && random.Float64() < forbidden {
				knowledge.Forbidden = append(knowledge.Forbidden, link)
			}
		}
	}
	return knowledge
}

// drawEnds says of some roots that nothing causes them, and of some leaves that they cause nothing.
func drawEnds(truth *graph.Graph, random *rand.Rand) (forbidden []graph.Link) {
	roots, leaves := 0.4+random.Float64(), random.Float64()-0.4
	for v, name := range truth.Variables {
		if !slices.ContainsFunc(truth.Edges, func(e graph.Edge) bool { return e.To == v }) && random.Float64() < roots {
			forbidden = append(forbidden, graph.Link{From: "*", To: name})
		}
		if !slices.ContainsFunc(truth.Edges, func(e graph.Edge) bool { return e.From == v }) && random.Float64() < leaves {
			forbidden = append(forbidden, graph.Link{From: name, To: "*"})
		}
	}
	return forbidden
}

func randomCausalOrder(parents [][]int, random *rand.Rand) []int {
	var order []int
	placed := make([]bool, len(parents))
	for len(order) < len(parents) {
		for _, v := range random.Perm(len(parents)) {
			if !placed[v] && !slices.ContainsFunc(parents[v], func(parent int) bool { return !placed[parent] }) {
				placed[v], order = true, append(order, v)
			}
		}
	}
	return order
}
