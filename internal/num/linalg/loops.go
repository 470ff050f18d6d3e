package linalg

import "math"

// The loops below are the portable build, and the specification of the assembly. Counts are
// positive multiples of 8; depth and dimensions are positive.

// tileGo adds scale · A·B to a 4 × 8 block of C, where A[i][k] = a[i*aRow+k*aStep].
func tileGo(c []float64, cRow int, a []float64, aRow, aStep int, b []float64, bStep, depth int, scale float64) {
	for i := range tileRows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k := range depth {
			factor, row := a[i*aRow+k*aStep], (*[lanes]float64)(b[k*bStep:])
			s0, s1, s2, s3 = s0+factor*row[0], s1+factor*row[1], s2+factor*row[2], s3+factor*row[3]
			s4, s5, s6, s7 = s4+factor*row[4], s5+factor*row[5], s6+factor*row[6], s7+factor*row[7]
		}
		addScaledGo(c[i*cRow:][:lanes], []float64{s0, s1, s2, s3, s4, s5, s6, s7}, scale)
	}
}

func addScaledGo(dst, src []float64, scale float64) {
	for i, value := range src[:len(dst)] {
		dst[i] += scale * value
	}
}

func dotGo(x, y []float64) float64 {
	var sum float64
	for i, value := range y[:len(x)] {
		sum += x[i] * value
	}
	return sum
}

// gaussianGo stops at exp(−100), so that products of its results never become subnormal and slow.
func gaussianGo(dst, centres []float64, stride int, point []float64) {
	for j := range dst {
		var distance float64
		for k, x := range point {
			gap := x - centres[k*stride+j]
			distance += gap * gap
		}
		dst[j] = math.Exp(-min(distance, 100))
	}
}
