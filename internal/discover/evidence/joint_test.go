package evidence

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// refinedOf runs the steps of Compute up to the refinement.
func refinedOf(t *testing.T, s *sample) ([]pair, []*refinement) {
	t.Helper()
	c, _ := s.survey(alone(t))
	candidates, _ := s.screen(alone(t), c)
	searches, _ := s.searchOrders(alone(t), c, candidates, 0)
	pairs := s.choosePairs(candidates, searches)
	refined, err := s.refineGraphs(alone(t), pairs, searches, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pairs, refined
}

func TestAProductOfTwoCausesIsTakenUp(t *testing.T) {
	for _, columns := range []int{4, 25, 40, 60} {
		s, nodes := sampleOf(t, 800, columns, func(x []float64, r *rand.Rand) {
			for i := range x {
				x[i] = r.NormFloat64()
			}
			x[3] += x[2] + 0.5*x[0]*x[1]
		})
		pairs, refined := refinedOf(t, s)
		if _, err := s.addJointCauses(alone(t), pairs, refined); err != nil {
			t.Fatal(err)
		}
		r := refined[0]
		if !r.hasEdge(nodes[0], nodes[3]) || !r.hasEdge(nodes[1], nodes[3]) {
			t.Errorf("%d columns: parents %v of nodes %v", columns, r.parents[nodes[3]], nodes[:4])
		}
		if seen := r.interactions[0][nodes[0]*columns+nodes[3]]; seen.withBest < 10 {
			t.Errorf("%d columns: the screen saw %+v", columns, seen)
		}
	}
}

func TestIndependentColumnsHaveNoJointCauses(t *testing.T) {
	s, _ := sampleOf(t, 1000, 20, func(x []float64, r *rand.Rand) {
		for i := range x {
			x[i] = r.ExpFloat64()
		}
	})
	pairs, refined := refinedOf(t, s)
	before := len(slices.Concat(refined[1].parents...))
	if _, err := s.addJointCauses(alone(t), pairs, refined); err != nil {
		t.Fatal(err)
	}
	if after := len(slices.Concat(refined[1].parents...)); after > before {
		t.Errorf("%d edges became %d", before, after)
	}
}

func TestIndirectPathsAgreeWithTheSearchForOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := &refinement{parents: make([][]int, rapid.IntRange(1, 8).Draw(t, "columns"))}
		for to := range r.parents {
			for from := range to {
				if rapid.Bool().Draw(t, "edge") {
					r.parents[to] = append(r.parents[to], from)
				}
			}
		}
		for from, row := range r.indirectPaths() {
			for to, got := range row {
				if got != r.leadsIndirectly(from, to) {
					t.Fatalf("%d to %d in %v: %v", from, to, r.parents, got)
				}
			}
		}
	})
}
