package sim

import (
	"math"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/suggest"
)

// namedNode is a variable of a graph that a prior spells out.
type namedNode struct {
	name      string
	parents   []int
	strengths []float64 // signed; nil when they are to be drawn
	recipe    *recipe
	gauge     gauge
}

// gauge turns a variable into the numbers of its column.
type gauge struct {
	unit      affine
	low, high float64
	perUnit   float64 // readings are multiples of 1/perUnit; 0 for no rounding
}

var plainGauge = gauge{unit: affine{scale: 1}, low: math.Inf(-1), high: math.Inf(1)}

func (g gauge) isLinear() bool {
	return g.perUnit == 0 && g.low == plainGauge.low && g.high == plainGauge.high
}

func (g gauge) read(values []float64) []float64 {
	column := slices.Clone(values)
	g.unit.apply(column)
	if g.isLinear() {
		return column
	}
	for i, x := range column {
		if g.perUnit > 0 {
			x = math.Round(x*g.perUnit)/g.perUnit + 0 // adding zero clears the sign of −0
		}
		column[i] = clamp(x, g.low, g.high)
	}
	return column
}

var gaugeKeys = []string{"mean", "sd", "decimals", "min", "max"}

func (r *reader) namedNodes(list *yaml.Node, inherited []field) []namedNode {
	keys := slices.Concat(parameterNames(recipeParameters, "name", "parents"), menuKeys, gaugeKeys)
	var nodes []namedNode
	var names []string
	for _, item := range r.list(list) {
		fields := r.fields(item, keys)
		name := lookup(fields, "name")
		if name == nil {
			r.fail(item, `each node needs a "name"`)
			return nil
		}
		if slices.Contains(names, r.text(name)) {
			r.fail(name, "node %q is given twice", name.Value)
		}
		node := namedNode{name: name.Value, recipe: r.recipe(override(inherited, fields)), gauge: r.gauge(fields)}
		if parents := lookup(fields, "parents"); parents != nil {
			node.parents, node.strengths = r.parents(parents, names)
		}
		nodes, names = append(nodes, node), append(names, node.name)
	}
	return nodes
}

// parents reads a list of names, or a mapping from names to signed strengths.
func (r *reader) parents(n *yaml.Node, earlier []string) (parents []int, strengths []float64) {
	var names []*yaml.Node
	switch n.Kind {
	case yaml.MappingNode:
		for _, f := range r.fields(n, nil) {
			strength := r.number(f.value, "a parent's strength", -1e6, 1e6)
			if strength == 0 {
				r.fail(f.value, "a parent of strength 0 is no parent")
			}
			names, strengths = append(names, f.key), append(strengths, strength)
		}
	case yaml.SequenceNode:
		names = n.Content
	default:
		names = []*yaml.Node{n}
	}
	for _, name := range names {
		parent := slices.Index(earlier, r.text(name))
		if parent < 0 {
			r.fail(name, "parents must be listed before their children: %w", suggest.Unknown("node", name.Value, earlier))
		} else if slices.Contains(parents, parent) {
			r.fail(name, "parent %q is given twice", name.Value)
		}
		parents = append(parents, parent)
	}
	return parents, strengths
}

func (r *reader) gauge(fields []field) gauge {
	const huge = 1e100
	g := plainGauge
	for _, f := range fields {
		switch f.key.Value {
		case "mean":
			g.unit.shift = r.number(f.value, "mean", -huge, huge)
		case "sd":
			g.unit.scale = r.number(f.value, "sd", 1/huge, huge)
		case "decimals":
			g.perUnit = math.Pow(10, r.end(f.value, count("decimals", nil, 0, 15)))
		case "min":
			g.low = r.number(f.value, "min", -huge, huge)
		case "max":
			g.high = r.number(f.value, "max", -huge, huge)
		}
		if g.low >= g.high {
			r.fail(f.value, "min must be below max")
		}
	}
	return g
}
