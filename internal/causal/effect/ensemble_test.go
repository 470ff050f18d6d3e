package effect

import (
	"slices"
	"testing"

	"github.com/etio/etio/internal/causal/scm"
)

func TestTheTypicalDAGHasTheEdgesThatMostHave(t *testing.T) {
	// Of five draws with a path, three have 0 → 4, each beside other parents. The two that lack it are the same.
	order := []int{0, 1, 2, 3, 4}
	indirect := scm.DAG{Parents: [][]int{nil, {0}, nil, nil, {1}}, Order: order}
	draws := []scm.DAG{indirect, indirect, {Parents: make([][]int, 5), Order: order}}
	for _, parents := range [][]int{{0, 1}, {0, 1, 2}, {0, 1, 3}} {
		draws = append(draws, scm.DAG{Parents: [][]int{nil, {0}, nil, nil, parents}, Order: order})
	}
	if typical, found := newEnsemble(draws, 0, 4, 20).Typical(0, 4); !found || !slices.Contains(typical.Parents[4], 0) {
		t.Errorf("the typical DAG has the parents %v", typical.Parents)
	}
	if _, found := newEnsemble(draws, 4, 0, 20).Typical(4, 0); found {
		t.Error("a typical DAG, though none has a path")
	}
}
