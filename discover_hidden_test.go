package etio_test

import (
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
)

func TestAPairForbiddenBothWaysKeepsItsHiddenCause(t *testing.T) {
	// x0 → x2 and x1 → x3, and x4, which is left out, causes both x2 and x3.
	data := gaussianTable(1, 5, func(x []float64) { x[2] += x[0] + x[4]; x[3] += x[1] + x[4] })
	data.Columns = data.Columns[:4]
	apart := &graph.Knowledge{Forbidden: []graph.Link{{From: "x2", To: "x3"}, {From: "x3", To: "x2"}, {From: "x0", To: "x1"}, {From: "x1", To: "x0"}}}
	free, told := discovered(t, data, etio.DiscoverOptions{}), discovered(t, data, etio.DiscoverOptions{Knowledge: apart})
	if told.Confounded[2][3] < max(0.8, free.Confounded[2][3]-0.05) || told.Confounded[0][1] > 0.2 {
		t.Errorf("the hidden cause went from %.2f to %.2f, and two independent columns have %.2f",
			free.Confounded[2][3], told.Confounded[2][3], told.Confounded[0][1])
	}
	if p := told.Probability[2][3] + told.Probability[3][2]; p != 0 {
		t.Errorf("the forbidden link has probability %v", p)
	}
}
