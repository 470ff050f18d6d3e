package sim

import "slices"

var equationKnobs = []knob{
	{"weak_edges", []parameter{share("columns", uniform(0.1, 0.4)), amount("strength", logUniform(0.05, 0.3), 1e-6, 1)}},
	{"deterministic", []parameter{share("columns", uniform(0.2, 1)), amount("noise", logUniform(0.005, 0.1), 0, 1)}},
	{"inner_noise", []parameter{share("columns", uniform(0.2, 1)), amount("scale", logUniform(0.1, 0.8), 0, 1e6)}},
}

// builder draws a model's equations one by one, each in sight of its parents' first rows.
type builder struct {
	*dice
	*run
	plan                            []planned
	noiseLevel                      float64
	weak, deterministic, innerNoise turned
}

func build(d *dice, w *world, plan []planned, rows int, design *experiment) *run {
	m := &model{nodes: make([]*node, len(plan)), scaling: w.scaling}
	b := &builder{
		dice: d, run: m.start(d.Uint64(), rows), plan: plan, noiseLevel: d.with(w.settings).get("noise_level"),
		weak: d.turn(w, "weak_edges"), deterministic: d.turn(w, "deterministic"), innerNoise: d.turn(w, "inner_noise"),
	}
	for j := range plan {
		if plan[j].background != nil {
			b.background(j)
		} else {
			b.equation(j)
		}
		design.change(b.run, j)
		b.publish(j)
		design.block(b.run, j)
		if n := m.nodes[j]; w.scaling == afterwards && n.discrete == nil {
			z, unit := standardising(b.run.values[j]), n.gauge.unit
			n.gauge.unit = affine{unit.scale * z.scale, unit.scale*z.shift + unit.shift}
		}
	}
	return b.run
}

// background makes a hidden root, which no recipe describes.
func (b *builder) background(j int) {
	n := b.plan[j].background
	b.nodes[j] = n
	rng, mean := b.source(j), b.mean(n, nil)
	b.finish(j, rng, nil, mean, b.drawNoise(n, rng, nil, mean))
}

func (b *builder) equation(j int) {
	p := b.plan[j]
	own := b.with(p.recipe.settings)
	n := &node{name: p.name, parents: p.parents, effects: b.effects(p.parents), bias: own.get("bias"), gauge: p.gauge}
	b.nodes[j] = n
	b.drawSampler(n, p)
	if p.caused && b.innerNoise.hits() {
		n.blur = b.innerNoise.get("scale")
		n.scale *= b.between(0.1, 1)
	}

	rng := b.source(j)
	inputs := b.inputs(n, rng)
	s := site{inputs: inputs, strengths: b.strengths(p), signed: p.strengths != nil, parents: p.parents, nodes: len(b.plan), curves: p.recipe.curves}
	typeName, typeArgs := b.pick(p.recipe.types)
	ownsTable := typeName == "table" || typeName == "fault" // then the equation is never looked at
	if len(inputs) > 0 && !ownsTable {
		kind, a := b.pick(p.recipe.mechanisms)
		n.mechanism = mechanismFamilies[kind].build(a, s)
	}
	mean := b.mean(n, inputs)
	if p.caused && !ownsTable {
		kind, a := b.pick(p.recipe.spreads)
		n.spread = spreadFamilies[kind].build(a, s, mean)
		kind, a = b.pick(p.recipe.outers)
		n.outer = outerFamilies[kind].build(a)
	}
	n.discrete = typeFamilies[typeName].build(typeArgs, discreteSite{s, b.parentValues(n), b.levels(p.parents)})
	if n.discrete != nil {
		n.gauge = plainGauge
	}
	b.finish(j, rng, inputs, mean, b.drawNoise(n, rng, inputs, mean))
}

// drawSampler picks the noise. A node with no visible cause is distributed as causes are.
func (b *builder) drawSampler(n *node, p planned) {
	noises := p.recipe.noises
	if !p.caused && p.recipe.causes != nil {
		noises = p.recipe.causes
	}
	kind, a := b.pick(noises)
	n.noise = noiseFamilies[kind].build(a)
	level := b.noiseLevel * b.with(p.recipe.settings).get("noise_scale")
	switch {
	case !p.caused && b.scaling == asGenerated:
		level = 1
		if len(p.parents) > 0 {
			level = 1 / slices.Max(p.boosts)
		}
	case p.caused && b.deterministic.hits():
		level = b.deterministic.get("noise")
	}
	n.scale = level * a.get("scale") * a.sign("flip")
}

func (b *builder) strengths(p planned) []float64 {
	strengths := make([]float64, len(p.parents))
	for i := range strengths {
		if i < len(p.strengths) {
			strengths[i] = p.strengths[i]
			continue
		}
		strengths[i] = b.with(p.recipe.settings).get("strength") * p.boosts[i]
		if b.weak.hits() {
			strengths[i] *= b.weak.get("strength")
		}
	}
	return strengths
}

// effects gives the levels of each categorical parent values of mean 0 and variance 1.
func (b *builder) effects(parents []int) [][]float64 {
	effects := make([][]float64, len(parents))
	for p, parent := range parents {
		if d := b.nodes[parent].discrete; d != nil && d.unordered {
			effects[p] = normals(b.Rand, d.levels)
			standardising(effects[p]).apply(effects[p])
		}
	}
	return effects
}

// levels returns each parent's number of levels, or 0 where it has no few.
func (b *builder) levels(parents []int) []int {
	levels := make([]int, len(parents))
	for p, parent := range parents {
		if d := b.nodes[parent].discrete; d != nil {
			levels[p] = d.levels
		}
	}
	return levels
}
