package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gen emits instructions for vectors of 8 lanes (AVX2) or 16 (AVX-512). Its arithmetic returns a
// fresh register, so that a kernel reads like its formula.
type gen struct {
	*build.Context
	lanes     int
	labels    int
	constants map[uint32]int
	pool      []uint32
}

type (
	vec    = reg.VecVirtual
	scalar = reg.GPVirtual
)

func (g *gen) wide() bool { return g.lanes == 16 }

func (g *gen) vector() vec {
	if g.wide() {
		return g.ZMM()
	}
	return g.YMM()
}

// checkRegisters catches the allocator spilling into registers that only AVX-512VL has.
func checkRegisters(assembly []byte) error {
	if regexp.MustCompile(`\b[XY](1[6-9]|2\d|3[01])\b`).Match(assembly) {
		return errors.New("a kernel needs more than 16 narrow registers")
	}
	return nil
}

func (g *gen) emitData() {
	g.StaticGlobal("laneMasks")
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := range 8 {
		g.AppendDatum(U64(map[bool]uint64{true: math.MaxUint64}[i < 4]))
	}
	if len(g.pool) > 0 {
		g.StaticGlobal("constants")
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, bits := range g.pool {
			g.AppendDatum(U32(bits))
		}
	}
}

func (g *gen) constant(value float64) vec { return g.bits(math.Float32bits(float32(value))) }

func (g *gen) bits(bits uint32) vec {
	if _, ok := g.constants[bits]; !ok {
		g.constants[bits] = len(g.pool)
		g.pool = append(g.pool, bits)
	}
	return g.broadcast(NewDataAddr(NewStaticSymbol("constants"), 4*g.constants[bits]))
}

func (g *gen) broadcast(from Op) vec {
	out := g.vector()
	g.VBROADCASTSS(from, out)
	return out
}

func (g *gen) binary(instruction func(...Op), a, b vec) vec {
	out := g.vector()
	instruction(b, a, out)
	return out
}

func (g *gen) unary(instruction func(...Op), x vec) vec {
	out := g.vector()
	instruction(x, out)
	return out
}

func (g *gen) shift(instruction func(...Op), x vec, places uint8) vec {
	out := g.vector()
	instruction(U8(places), x, out)
	return out
}

func (g *gen) zero() vec {
	out := g.vector()
	g.VXORPS(out, out, out)
	return out
}

func (g *gen) add(a, b vec) vec { return g.binary(g.VADDPS, a, b) }
func (g *gen) sub(a, b vec) vec { return g.binary(g.VSUBPS, a, b) }
func (g *gen) mul(a, b vec) vec { return g.binary(g.VMULPS, a, b) }
func (g *gen) div(a, b vec) vec { return g.binary(g.VDIVPS, a, b) }
func (g *gen) xor(a, b vec) vec { return g.binary(g.VXORPS, a, b) }
func (g *gen) abs(x vec) vec    { return g.binary(g.VANDPS, x, g.bits(1<<31-1)) }
func (g *gen) sqrt(x vec) vec   { return g.unary(g.VSQRTPS, x) }

// atLeast and atMost pass a NaN in x on.
func (g *gen) atLeast(x, floor vec) vec  { return g.binary(g.VMAXPS, floor, x) }
func (g *gen) atMost(x, ceiling vec) vec { return g.binary(g.VMINPS, ceiling, x) }

// fma returns a·b + c.
func (g *gen) fma(a, b, c vec) vec {
	out := g.unary(g.VMOVAPS, c)
	g.VFMADD231PS(a, b, out)
	return out
}

// polynomial returns c₀ + c₁x + c₂x² + ….
func (g *gen) polynomial(x vec, coefficients ...float64) vec {
	out := g.constant(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		g.VFMADD213PS(g.constant(coefficients[i]), x, out)
	}
	return out
}

// ifLess picks, lane by lane, then where a < b and otherwise elsewhere.
func (g *gen) ifLess(a, b, then, otherwise vec) vec {
	const lessThan = U8(0x11)
	var mask reg.Register = g.vector()
	if g.wide() {
		mask = g.K()
	}
	g.VCMPPS(lessThan, b, a, mask)
	return g.blend(mask, then, otherwise)
}

func (g *gen) blend(mask reg.Register, then, otherwise vec) vec {
	out := g.vector()
	if g.wide() {
		g.VBLENDMPS(then, otherwise, mask, out)
	} else {
		g.VBLENDVPS(mask, then, otherwise, out)
	}
	return out
}

