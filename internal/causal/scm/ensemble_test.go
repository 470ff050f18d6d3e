package scm

import (
	"slices"
	"testing"
)

func TestTheTypicalDAGHasTheEdgesThatMostHave(t *testing.T) {
	// Of five draws with a path, three have 0 → 4, each beside other parents. The two that lack it are the same.
	order := []int{0, 1, 2, 3, 4}
	indirect := DAG{[][]int{nil, {0}, nil, nil, {1}}, order}
	draws := []DAG{indirect, indirect, {[][]int{nil, nil, nil, nil, nil}, order}}
	for _, parents := range [][]int{{0, 1}, {0, 1, 2}, {0, 1, 3}} {
		draws = append(draws, DAG{[][]int{nil, {0}, nil, nil, parents}, order})
	}
	if typical, found := NewEnsemble(draws, 0, 4, 20).Typical(0, 4); !found || !slices.Contains(typical.Parents[4], 0) {
		t.Errorf("the typical DAG has the parents %v", typical.Parents)
	}
	if _, found := NewEnsemble(draws, 4, 0, 20).Typical(4, 0); found {
		t.Error("a typical DAG, though none has a path")
	}
}
