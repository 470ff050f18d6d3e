package inquire

import (
	"testing"

	"github.com/etio/etio/graph"
)

func TestTheMiddleOfAChainSettlesMost(t *testing.T) {
	// The chain a — b — c — d has no collider, so either answer on b — c directs one of its neighbours.
	// The pair e — f stands alone, and g → h is decided.
	names := []string{"a", "b", "c", "d", "e", "f", "g", "h"}
	p := make([][]float64, len(names))
	for i := range p {
		p[i] = make([]float64, len(names))
	}
	for _, i := range []int{0, 1, 2, 4} {
		p[i][i+1], p[i+1][i] = 0.5, 0.5
	}
	p[6][7] = 1
	g, err := graph.FromProbabilities(names, p, 0.5, nil)
	if err != nil {
		t.Fatal(err)
	}
	questions, err := Rank(t.Context(), g, nil)
	if err != nil || len(questions) != 4 {
		t.Fatal(questions, err)
	}
	first, last := questions[0], questions[3]
	if first.From+first.To != 1+2 || first.Settles != 1 || last.From+last.To != 4+5 || last.Settles != 0 {
		t.Errorf("got %+v", questions)
	}
}
