package graph

import "slices"

// Separated reports whether the graph implies that a and b are independent given some other
// variables: d-separation, with the stated hidden causes as further nodes. Where edges are undecided
// or in doubt, it reports true only if that holds however they are settled.
func (g *Graph) Separated(a, b int, given ...int) bool {
	d := newDiagram(g, false)
	return !d.connected(a, d.set(given...)).has(b)
}

// connected returns the nodes that are d-connected to start given a set.
func (d *diagram) connected(start int, given bitset) bitset {
	return d.explore(start, given, given).reached
}

// search is the result of walking along every open path from one node.
type search struct {
	reached bitset
	// steps are in order of their distance from the start.
	steps []step
}

// step passes along an arc, or against it.
type step struct {
	arc, node int
	upward    bool
	previous  int // index in steps, or -1
}

// explore walks from start, through every non-collider outside blocking and every collider in
// opening (Shachter's Bayes ball, 1998). With an opening that holds its own ancestors, that is a walk
// in the moral graph of those nodes. The time is linear in the arcs unless edges are in doubt, when
// each pair of arcs at a node is looked at.
func (d *diagram) explore(start int, blocking, opening bitset) search {
	s := search{reached: d.set()}
	taken := make([]bool, 2*len(d.arcs))
	take := func(a int, upward bool, previous int) {
		node, slot := d.arcs[a].to, 2*a
		if upward {
			node, slot = d.arcs[a].from, 2*a+1
		}
		if !taken[slot] && node != start {
			taken[slot] = true
			s.reached.add(node)
			s.steps = append(s.steps, step{a, node, upward, previous})
		}
	}
	for _, a := range d.in[start] {
		take(a, true, -1)
	}
	for _, a := range d.out[start] {
		take(a, false, -1)
	}
	wentUp, wentDown := d.set(), d.set()
	for i := 0; i < len(s.steps); i++ { //nolint:intrange // the steps grow as they are taken
		at := s.steps[i]
		passes := !blocking.has(at.node)
		if !wentUp.has(at.node) && (at.upward && passes || !at.upward && opening.has(at.node)) {
			for _, a := range d.in[at.node] {
				if at.upward || d.mayCollide(d.arcs[at.arc], d.arcs[a]) {
					take(a, true, i)
				}
			}
			if d.adjacent == nil {
				wentUp.add(at.node)
			}
		}
		if !wentDown.has(at.node) && passes {
			for _, a := range d.out[at.node] {
				if a != at.arc {
					take(a, false, i)
				}
			}
			if d.adjacent == nil {
				wentDown.add(at.node)
			}
		}
	}
	return s
}

// pathTo returns the steps of a shortest open path to a node that was reached.
func (s search) pathTo(node int) []step {
	var path []step
	for i := slices.IndexFunc(s.steps, func(at step) bool { return at.node == node }); i >= 0; i = s.steps[i].previous {
		path = append(path, s.steps[i])
	}
	slices.Reverse(path)
	return path
}

// neededOf returns the part of a separator that shields from, together with kept, which must be in
// it. If the separator holds only nodes that are met first from the other side, the result is minimal
// (van der Zander and Liśkiewicz, 2019).
func (d *diagram) neededOf(separator, kept bitset, from, to int) bitset {
	above := d.ancestors(kept.union(d.set(from, to)))
	return d.explore(from, separator, above).reached.intersection(separator).intersection(above).union(kept)
}
