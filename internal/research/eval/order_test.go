package eval

import (
	"math"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/table"
)

func TestOrderScoresWorkedByHand(t *testing.T) {
	// a is before b, c and d, and nothing else is known. Only c is yes/no.
	columns := make([]table.Column, 4)
	for i := range columns {
		columns[i].Values = []float64{0, 1, 1, 0}
	}
	columns[2].Kind = table.Binary
	none := make([]bool, 4)
	later := []bool{true, false, false, false}
	c := &labelled.Case{Table: &table.Table{Columns: columns}, Forbidden: [][]bool{none, later, later, later}, Known: [][]bool{none, none, none, none}}
	mixed := compareOrder(&graph.Graph{Edges: []graph.Edge{
		{From: 0, To: 1, Probability: 0.9, Reverse: 0.1, Decided: true},
		{From: 2, To: 0, Probability: 0.8, Decided: true},
		{From: 0, To: 3, Probability: 0.4, Reverse: 0.4},
		{From: 1, To: 3, Probability: 1, Decided: true},
	}}, c)
	c.Rows = "independent"
	right := compareOrder(&graph.Graph{Edges: []graph.Edge{{From: 0, To: 1, Probability: 0.6, Reverse: 0.4}}}, c)
	empty := compareOrder(&graph.Graph{}, c)

	s := SummariseOrders("", []Score{{Order: mixed}, {Order: right}, {Order: empty}})
	got := []float64{*s.Right, *s.RightIndependent, *s.RightBinaryEffect, *s.Decided, *s.DecidedRight, *s.Confidence, s.Links}
	for i, want := range []float64{0.75, 1, 0, 1.0 / 3, 0.5, 0.7, 5.0 / 3} {
		if math.Abs(got[i]-want) > 1e-12 {
			t.Errorf("score %d is %v, want %v", i, got[i], want)
		}
	}
	if s.HiddenOnUnrelated != nil {
		t.Error("a method that says nothing of hidden causes was scored on them")
	}
}

func TestClassicalTestsMatchR(t *testing.T) {
	y := table.Column{Values: []float64{1, 3, 2, 5, 4, 7, 9, 6, math.NaN()}}
	x := table.Column{Values: []float64{2, 1, 4, 3, 6, 5, 8, 7, 1}}
	g := table.Column{Kind: table.Categorical, Levels: []string{"a", "b", "c"}, Values: []float64{0, 1, 0, 1, 2, 2, 1, 0, 0}}
	// anova(lm(y ~ x), lm(y ~ x + factor(g)))
	if p := fTest(y, g, []table.Column{x}); math.Abs(p-0.156277) > 1e-6 {
		t.Errorf("F test: %v", p)
	}
	// chisq.test(g, x > 4)
	if p := chiSquareTest(grouped(g), []int{0, 0, 0, 0, 1, 1, 1, 1, 0}); math.Abs(p-0.1956848) > 1e-6 {
		t.Errorf("chi-square test: %v", p)
	}
}

func TestHiddenCausesCountOnlyOnUnrelatedPairs(t *testing.T) {
	columns := make([]table.Column, 3)
	for row := range 64 {
		columns[0].Values = append(columns[0].Values, float64(row%8))
		columns[1].Values = append(columns[1].Values, float64(row/8))
		columns[2].Values = append(columns[2].Values, math.Abs(float64(row%8)-3.5))
	}
	found := &graph.Graph{Confounded: [][]float64{{0, 0.9, 0.9}, {0.9, 0, 0.1}, {0.9, 0.1, 0}}}
	if got := hiddenOnUnrelated(found, &table.Table{Columns: columns}); got != (Tally{1, 2}) {
		t.Errorf("got %+v", got)
	}
}
