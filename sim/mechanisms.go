package sim

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// function adds f(inputs), row by row, to out, which arrives as zeros. It may overwrite scratch.
type function func(inputs [][]float64, out, scratch []float64)

// site is the place in a graph for which a function is drawn.
type site struct {
	inputs    [][]float64 // the first rows that it will see, one slice per parent
	strengths []float64
	signed    bool // the strengths' signs were given, and are not to be drawn
	parents   []int
	nodes     int
	curves    *menu
}

var mechanismFamilies = map[string]family[func(a args, s site) function]{
	"linear": {[]parameter{amount("coefficient", uniform(0.5, 2), 0, 1e6), share("negative", fixed(0.5))}, linearMechanism},
	"gp": {[]parameter{
		count("features", fixed(32), 1, 10000), amount("length", uniform(1, 2.5), 1e-3, 1e6),
		amount("amplitude", fixed(1), 0, 1e6), share("shared", fixed(0)),
	}, gpMechanism},
	"nn":          {[]parameter{count("units", fixed(10), 1, 1000), amount("slope", fixed(0.25), -1, 1), amount("bias", fixed(0.5), 0, 100)}, leakyMechanism},
	"nn-normed":   {[]parameter{count("units", fixed(10), 2, 1000), amount("slope", fixed(0.25), -1, 1)}, normedMechanism},
	"softplus":    {[]parameter{amount("coefficient", fixed(1), 0, 1e6), share("negative", fixed(0.5))}, softplusMechanism},
	"additive":    {nil, additiveMechanism},
	"index":       {[]parameter{amount("coefficient", fixed(1), 0, 1e6), share("negative", fixed(0.4))}, indexMechanism},
	"product":     {[]parameter{amount("floor", logUniform(0.05, 3), 0, 1000)}, productMechanism},
	"interacting": {[]parameter{amount("interaction", uniform(0.3, 1.2), 0, 1000)}, interactingMechanism},
	"limiting":    {nil, limitingMechanism},
}

// relative returns the strengths as shares of the greatest.
func (s site) relative() []float64 {
	greatest, relative := floats.Norm(s.strengths, math.Inf(1)), make([]float64, len(s.strengths))
	for p, strength := range s.strengths {
		relative[p] = math.Abs(strength) / greatest
	}
	return relative
}

func (s site) responses(d *dice) []*response {
	responses := make([]*response, len(s.inputs))
	for p, input := range s.inputs {
		sign := 0.0
		if s.signed {
			sign = math.Copysign(1, s.strengths[p])
		}
		responses[p] = drawResponse(d, s.curves, input, sign)
	}
	return responses
}

// project writes offset + Σ weights[p]·inputs[p] into out.
func project(out []float64, offset float64, weights []float64, inputs [][]float64) {
	first, weight := inputs[0][:len(out)], weights[0]
	for i := range out {
		out[i] = offset + weight*first[i]
	}
	for p := 1; p < len(inputs); p++ {
		floats.AddScaled(out, weights[p], inputs[p])
	}
}

func linearMechanism(a args, s site) function {
	weights := make([]float64, len(s.inputs))
	for p := range weights {
		if weights[p] = s.strengths[p]; !s.signed {
			weights[p] *= a.get("coefficient") * a.sign("negative")
		}
	}
	return func(inputs [][]float64, out, _ []float64) { project(out, 0, weights, inputs) }
}

// softplusMechanism is ln(1 + exp(w·x)).
func softplusMechanism(a args, s site) function {
	linear := linearMechanism(a, s)
	return func(inputs [][]float64, out, scratch []float64) {
		linear(inputs, out, scratch)
		for i, x := range out {
			out[i] = softplus(x)
		}
	}
}

// waves are random Fourier features (Rahimi and Recht, 2007) over some number of inputs.
type waves struct {
	heights, phases []float64
	frequencies     []float64 // [feature*inputs + input]
}

func drawWaves(d *dice, features, inputs int) *waves {
	w := &waves{heights: normals(d.Rand, features), phases: make([]float64, features), frequencies: normals(d.Rand, features*inputs)}
	for i := range w.phases {
		w.phases[i] = d.Float64()
	}
	return w
}

// function approximates a Gaussian process with kernel amplitude²·exp(−‖x−x′‖²/2·length²). Input p
// takes the frequencies of place places[p], and counts for relevance[p].
func (w *waves) function(places []int, relevance []float64, length, amplitude float64) function {
	features, k := len(w.heights), len(places)
	rates := make([]float64, 0, features*k)
	for m := range features {
		for p, place := range places {
			rates = append(rates, w.frequencies[m*len(w.frequencies)/features+place]*relevance[p]/(2*math.Pi*length))
		}
	}
	amplitude *= math.Sqrt(2 / float64(features))
	return func(inputs [][]float64, out, scratch []float64) {
		for m, height := range w.heights {
			project(scratch, w.phases[m], rates[m*k:], inputs)
			height *= amplitude
			for i, turns := range scratch[:len(out)] {
				out[i] += height * cosTurns(turns)
			}
		}
	}
}

// freshGP draws a function that shares nothing with any other.
func freshGP(d *dice, s site, features int, length, amplitude float64) function {
	places := make([]int, len(s.inputs))
	for p := range places {
		places[p] = p
	}
	return drawWaves(d, features, len(places)).function(places, s.relative(), length, amplitude)
}

