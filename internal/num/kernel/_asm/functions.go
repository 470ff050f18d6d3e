package main

import "math"

// Adding rounder to a float32 under 2²² rounds it to an integer, which lands in the low bits.
const rounder = 3 << 22

// exp returns 2ⁿ·eʳ, where x = n·ln 2 + r, or 0 where x < floor. It needs x ≤ 88.
func (g *gen) exp(x vec, floor float64) vec {
	const ln2High = 0.693359375 // so few bits that its product with n is exact
	magic := g.constant(rounder + 127)
	biased := g.fma(x, g.constant(math.Log2E), magic)
	n := g.sub(biased, magic)
	r := g.fma(n, g.constant(ln2High-math.Ln2), g.fma(n, g.constant(-ln2High), x))
	series := g.polynomial(r, 1, 1, 1./2, 1./6, 1./24, 1./120, 1./720)
	return g.ifLess(x, g.constant(floor), g.zero(), g.mul(series, g.shift(g.VPSLLD, biased, 23)))
}

// log returns n·ln 2 + 2 atanh((m − 1)/(m + 1)), where x = 2ⁿ·m and √½ ≤ m < √2.
func (g *gen) log(x vec) vec {
	n := g.shift(g.VPSRAD, g.binary(g.VPSUBD, x, g.constant(math.Sqrt2/2)), 23)
	m, one := g.binary(g.VPSUBD, x, g.shift(g.VPSLLD, n, 23)), g.constant(1)
	s := g.div(g.sub(m, one), g.add(m, one))
	series := g.polynomial(g.mul(s, s), 2, 2./3, 2./5, 2./7, 2./9)
	nan := g.sub(x, x) // zero, unless x is not finite
	return g.fma(s, series, g.fma(g.unary(g.VCVTDQ2PS, n), g.constant(math.Ln2), nan))
}

// asinh uses its Taylor series near zero, where the logarithm would cancel.
func (g *gen) asinh(x vec) vec {
	size, square := g.abs(x), g.mul(x, x)
	far := g.log(g.add(size, g.sqrt(g.add(square, g.constant(1)))))
	near := g.mul(size, g.polynomial(square, 1, -1./6, 3./40, -5./112, 35./1152))
	return g.xor(g.ifLess(size, g.constant(0.25), near, far), g.xor(x, size))
}

// sin returns sin(x + turn·π) as (−1)ⁿ·sin r, where x + turn·π = n·π + r and |r| ≤ π/2.
func (g *gen) sin(x vec, turn float64) vec {
	const piHigh = float64(float32(math.Pi))
	rounded := g.add(g.fma(x, g.constant(1/math.Pi), g.constant(turn)), g.constant(rounder))
	n := g.sub(g.sub(rounded, g.constant(rounder)), g.constant(turn))
	r := g.fma(n, g.constant(piHigh-math.Pi), g.fma(n, g.constant(-piHigh), x))
	series := g.polynomial(g.mul(r, r), 1, -1./6, 1./120, -1./5040, 1./362880, -1./39916800)
	return g.xor(g.mul(r, series), g.shift(g.VPSLLD, rounded, 31))
}

func (g *gen) sigmoid(x vec) vec {
	decay := g.exp(g.atMost(g.sub(g.zero(), x), g.constant(87)), -87)
	one := g.constant(1)
	return g.div(one, g.add(one, decay))
}
