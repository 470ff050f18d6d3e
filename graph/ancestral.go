package graph

// doubtInvisibleEdges marks the arrows of a MAG or PAG that may have a hidden cause beside them. An arrow
// x → y is visible, and has none, if some variable that is not linked to y points into x, directly or along
// a path of colliders that are all parents of y (Zhang, 2008).
func (g *Graph) doubtInvisibleEdges() {
	d := len(g.Variables)
	linked, parents, heads := g.skeleton(), bitMatrix(d), bitMatrix(d)
	spouses := g.sharingLatent()
	for _, edge := range g.Edges {
		if edge.Decided {
			heads[edge.To].add(edge.From)
		}
		if edge.Decided && edge.Doubt != Circle {
			parents[edge.To].add(edge.From)
		}
	}
	for v := range d {
		linked[v].addAll(spouses[v])
		linked[v].add(v)
		heads[v].addAll(spouses[v])
	}
	isVisible := func(x, y int) bool {
		untried := parents[y]
		for colliders := []int{x}; len(colliders) > 0; colliders = colliders[1:] {
			if heads[colliders[0]].countOutside(linked[y]) > 0 {
				return true
			}
			colliders = append(colliders, spouses[colliders[0]].intersection(untried).list()...)
			untried = untried.minus(spouses[colliders[0]])
		}
		return false
	}
	for e, edge := range g.Edges {
		if edge.Decided && edge.Doubt == NoDoubt && !isVisible(edge.From, edge.To) {
			g.Edges[e].Doubt = MayBeConfounded
		}
	}
}
