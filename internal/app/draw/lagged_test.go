package draw

import (
	"strings"
	"testing"

	"github.com/etio/etio/graph"
)

func TestALoopAcrossTimeIsDrawnWithItsLags(t *testing.T) {
	g := &graph.Graph{
		Variables: []string{"prey", "predator"}, Edges: []graph.Edge{{From: 0, To: 1, Probability: 1, Decided: true}},
		Lagged: []graph.LaggedEdge{{From: 1, To: 0, Lag: 3}, {From: 0, To: 1, Lag: 2}, {From: 1, To: 0, Lag: 1}, {From: 0, To: 0, Lag: 1}},
	}
	var svg strings.Builder
	if err := SVG(&svg, g, Options{Signs: []int{1}, LaggedSigns: []int{-1, 1, -1, 1}}); err != nil {
		t.Fatal(err)
	}
	text := svg.String()
	if strings.Count(text, "data-edge") != 2 || !strings.Contains(text, ">+ lag 0, 2<") || !strings.Contains(text, ">− lag 1, 3<") {
		t.Error(text)
	}
}
