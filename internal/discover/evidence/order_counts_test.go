package evidence

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheSearchByCountsFindsWhatNoSumDescribes(t *testing.T) {
	// x2 copies x0 unless x1 is set, and x3 is a noisy copy of x2.
	s, nodes := sampleOf(t, 3000, 4, func(x []float64, r *rand.Rand) {
		x[0], x[1] = float64(r.IntN(3)), float64(r.IntN(4)/3)
		if x[2] = x[0]; x[1] == 1 {
			x[2] = 2 - x[0]
		}
		if r.IntN(10) == 0 {
			x[2] = float64(r.IntN(3))
		}
		if x[3] = x[2]; r.IntN(5) == 0 {
			x[3] = float64(r.IntN(3))
		}
	})
	pairs, _ := refinedOf(t, s)
	parents, err := s.searchOrdersByCounts(alone(t), pairs, 0)
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range [][]int{nil, nil, {nodes[0], nodes[1]}, {nodes[2]}} {
		slices.Sort(want)
		if got := slices.Sorted(slices.Values(parents[nodes[column]])); !slices.Equal(got, want) {
			t.Errorf("x%d has parents %v, want %v", column, got, want)
		}
	}
}
