package main

import . "github.com/mmcloughlin/avo/operand"

var vectorKernels = []kernel{
	{"add", func(g *gen) { g.elementwise(func(in ...vec) vec { return g.add(in[0], in[1]) }, "dst", "a", "b") }},
	{"mul", func(g *gen) { g.elementwise(func(in ...vec) vec { return g.mul(in[0], in[1]) }, "dst", "a", "b") }},
	{"mulAdd", func(g *gen) {
		g.elementwise(func(in ...vec) vec { return g.fma(in[0], in[1], in[2]) }, "dst", "a", "b", "dst")
	}},
	{"scaleShift", func(g *gen) {
		alpha, beta := g.float(g.Param("alpha")), g.float(g.Param("beta"))
		g.function(func(x vec) vec { return g.fma(alpha, x, beta) })
	}},
	{"axpy", func(g *gen) {
		alpha := g.float(g.Param("alpha"))
		g.elementwise(func(in ...vec) vec { return g.fma(alpha, in[0], in[1]) }, "dst", "x", "dst")
	}},

	{"exp", func(g *gen) { g.function(func(x vec) vec { return g.exp(g.atMost(x, g.constant(88)), -87) }) }},
	{"logarithm", func(g *gen) { g.function(func(x vec) vec { return g.log(g.atLeast(x, g.constant(0x1p-126))) }) }},
	{"asinh", func(g *gen) { g.function(g.asinh) }},
	{"sin", func(g *gen) { g.function(func(x vec) vec { return g.sin(x, 0) }) }},
	{"cos", func(g *gen) { g.function(func(x vec) vec { return g.sin(x, 0.5) }) }},
	{"sigmoid", func(g *gen) { g.function(g.sigmoid) }},
	{"silu", func(g *gen) { g.function(func(x vec) vec { return g.mul(x, g.sigmoid(x)) }) }},
	{"leakyReLU", func(g *gen) {
		slope, zero := g.float(g.Param("slope")), g.zero()
		g.function(func(x vec) vec { return g.fma(slope, g.atMost(x, zero), g.atLeast(x, zero)) })
	}},

	{"leakyReLUGrad", func(g *gen) {
		slope, zero := g.float(g.Param("slope")), g.zero()
		g.gradient("x", func(dy, x vec) vec { return g.ifLess(zero, x, dy, g.mul(slope, dy)) })
	}},
	{"asinhGrad", func(g *gen) {
		g.gradient("x", func(dy, x vec) vec { return g.div(dy, g.sqrt(g.fma(x, x, g.constant(1)))) })
	}},
	{"sigmoidGrad", func(g *gen) {
		g.gradient("y", func(dy, y vec) vec { return g.mul(g.mul(dy, y), g.sub(g.constant(1), y)) })
	}},
	{"siluGrad", func(g *gen) {
		g.gradient("x", func(dy, x vec) vec {
			s, one := g.sigmoid(x), g.constant(1)
			return g.mul(g.mul(dy, s), g.fma(x, g.sub(one, s), one))
		})
	}},

	{"dot", func(g *gen) {
		g.fold(func(total vec, in ...vec) { g.VFMADD231PS(in[0], in[1], total) }, "a", "b")
	}},
	{"sum", func(g *gen) { g.fold(func(total vec, in ...vec) { g.VADDPS(in[0], total, total) }, "x") }},
	{"flushTiny", func(g *gen) {
		g.function(func(x vec) vec { return g.ifLess(g.abs(x), g.constant(1e-15), g.zero(), x) })
	}},
	{"adamW", adamW},
}

func (g *gen) elementwise(formula func(inputs ...vec) vec, output string, inputs ...string) {
	dst, bases := g.base(output), mapped(inputs, g.base)
	g.strips(g.length(output), func(s strip) { s.store(dst, formula(mapped(bases, s.load)...)) })
}

func (g *gen) function(formula func(x vec) vec) {
	g.elementwise(func(in ...vec) vec { return formula(in[0]) }, "dst", "x")
}

func (g *gen) gradient(input string, formula func(dy, x vec) vec) {
	g.elementwise(func(in ...vec) vec { return formula(in[0], in[1]) }, "dx", "dy", input)
}

// fold sums over slices. Four running totals hide the latency of step.
func (g *gen) fold(step func(total vec, inputs ...vec), inputs ...string) {
	start := func() vec { return g.constant(0) }
	totals := []vec{start(), start(), start(), start()}
	left, bases := g.length(inputs[0]), mapped(inputs, g.base)
	g.countDown(left, len(totals)*g.lanes, func() {
		for i, total := range totals {
			step(total, mapped(bases, func(base scalar) vec { return g.load(Mem{Base: base, Disp: 4 * g.lanes * i}, nil) })...)
		}
		for _, base := range bases {
			g.ADDQ(U32(4*g.lanes*len(totals)), base)
		}
	})
	g.strips(left, func(s strip) {
		step(totals[0], mapped(bases, func(base scalar) vec { return s.fill(s.load(base), start) })...)
	})
	total := g.add(g.add(totals[0], totals[1]), g.add(totals[2], totals[3]))
	result, err := g.ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	g.VMOVSS(g.sumLanes(total).AsX(), result.Addr)
}

func adamW(g *gen) {
	weights, mean, square, grads := g.base("weights"), g.base("mean"), g.base("square"), g.base("grads")
	step := g.Dereference(g.Param("step"))
	field := func(name string) vec { return g.float(step.Field(name)) }
	g.strips(g.length("weights"), func(s strip) {
		grad, least := g.mul(field("GradScale"), s.load(grads)), g.constant(1e-30)
		m := g.fma(field("Beta1"), g.sub(s.load(mean), grad), grad)
		m = g.ifLess(g.abs(m), least, g.zero(), m)
		fresh := g.mul(g.mul(g.sub(g.constant(1), field("Beta2")), grad), grad)
		v := g.atLeast(g.fma(field("Beta2"), s.load(square), fresh), least)
		s.store(mean, m)
		s.store(square, v)
		move := g.div(g.mul(field("Rate"), m), g.add(g.sqrt(g.mul(field("Correction"), v)), field("Epsilon")))
		s.store(weights, g.sub(g.mul(field("Keep"), s.load(weights)), move))
	})
}

func mapped[From, To any](values []From, f func(From) To) []To {
	out := make([]To, len(values))
	for i, value := range values {
		out[i] = f(value)
	}
	return out
}
