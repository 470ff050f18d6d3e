package estimate_test

import (
	"math"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/num/seeds"
)

func BenchmarkEffect(b *testing.B) {
	rng := seeds.Stream(1)
	z := normals(rng, 8, 1000)
	curve := each(1000, func(row int) float64 { return math.Sin(2*z[0][row]) + z[1][row] })
	for name, x := range map[string][]float64{
		"yes-no": each(1000, func(row int) float64 { return flip(rng, z[1][row]) }),
		"number": each(1000, func(row int) float64 { return z[1][row] + rng.NormFloat64() }),
	} {
		noise := normals(seeds.Stream(2), 1, 1000)[0]
		q := ask(x, each(1000, func(row int) float64 { return x[row] + curve[row] + noise[row] }), z...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := estimate.Effect(b.Context(), q); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
