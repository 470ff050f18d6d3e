package sim

import "math"

// outer is the increasing function g of a post-nonlinear model, y = g(f(parents) + noise).
type outer func(y float64) float64

var (
	gainParameter  = amount("gain", fixed(1), 1e-3, 1000)
	shiftParameter = amount("shift", uniform(-1, 1), -1000, 1000)
)

var outerFamilies = map[string]family[func(a args) outer]{
	"identity": {nil, func(args) outer { return nil }},
	"cube":     {nil, func(args) outer { return func(y float64) float64 { return y * y * y } }},
	"power": {[]parameter{amount("exponent", logUniform(0.4, 3), 0.05, 10), shiftParameter}, func(a args) outer {
		exponent, shift := a.get("exponent"), a.get("shift")
		return func(y float64) float64 { return math.Copysign(math.Pow(math.Abs(y+shift), exponent), y+shift) }
	}},
	"exp": {[]parameter{amount("rate", fixed(0.7), 1e-3, 10)}, func(a args) outer {
		rate := a.get("rate")
		return func(y float64) float64 { return math.Exp(rate * y) }
	}},
	"tanh":     {[]parameter{gainParameter, shiftParameter}, stretched(math.Tanh)},
	"softplus": {[]parameter{gainParameter, shiftParameter}, stretched(softplus)},
	"asinh":    {[]parameter{gainParameter, shiftParameter}, stretched(math.Asinh)},
	"sinh":     {[]parameter{gainParameter, shiftParameter}, stretched(math.Sinh)},
	"ceiling":  {[]parameter{gainParameter, shiftParameter}, stretched(func(y float64) float64 { return -softplus(-y) })},
	"spline": {[]parameter{amount("roughness", uniform(0.4, 1.2), 0, 5)}, func(a args) outer {
		return risingLine(a.dice, -3.5, 3.5, a.get("roughness")).at
	}},
}

// stretched makes g(gain·y + shift).
func stretched(g outer) func(a args) outer {
	return func(a args) outer {
		gain, shift := a.get("gain"), a.get("shift")
		return func(y float64) float64 { return g(gain*y + shift) }
	}
}