// sumLanes returns the sum of the lanes of x, in all of them.
func (g *gen) sumLanes(x vec) vec {
	fold := func(shuffle func(out vec)) {
		other := g.vector()
		shuffle(other)
		x = g.add(x, other)
	}
	if g.wide() {
		fold(func(out vec) { g.VSHUFF32X4(U8(0x4e), x, x, out) })
		fold(func(out vec) { g.VSHUFF32X4(U8(0xb1), x, x, out) })
	} else {
		fold(func(out vec) { g.VPERM2F128(U8(1), x, x, out) })
	}
	fold(func(out vec) { g.VPERMILPS(U8(0x4e), x, out) })
	fold(func(out vec) { g.VPERMILPS(U8(0xb1), x, out) })
	return x
}

// laneMask returns a mask of the first count lanes.
func (g *gen) laneMask(count scalar) reg.Register {
	if g.wide() {
		bits, mask := g.GP64(), g.K()
		g.XORL(bits.As32(), bits.As32())
		g.BTSQ(count, bits)
		g.DECQ(bits)
		g.KMOVW(bits.As32(), mask)
		return mask
	}
	table, back, mask := g.GP64(), g.copy(count), g.YMM()
	g.LEAQ(NewDataAddr(NewStaticSymbol("laneMasks"), 32), table)
	g.NEGQ(back)
	g.VMOVUPS(Mem{Base: table, Index: back, Scale: 4}, mask)
	return mask
}

// load reads the lanes of mask, or all if it is nil, and zeroes the others.
func (g *gen) load(from Mem, mask reg.Register) vec {
	out := g.vector()
	switch {
	case mask == nil:
		g.VMOVUPS(from, out)
	case g.wide():
		g.VMOVUPS_Z(from, mask, out)
	default:
		g.VMASKMOVPS(from, mask, out)
	}
	return out
}

func (g *gen) store(to Mem, mask reg.Register, x vec) {
	switch {
	case mask == nil:
		g.VMOVUPS(x, to)
	case g.wide():
		g.VMOVUPS(x, mask, to)
	default:
		g.VMASKMOVPS(x, mask, to)
	}
}

func (g *gen) integer(argument gotypes.Component) scalar {
	out := g.GP64()
	g.Load(argument, out)
	return out
}

func (g *gen) base(slice string) scalar   { return g.integer(g.Param(slice).Base()) }
func (g *gen) length(slice string) scalar { return g.integer(g.Param(slice).Len()) }

// bytes loads a count of float32 as a count of bytes.
func (g *gen) bytes(argument gotypes.Component) scalar {
	out := g.integer(argument)
	g.SHLQ(U8(2), out)
	return out
}

func (g *gen) float(argument gotypes.Component) vec {
	resolved, err := argument.Resolve()
	if err != nil {
		panic(err)
	}
	return g.broadcast(resolved.Addr)
}

func (g *gen) copy(x scalar) scalar {
	out := g.GP64()
	g.MOVQ(x, out)
	return out
}

func (g *gen) newLabel(name string) LabelRef {
	g.labels++
	return LabelRef(fmt.Sprint(name, g.labels))
}

func (g *gen) place(label LabelRef) { g.Label(string(label)) }

// countDown runs body, and takes step from left, for as long as left is at least step.
func (g *gen) countDown(left scalar, step int, body func()) {
	loop, done := g.newLabel("loop"), g.newLabel("done")
	g.CMPQ(left, U8(step))
	g.JLT(done)
	g.place(loop)
	body()
	g.SUBQ(U8(step), left)
	g.CMPQ(left, U8(step))
	g.JGE(loop)
	g.place(done)
}

// unlessZero runs body if x is not zero.
func (g *gen) unlessZero(x reg.Register, body func()) {
	skip := g.newLabel("skip")
	g.TESTQ(x, x)
	g.JZ(skip)
	body()
	g.place(skip)
}

// strip is one vector's worth of a run of numbers.
type strip struct {
	g      *gen
	offset scalar       // in bytes
	mask   reg.Register // nil unless this is the ragged end
}

func (s strip) address(base scalar) Mem  { return Mem{Base: base, Index: s.offset, Scale: 1} }
func (s strip) load(base scalar) vec     { return s.g.load(s.address(base), s.mask) }
func (s strip) store(base scalar, x vec) { s.g.store(s.address(base), s.mask, x) }

// fill replaces the lanes beyond the end.
func (s strip) fill(x vec, filler func() vec) vec {
	if s.mask == nil {
		return x
	}
	return s.g.blend(s.mask, x, filler())
}

// strips runs body over count numbers, once for each whole vector and once, masked, for the rest.
func (g *gen) strips(count scalar, body func(s strip)) {
	left, offset := g.copy(count), g.GP64()
	g.XORL(offset.As32(), offset.As32())
	g.countDown(left, g.lanes, func() {
		body(strip{g, offset, nil})
		g.ADDQ(U8(4*g.lanes), offset)
	})
	g.unlessZero(left, func() { body(strip{g, offset, g.laneMask(left)}) })
}
