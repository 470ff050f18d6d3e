package sim

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// spread rescales each row's noise by what the parents and the mean are there.
type spread func(inputs [][]float64, mean, noise, scratch []float64)

// A spread's maker sees the mean of the first rows. It returns nil for noise of constant scale.
var spreadFamilies = map[string]family[func(a args, s site, mean []float64) spread]{
	"constant":       {nil, func(args, site, []float64) spread { return nil }},
	"exponential":    {[]parameter{amount("strength", fixed(0.5), 0, 5), share("linear", fixed(0.5))}, exponentialSpread},
	"softplus":       {[]parameter{amount("length", fixed(10), 1e-3, 1e6), amount("amplitude", fixed(2), 0, 1e6), share("twice", fixed(0))}, softplusSpread},
	"trend":          {[]parameter{amount("strength", uniform(0.1, 0.6), 0, 5), share("negative", fixed(0.2))}, trendSpread},
	"multiplicative": {[]parameter{amount("floor", logUniform(0.05, 2), 1e-6, 1000)}, multiplicativeSpread},
}

// exponentialSpread is exp(strength·g), with g a standardised function of the parents.
func exponentialSpread(a args, s site, _ []float64) spread {
	strength := a.get("strength")
	var g function
	if a.chance("linear") {
		weights := s.relative()
		for p := range weights {
			weights[p] *= a.between(0.5, 2) * a.eitherSign()
		}
		g = func(inputs [][]float64, out, _ []float64) { project(out, 0, weights, inputs) }
	} else {
		g = freshGP(a.dice, s, 16, a.between(1, 2.5), 1)
	}
	var scale standardiser
	return func(inputs [][]float64, _, noise, scratch []float64) {
		level := make([]float64, len(noise))
		g(inputs, level, scratch)
		scale.standardise(level)
		for i, x := range level {
			noise[i] *= math.Exp(strength * clamp(x, -3, 3))
		}
	}
}

// softplusSpread is √softplus(g) as in AVICI, or softplus(softplus(g)) as in Cond-FiP's code.
func softplusSpread(a args, s site, _ []float64) spread {
	g, last := freshGP(a.dice, s, 100, a.get("length"), a.get("amplitude")), math.Sqrt
	if a.chance("twice") {
		last = softplus
	}
	return func(inputs [][]float64, _, noise, scratch []float64) {
		level := make([]float64, len(noise))
		g(inputs, level, scratch)
		for i, x := range level {
			noise[i] *= last(softplus(x))
		}
	}
}

// trendSpread grows or shrinks with the mean.
func trendSpread(a args, _ site, first []float64) spread {
	strength, z := a.get("strength")*a.sign("negative"), standardising(first)
	return func(_ [][]float64, mean, noise, _ []float64) {
		for i, m := range mean {
			noise[i] *= math.Exp(strength * clamp(z.scale*m+z.shift, -2.5, 2.5))
		}
	}
}

// multiplicativeSpread gives m·exp(noise), with m the mean's height above a true zero.
func multiplicativeSpread(a args, _ site, first []float64) spread {
	centre, deviation := moments(first)
	zero := floats.Min(first) - a.get("floor")*deviation
	typical := max(math.Hypot(centre-zero, deviation), 1e-12)
	return func(_ [][]float64, mean, noise, _ []float64) {
		for i, m := range mean {
			noise[i] = (m - zero) * (math.Exp(clamp(noise[i]/typical, -6, 3)) - 1)
		}
	}
}
