package sim

import (
	"slices"
	"testing"
)

func TestGraphsHaveTheirExpectedEdges(t *testing.T) {
	for _, test := range []struct {
		graph            string
		size             int
		edges, tolerance float64
	}{
		{"empty", 9, 0, 0},
		{"complete", 9, 36, 0},
		{"chain", 9, 8, 0},
		{"{kind: chain, shortcuts: 0.5}", 12, 16, 0.5},
		{"{kind: erdos-renyi, edges: 2}", 20, 40, 1.2},
		{"{kind: scale-free, links: 3}", 20, 3*20 - 6, 0},
		{"{kind: small-world, rewire: 0}", 25, 50, 0},
		{"{kind: small-world, dimensions: 3}", 10, 81.0 * 45 / 351, 0.6}, // 10 of 27 nodes stay
		{"{kind: blocks, edges: 2}", 40, 80, 2},
		{"{kind: geometric, radius: 0.1}", 30, 435 * 0.028799, 0.8}, // πr² − 8r³/3 + r⁴/2 a pair
		{"{kind: layers, first: 0.5, edges: 1}", 12, 6, 0},
		{"{kind: hubs, reach: 1, edges: 0}", 12, 11, 0},
	} {
		prior, total := mustParse(t, "graphs: "+test.graph), 0
		for seed := range uint64(200) {
			total += len(mustDraw(t, prior, seed, Size{test.size, 2}).Truth.Edges)
		}
		near(t, test.graph, float64(total)/200, test.edges, test.tolerance)
	}
}

func TestScaleFreeHubsPointTheWayTheyAreTold(t *testing.T) {
	for inward, wantHubOfParents := range map[string]bool{"0": false, "1": true} {
		parents, children := make([]int, 100), make([]int, 100)
		prior := mustParse(t, "graphs: {kind: scale-free, links: 2, inward: "+inward+"}")
		for _, edge := range mustDraw(t, prior, 1, Size{100, 2}).Truth.Edges {
			parents[edge.To]++
			children[edge.From]++
		}
		if wantHubOfParents {
			parents, children = children, parents
		}
		if slices.Max(parents) != 2 || slices.Max(children) < 12 {
			t.Errorf("inward %s: greatest degrees %d and %d", inward, slices.Max(parents), slices.Max(children))
		}
	}
}

func TestColumnOrderSaysNothingOfTheCause(t *testing.T) {
	prior, forward := mustParse(t, "graphs: complete"), 0.0
	for seed := range uint64(2000) {
		forward += float64(mustDraw(t, prior, seed, Size{2, 2}).Truth.Edges[0].To)
	}
	near(t, "share of first columns that are the cause", forward/2000, 0.5, 0.035)
}

func TestProjectionFollowsPathsThroughHiddenNodes(t *testing.T) {
	// a → (1) → b, (1) → (2) → c, c → d; the bracketed nodes are hidden.
	m := &model{columns: []int{0, 3, 4, 5}, nodes: []*node{
		{}, {parents: []int{0}}, {parents: []int{1}}, {parents: []int{1}}, {parents: []int{2}}, {parents: []int{4}},
	}}
	g := projection(m, []string{"a", "b", "c", "d"})
	if got, want := g.Parents(), [][]int{nil, {0}, {0}, {2}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("parents %v, want %v", got, want)
	}
	want := [][]float64{{0, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}}
	if !slices.EqualFunc(g.Confounded, want, slices.Equal) {
		t.Errorf("confounded %v, want %v", g.Confounded, want)
	}
}
