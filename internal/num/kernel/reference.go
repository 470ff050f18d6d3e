package kernel

import "math"

// The plain loops in this file specify the kernels, and run where there is no assembly.

const (
	expFloor     = -87
	expCeiling   = 88
	softmaxFloor = -40
	leastNormal  = 0x1p-126
	normEpsilon  = 1e-5
	// A dead unit's moments decay geometrically, and denormals are slow on many processors.
	leastMoment = 1e-30
)

func exp32(x float32) float32 {
	if x < expFloor {
		return 0
	}
	return float32(math.Exp(float64(min(x, expCeiling))))
}

func sigmoid32(x float32) float32 { return 1 / (1 + exp32(min(-x, -expFloor))) }

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func addGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func mulGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func mulAddGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] += a[i] * b[i]
	}
}

func scaleShiftGo(dst, x []float32, alpha, beta float32) {
	for i := range dst {
		dst[i] = alpha*x[i] + beta
	}
}

func axpyGo(dst, x []float32, alpha float32) {
	for i := range dst {
		dst[i] += alpha * x[i]
	}
}

func expGo(dst, x []float32) {
	for i := range dst {
		dst[i] = exp32(x[i])
	}
}

func logarithmGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Log(float64(max(x[i], leastNormal))))
	}
}

func asinhGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Asinh(float64(x[i])))
	}
}

func sinGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Sin(float64(x[i])))
	}
}

func cosGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Cos(float64(x[i])))
	}
}

func sigmoidGo(dst, x []float32) {
	for i := range dst {
		dst[i] = sigmoid32(x[i])
	}
}

func siluGo(dst, x []float32) {
	for i := range dst {
		dst[i] = x[i] * sigmoid32(x[i])
	}
}

func leakyReLUGo(dst, x []float32, slope float32) {
	for i := range dst {
		dst[i] = max(x[i], 0) + slope*min(x[i], 0)
	}
}

func leakyReLUGradGo(dx, dy, x []float32, slope float32) {
	for i := range dx {
		if x[i] > 0 {
			dx[i] = dy[i]
		} else {
			dx[i] = slope * dy[i]
		}
	}
}

func asinhGradGo(dx, dy, x []float32) {
	for i := range dx {
		dx[i] = dy[i] / sqrt32(x[i]*x[i]+1)
	}
}

func sigmoidGradGo(dx, dy, y []float32) {
	for i := range dx {
		dx[i] = dy[i] * y[i] * (1 - y[i])
	}
}

func siluGradGo(dx, dy, x []float32) {
	for i := range dx {
		s := sigmoid32(x[i])
		dx[i] = dy[i] * s * (1 + x[i]*(1-s))
	}
}

func flushTinyGo(dst, x []float32) {
	for i, value := range x {
		if -1e-15 < value && value < 1e-15 {
			value = 0
		}
		dst[i] = value
	}
}

func adamWGo(weights, mean, square, grads []float32, step *AdamStep) {
	for i := range weights {
		g := step.GradScale * grads[i]
		m := g + step.Beta1*(mean[i]-g)
		if -leastMoment < m && m < leastMoment {
			m = 0
		}
		v := max(step.Beta2*square[i]+(1-step.Beta2)*g*g, leastMoment)
		mean[i], square[i] = m, v
		weights[i] = step.Keep*weights[i] - step.Rate*m/(sqrt32(step.Correction*v)+step.Epsilon)
	}
}

func dotGo(a, b []float32) float32 {
	total := 0.0
	for i := range a {
		total += float64(a[i]) * float64(b[i])
	}
	return float32(total)
}

func sumGo(x []float32) float32 {
	total := 0.0
	for _, value := range x {
		total += float64(value)
	}
	return float32(total)
}

func transposeGo(dst, x Matrix) {
	for i := range x.Rows {
		for j := range x.Cols {
			dst.Data[j*dst.Stride+i] = x.Data[i*x.Stride+j]
		}
	}
}

func transposeAddGo(dst, x Matrix) {
	for i := range x.Rows {
		for j := range x.Cols {
			dst.Data[j*dst.Stride+i] += x.Data[i*x.Stride+j]
		}
	}
}

func sumProductsGo(dst []float32, a, b Matrix) {
	clear(dst)
	for i := range a.Rows {
		mulAddGo(dst, a.Row(i), b.Row(i))
	}
}

func mulAddRowsGo(dst, x Matrix, factors []float32) {
	for i := range x.Rows {
		mulAddGo(dst.Row(i), x.Row(i), factors)
	}
}

