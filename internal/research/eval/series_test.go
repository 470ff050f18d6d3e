package eval

import (
	"testing"

	"github.com/etio/etio/graph"
)

func TestSeriesAreScoredOverAllLags(t *testing.T) {
	names := []string{"a", "b", "c"}
	truth := &graph.Graph{
		Variables: names, Edges: []graph.Edge{{From: 1, To: 2}}, Lagged: []graph.LaggedEdge{{From: 0, To: 1, Lag: 1}, {From: 1, To: 0, Lag: 2}},
		Summary: [][]float64{{0, 1, 0}, {1, 0, 1}, {0, 0, 0}},
	}
	found := &graph.Graph{
		Variables: names, Edges: []graph.Edge{{From: 2, To: 1}}, Lagged: []graph.LaggedEdge{{From: 0, To: 1, Lag: 1}, {From: 1, To: 0, Lag: 3}},
		Summary: [][]float64{{0, 1, 0}, {1, 0, 0.4}, {0, 0.5, 0}},
	}
	s := Compare(found, truth)
	if s.DirectedF1 != 2.0/3 || s.HalvedF1 != 2.5/3 || s.SkeletonF1 != 1 || s.SHD != 1 || *s.LagF1 != 1.0/3 {
		t.Errorf("%+v, and %v at the exact lag", s, *s.LagF1)
	}
}
