package sim

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
)

var (
	reachParameter = share("columns", uniform(0.2, 0.8))
	boostParameter = amount("strength", logUniform(0.3, 1.5), 1e-3, 1000)
)

var structureKnobs = []knob{
	{"isolated", []parameter{share("columns", uniform(0.05, 0.3))}},
	{"hidden", []parameter{amount("columns", uniform(0.1, 0.4), 0, 3)}},
	{"confounders", []parameter{amount("columns", uniform(0.05, 0.3), 0, 3), count("children", uniform(2, 3), 1, maxVariables), boostParameter}},
	{"subpopulations", []parameter{reachParameter, count("groups", uniform(2, 4), 2, 100), boostParameter}},
	{"drift", []parameter{reachParameter, amount("cycles", logUniform(0.5, 20), 0.01, 1e6), share("seasonal", fixed(0.5)), boostParameter}},
}

// planned is a node whose place in the graph is settled, but not yet its equation.
type planned struct {
	namedNode
	boosts     []float64 // a factor on each parent's strength
	caused     bool      // it has a parent in the graph as first drawn
	hidden     bool
	background *node // a hidden root, complete
}

// drawPlan returns nodes in causal order, of which that many are not hidden.
func drawPlan(d *dice, w *world, visible int) []planned {
	var plan []planned
	if w.named == nil {
		plan = drawGraph(d, w, visible)
	}
	for _, n := range w.named {
		plan = append(plan, planned{namedNode: n})
	}
	for j := range plan {
		plan[j].caused = len(plan[j].parents) > 0
		plan[j].boosts = slices.Repeat([]float64{1}, len(plan[j].parents))
	}
	return withBackground(plan, drawBackground(d, w, len(plan)))
}

// atLeastOne rounds a share of the columns at random, but not to nothing.
func (t turned) atLeastOne(columns int) int {
	if !t.on || t.columns == 0 {
		return 0
	}
	return max(1, int(t.columns*float64(columns)+t.Float64()))
}

func drawGraph(d *dice, w *world, visible int) []planned {
	size := visible + d.turn(w, "hidden").atLeastOne(visible)
	kind, a := d.pick(w.graphs)
	g := graphFamilies[kind].build(a, size)

	isolate, isolated := d.turn(w, "isolated"), make([]bool, size)
	most, plan := d.with(w.settings).count("max_parents"), make([]planned, size)
	for j, parents := range g {
		isolated[j] = isolate.hits()
		parents = slices.DeleteFunc(parents, func(i int) bool { return isolated[i] || isolated[j] })
		d.Shuffle(len(parents), func(a, b int) { parents[a], parents[b] = parents[b], parents[a] })
		plan[j].namedNode = namedNode{parents: parents[:min(most, len(parents))], recipe: w.recipe, gauge: plainGauge}
	}
	for _, j := range d.Perm(size)[visible:] {
		plan[j].hidden = true
	}
	return plan
}

// commonCause is a hidden root with the nodes that it acts on.
type commonCause struct {
	node     *node
	children []int
	knob     turned
}

func drawBackground(d *dice, w *world, size int) []commonCause {
	root := func(noise sampler) *node { return &node{noise: noise, scale: 1, gauge: plainGauge} }
	some := func(count int) []int { return d.Perm(size)[:min(size, count)] }
	var causes []commonCause
	confounders := d.turn(w, "confounders")
	for range confounders.atLeastOne(size) {
		kind, a := d.pick(cmp.Or(w.recipe.causes, w.recipe.noises))
		causes = append(causes, commonCause{root(noiseFamilies[kind].build(a)), some(confounders.count("children")), confounders})
	}
	if t := d.turn(w, "subpopulations"); t.on {
		n, shares := root(gaussianNoise), shareOfLevels(d.Rand, t.count("groups"))
		n.discrete = &discrete{levels: len(shares), unordered: true, settle: func(rng *rand.Rand, _, _ [][]float64, values []float64) {
			for i := range values {
				values[i] = float64(weighted(rng, shares))
			}
		}}
		causes = append(causes, commonCause{n, some(max(2, t.atLeastOne(size))), t})
	}
	if t := d.turn(w, "drift"); t.on {
		causes = append(causes, commonCause{root(seriesNoise(t.args)), some(max(2, t.atLeastOne(size))), t})
	}
	return causes
}

// withBackground puts the common causes first.
func withBackground(plan []planned, causes []commonCause) []planned {
	for j := range plan {
		plan[j].parents = slices.Clone(plan[j].parents) // those of named nodes belong to the prior
		for p := range plan[j].parents {
			plan[j].parents[p] += len(causes)
		}
	}
	roots := make([]planned, len(causes))
	for i, cause := range causes {
		roots[i] = planned{hidden: true, background: cause.node}
		for _, j := range cause.children {
			plan[j].parents = append(plan[j].parents, i)
			plan[j].boosts = append(plan[j].boosts, cause.knob.get("strength"))
		}
	}
	return append(roots, plan...)
}

// projection returns the graph among the columns. One causes another if a path leads there through
// hidden nodes alone, and two are confounded if such paths lead to both from one hidden node.
func projection(m *model, names []string) *graph.Graph {
	column := slices.Repeat([]int{-1}, len(m.nodes))
	for c, j := range m.columns {
		column[j] = c
	}
	g := &graph.Graph{Variables: names, Confounded: linalg.Square(len(names))}
	above, reached := make([][]int, len(m.nodes)), make([][]int, len(m.nodes))
	for j, n := range m.nodes {
		for _, parent := range n.parents {
			if above[j] = append(above[j], parent); column[parent] < 0 {
				above[j] = append(above[j], above[parent]...)
			}
		}
		slices.Sort(above[j])
		if above[j] = slices.Compact(above[j]); column[j] < 0 {
			continue
		}
		for _, source := range above[j] {
			if column[source] >= 0 {
				g.Edges = append(g.Edges, graph.Edge{From: column[source], To: column[j], Probability: 1, Decided: true})
				continue
			}
			for _, other := range reached[source] {
				g.Confounded[other][column[j]], g.Confounded[column[j]][other] = 1, 1
			}
			reached[source] = append(reached[source], column[j])
		}
	}
	// Sorted by column, the edges say nothing of the causal order that the graph does not.
	slices.SortFunc(g.Edges, func(a, b graph.Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return g
}