// softmaxColumnsGo goes by rows of a strip, so that NEON's exp can serve it.
func softmaxColumnsGo(x Matrix, scale float32) {
	const strip = 64
	for col := 0; col < x.Cols && x.Rows > 0; col += strip {
		var peaks, totals [strip]float32
		part := x.Block(0, col, x.Rows, min(strip, x.Cols-col))
		copy(peaks[:], part.Row(0))
		for i := range part.Rows {
			for j, value := range part.Row(i) {
				peaks[j] = max(peaks[j], value)
			}
		}
		for i := range part.Rows {
			row := part.Row(i)
			for j := range row {
				if row[j] = scale * (row[j] - peaks[j]); row[j] < softmaxFloor {
					row[j] = float32(math.Inf(-1))
				}
			}
			exp(row, row)
			addGo(totals[:len(row)], totals[:], row)
		}
		for i := range part.Rows {
			row := part.Row(i)
			for j := range row {
				row[j] /= totals[j]
			}
		}
	}
}

func softmaxColumnsGradGo(grad, p Matrix, scale float32) {
	for j := range p.Cols {
		var expected float32
		for i := range p.Rows {
			expected += p.Data[i*p.Stride+j] * grad.Data[i*grad.Stride+j]
		}
		for i := range p.Rows {
			cell := &grad.Data[i*grad.Stride+j]
			*cell = scale * p.Data[i*p.Stride+j] * (*cell - expected)
		}
	}
}

func sumRowsGo(dst []float32, x Matrix) {
	for i := range x.Rows {
		addGo(dst, dst, x.Row(i))
	}
}

func layerNormGo(dst, x, gain, bias, stats []float32) {
	width := len(gain)
	for r := range len(stats) / 2 {
		in, out := x[r*width:][:width], dst[r*width:][:width]
		mean := sumGo(in) / float32(width)
		var squares float32
		for _, value := range in {
			squares += (value - mean) * (value - mean)
		}
		scale := 1 / sqrt32(squares/float32(width)+normEpsilon)
		for j, value := range in {
			out[j] = (value-mean)*scale*gain[j] + bias[j]
		}
		stats[2*r], stats[2*r+1] = mean, scale
	}
}

// With z the standardised row and g = dy ⊙ gain, dx = (g − mean g − z·mean(g ⊙ z))/deviation.
func layerNormGradGo(dx, dGain, dBias, dy, x, gain, stats []float32) {
	width := len(gain)
	for r := range len(stats) / 2 {
		in, dIn, dOut := x[r*width:][:width], dx[r*width:][:width], dy[r*width:][:width]
		mean, scale := stats[2*r], stats[2*r+1]
		var sumG, sumGZ float32
		for j, d := range dOut {
			z := (in[j] - mean) * scale
			dGain[j] += d * z
			dBias[j] += d
			sumG += d * gain[j]
			sumGZ += d * gain[j] * z
		}
		for j, d := range dOut {
			z := (in[j] - mean) * scale
			dIn[j] += scale * (d*gain[j] - (sumG+z*sumGZ)/float32(width))
		}
	}
}

func productGo(p *panel) {
	var buffer [widestPanel]float32
	sums := buffer[:p.cols]
	for i := range p.rows {
		clear(sums)
		copy(sums, p.bias)
		k := 0
		for ; k+4 <= p.depth; k += 4 { // four at a time, to load and store each sum less often
			a := p.a[i*p.aRow+k*p.aDepth:]
			a0, a1, a2, a3 := a[0], a[p.aDepth], a[2*p.aDepth], a[3*p.aDepth]
			b := p.b[k*p.bStride:]
			b0, b1, b2, b3 := b[:len(sums)], b[p.bStride:][:len(sums)], b[2*p.bStride:][:len(sums)], b[3*p.bStride:][:len(sums)]
			for j := range sums {
				sums[j] = sums[j] + a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < p.depth; k++ {
			axpyGo(sums, p.b[k*p.bStride:], p.a[i*p.aRow+k*p.aDepth])
		}
		if len(p.addend) > 0 {
			addGo(sums, sums, p.addend[i*p.cStride:])
		}
		if p.relu {
			leakyReLUGo(sums, sums, 0)
		}
		copy(p.c[i*p.cStride:], sums)
	}
}

func copyRowsGo(dst, x Matrix) {
	for i := range x.Rows {
		copy(dst.Row(i), x.Row(i))
	}
}

// fmaLoopGo does nothing but multiply and add, and returns how many operations that was. Its
// assembly forms measure the processor's peak.
func fmaLoopGo(rounds int) int {
	var sums [8]float32
	for range rounds {
		axpyGo(sums[:], sums[:], 1)
	}
	return 2 * len(sums) * rounds
}
