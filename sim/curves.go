package sim

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A curve is the response to one input, which it sees as u from 0 (the least value) to 1 (the
// greatest). Its maker is told where on that scale the input's values lie.
type (
	curve      = func(u float64) float64
	curveMaker = func(a args, typical func() float64) curve
)

// curveParameters are common to all curves.
var curveParameters = []parameter{share("negative", fixed(0.4))}

// origin is how far below the least value the input's true zero lies.
var originParameter = amount("origin", logUniform(0.02, 1), 1e-6, 1000)

var curveFamilies = map[string]family[curveMaker]{
	"line": {nil, func(args, func() float64) curve { return func(u float64) float64 { return u } }},
	"power": {[]parameter{amount("exponent", uniform(-2, 3), -10, 10), originParameter}, func(a args, _ func() float64) curve {
		exponent, origin := a.get("exponent"), a.get("origin")
		if math.Abs(exponent) < 1e-6 {
			return func(u float64) float64 { return math.Log(u + origin) }
		}
		return func(u float64) float64 { return math.Exp(exponent*math.Log(u+origin)) / exponent }
	}},
	"saturating": {[]parameter{amount("half", logUniform(0.05, 0.6), 1e-6, 1000)}, func(a args, _ func() float64) curve {
		half := a.get("half")
		if a.IntN(2) == 0 {
			return func(u float64) float64 { return u / (u + half) }
		}
		return func(u float64) float64 { return -math.Exp(-u * math.Ln2 / half) }
	}},
	"exponential": {[]parameter{amount("rate", uniform(1, 4), -50, 50)}, func(a args, _ func() float64) curve {
		rate := a.get("rate")
		return func(u float64) float64 { return math.Exp(rate * u) }
	}},
	"sigmoid": {[]parameter{amount("steepness", logUniform(5, 25), 0.01, 1e6)}, func(a args, typical func() float64) curve {
		steepness, middle := a.get("steepness"), typical()
		return func(u float64) float64 { return sigmoid(steepness * (u - middle)) }
	}},
	"hinge": {nil, func(a args, typical func() float64) curve {
		knee, flat, side := typical(), a.between(0, 0.2), a.eitherSign()
		return func(u float64) float64 { return flat*u + side*max(0, side*(u-knee)) }
	}},
	"steps": {[]parameter{count("steps", uniform(1, 3), 1, 100)}, stepsCurve},
	"peak": {[]parameter{amount("width", logUniform(0.15, 1), 0.01, 1000)}, func(a args, typical func() float64) curve {
		width, best := a.get("width"), typical()
		return func(u float64) float64 { return math.Exp(-(u - best) * (u - best) / (2 * width * width)) }
	}},
	"periodic": {[]parameter{amount("cycles", logUniform(0.7, 3), 0.01, 8)}, func(a args, _ func() float64) curve {
		cycles, phase := a.get("cycles"), a.Float64()
		return func(u float64) float64 { return cosTurns(cycles*u + phase) }
	}},
	"monotone": {[]parameter{amount("roughness", uniform(0.5, 1.5), 0, 5)}, func(a args, _ func() float64) curve {
		return risingLine(a.dice, 0, 1, a.get("roughness")).at
	}},
	"spline": {[]parameter{amount("cycles", uniform(0.5, 2), 0.01, 8)}, func(a args, _ func() float64) curve {
		return wiggle(a.dice, a.get("cycles"))
	}},
}

func stepsCurve(a args, typical func() float64) curve {
	places, heights := make([]float64, a.count("steps")), []float64(nil)
	for i := range places {
		places[i], heights = typical(), append(heights, a.between(0.3, 1))
	}
	return func(u float64) float64 {
		y := 0.05 * u // so that no placing of the steps leaves it flat
		for i, place := range places {
			if u > place {
				y += heights[i]
			}
		}
		return y
	}
}

// wiggle is a smooth random function of about unit variance with up to that many cycles on [0, 1].
func wiggle(d *dice, cycles float64) curve {
	var heights, rates, phases [4]float64
	for i := range heights {
		heights[i], rates[i], phases[i] = d.NormFloat64()/math.Sqrt2, cycles*d.between(0.1, 1), d.Float64()
	}
	return func(u float64) (y float64) {
		for i, height := range heights {
			y += height * cosTurns(rates[i]*u+phases[i])
		}
		return y
	}
}

// risingLine is a random increasing function: the logarithm of its slope wiggles.
func risingLine(d *dice, low, high, roughness float64) *polyline {
	logSlope, y := wiggle(d, 2), 0.0
	return tabulate(low, high, func(x float64) float64 {
		y += math.Exp(roughness*logSlope((x-low)/(high-low))) * (high - low) / polylineSteps
		return y
	})
}

// response is a curve fitted to the range of one input, with standardised output.
type response struct {
	line *polyline
	standardiser
}

// drawResponse picks a curve for the input. A sign of 0 leaves its direction to chance.
func drawResponse(d *dice, curves *menu, input []float64, sign float64) *response {
	low, high := floats.Min(input), floats.Max(input)
	width := max(high-low, 1e-12)
	typical := func() float64 {
		// The middle of three values is seldom far out in a tail.
		x, y, z := input[d.IntN(len(input))], input[d.IntN(len(input))], input[d.IntN(len(input))]
		return clamp((clamp(x, min(y, z), max(y, z))-low)/width, 0.1, 0.9)
	}
	kind, a := d.pick(curves)
	f := curveFamilies[kind].build(a, typical)
	if sign == 0 {
		sign = a.sign("negative")
	}
	return &response{line: tabulate(low, low+width, func(x float64) float64 { return sign * f(max(0, x-low)/width) })}
}

// of writes the response to input into out, which may be the input itself.
func (r *response) of(input, out []float64) {
	for i, x := range input {
		out[i] = r.line.at(x)
	}
	r.standardise(out)
}
