package evidence

import (
	"testing"

	"github.com/etio/etio/sim"
)

// BenchmarkCompute times one table of the training prior.
func BenchmarkCompute(b *testing.B) {
	prior, err := sim.Load("discovery")
	if err != nil {
		b.Fatal(err)
	}
	for seed := uint64(0); b.Loop(); seed++ {
		c, err := prior.Draw(seed, sim.Size{})
		if err != nil {
			b.Fatal(err)
		}
		if _, err := Compute(b.Context(), c.Table, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
