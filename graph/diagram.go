package graph

import "slices"

// diagram is a graph in the form that questions of separation need. Every hidden cause is a node,
// numbered after the variables, and an edge in doubt is there in each of its readings at once, so
// that what is separated here is separated however the doubt is settled.
type diagram struct {
	graph  *Graph
	hidden []hiddenNode
	arcs   []arc
	// in and out list the arcs at each node.
	in, out [][]int
	// adjacent is nil unless some edge is in doubt.
	adjacent map[[2]int]bool
}

// hiddenNode is a latent variable, or the hidden cause that an edge in doubt may stand for.
type hiddenNode struct {
	Latent
	inDoubt bool
}

type arc struct {
	from, to int
	// neighbour is the variable at the far end of the edge that this arc is a reading of, or -1.
	neighbour int
	// mayLackHead is set if the edge does not show an arrowhead at to.
	mayLackHead bool
}

func newDiagram(g *Graph, suspected bool) *diagram {
	d := &diagram{graph: g, arcs: make([]arc, 0, len(g.Edges))}
	for _, edge := range g.Edges {
		d.arcs = append(d.arcs, arc{edge.From, edge.To, edge.From, !edge.Decided})
		if !edge.Decided {
			d.arcs = append(d.arcs, arc{edge.To, edge.From, edge.To, true})
		}
		if edge.Doubt != NoDoubt {
			node := d.nodes()
			d.hidden = append(d.hidden, hiddenNode{Latent{Effects: []int{edge.From, edge.To}}, true})
			d.arcs = append(d.arcs, arc{node, edge.From, edge.To, true}, arc{node, edge.To, edge.From, !edge.Decided})
		}
	}
	if len(d.arcs) > len(g.Edges) {
		d.adjacent = map[[2]int]bool{}
		for _, edge := range g.Edges {
			d.adjacent[ascending(edge.From, edge.To)] = true
		}
	}
	for _, latent := range g.latents(suspected) {
		for _, effect := range latent.Effects {
			d.arcs = append(d.arcs, arc{d.nodes(), effect, -1, false})
		}
		d.hidden = append(d.hidden, hiddenNode{Latent: latent})
		if d.adjacent != nil && len(latent.Effects) == 2 {
			d.adjacent[ascending(latent.Effects[0], latent.Effects[1])] = true
		}
	}
	d.index()
	return d
}

func (d *diagram) index() {
	d.in, d.out = make([][]int, d.nodes()), make([][]int, d.nodes())
	for a, arc := range d.arcs {
		d.in[arc.to] = append(d.in[arc.to], a)
		d.out[arc.from] = append(d.out[arc.from], a)
	}
}

func (d *diagram) nodes() int { return len(d.graph.Variables) + len(d.hidden) }

// without returns the diagram less some arcs.
func (d *diagram) without(cut func(arc) bool) *diagram {
	rest := *d
	rest.arcs = slices.DeleteFunc(slices.Clone(d.arcs), cut)
	rest.index()
	return &rest
}

func (d *diagram) set(nodes ...int) bitset {
	set := make(bitset, (d.nodes()+63)/64)
	for _, v := range nodes {
		set.add(v)
	}
	return set
}

// ancestors returns the nodes and all that are above them.
func (d *diagram) ancestors(nodes bitset) bitset {
	return spread(nodes, d.in, func(a int) int { return d.arcs[a].from })
}

// descendants returns the nodes and all that are below them.
func (d *diagram) descendants(nodes bitset) bitset {
	return spread(nodes, d.out, func(a int) int { return d.arcs[a].to })
}

func spread(start bitset, arcs [][]int, farEnd func(arc int) int) bitset {
	reached, pending := slices.Clone(start), start.list()
	for i := 0; i < len(pending); i++ {
		for _, a := range arcs[pending[i]] {
			if v := farEnd(a); !reached.has(v) {
				reached.add(v)
				pending = append(pending, v)
			}
		}
	}
	return reached
}

// mayCollide reports whether two arcs into one node can both have their heads there. In a CPDAG or
// PAG, every collider between unlinked neighbours is shown.
func (d *diagram) mayCollide(a, b arc) bool {
	return !a.mayLackHead && !b.mayLackHead || min(a.neighbour, b.neighbour) < 0 ||
		a.neighbour == b.neighbour || d.adjacent[ascending(a.neighbour, b.neighbour)]
}
