package baseline

import "slices"

func relation(size int, holds func(from, to int) bool) [][]bool {
	matrix := make([][]bool, size)
	for from := range matrix {
		matrix[from] = make([]bool, size)
		for to := range size {
			matrix[from][to] = holds(from, to)
		}
	}
	return matrix
}

// paths[from][to] tells whether edges lead from one node to the other. Each node reaches itself.
type paths [][]bool

func noPaths(size int) paths { return relation(size, func(from, to int) bool { return from == to }) }

func pathsOver(edges [][]bool) paths {
	p := noPaths(len(edges))
	for from, row := range edges {
		for to, present := range row {
			if present {
				p.add(from, to)
			}
		}
	}
	return p
}

func (p paths) add(from, to int) {
	if p[from][to] {
		return
	}
	for _, row := range p {
		if row[from] {
			for end, reached := range p[to] {
				row[end] = row[end] || reached
			}
		}
	}
}

// precedes is true if allowed edges can lead from a to b but not back. Every allowed graph then has
// a causal order with a first, so a search over orders loses nothing by insisting on it.
func (p paths) precedes(a, b int) bool { return p[a][b] && !p[b][a] }

func (p paths) mayBeFirst(node int, among []int) bool {
	return !slices.ContainsFunc(among, func(other int) bool { return p.precedes(other, node) })
}

func (p paths) mayBeLast(node int, among []int) bool {
	return !slices.ContainsFunc(among, func(other int) bool { return p.precedes(node, other) })
}

// predecessors returns the fullest allowed graph with that causal order.
func predecessors(order []int, allowed [][]bool) [][]int {
	parents := make([][]int, len(order))
	for place, child := range order {
		for _, earlier := range order[:place] {
			if allowed[earlier][child] {
				parents[child] = append(parents[child], earlier)
			}
		}
	}
	return parents
}

// without returns a copy that lacks one element.
func without[T any](values []T, index int) []T {
	return slices.Concat(values[:index], values[index+1:])
}
