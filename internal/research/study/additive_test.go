package study

import (
	"testing"

	"github.com/etio/etio/sim"
)

func TestFamiliesOfGraphsTakeTurnsUnlessWeighted(t *testing.T) {
	split := func(graphs string) namedPrior {
		whole, err := sim.Parse([]byte("{format: 1, base: lin-in, graphs: " + graphs + "}"))
		if err != nil {
			t.Fatal(err)
		}
		families, err := byGraphFamily(whole)
		if err != nil {
			t.Fatal(err)
		}
		return namedPrior{families: families}
	}
	prior := split("[chain, {kind: complete}]")
	for index, want := range []int{3, 6, 3, 6} {
		if c, err := prior.draw(index, 1, 4, minRows); err != nil || len(c.Truth.Edges) != want {
			t.Errorf("model %d: %+v, %v; want %d edges", index, c, err, want)
		}
	}
	if families := split("[chain, {kind: complete, weight: 3}]").families; len(families) != 1 {
		t.Errorf("a weighted list was split into %d", len(families))
	}
}
