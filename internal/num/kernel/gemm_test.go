package kernel

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

type productKind struct {
	name     string
	multiply func(c, a, b Matrix, mode Mode)
	flipA    bool
	flipB    bool
}

var products = []productKind{{"AB", MatMul, false, false}, {"AᵀB", MatMulTA, true, false}, {"ABᵀ", MatMulTB, false, true}}

func flipped(rows, cols int, flip bool) (int, int) {
	if flip {
		return cols, rows
	}
	return rows, cols
}

func at(m Matrix, i, j int, flip bool) float64 {
	i, j = flipped(i, j, flip)
	return float64(m.Data[i*m.Stride+j])
}

// exactly sets each element of c to finish(i, j, its old value, the product in float64).
func (kind productKind) exactly(c, a, b Matrix, depth int, finish func(i, j int, old, product float64) float64) {
	for i := range c.Rows {
		for j := range c.Cols {
			total := 0.0
			for k := range depth {
				total += at(a, i, k, kind.flipA) * at(b, k, j, kind.flipB)
			}
			c.Data[i*c.Stride+j] = float32(finish(i, j, at(c, i, j, false), total))
		}
	}
}

// testShapes reaches every tile height, every ragged width and every kind of blocking.
func testShapes() [][3]int {
	shapes := [][3]int{{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {40, 100, 0}, {3, 5, 600}, {33, 200, 270}, {500, 70, 9}, {9, 17, 530}}
	for n := 1; n <= 100; n++ {
		shapes = append(shapes, [3]int{23, n, 1 + n%19}, [3]int{1 + n%31, n, 8})
	}
	return shapes
}

func TestProducts(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for seed, shape := range testShapes() {
			m, n, k := shape[0], shape[1], shape[2]
			for _, kind := range products {
				for _, mode := range []Mode{Overwrite, Accumulate} {
					draw := func(g *guarded) (c, a, b Matrix) {
						return g.matrix(m, n), g.matrix(flipped(m, k, kind.flipA)), g.matrix(flipped(k, n, kind.flipB))
					}
					got, want := newGuarded(seed), newGuarded(seed)
					c, a, b := draw(got)
					kind.multiply(c, a, b, mode)
					c, a, b = draw(want)
					kind.exactly(c, a, b, k, func(_, _ int, old, product float64) float64 {
						if mode == Overwrite {
							return product
						}
						return old + product
					})
					got.mustMatch(t, fmt.Sprint(kind.name, shape, mode), want, 3e-5)
				}
			}
		}
	})
}

func TestAffine(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for seed, shape := range testShapes() {
			m, n, k := shape[0], shape[1], shape[2]
			draw := func(g *guarded) (c, a, b, addend Matrix, bias []float32) {
				return g.strided(m, n, n+1), g.matrix(m, k), g.matrix(k, n), g.strided(m, n, n+1), g.vector(n)
			}
			got, want := newGuarded(seed), newGuarded(seed)
			c, a, b, addend, bias := draw(got)
			Affine(c, a, b, Epilogue{Bias: bias, Addend: addend.Data, ReLU: true})
			c, a, b, addend, bias = draw(want)
			products[0].exactly(c, a, b, k, func(i, j int, _, product float64) float64 {
				return max(0, product+float64(bias[j])+at(addend, i, j, false))
			})
			got.mustMatch(t, fmt.Sprint(shape), want, 3e-5)
		}
	})
}

func TestARowDoesNotDependOnItsBatch(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		g := newGuarded(1)
		whole, a, b, alone := g.matrix(41, 210), g.matrix(41, 300), g.matrix(300, 210), g.matrix(1, 210)
		epilogue := Epilogue{Bias: g.vector(210)}
		Affine(whole, a, b, epilogue)
		for i := range a.Rows {
			Affine(alone, a.Block(i, 0, 1, a.Cols), b, epilogue)
			if !slices.Equal(alone.Data, whole.Row(i)) {
				t.Fatalf("row %d differs when computed alone", i)
			}
		}
	})
}

func BenchmarkPeak(b *testing.B) {
	if active != avx2 && active != avx512 {
		b.Skip("only the x86 kernels measure the peak")
	}
	for _, set := range supported()[1:] {
		b.Run(set.String(), func(b *testing.B) {
			use(b, set)
			operations := 0
			for b.Loop() {
				operations += fmaLoop(100_000)
			}
			b.ReportMetric(float64(operations)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

// BenchmarkLayer times the three products of a linear layer's training step, at tokens × in × out.
func BenchmarkLayer(b *testing.B) {
	for _, set := range supported()[1:] {
		for _, shape := range [][3]int{{42, 80, 160}, {200, 208, 320}, {200, 160, 160}, {200, 160, 80}, {800, 32, 32}, {800, 32, 64}, {2048, 64, 64}, {3002, 64, 256}} {
			tokens, in, out := shape[0], shape[1], shape[2]
			for i, mnk := range [][3]int{{tokens, out, in}, {in, out, tokens}, {tokens, in, out}} {
				b.Run(fmt.Sprintf("%v/%dx%dx%d/%s", set, tokens, in, out, products[i].name), func(b *testing.B) {
					benchmarkProduct(b, set, products[i], mnk[0], mnk[1], mnk[2])
				})
			}
		}
	}
}

func BenchmarkGram(b *testing.B) {
	for _, shape := range [][2]int{{12, 1000}, {300, 1000}, {1024, 2000}, {120, 20000}} {
		for _, kind := range products[1:] {
			b.Run(fmt.Sprintf("%dx%d/%s", shape[0], shape[1], kind.name), func(b *testing.B) {
				benchmarkProduct(b, active, kind, shape[0], shape[0], shape[1])
			})
		}
	}
}

func benchmarkProduct(b *testing.B, set instructionSet, kind productKind, m, n, k int) {
	use(b, set)
	aligned := func(rows, cols int) Matrix {
		data := make([]float32, max(rows*cols, 1<<14))
		copy(data, newGuarded(1).vector(rows*cols))
		return Dense(rows, cols, data)
	}
	c, left, right := aligned(m, n), aligned(flipped(m, k, kind.flipA)), aligned(flipped(k, n, kind.flipB))
	// Products and bare multiply-adds take turns, so that both meet the same clock and neighbours.
	repeats := 1 + 30_000_000/(2*m*n*k)
	var rates, shares []float64
	for b.Loop() {
		start := time.Now()
		for range repeats {
			kind.multiply(c, left, right, Overwrite)
		}
		middle := time.Now()
		peak := float64(fmaLoop(10_000)) / float64(time.Since(middle).Nanoseconds())
		rate := float64(2*m*n*k*repeats) / float64(middle.Sub(start).Nanoseconds())
		rates, shares = append(rates, rate), append(shares, 100*rate/peak)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(rates), "GFLOP/s")
	if set == avx2 || set == avx512 {
		b.ReportMetric(median(shares), "%peak")
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
