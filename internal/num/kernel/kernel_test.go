package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestKernelsEqualTheirPlainLoops(t *testing.T) {
	unary := func(f func(dst, x []float32)) func(*guarded, int, int) {
		return func(g *guarded, _, n int) {
			f(g.vector(n), g.vector(n))
			inPlace := g.vector(n)
			f(inPlace, inPlace)
		}
	}
	binary := func(f func(dst, a, b []float32)) func(*guarded, int, int) {
		return func(g *guarded, _, n int) { f(g.vector(n), g.vector(n), g.vector(n)) }
	}
	cases := map[string]func(g *guarded, rows, n int){
		"Add": binary(Add), "Mul": binary(Mul), "MulAdd": binary(MulAdd),
		"AsinhGrad": binary(AsinhGrad), "SigmoidGrad": binary(SigmoidGrad), "SiLUGrad": binary(SiLUGrad),
		"Exp": unary(Exp), "Log": unary(Log), "Asinh": unary(Asinh), "Sin": unary(Sin), "Cos": unary(Cos),
		"Sigmoid": unary(Sigmoid), "SiLU": unary(SiLU), "ReLU": unary(ReLU),
		"LeakyReLU":     unary(func(dst, x []float32) { LeakyReLU(dst, x, 0.1) }),
		"LeakyReLUGrad": binary(func(dx, dy, x []float32) { LeakyReLUGrad(dx, dy, x, 0.1) }),
		"ScaleShift":    unary(func(dst, x []float32) { ScaleShift(dst, 3, x, -2) }),
		"Axpy":          unary(func(dst, x []float32) { Axpy(dst, 3, x) }),
		"Dot":           func(g *guarded, _, n int) { g.vector(1)[0] = Dot(g.vector(n), g.vector(n)) },
		"Sum":           func(g *guarded, _, n int) { g.vector(1)[0] = Sum(g.vector(n)) },
		"FlushTiny": func(g *guarded, _, n int) {
			x := g.vector(n)
			Scale(x, 1e-15, x)
			FlushTiny(x)
			Scale(x, 1e15, x)
		},
		"AdamW": func(g *guarded, _, n int) {
			square := g.vector(n)
			Mul(square, square, square)
			AdamW(g.vector(n), g.vector(n), square, g.vector(n), AdamStep{0.5, 0.9, 0.98, 0.1, 1.5, 1e-3, 0.97})
		},
		"Transpose":          func(g *guarded, rows, n int) { Transpose(g.matrix(n, rows), g.matrix(rows, n)) },
		"TransposeAdd":       func(g *guarded, rows, n int) { TransposeAdd(g.matrix(n, rows), g.matrix(rows, n)) },
		"TransposeAdd, fold": func(g *guarded, rows, n int) { TransposeAdd(g.strided(rows, n, 0), g.matrix(n, rows)) },
		"SumRows":            func(g *guarded, rows, n int) { SumRows(g.vector(n), g.matrix(rows, n)) },
		"SumProducts":        func(g *guarded, rows, n int) { SumProducts(g.vector(n), g.matrix(rows, n), g.matrix(rows, n)) },
		"MulAddRows":         func(g *guarded, rows, n int) { MulAddRows(g.matrix(rows, n), g.matrix(rows, n), g.vector(n)) },
		"SoftmaxColumns":     func(g *guarded, rows, n int) { SoftmaxColumns(g.matrix(rows, n), 12) },
		"SoftmaxColumnsGrad": func(g *guarded, rows, n int) { SoftmaxColumnsGrad(g.matrix(rows, n), g.matrix(rows, n), 0.3) },
		"LayerNorm": func(g *guarded, rows, n int) {
			n += 3 // a narrower row can have so little spread that rounding decides
			x, gain, stats := g.vector(rows*n), g.vector(n), g.vector(2*rows)
			LayerNorm(g.vector(rows*n), x, gain, g.vector(n), stats)
			LayerNormGrad(g.vector(rows*n), g.vector(n), g.vector(n), g.vector(rows*n), x, gain, stats)
		},
	}
	for _, set := range supported()[1:] {
		for name, run := range cases {
			for _, n := range []int{0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 48, 63, 64, 65, 150} {
				for _, rows := range []int{0, 1, 8, 19} {
					want, got := newGuarded(n+rows), newGuarded(n+rows)
					use(t, portable)
					run(want, rows, n)
					use(t, set)
					run(got, rows, n)
					got.mustMatch(t, fmt.Sprintf("%v %s, %d × %d", set, name, rows, n), want, 1e-5)
				}
			}
		}
	}
}

