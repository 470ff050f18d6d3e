package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// model is a structural causal model, hidden nodes included, in causal order. Its equations take
// their scales from the first rows that they produce, and never change after that.
type model struct {
	nodes   []*node
	scaling scaling
	columns []int // the node behind each column
}

// node is one equation: settle(outer(f(parents + blur) + bias + spread·noise)).
type node struct {
	name    string
	parents []int
	// effects holds, for a categorical parent, the number that each of its levels stands for here.
	effects   [][]float64
	blur      float64  // the scale of the noise that enters inside f
	mechanism function // nil for a root
	bias      float64
	noise     sampler
	scale     float64
	spread    spread
	outer     outer
	discrete  *discrete
	gauge     gauge

	meanScale, innerScale, valueScale standardiser
}

func (n *node) isAdditive() bool {
	return n.blur == 0 && n.outer == nil && n.discrete == nil && n.gauge.isLinear()
}

// run is one pass through a model.
type run struct {
	*model
	seed    uint64
	values  [][]float64 // per node
	signals [][]float64 // what children see of the values
	noises  [][]float64 // as added, before any standardising
	scratch []float64
}

func (m *model) start(seed uint64, rows int) *run {
	size := len(m.nodes)
	return &run{model: m, seed: seed, scratch: make([]float64, rows),
		values: make([][]float64, size), signals: make([][]float64, size), noises: make([][]float64, size)}
}

// source returns node j's own randomness, which no intervention elsewhere can disturb.
func (r *run) source(j int) *rand.Rand { return stream(r.seed, uint64(j)) }

func (r *run) inputs(n *node, rng *rand.Rand) [][]float64 {
	inputs := make([][]float64, len(n.parents))
	for p, parent := range n.parents {
		inputs[p] = r.signals[parent]
		if effects := n.effects[p]; effects != nil {
			inputs[p] = make([]float64, len(r.scratch))
			for i, level := range r.values[parent] {
				inputs[p][i] = effects[int(level)]
			}
		}
		if n.blur > 0 {
			n.noise(rng, r.scratch)
			inputs[p] = floats.AddScaledTo(make([]float64, len(r.scratch)), inputs[p], n.blur, r.scratch)
		}
	}
	return inputs
}

func (r *run) parentValues(n *node) [][]float64 {
	values := make([][]float64, len(n.parents))
	for p, parent := range n.parents {
		values[p] = r.values[parent]
	}
	return values
}

func (r *run) mean(n *node, inputs [][]float64) []float64 {
	mean := make([]float64, len(r.scratch))
	if n.mechanism != nil {
		n.mechanism(inputs, mean, r.scratch)
		if r.scaling == asGenerated {
			n.meanScale.standardise(mean)
		}
	}
	floats.AddConst(n.bias, mean)
	return mean
}

func (r *run) drawNoise(n *node, rng *rand.Rand, inputs [][]float64, mean []float64) []float64 {
	noise := make([]float64, len(mean))
	n.noise(rng, noise)
	floats.Scale(n.scale, noise)
	if n.spread != nil {
		n.spread(inputs, mean, noise, r.scratch)
	}
	return noise
}

// finish turns mean, in place, into node j's values.
func (r *run) finish(j int, rng *rand.Rand, inputs [][]float64, mean, noise []float64) {
	n, values := r.nodes[j], mean
	floats.Add(values, noise)
	if n.outer != nil {
		if r.scaling == asGenerated {
			n.innerScale.standardise(values)
			clip(values, 2*parentLimit)
		}
		for i, y := range values {
			values[i] = n.outer(y)
		}
	}
	if n.discrete != nil {
		n.discrete.settle(rng, inputs, r.parentValues(n), values)
	} else if r.scaling == asGenerated {
		n.valueScale.standardise(values)
	}
	r.values[j], r.noises[j] = values, noise
}

// publish makes node j's values visible to its children.
func (r *run) publish(j int) {
	n, signal := r.nodes[j], r.values[j]
	if r.scaling == asGenerated {
		signal = slices.Clone(signal)
		if n.discrete != nil {
			n.valueScale.standardise(signal)
		}
		clip(signal, parentLimit)
	}
	r.signals[j] = signal
}

// noiseUnit is what one unit of an additive node's noise is worth in its column.
func (m *model) noiseUnit(n *node) float64 {
	if m.scaling == asGenerated {
		return n.gauge.unit.scale * n.valueScale.scale
	}
	return n.gauge.unit.scale
}

// repeat runs the finished model. Both maps are by node, and in the units of its column.
func (m *model) repeat(seed uint64, rows int, noises map[int][]float64, do map[int]float64) *run {
	r := m.start(seed, rows)
	for j, n := range m.nodes {
		if value, set := do[j]; set {
			r.values[j] = slices.Repeat([]float64{(value - n.gauge.unit.shift) / n.gauge.unit.scale}, rows)
			r.noises[j] = make([]float64, rows)
		} else {
			rng := r.source(j)
			inputs := r.inputs(n, rng)
			mean := r.mean(n, inputs)
			var noise []float64
			if given := noises[j]; given != nil {
				noise = floats.ScaleTo(make([]float64, rows), 1/m.noiseUnit(n), given)
			} else {
				noise = r.drawNoise(n, rng, inputs, mean)
			}
			r.finish(j, rng, inputs, mean, noise)
		}
		r.publish(j)
	}
	return r
}

// readColumns returns the observed nodes in their columns' order and units.
func (r *run) readColumns(do map[int]float64) ([][]float64, error) {
	columns := make([][]float64, len(r.columns))
	for c, j := range r.columns {
		if value, set := do[j]; set {
			columns[c] = slices.Repeat([]float64{value}, len(r.scratch))
			continue
		}
		columns[c] = r.nodes[j].gauge.read(r.values[j])
		if square := floats.Dot(columns[c], columns[c]); math.IsNaN(square) || math.IsInf(square, 0) {
			return nil, errOverflow
		}
	}
	return columns, nil
}
