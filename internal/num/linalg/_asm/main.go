// This program writes the AVX2 routines of package linalg. Each equals the Go loop of the same
// name in loops.go.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg linalg

func main() {
	b.ConstraintExpr("amd64,!purego")
	tile()
	addScaled()
	dot()
	gaussian()
	b.Generate()
}

func declare(name, signature string) {
	b.TEXT(name, attr.NOSPLIT, signature)
	b.Pragma("noescape")
}

func integer(name string) reg.Register { return b.Load(b.Param(name), b.GP64()) }

func byteStride(name string) reg.Register {
	stride := integer(name)
	b.SHLQ(op.U8(3), stride)
	return stride
}

func broadcast(name string) reg.VecVirtual {
	wide := b.YMM()
	b.VBROADCASTSD(b.Load(b.Param(name), b.XMM()), wide)
	return wide
}

func zero() reg.VecVirtual {
	v := b.YMM()
	b.VXORPD(v, v, v)
	return v
}

func at(base reg.Register, offset int) op.Mem { return op.Mem{Base: base, Disp: offset} }

// repeat runs body while count, lowered by step each time, stays positive. It runs at least once.
func repeat(label string, count reg.Register, step uint8, body func()) {
	b.Label(label)
	body()
	b.SUBQ(op.U8(step), count)
	b.JG(op.LabelRef(label))
}

func finish() {
	b.VZEROUPPER()
	b.RET()
}

func tile() {
	declare("tileAVX2", "func(c *float64, cRow int, a *float64, aRow, aStep int, b *float64, bStep, depth int, scale float64)")
	a, right, depth := integer("a"), integer("b"), integer("depth")
	aRow, aStep, bStep := byteStride("aRow"), byteStride("aStep"), byteStride("bStep")
	threeRows := b.GP64()
	b.LEAQ(op.Mem{Base: aRow, Index: aRow, Scale: 2}, threeRows)
	rows := []op.Mem{{Base: a}, {Base: a, Index: aRow, Scale: 1}, {Base: a, Index: aRow, Scale: 2}, {Base: a, Index: threeRows, Scale: 1}}
	var sums [4][2]reg.VecVirtual
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{zero(), zero()}
	}
	repeat("step", depth, 1, func() {
		low, high := b.YMM(), b.YMM()
		b.VMOVUPD(at(right, 0), low)
		b.VMOVUPD(at(right, 32), high)
		for i, row := range rows {
			factor := b.YMM()
			b.VBROADCASTSD(row, factor)
			b.VFMADD231PD(low, factor, sums[i][0])
			b.VFMADD231PD(high, factor, sums[i][1])
		}
		b.ADDQ(aStep, a)
		b.ADDQ(bStep, right)
	})
	c, cRow, scale := integer("c"), byteStride("cRow"), broadcast("scale")
	for i := range sums {
		for half, sum := range sums[i] {
			b.VFMADD213PD(at(c, 32*half), scale, sum)
			b.VMOVUPD(sum, at(c, 32*half))
		}
		b.ADDQ(cRow, c)
	}
	finish()
}

func addScaled() {
	declare("addScaledAVX2", "func(dst, src *float64, count int, scale float64)")
	dst, src, count, scale := integer("dst"), integer("src"), integer("count"), broadcast("scale")
	repeat("step", count, 8, func() {
		for half := range 2 {
			v := b.YMM()
			b.VMOVUPD(at(src, 32*half), v)
			b.VFMADD213PD(at(dst, 32*half), scale, v)
			b.VMOVUPD(v, at(dst, 32*half))
		}
		b.ADDQ(op.U8(64), dst)
		b.ADDQ(op.U8(64), src)
	})
	finish()
}

func dot() {
	declare("dotAVX2", "func(x, y *float64, count int) float64")
	x, y, count := integer("x"), integer("y"), integer("count")
	sums := [2]reg.VecVirtual{zero(), zero()}
	repeat("step", count, 8, func() {
		for half, sum := range sums {
			v := b.YMM()
			b.VMOVUPD(at(x, 32*half), v)
			b.VFMADD231PD(at(y, 32*half), v, sum)
		}
		b.ADDQ(op.U8(64), x)
		b.ADDQ(op.U8(64), y)
	})
	b.VADDPD(sums[1], sums[0], sums[0])
	total := b.XMM()
	b.VEXTRACTF128(op.U8(1), sums[0], total)
	b.VADDPD(sums[0].AsX(), total, total)
	b.VHADDPD(total, total, total)
	b.Store(total, b.ReturnIndex(0))
	finish()
}

// gaussian takes exp(t) as 2^k · exp(t − k ln 2), the latter by its series to the 12th power.
func gaussian() {
	const degree = 12
	constants := b.GLOBL("gaussianConstants", attr.RODATA|attr.NOPTR)
	size := 0
	constant := func(value float64) op.Mem {
		start := size
		for range 4 {
			b.DATA(size, op.U64(math.Float64bits(value)))
			size += 8
		}
		return constants.Offset(start)
	}
	lowest, log2e := constant(-100), constant(math.Log2E)
	ln2, rounder := constant(math.Ln2), constant(3<<51) // adding 1.5 · 2^52 leaves k in the low bits
	var series [degree + 1]op.Mem
	for power := range series {
		series[power] = constant(1 / math.Round(math.Gamma(float64(power+1))))
	}

	declare("gaussianAVX2", "func(dst *float64, count int, centres *float64, stride int, point *float64, dimensions int)")
	dst, count, centres := integer("dst"), integer("count"), integer("centres")
	stride, point, dimensions := byteStride("stride"), integer("point"), integer("dimensions")
	repeat("step", count, 8, func() {
		t := [2]reg.VecVirtual{zero(), zero()}
		centre, coordinate, left := b.GP64(), b.GP64(), b.GP64()
		b.MOVQ(centres, centre)
		b.MOVQ(point, coordinate)
		b.MOVQ(dimensions, left)
		repeat("dimension", left, 1, func() {
			x := b.YMM()
			b.VBROADCASTSD(at(coordinate, 0), x)
			for half := range t {
				gap := b.YMM()
				b.VSUBPD(at(centre, 32*half), x, gap)
				b.VFNMADD231PD(gap, gap, t[half])
			}
			b.ADDQ(stride, centre)
			b.ADDQ(op.U8(8), coordinate)
		})
		for half := range t {
			k, whole, sum := b.YMM(), b.YMM(), b.YMM()
			b.VMAXPD(lowest, t[half], t[half])
			b.VMOVUPD(rounder, k)
			b.VFMADD231PD(log2e, t[half], k)
			b.VSUBPD(rounder, k, whole)
			b.VFNMADD231PD(ln2, whole, t[half])
			b.VMOVUPD(series[degree], sum)
			for power := degree - 1; power >= 0; power-- {
				b.VFMADD213PD(series[power], t[half], sum)
			}
			b.VPSLLQ(op.U8(52), k, k)
			b.VPADDQ(k, sum, sum)
			b.VMOVUPD(sum, at(dst, 32*half))
		}
		b.ADDQ(op.U8(64), dst)
		b.ADDQ(op.U8(64), centres)
	})
	finish()
}
