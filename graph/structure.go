package graph

import "slices"

// Parents returns each variable's direct causes in ascending order. Here, as in Order, Ancestors
// and Descendants, an undecided edge counts in its placeholder direction.
func (g *Graph) Parents() [][]int {
	parents := make([][]int, len(g.Variables))
	for _, edge := range g.Edges {
		parents[edge.To] = append(parents[edge.To], edge.From)
	}
	for _, list := range parents {
		slices.Sort(list)
	}
	return parents
}

func (g *Graph) children() [][]int {
	children := make([][]int, len(g.Variables))
	for _, edge := range g.Edges {
		children[edge.From] = append(children[edge.From], edge.To)
	}
	return children
}

// Order returns the variables with every cause before its effects: by ascending index, except that
// each is preceded by those of its ancestors not yet listed. The error is a [CycleError].
func (g *Graph) Order() ([]int, error) {
	parents := g.Parents()
	order := make([]int, 0, len(parents))
	listed, onPath := make([]bool, len(parents)), make([]bool, len(parents))
	var path []int // each variable is followed by one of its parents
	var visit func(v int) error
	visit = func(v int) error {
		if listed[v] {
			return nil
		}
		if onPath[v] {
			cycle := append(path[slices.Index(path, v):], v)
			slices.Reverse(cycle)
			return g.cycle(cycle...)
		}
		onPath[v], path = true, append(path, v)
		for _, parent := range parents[v] {
			if err := visit(parent); err != nil {
				return err
			}
		}
		listed[v], path, order = true, path[:len(path)-1], append(order, v)
		return nil
	}
	for v := range parents {
		if err := visit(v); err != nil {
			return nil, err
		}
	}
	return order, nil
}

// Ancestors marks the variables from which a directed path leads to v. It does not mark v.
func (g *Graph) Ancestors(v int) []bool { return reachable(g.Parents(), v) }

// Descendants marks the variables to which a directed path leads from v. It does not mark v.
func (g *Graph) Descendants(v int) []bool { return reachable(g.children(), v) }

func reachable(next [][]int, start int) []bool {
	reached := make([]bool, len(next))
	for pending := []int{start}; len(pending) > 0; pending = pending[1:] {
		for _, v := range next[pending[0]] {
			if !reached[v] {
				reached[v] = true
				pending = append(pending, v)
			}
		}
	}
	return reached
}

// skeleton returns each variable's neighbours.
func (g *Graph) skeleton() []bitset {
	linked := bitMatrix(len(g.Variables))
	for _, edge := range g.Edges {
		linked[edge.From].add(edge.To)
		linked[edge.To].add(edge.From)
	}
	return linked
}

// incident returns, for each variable, the indexes of the edges that touch it.
func (g *Graph) incident() [][]int {
	incident := make([][]int, len(g.Variables))
	for e, edge := range g.Edges {
		incident[edge.From] = append(incident[edge.From], e)
		incident[edge.To] = append(incident[edge.To], e)
	}
	return incident
}

// colliders counts the patterns a → v ← b in which a and b are not linked.
func (g *Graph) colliders() int {
	linked, parents, count := g.skeleton(), bitMatrix(len(g.Variables)), 0
	for _, edge := range g.Edges {
		count += parents[edge.To].countOutside(linked[edge.From])
		parents[edge.To].add(edge.From)
	}
	return count
}