func gpMechanism(a args, s site) function {
	features, length, amplitude := a.count("features"), a.get("length"), a.get("amplitude")
	if !a.chance("shared") {
		return freshGP(a.dice, s, features, length, amplitude)
	}
	key := a.settings["shared"].span
	if a.waves[key] == nil {
		a.waves[key] = drawWaves(a.dice, features, s.nodes)
	}
	return a.waves[key].function(s.parents, s.relative(), length, amplitude)
}

// hiddenLayer is a layer of leaky rectifiers with Gaussian weights in and out.
type hiddenLayer struct {
	in          [][]float64
	biases, out []float64
	slope       float64
}

func drawHiddenLayer(a args, s site, bias func() float64) hiddenLayer {
	units, relevance := a.count("units"), s.relative()
	layer := hiddenLayer{out: normals(a.Rand, units), slope: a.get("slope")}
	for range units {
		in := normals(a.Rand, len(relevance))
		floats.Mul(in, relevance)
		layer.in, layer.biases = append(layer.in, in), append(layer.biases, bias())
	}
	return layer
}

func (h hiddenLayer) activate(unit int, inputs [][]float64, out []float64) {
	project(out, h.biases[unit], h.in[unit], inputs)
	straight, bent := (1+h.slope)/2, (1-h.slope)/2
	for i, x := range out {
		out[i] = straight*x + bent*math.Abs(x)
	}
}

func leakyMechanism(a args, s site) function {
	spread := a.get("bias")
	layer := drawHiddenLayer(a, s, func() float64 { return spread * a.NormFloat64() })
	return func(inputs [][]float64, out, scratch []float64) {
		for unit, weight := range layer.out {
			layer.activate(unit, inputs, scratch)
			floats.AddScaled(out, weight, scratch)
		}
	}
}

// normedMechanism normalises across its hidden units, which bounds it and flattens both tails.
func normedMechanism(a args, s site) function {
	layer := drawHiddenLayer(a, s, func() float64 { return a.between(-1, 1) })
	units, total := float64(len(layer.out)), floats.Sum(layer.out)
	offset := a.between(-1, 1) / math.Sqrt(units)
	return func(inputs [][]float64, out, scratch []float64) {
		sums, squares := make([]float64, len(out)), make([]float64, len(out))
		for unit, weight := range layer.out {
			layer.activate(unit, inputs, scratch)
			for i, h := range scratch {
				out[i] += weight * h
				sums[i] += h
				squares[i] += h * h
			}
		}
		for i := range out {
			mean := sums[i] / units
			out[i] = (out[i]-total*mean)/math.Sqrt(max(0, squares[i]/units-mean*mean)+1e-5) + offset
		}
	}
}

// additiveMechanism sums a curve of each parent.
func additiveMechanism(a args, s site) function {
	responses, weights := s.responses(a.dice), s.relative()
	return func(inputs [][]float64, out, scratch []float64) {
		for p, r := range responses {
			r.of(inputs[p], scratch)
			floats.AddScaled(out, weights[p], scratch)
		}
	}
}

// indexMechanism is one curve of a weighted sum of the parents.
func indexMechanism(a args, s site) function {
	linear, index, sign := linearMechanism(a, s), make([]float64, len(s.inputs[0])), 0.0
	linear(s.inputs, index, nil)
	if s.signed {
		sign = 1
	}
	r := drawResponse(a.dice, s.curves, index, sign)
	return func(inputs [][]float64, out, scratch []float64) {
		linear(inputs, out, scratch)
		r.of(out, out)
	}
}

// productMechanism multiplies a positive curve of each parent, as most physical laws do.
func productMechanism(a args, s site) function {
	responses, gains, term := s.responses(a.dice), s.relative(), make([]float64, len(s.inputs[0]))
	for p, r := range responses {
		r.of(s.inputs[p], term)
		gains[p] /= max(-floats.Min(term), 0.1) + a.get("floor")
	}
	return func(inputs [][]float64, out, scratch []float64) {
		floats.AddConst(1, out)
		for p, r := range responses {
			r.of(inputs[p], scratch)
			for i, y := range scratch {
				out[i] *= 1 + gains[p]*y
			}
		}
	}
}

// interactingMechanism lets each parent's effect depend on the value of another.
func interactingMechanism(a args, s site) function {
	responses, weights := s.responses(a.dice), s.relative()
	partners, gains := a.Perm(len(weights)), make([]float64, len(weights))
	for p, partner := range partners {
		if partner != p {
			_, deviation := moments(s.inputs[partner])
			gains[p] = a.get("interaction") * a.eitherSign() * weights[partner] / max(deviation, 1e-6)
		}
	}
	return func(inputs [][]float64, out, scratch []float64) {
		for p, r := range responses {
			r.of(inputs[p], scratch)
			for i, x := range inputs[partners[p]] {
				out[i] += weights[p] * scratch[i] * (1 + gains[p]*x)
			}
		}
	}
}

// limitingMechanism follows whichever parent is scarcest. A weak parent seldom is.
func limitingMechanism(a args, s site) function {
	responses, weights := s.responses(a.dice), s.relative()
	return func(inputs [][]float64, out, scratch []float64) {
		floats.AddConst(math.Inf(1), out)
		for p, r := range responses {
			r.of(inputs[p], scratch)
			for i, y := range scratch {
				out[i] = min(out[i], y+1-weights[p])
			}
		}
	}
}
