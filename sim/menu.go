package sim

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/suggest"
)

// family is one kind of graph, mechanism, noise and so on: its parameters and what builds it.
type family[Maker any] struct {
	parameters []parameter
	build      Maker
}

// menu is a weighted choice among families.
type menu struct {
	options []option
	weights []float64
	// shared is the probability that a node takes the table's own pick rather than picking afresh.
	shared *span
}

type option struct {
	kind     string
	settings settings
}

// theme is a table's own pick from a menu.
type theme struct {
	option option
	shared float64
}

func (d *dice) pick(m *menu) (kind string, a args) {
	t, drawn := d.themes[m]
	if !drawn {
		t = theme{m.options[weighted(d.Rand, m.weights)], m.shared.sample(d.Rand, false)}
		d.themes[m] = t
	}
	picked := t.option
	if d.Float64() >= t.shared {
		picked = m.options[weighted(d.Rand, m.weights)]
	}
	return picked.kind, d.with(picked.settings)
}

// readMenu reads a list of families, or {shared: p, choose: list}. Without a node, the menu holds
// the fallback families alone. Every family also takes the common parameters.
func readMenu[Maker any](r *reader, n *yaml.Node, what string, families map[string]family[Maker], common []parameter, fallback ...string) *menu {
	if m := r.menus[n]; m != nil {
		return m
	}
	m := &menu{shared: fixed(0)}
	add := func(kind string, fields []field) {
		m.options = append(m.options, option{kind, r.settings(fields, slices.Concat(families[kind].parameters, common))})
		m.weights = append(m.weights, r.weight(fields))
	}
	if n == nil {
		for _, kind := range fallback {
			add(kind, nil)
		}
		return m
	}
	r.menus[n] = m
	if n.Kind == yaml.MappingNode && lookup(r.fields(n, nil), "choose") != nil {
		fields := r.fields(n, []string{"shared", "choose"})
		m.shared = r.settings(fields, []parameter{share("shared", m.shared)})["shared"].span
		n = lookup(fields, "choose")
	}
	for _, item := range r.list(n) {
		name := item
		if item.Kind == yaml.MappingNode {
			if name = lookup(r.fields(item, nil), "kind"); name == nil {
				r.fail(item, `each %s needs a "kind"`, what)
				continue
			}
		}
		f, known := families[r.text(name)]
		if !known {
			r.fail(name, "%w", suggest.Unknown(what, name.Value, slices.Sorted(maps.Keys(families))))
		}
		var fields []field
		if item.Kind == yaml.MappingNode {
			fields = r.fields(item, parameterNames(slices.Concat(f.parameters, common), "kind", "weight"))
		}
		add(name.Value, fields)
	}
	if !slices.ContainsFunc(m.weights, func(weight float64) bool { return weight > 0 }) {
		r.fail(n, "every weight is zero")
	}
	return m
}
