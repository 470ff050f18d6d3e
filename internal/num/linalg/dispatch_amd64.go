//go:build amd64 && !purego

package linalg

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func tile(c []float64, cRow int, a []float64, aRow, aStep int, b []float64, bStep, depth int, scale float64) {
	if !hasAVX2 {
		tileGo(c, cRow, a, aRow, aStep, b, bStep, depth, scale)
		return
	}
	_, _, _ = c[(tileRows-1)*cRow+lanes-1], a[(tileRows-1)*aRow+(depth-1)*aStep], b[(depth-1)*bStep+lanes-1]
	tileAVX2(&c[0], cRow, &a[0], aRow, aStep, &b[0], bStep, depth, scale)
}

func addScaled(dst, src []float64, scale float64) {
	if !hasAVX2 {
		addScaledGo(dst, src, scale)
		return
	}
	addScaledAVX2(&dst[0], &src[:len(dst)][0], len(dst), scale)
}

func dot(x, y []float64) float64 {
	if !hasAVX2 {
		return dotGo(x, y)
	}
	return dotAVX2(&x[0], &y[:len(x)][0], len(x))
}

func gaussian(dst, centres []float64, stride int, point []float64) {
	if !hasAVX2 {
		gaussianGo(dst, centres, stride, point)
		return
	}
	_ = centres[(len(point)-1)*stride+len(dst)-1]
	gaussianAVX2(&dst[0], len(dst), &centres[0], stride, &point[0], len(point))
}
