package kernel

// MatMul computes c = a·b, or adds it to c. In all the products c must not overlap a or b.
func MatMul(c, a, b Matrix, mode Mode) {
	a.mustBe(c.Rows, b.Rows)
	multiply(c, a.Data, a.Stride, 1, b, mode.epilogue(c))
}

// MatMulTA computes c = aᵀ·b, or adds it to c.
func MatMulTA(c, a, b Matrix, mode Mode) {
	a.mustBe(b.Rows, c.Rows)
	multiply(c, a.Data, 1, a.Stride, b, mode.epilogue(c))
}

// MatMulTB computes c = a·bᵀ, or adds it to c.
func MatMulTB(c, a, b Matrix, mode Mode) {
	a.mustBe(c.Rows, b.Cols)
	b.mustBe(c.Cols, a.Cols)
	c.mustBe(a.Rows, b.Rows)
	for i := range c.Rows {
		for j := range c.Cols {
			if mode == Overwrite {
				c.Row(i)[j] = 0
			}
			c.Row(i)[j] += dotGo(a.Row(i), b.Row(j))
		}
	}
}

// Epilogue is what Affine does to a product before it leaves the registers.
type Epilogue struct {
	Bias   []float32 // added to every row; nil for none
	Addend []float32 // laid out like the result, which it may be; nil for none
	ReLU   bool      // applied last
}

// Affine computes c = a·b + Bias + Addend, then the optional ReLU.
func Affine(c, a, b Matrix, epilogue Epilogue) {
	a.mustBe(c.Rows, b.Rows)
	multiply(c, a.Data, a.Stride, 1, b, epilogue)
}

func (mode Mode) epilogue(c Matrix) Epilogue {
	if mode == Accumulate {
		return Epilogue{Addend: c.Data}
	}
	return Epilogue{}
}

func multiply(c Matrix, a []float32, rowStep, depthStep int, b Matrix, e Epilogue) {
	for i := range c.Rows {
		row := c.Row(i)
		if e.Addend == nil {
			clear(row)
		} else {
			copy(row, e.Addend[i*c.Stride:])
		}
		if e.Bias != nil {
			addGo(row, row, e.Bias)
		}
		for p := range b.Rows {
			axpyGo(row, b.Row(p), a[i*rowStep+p*depthStep])
		}
		if e.ReLU {
			leakyReLUGo(row, row, 0)
		}
	}
}