func TestFunctionsAreAccurateOverTheirRanges(t *testing.T) {
	between := func(low, high float64) func(float64) float64 {
		return func(u float64) float64 { return low + u*(high-low) }
	}
	decades := func(sign, low, high float64) func(float64) float64 {
		return func(u float64) float64 { return sign * math.Pow(10, low+u*(high-low)) }
	}
	eachSet(t, func(t *testing.T) {
		for _, c := range []struct {
			name     string
			kernel   func(dst, x []float32)
			exact    func(float64) float64
			point    func(float64) float64
			absolute float64
		}{
			{"exp", Exp, math.Exp, between(-87, 88), 0},
			{"log", Log, math.Log, decades(1, -37, 38), 0},
			{"log near 1", Log, math.Log, between(0.5, 2), 0},
			{"asinh", Asinh, math.Asinh, decades(-1, -18, 18), 0},
			{"asinh near 0", Asinh, math.Asinh, between(-2, 2), 0},
			{"sin", Sin, math.Sin, between(-1e5, 1e5), 4e-7},
			{"cos", Cos, math.Cos, between(-1e5, 1e5), 4e-7},
			{"sigmoid", Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, between(-200, 200), 2e-38},
		} {
			x, y := make([]float32, 20001), make([]float32, 20001)
			for i := range x {
				x[i] = float32(c.point(float64(i) / 20000))
			}
			c.kernel(y, x)
			for i := range x {
				if want := c.exact(float64(x[i])); !(math.Abs(float64(y[i])-want) <= 6e-7*math.Abs(want)+c.absolute) {
					t.Fatalf("%s(%v) = %v, want %v", c.name, x[i], y[i], want)
				}
			}
			c.kernel(y[:1], []float32{float32(math.NaN())})
			if !math.IsNaN(float64(y[0])) {
				t.Errorf("%s(NaN) = %v, which would hide a diverged run", c.name, y[0])
			}
		}
	})
}

func TestExpAndLogStayNormalAndFinite(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := []float32{-87.5, -1e30, float32(math.Inf(-1)), 0, 88, 1e30}
		Exp(x, x)
		if !slices.Equal(x[:4], []float32{0, 0, 0, 1}) || x[4] != x[5] || math.IsInf(float64(x[5]), 0) {
			t.Errorf("Exp gives %v", x)
		}
		Log(x, x)
		if math.Abs(float64(x[0])+126*math.Ln2) > 1e-4 {
			t.Errorf("Log(0) = %v", x[0])
		}
	})
}

func TestShapeSlipsPanicBeforeTheAssemblyRuns(t *testing.T) {
	square, short := Dense(4, 4, make([]float32, 16)), Dense(4, 4, make([]float32, 15))
	for name, slip := range map[string]func(){
		"lengths":      func() { Add(square.Data, square.Data, short.Data) },
		"short result": func() { MatMul(short, square, square, Overwrite) },
		"short factor": func() { MatMulTB(square, square, short, Overwrite) },
		"short addend": func() { Affine(square, square, square, Epilogue{Addend: short.Data}) },
		"depths":       func() { MatMulTA(square, square.Block(0, 0, 3, 4), square, Overwrite) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			slip()
		})
	}
}

func BenchmarkVector(b *testing.B) {
	const rows, cols = 64, 48
	dst, x, y := make([]float32, rows*cols), make([]float32, rows*cols), make([]float32, rows*cols)
	copy(x, newGuarded(1).vector(len(x)))
	stats := make([]float32, 2*rows)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Add", func() { Add(dst, x, y) }},
		{"Exp", func() { Exp(dst, x) }},
		{"Asinh", func() { Asinh(dst, x) }},
		{"Sin", func() { Sin(dst, x) }},
		{"SoftmaxColumns", func() { SoftmaxColumns(Dense(rows, cols, dst), 1) }},
		{"LayerNorm", func() { LayerNorm(dst, x, x[:cols], x[:cols], stats) }},
		{"LayerNormGrad", func() { LayerNormGrad(dst, y[:cols], y[cols:2*cols], x, x, x[:cols], stats) }},
		{"Transpose", func() { Transpose(Dense(cols, rows, dst), Dense(rows, cols, x)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(x)), "ns/number")
		})
	}
}
