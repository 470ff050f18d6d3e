package sim

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

const (
	maxVariables = 20_000
	maxRows      = 10_000_000
	maxCells     = 50_000_000
)

// scaling says when variables are standardised.
type scaling int

const (
	asGenerated scaling = iota // each as soon as it is made, so variances say nothing of the order
	afterwards                 // the finished columns only
	never
)

// world is one member of a prior's mix.
type world struct {
	weight   float64
	settings settings
	scaling  scaling
	shuffle  bool
	graphs   *menu
	recipe   *recipe
	named    []namedNode // a fixed graph, in place of graphs
	knobs    map[string]settings
}

// recipe says how a node's equation is drawn.
type recipe struct {
	settings                                           settings
	mechanisms, curves, noises, spreads, outers, types *menu
	causes                                             *menu // nil: as noises
}

var worldParameters = []parameter{
	count("variables", fixed(10), 1, maxVariables),
	count("rows", fixed(1000), 2, maxRows),
	count("max_parents", fixed(maxVariables), 1, maxVariables),
	amount("noise_level", fixed(1), 0, 1e6),
}

var recipeParameters = []parameter{
	amount("noise_scale", logUniform(0.25, 1.2), 0, 1e6),
	amount("strength", fixed(1), 1e-6, 1e6),
	amount("bias", fixed(0), -1e6, 1e6),
}

var menuKeys = []string{"mechanisms", "curves", "causes", "noises", "spreads", "outers", "types"}

// knob is something that a share of the tables has, in a share of its columns.
type knob struct {
	name       string
	parameters []parameter
}

func allKnobs() []knob {
	knobs := slices.Concat(structureKnobs, equationKnobs, seriesKnobs, []knob{experimentKnob, selectionKnob})
	for _, d := range distortions {
		knobs = append(knobs, d.knob)
	}
	return knobs
}

func worldKeys() []string {
	keys := parameterNames(slices.Concat(worldParameters, recipeParameters), "standardise", "shuffle", "graphs", "nodes")
	for _, k := range allKnobs() {
		keys = append(keys, k.name)
	}
	return append(keys, menuKeys...)
}

func (r *reader) world(m member) *world {
	w := &world{
		weight:   m.weight,
		settings: r.settings(m.fields, worldParameters),
		shuffle:  true,
		graphs:   readMenu(r, lookup(m.fields, "graphs"), "graph", graphFamilies, nil, "erdos-renyi"),
		recipe:   r.recipe(m.fields),
		knobs:    map[string]settings{},
	}
	if n := lookup(m.fields, "standardise"); n != nil {
		w.scaling = scaling(r.word(n, "as-generated", "afterwards", "never"))
	}
	if n := lookup(m.fields, "shuffle"); n != nil {
		w.shuffle = r.word(n, "false", "true") == 1
	}
	for _, k := range allKnobs() {
		if n := lookup(m.fields, k.name); n != nil {
			parameters := append([]parameter{share("tables", fixed(1))}, k.parameters...)
			w.knobs[k.name] = r.settings(r.fields(n, parameterNames(parameters)), parameters)
		}
	}
	r.checkSeries(m.fields)
	if n := lookup(m.fields, "nodes"); n != nil {
		r.fixGraph(w, n, m.fields)
	}
	return w
}

func (r *reader) fixGraph(w *world, nodes *yaml.Node, fields []field) {
	w.named = r.namedNodes(nodes, fields)
	w.settings["variables"] = setting{fixed(float64(len(w.named))), true}
	for _, key := range []string{"hidden", "isolated"} {
		if n := lookup(fields, key); n != nil {
			r.fail(n, "%q would change the graph that nodes spells out", key)
		}
	}
}

func (r *reader) recipe(fields []field) *recipe {
	at := func(key string) *yaml.Node { return lookup(fields, key) }
	c := &recipe{
		settings:   r.settings(fields, recipeParameters),
		mechanisms: readMenu(r, at("mechanisms"), "mechanism", mechanismFamilies, nil, "linear"),
		curves:     readMenu(r, at("curves"), "curve", curveFamilies, curveParameters, "sigmoid", "power", "spline"),
		noises:     readMenu(r, at("noises"), "noise", noiseFamilies, noiseParameters, "gaussian"),
		spreads:    readMenu(r, at("spreads"), "spread", spreadFamilies, nil, "constant"),
		outers:     readMenu(r, at("outers"), "outer function", outerFamilies, nil, "identity"),
		types:      readMenu(r, at("types"), "type", typeFamilies, nil, "continuous"),
	}
	if n := at("causes"); n != nil {
		c.causes = readMenu(r, n, "cause", noiseFamilies, noiseParameters)
	}
	return c
}

// turned is a knob as one table has it. The zero value is off.
type turned struct {
	args
	on      bool
	columns float64
}

func (d *dice) turn(w *world, name string) turned {
	s, given := w.knobs[name]
	if !given || !d.with(s).chance("tables") {
		return turned{}
	}
	t := turned{args: d.with(s), on: true}
	if _, has := s["columns"]; has {
		t.columns = t.get("columns")
	}
	return t
}

// hits decides whether the knob applies to the next column.
func (t turned) hits() bool { return t.on && t.Float64() < t.columns }
