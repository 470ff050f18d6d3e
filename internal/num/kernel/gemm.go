package kernel

import "sync"

// MatMul computes c = a·b, or adds it to c. In all the products c must not overlap a or b.
func MatMul(c, a, b Matrix, mode Mode) {
	a.mustBe(c.Rows, b.Rows)
	b.mustBe(a.Cols, c.Cols)
	c.mustBe(a.Rows, b.Cols)
	var p panel
	p.a, p.aRow, p.aDepth, p.depth = a.Data, a.Stride, 1, a.Cols
	p.addend = mode.addend(&c)
	p.multiply(&c, &b, false)
}

// MatMulTA computes c = aᵀ·b, or adds it to c.
func MatMulTA(c, a, b Matrix, mode Mode) {
	a.mustBe(b.Rows, c.Rows)
	b.mustBe(a.Rows, c.Cols)
	c.mustBe(a.Cols, b.Cols)
	var p panel
	p.a, p.aRow, p.aDepth, p.depth = a.Data, 1, a.Stride, a.Rows
	p.addend = mode.addend(&c)
	p.multiply(&c, &b, false)
}

// MatMulTB computes c = a·bᵀ, or adds it to c.
func MatMulTB(c, a, b Matrix, mode Mode) {
	a.mustBe(c.Rows, b.Cols)
	b.mustBe(c.Cols, a.Cols)
	c.mustBe(a.Rows, b.Rows)
	if min(c.Rows, c.Cols) < 8 && a.Cols >= 256 {
		dots(c, a, b, mode) // too thin to repay transposing b
		return
	}
	var p panel
	p.a, p.aRow, p.aDepth, p.depth = a.Data, a.Stride, 1, a.Cols
	p.addend = mode.addend(&c)
	p.multiply(&c, &b, true)
}

// Epilogue is what Affine does to a product before it leaves the registers.
type Epilogue struct {
	Bias   []float32 // added to every row; nil for none
	Addend []float32 // laid out like the result, which it may be; nil for none
	ReLU   bool      // applied last
}

// Affine computes c = a·b + Bias + Addend, then the optional ReLU. A row of the result does not
// depend on the other rows of a, nor on their number.
func Affine(c, a, b Matrix, epilogue Epilogue) {
	a.mustBe(c.Rows, b.Rows)
	b.mustBe(a.Cols, c.Cols)
	c.mustBe(a.Rows, b.Cols)
	if len(epilogue.Bias) > 0 {
		sameLength(len(epilogue.Bias), c.Cols)
	}
	if len(epilogue.Addend) > 0 {
		addend := Matrix{c.Rows, c.Cols, c.Stride, epilogue.Addend}
		addend.mustBe(c.Rows, c.Cols)
	}
	var p panel
	p.a, p.aRow, p.aDepth, p.depth = a.Data, a.Stride, 1, a.Cols
	p.bias, p.addend, p.relu = epilogue.Bias, epilogue.Addend, epilogue.ReLU
	p.multiply(&c, &b, false)
}

func (mode Mode) addend(c *Matrix) []float32 {
	if mode == Accumulate {
		return c.Data
	}
	return nil
}

func dots(c, a, b Matrix, mode Mode) {
	for i := range c.Rows {
		row := c.Row(i)
		if mode == Overwrite {
			clear(row)
		}
		for j := range row {
			row[j] += dot(a.Row(i), b.Row(j))
		}
	}
}

// panel is a product at most panelWidth columns wide, which one call of the product kernel computes:
//
//	c[i·cStride + j] = relu(bias[j] + Σₖ a[i·aRow + k·aDepth]·b[k·bStride + j] + addend[i·cStride + j])
//
// Elements of a are broadcast one by one, so a and aᵀ cost the same and neither is ever packed.
type panel struct {
	a, b, c, bias, addend          []float32
	aRow, aDepth, bStride, cStride int
	rows, cols, depth              int
	relu                           bool
}

const (
	widestPanel = 64
	// A block of a stays in the second-level cache while the panels of b pass.
	blockDepth = 256
	blockRows  = 480
	// Rows of b further apart than this collide in the cache and the TLB, and are packed first.
	widestUnpacked = 192
)

var packBuffers = sync.Pool{New: func() any { return new([blockDepth * widestPanel]float32) }}

// multiply cuts the whole product, of which p holds a and the epilogue, into panels.
func (p *panel) multiply(c, b *Matrix, transposed bool) {
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	p.cStride = c.Stride
	if p.depth == 0 {
		p.a, p.aRow, b, transposed = nil, 0, &Matrix{Data: c.Data}, false
	}
	packs := transposed || b.Stride > widestUnpacked && c.Rows >= 32
	if !packs && c.Cols <= panelWidth(c.Cols) && p.depth <= blockDepth {
		p.b, p.bStride, p.c, p.rows, p.cols = b.Data, b.Stride, c.Data, c.Rows, c.Cols
		product(p)
		return
	}
	var packed []float32
	if packs {
		buffer := packBuffers.Get().(*[blockDepth * widestPanel]float32)
		defer packBuffers.Put(buffer)
		packed = buffer[:]
	}

	a, bias, addend, relu, depth := p.a, p.bias, p.addend, p.relu, p.depth
	depthStep, rowStep := evenStep(depth, blockDepth, 8), evenStep(c.Rows, blockRows, 24)
	for k := 0; k == 0 || k < depth; k += depthStep {
		p.depth = min(depthStep, depth-k)
		p.relu = relu && k+p.depth == depth
		for row := 0; row < c.Rows; row += rowStep {
			p.rows, p.a = min(rowStep, c.Rows-row), a[row*p.aRow+k*p.aDepth:]
			for col := 0; col < c.Cols; col += p.cols {
				p.cols = min(panelWidth(c.Cols-col), c.Cols-col)
				p.c, p.bias = c.Data[row*c.Stride+col:], from(bias, col)
				p.addend = from(addend, row*c.Stride+col)
				p.takeB(b, k, col, transposed, packed)
				product(p)
			}
		}
		bias, addend = nil, c.Data
	}
}

// takeB points p at its part of b or bᵀ, by way of the packing buffer if there is one.
func (p *panel) takeB(b *Matrix, k, col int, transposed bool, packed []float32) {
	if packed == nil {
		p.b, p.bStride = b.Data[k*b.Stride+col:], b.Stride
		return
	}
	p.b, p.bStride = packed, (p.cols+15)/16*16
	dst := Matrix{p.depth, p.cols, p.bStride, packed}
	if transposed {
		transposeByTiles(dst, b.Block(col, k, p.cols, p.depth), Overwrite)
	} else {
		copyRows(dst, b.Block(k, col, p.depth, p.cols))
	}
}

// panelWidth returns how many of the remaining columns the next panel may take. It avoids leaving
// a last panel of one vector, which would need a load for every multiplication.
func panelWidth(remaining int) int {
	switch {
	case active == avx2 || active == neon:
		return 16
	case 64 < remaining && remaining <= 96:
		return 48
	}
	return widestPanel
}

// evenStep cuts total into the fewest parts of at most limit, as equal as multiples of unit allow.
func evenStep(total, limit, unit int) int {
	if total <= limit {
		return limit
	}
	units := (total + limit - 1) / limit * unit
	return (total + units - 1) / units * unit
}

func from(optional []float32, start int) []float32 {
	if len(optional) == 0 {
		return nil
	}
	return optional[start:]
}
