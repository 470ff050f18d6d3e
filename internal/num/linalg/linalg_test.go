package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var sizes = []int{1, 3, 4, 8, 13, 37, 150}

func random(rng *rand.Rand, rows, cols int) *Matrix {
	m := New(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = rng.NormFloat64()
		}
	}
	return m
}

func dense(m *Matrix) mat.Matrix {
	return mat.NewDense(pad(m.Rows), m.Stride(), m.Data).Slice(0, m.Rows, 0, m.Cols)
}

// expect also checks that the padding is still zero, on which every later call relies.
func expect(t *testing.T, what string, got *Matrix, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(dense(got), want, 1e-10) {
		t.Fatalf("%s of size %d × %d differs from gonum's", what, got.Rows, got.Cols)
	}
	for index, value := range got.Data {
		if (index/got.Stride() >= got.Rows || index%got.Stride() >= got.Cols) && value != 0 {
			t.Fatalf("%s wrote %g into the padding", what, value)
		}
	}
}

func product(a, b mat.Matrix) *mat.Dense {
	var result mat.Dense
	result.Mul(a, b)
	return &result
}

func TestProductsEqualGonums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, rows := range sizes {
		for _, cols := range sizes {
			a, b := random(rng, rows, cols), random(rng, cols, 11)
			expect(t, "Product", new(Matrix).Product(a, b), product(dense(a), dense(b)))
			expect(t, "AddGram", New(cols, cols).AddGram(a, 1).Mirror(), product(dense(a).T(), dense(a)))
			expect(t, "Transposed", a.Transposed(), dense(a).T())
		}
	}
}

func TestCholeskyFactorsSolvesAndInverts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		a := New(size, size).AddGram(random(rng, 2*size+5, size), 1).Mirror()
		upper := new(Matrix).CopyOf(a)
		logDeterminant, ok := upper.Cholesky()
		if want, _ := mat.LogDet(dense(a)); !ok || math.Abs(logDeterminant-want) > 1e-9 {
			t.Fatalf("ln det = %g, %t; want %g", logDeterminant, ok, want)
		}
		expect(t, "Cholesky", New(size, size).AddGram(upper, 1).Mirror(), dense(a))
		var inverse mat.Dense
		if err := inverse.Inverse(dense(a)); err != nil {
			t.Fatal(err)
		}
		expect(t, "inverse", new(Matrix).GramOfLower(new(Matrix).InverseFactor(upper)), &inverse)
		left := random(rng, 5, size)
		expect(t, "ProductUpper", new(Matrix).ProductUpper(left, upper), product(dense(left), dense(upper)))
		if x := left.Row(0); !floats.EqualApprox(upper.Solve(a.Times(x)), x, 1e-10) || !floats.EqualApprox(a.Times(x), a.TransposeTimes(x), 1e-10) {
			t.Fatalf("Solve does not undo Times at size %d", size)
		}
	}
	if _, ok := New(3, 3).Cholesky(); ok {
		t.Error("a singular matrix was factored")
	}
}

func TestVectorRoutinesEqualTheirLoops(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, size := range sizes {
		centres := random(rng, 3, size)
		for _, point := range [][]float64{{0.1, -1, 2}, {4, 5, -3}, {1e200, 0, 0}} {
			got, want := make([]float64, size), make([]float64, size)
			Gaussian(got, centres, point)
			gaussianGo(want, centres.Data, centres.Stride(), point)
			for j := range got {
				if !(math.Abs(got[j]/want[j]-1) < 1e-13) {
					t.Fatalf("Gaussian = %g, want %g", got[j], want[j])
				}
			}
		}
		a, b, got, want := random(rng, 4, size), random(rng, size, 8), New(4, 8), New(4, 8)
		tile(got.Data, 8, a.Data, a.Stride(), 1, b.Data, 8, size, -2)
		tileGo(want.Data, 8, a.Data, a.Stride(), 1, b.Data, 8, size, -2)
		expect(t, "tile", got, dense(want))
	}
}

func BenchmarkGram(b *testing.B) {
	a, gram := random(rand.New(rand.NewPCG(1, 4)), 1000, 128), New(128, 128)
	for b.Loop() {
		gram.AddGram(a, 1)
	}
}

func BenchmarkGaussian(b *testing.B) {
	centres, dst := random(rand.New(rand.NewPCG(1, 5)), 3, 128), make([]float64, 128)
	for b.Loop() {
		Gaussian(dst, centres, []float64{1, 2, 3})
	}
}
