package main

import (
	"slices"

	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var gemmKernels = []kernel{{"product", product}, {"fmaLoop", fmaLoop}}

// tiling is how panels of up to cols columns are covered: by tiles of the first height while they
// fit, and then of the others. A tile's sums stay in registers throughout.
type tiling struct {
	cols, vectors int
	masked        bool // whether the last vector may be ragged
	heights       []int
}

// AVX2's masked stores are slow on some processors, so whole vectors have tilings of their own.
var tilings = map[int][]tiling{
	8: {
		{7, 1, true, []int{8, 4, 1}}, {8, 1, false, []int{8, 4, 1}},
		{15, 2, true, []int{4, 1}}, {16, 2, false, []int{6, 4, 2, 1}},
	},
	16: {
		{16, 1, true, []int{12, 8, 4, 2, 1}}, {32, 2, true, []int{8, 4, 2, 1}},
		{48, 3, true, []int{8, 4, 2, 1}}, {64, 4, true, []int{6, 4, 2, 1}},
	},
}

// productLoop holds what lasts from one tile to the next.
type productLoop struct {
	*gen
	tiling
	panel                 gotypes.Component
	mask                  reg.Register
	a, cOffset            scalar
	aRow, aTriple, aDepth scalar // in bytes
	bStride               scalar
}

func product(g *gen) {
	p := productLoop{gen: g, panel: g.Dereference(g.Param("p")), cOffset: g.GP64()}
	p.a, p.aRow, p.aDepth = p.pointer("a"), g.bytes(p.panel.Field("aRow")), g.bytes(p.panel.Field("aDepth"))
	p.aTriple, p.bStride = g.triple(p.aRow), g.bytes(p.panel.Field("bStride"))
	g.XORL(p.cOffset.As32(), p.cOffset.As32())
	end := g.newLabel("end")
	for _, p.tiling = range tilings[g.lanes] {
		wider, cols := g.newLabel("wider"), g.integer(p.panel.Field("cols"))
		g.CMPQ(cols, U8(p.tiling.cols))
		g.JGT(wider)
		if p.mask = nil; p.masked {
			g.SUBQ(U8((p.vectors-1)*g.lanes), cols)
			p.mask = g.laneMask(cols)
		}
		rows := g.integer(p.panel.Field("rows"))
		for _, height := range p.heights {
			g.Commentf("Tiles of %d rows and %d columns.", height, p.tiling.cols)
			g.countDown(rows, height, func() { p.tile(height) })
		}
		g.JMP(end)
		g.place(wider)
	}
	g.place(end)
}

func (p productLoop) pointer(slice string) scalar { return p.integer(p.panel.Field(slice).Base()) }

// part addresses vector v of a row.
func (p productLoop) part(row scalar, v int) (Mem, reg.Register) {
	address := Mem{Base: row, Disp: 4 * p.lanes * v}
	if v == p.vectors-1 {
		return address, p.mask
	}
	return address, nil
}

func (p productLoop) tile(height int) {
	sums := make([][]vec, height)
	for i := range sums {
		for range p.vectors {
			sums[i] = append(sums[i], p.zero())
		}
	}
	p.unlessZero(p.integer(p.panel.Field("bias").Len()), func() {
		bias := p.pointer("bias")
		for v := range p.vectors {
			value := p.load(p.part(bias, v))
			for _, row := range sums {
				p.VMOVAPS(value, row[v])
			}
		}
	})
	eachSum := func(slice string, body func(address Mem, mask reg.Register, sum vec)) (end scalar) {
		row, stride := p.pointer(slice), p.bytes(p.panel.Field("cStride"))
		p.ADDQ(p.cOffset, row)
		for _, sums := range sums {
			for v, sum := range sums {
				address, mask := p.part(row, v)
				body(address, mask, sum)
			}
			p.ADDQ(stride, row)
		}
		return row
	}
	// What the epilogue touches has the whole depth loop to arrive from the outer caches.
	prefetch := func(address Mem, _ reg.Register, _ vec) { p.PREFETCHT0(address) }
	eachSum("c", prefetch)
	p.unlessZero(p.integer(p.panel.Field("addend").Len()), func() { eachSum("addend", prefetch) })
	p.accumulate(sums)
	p.unlessZero(p.integer(p.panel.Field("addend").Len()), func() {
		eachSum("addend", func(address Mem, mask reg.Register, sum vec) { p.VADDPS(p.load(address, mask), sum, sum) })
	})
	p.unlessZero(p.integer(p.panel.Field("relu")), func() {
		zero := p.zero()
		for _, row := range sums {
			for _, sum := range row {
				p.VMAXPS(sum, zero, sum)
			}
		}
	})
	p.MOVQ(eachSum("c", p.store), p.cOffset)
	p.SUBQ(p.pointer("c"), p.cOffset)

	step := p.GP64()
	p.IMUL3Q(U8(height), p.aRow, step)
	p.ADDQ(step, p.a)
}

// accumulate adds, for each k, the outer product of a column of a and a row of b.
func (p productLoop) accumulate(sums [][]vec) {
	quads := []scalar{p.copy(p.a)} // each reaches four rows of a
	for 4*len(quads) < len(sums) {
		next := p.GP64()
		p.LEAQ(Mem{Base: quads[len(quads)-1], Index: p.aRow, Scale: 4}, next)
		quads = append(quads, next)
	}
	b, depth := p.pointer("b"), p.integer(p.panel.Field("depth"))
	p.unlessZero(depth, func() {
		loop := p.newLabel("depth")
		p.place(loop)
		var row []vec
		for v := range p.vectors {
			row = append(row, p.load(p.part(b, v)))
		}
		for i, sums := range sums {
			element := nthRow(quads[i/4], p.aRow, p.aTriple, i%4)
			if p.wide() && p.vectors == 1 {
				p.VFMADD231PS_BCST(element, row[0], sums[0])
				continue
			}
			factor := p.broadcast(element)
			for v, sum := range sums {
				p.VFMADD231PS(row[v], factor, sum)
			}
		}
		for _, quad := range quads {
			p.ADDQ(p.aDepth, quad)
		}
		p.ADDQ(p.bStride, b)
		p.DECQ(depth)
		p.JNZ(loop)
	})
}

// fmaLoop keeps enough independent sums in flight to fill every multiplier.
func fmaLoop(g *gen) {
	const chains, unroll = 14, 4
	var sums []vec
	for range chains {
		sums = append(sums, g.constant(1))
	}
	a := g.constant(1e-4)
	operations := g.integer(g.Param("rounds"))
	g.countDown(g.copy(operations), 1, func() {
		for _, sum := range slices.Repeat(sums, unroll) {
			g.VFMADD231PS(a, a, sum)
		}
	})
	g.IMUL3Q(U32(2*chains*unroll*g.lanes), operations, operations)
	g.Store(operations, g.ReturnIndex(0))
}
