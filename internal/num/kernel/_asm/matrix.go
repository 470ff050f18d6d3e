package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
)

var matrixKernels = []kernel{
	{"transpose", func(g *gen) { transpose(g, false) }},
	{"transposeAdd", func(g *gen) { transpose(g, true) }},
	{"copyRows", copyRows},
	{"sumRows", sumRows},
	{"sumProducts", sumProducts},
	{"mulAddRows", mulAddRows},
	{"softmaxColumns", softmaxColumns},
	{"softmaxColumnsGrad", softmaxColumnsGrad},
	{"layerNorm", layerNorm},
	{"layerNormGrad", layerNormGrad},
}

type matrix struct {
	name         string
	data, stride scalar // the stride in bytes
}

func (g *gen) matrix(name string) matrix {
	return matrix{name, g.integer(g.Param(name).Field("Data").Base()), g.bytes(g.Param(name).Field("Stride"))}
}

func (g *gen) cols(m matrix) scalar { return g.integer(g.Param(m.name).Field("Cols")) }

// eachRow runs body with the address of each row of the matrices in turn.
func (g *gen) eachRow(body func(row ...scalar), matrices ...matrix) {
	rows := mapped(matrices, func(m matrix) scalar { return g.copy(m.data) })
	g.countDown(g.integer(g.Param(matrices[0].name).Field("Rows")), 1, func() {
		body(rows...)
		for i, m := range matrices {
			g.ADDQ(m.stride, rows[i])
		}
	})
}

func copyRows(g *gen) {
	dst, x := g.matrix("dst"), g.matrix("x")
	g.eachRow(func(row ...scalar) { g.strips(g.cols(x), func(s strip) { s.store(row[0], s.load(row[1])) }) }, dst, x)
}

func sumRows(g *gen) {
	dst, x := g.base("dst"), g.matrix("x")
	g.strips(g.cols(x), func(s strip) {
		total := g.zero()
		g.eachRow(func(row ...scalar) { g.VADDPS(s.load(row[0]), total, total) }, x)
		s.store(dst, g.add(total, s.load(dst)))
	})
}

func (g *gen) columnDots(s strip, a, b matrix) vec {
	total := g.zero()
	g.eachRow(func(row ...scalar) { g.VFMADD231PS(s.load(row[0]), s.load(row[1]), total) }, a, b)
	return total
}

func sumProducts(g *gen) {
	dst, a, b := g.base("dst"), g.matrix("a"), g.matrix("b")
	g.strips(g.cols(a), func(s strip) { s.store(dst, g.columnDots(s, a, b)) })
}

func mulAddRows(g *gen) {
	dst, x, factors := g.matrix("dst"), g.matrix("x"), g.base("factors")
	g.strips(g.cols(x), func(s strip) {
		factor := s.load(factors)
		g.eachRow(func(row ...scalar) { s.store(row[0], g.fma(factor, s.load(row[1]), s.load(row[0]))) }, dst, x)
	})
}

func softmaxColumns(g *gen) {
	x, scale := g.matrix("x"), g.float(g.Param("scale"))
	g.strips(g.cols(x), func(s strip) {
		peak, total := g.constant(math.Inf(-1)), g.zero()
		g.eachRow(func(row ...scalar) { g.VMAXPS(s.load(row[0]), peak, peak) }, x)
		g.eachRow(func(row ...scalar) {
			weight := g.exp(g.mul(scale, g.sub(s.load(row[0]), peak)), -40)
			g.VADDPS(weight, total, total)
			s.store(row[0], weight)
		}, x)
		share := g.div(g.constant(1), total)
		g.eachRow(func(row ...scalar) { s.store(row[0], g.mul(share, s.load(row[0]))) }, x)
	})
}

func softmaxColumnsGrad(g *gen) {
	grad, p, scale := g.matrix("grad"), g.matrix("p"), g.float(g.Param("scale"))
	g.strips(g.cols(p), func(s strip) {
		expected := g.columnDots(s, grad, p)
		g.eachRow(func(row ...scalar) {
			s.store(row[0], g.mul(g.mul(scale, s.load(row[1])), g.sub(s.load(row[0]), expected)))
		}, grad, p)
	})
}

// reciprocal returns 1/count in every lane.
func (g *gen) reciprocal(count scalar) vec {
	number := g.zero()
	g.VCVTSI2SSQ(count, number.AsX(), number.AsX())
	return g.div(g.constant(1), g.broadcast(number.AsX()))
}

// eachNormRow runs body on each row of a layer norm, moving stats and the given rows along.
func (g *gen) eachNormRow(width, stats scalar, body func(), rows ...scalar) {
	g.countDown(g.length("stats"), 2, func() {
		body()
		g.ADDQ(U8(8), stats)
		for _, row := range rows {
			g.LEAQ(Mem{Base: row, Index: width, Scale: 4}, row)
		}
	})
}

