//go:build !amd64 || purego

package linalg

func tile(c []float64, cRow int, a []float64, aRow, aStep int, b []float64, bStep, depth int, scale float64) {
	tileGo(c, cRow, a, aRow, aStep, b, bStep, depth, scale)
}

func addScaled(dst, src []float64, scale float64) { addScaledGo(dst, src, scale) }

func dot(x, y []float64) float64 { return dotGo(x, y) }

func gaussian(dst, centres []float64, stride int, point []float64) {
	gaussianGo(dst, centres, stride, point)
}