// layerNorm takes means, deviations and outputs in passes of their own.
// Each is a long chain, and in short loops the processor overlaps those of several rows.
func layerNorm(g *gen) {
	width := g.length("gain")
	share := g.reciprocal(width)
	pass := func(body func(x, dst, stats scalar)) {
		x, dst, stats := g.base("x"), g.base("dst"), g.base("stats")
		g.eachNormRow(width, stats, func() { body(x, dst, stats) }, x, dst)
	}
	pass(func(x, _, stats scalar) {
		total := g.zero()
		g.strips(width, func(s strip) { g.VADDPS(s.load(x), total, total) })
		g.VMOVSS(g.mul(share, g.sumLanes(total)).AsX(), Mem{Base: stats})
	})
	pass(func(x, _, stats scalar) {
		mean, total := g.broadcast(Mem{Base: stats}), g.zero()
		g.strips(width, func(s strip) {
			centred := s.fill(g.sub(s.load(x), mean), g.zero)
			g.VFMADD231PS(centred, centred, total)
		})
		scale := g.fma(share, g.sumLanes(total), g.constant(1e-5)).AsX()
		g.VSQRTSS(scale, scale, scale)
		g.VDIVSS(scale, g.constant(1).AsX(), scale)
		g.VMOVSS(scale, Mem{Base: stats, Disp: 4})
	})
	gain, bias := g.base("gain"), g.base("bias")
	pass(func(x, dst, stats scalar) {
		mean, scale := g.broadcast(Mem{Base: stats}), g.broadcast(Mem{Base: stats, Disp: 4})
		g.strips(width, func(s strip) {
			s.store(dst, g.fma(g.mul(g.sub(s.load(x), mean), scale), s.load(gain), s.load(bias)))
		})
	})
}

func layerNormGrad(g *gen) {
	dx, dy, x, stats := g.base("dx"), g.base("dy"), g.base("x"), g.base("stats")
	gain, dGain, dBias, width := g.base("gain"), g.base("dGain"), g.base("dBias"), g.length("gain")
	share := g.sub(g.zero(), g.reciprocal(width))
	g.eachNormRow(width, stats, func() {
		mean, scale := g.broadcast(Mem{Base: stats}), g.broadcast(Mem{Base: stats, Disp: 4})
		standard := func(s strip) vec { return g.mul(g.sub(s.load(x), mean), scale) }
		sumG, sumGZ := g.zero(), g.zero()
		g.strips(width, func(s strip) {
			z, d := standard(s), s.load(dy)
			s.store(dGain, g.fma(d, z, s.load(dGain)))
			s.store(dBias, g.add(d, s.load(dBias)))
			scaled := g.mul(d, s.load(gain))
			g.VADDPS(scaled, sumG, sumG)
			g.VFMADD231PS(scaled, z, sumGZ)
		})
		shift, slope := g.mul(share, g.sumLanes(sumG)), g.mul(share, g.sumLanes(sumGZ))
		g.strips(width, func(s strip) {
			inner := g.fma(s.load(dy), s.load(gain), g.fma(standard(s), slope, shift))
			s.store(dx, g.fma(scale, inner, s.load(dx)))
		})
	}, dx, dy, x)
}

// transpose takes sides that are multiples of 8. It loads a vector as four numbers from each of
// several rows, which leaves only 4 × 4 transposes within the 128-bit lanes.
func transpose(g *gen, accumulate bool) {
	dst, x := g.matrix("dst"), g.matrix("x")
	xTriple, dstTriple := g.triple(x.stride), g.triple(dst.stride)
	rows := g.integer(g.Param("x").Field("Rows"))
	band := func() {
		quads, to := []scalar{g.copy(x.data)}, g.copy(dst.data)
		for {
			g.LEAQ(Mem{Base: x.data, Index: x.stride, Scale: 4}, x.data)
			if len(quads) == g.lanes/4 {
				break
			}
			quads = append(quads, g.copy(x.data))
		}
		g.countDown(g.cols(x), 4, func() {
			var r [4]vec
			for i := range r {
				r[i] = g.gather(mapped(quads, func(quad scalar) Mem { return nthRow(quad, x.stride, xTriple, i) }))
			}
			low01, high01 := g.binary(g.VUNPCKLPS, r[0], r[1]), g.binary(g.VUNPCKHPS, r[0], r[1])
			low23, high23 := g.binary(g.VUNPCKLPS, r[2], r[3]), g.binary(g.VUNPCKHPS, r[2], r[3])
			for i, column := range []vec{
				g.binary(g.VUNPCKLPD, low01, low23), g.binary(g.VUNPCKHPD, low01, low23),
				g.binary(g.VUNPCKLPD, high01, high23), g.binary(g.VUNPCKHPD, high01, high23),
			} {
				if accumulate {
					g.VADDPS(nthRow(to, dst.stride, dstTriple, i), column, column)
				}
				g.VMOVUPS(column, nthRow(to, dst.stride, dstTriple, i))
			}
			for _, quad := range quads {
				g.ADDQ(U8(16), quad)
			}
			g.LEAQ(Mem{Base: to, Index: dst.stride, Scale: 4}, to)
		})
		g.ADDQ(U8(4*g.lanes), dst.data)
	}
	g.countDown(rows, g.lanes, band)
	if g.wide() {
		g.lanes = 8
		g.countDown(rows, g.lanes, band)
		g.lanes = 16
	}
}

// gather fills a vector with four numbers from each address.
func (g *gen) gather(parts []Mem) vec {
	out := g.vector()
	g.VMOVUPS(parts[0], out.AsX())
	for i, part := range parts[1:] {
		if g.wide() {
			g.VINSERTF32X4(U8(i+1), part, out, out)
		} else {
			g.VINSERTF128(U8(1), part, out, out)
		}
	}
	return out
}

func (g *gen) triple(x scalar) scalar {
	out := g.GP64()
	g.LEAQ(Mem{Base: x, Index: x, Scale: 2}, out)
	return out
}

// nthRow addresses one of the four rows from base on.
func nthRow(base, stride, triple scalar, n int) Mem {
	return [...]Mem{
		{Base: base},
		{Base: base, Index: stride, Scale: 1},
		{Base: base, Index: stride, Scale: 2},
		{Base: base, Index: triple, Scale: 1},
	}[n]
}
