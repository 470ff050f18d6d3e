package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

const (
	scriptName = "</script><script>window.ran=1</script>"
	imageLabel = `<img src=x onerror="window.ran=1">`
)

// The columns of testTable.
const dose, response, side, kind, left, right, constant = 0, 1, 2, 3, 4, 5, 6

// testTable has response = 2·dose + noise, side = −response + noise, a category that follows dose,
// a linear-Gaussian pair and a constant.
func testTable() *table.Table {
	random := rand.New(rand.NewPCG(1, 1))
	t := &table.Table{
		Columns: []table.Column{
			{Name: scriptName}, {Name: `"y" & 'z'`}, {Name: "=1+1"}, {Name: "kind", Kind: table.Categorical, Levels: []string{imageLabel, "b", "c"}},
			{Name: "left"}, {Name: "right"}, {Name: "constant"},
		},
		SetAside: []table.SetAside{{Name: "<b>id</b>", Reason: "identifier"}},
		Warnings: []table.Warning{{Code: "test", Message: "mind <b>id</b>"}},
	}
	for row := range 300 {
		x, pair := 4*random.Float64(), random.NormFloat64()
		y := 2*x + random.Float64() - 0.5
		level := min(max(math.Round(x/2+random.NormFloat64()/2), 0), 2)
		for c, value := range []float64{x, y, random.NormFloat64() - y, level, 1e9 + pair, 1e-9 * (pair + random.NormFloat64()), 7} {
			if c == side && row%10 == 0 {
				value = math.NaN()
			}
			t.Columns[c].Values = append(t.Columns[c].Values, value)
		}
	}
	return t
}

func testGraph(t *table.Table) *graph.Graph {
	g := &graph.Graph{Variables: t.Names(), Edges: []graph.Edge{
		{From: dose, To: response, Probability: 0.95, Decided: true},
		{From: response, To: side, Probability: 0.8, Decided: true},
		{From: dose, To: kind, Probability: 0.6, Decided: true},
		{From: left, To: right, Probability: 0.45, Reverse: 0.45},
	}}
	g.Probability = probabilities(g)
	g.Probability[dose][side] = 0.2
	return g
}

func build(t *testing.T, data *table.Table, g *graph.Graph, points int) (*Page, string) {
	t.Helper()
	options := Options{Title: scriptName, Fit: etio.FitOptions{Graph: g, Mechanisms: "kernel"}, Points: points}
	model, err := etio.Fit(t.Context(), data, options.Fit)
	if err != nil {
		t.Fatal(err)
	}
	page, err := Build(t.Context(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := page.Write(&html); err != nil {
		t.Fatal(err)
	}
	return page, html.String()
}

func TestPageHoldsTheKnownAnswers(t *testing.T) {
	data := testTable()
	page, html := build(t, data, testGraph(data), 100)

	var signs []int
	for _, l := range page.Links {
		signs = append(signs, l.Sign)
	}
	if !slices.Equal(signs, []int{1, -1, 0, 1, 0}) || page.Edges != 4 || page.Undecided != 1 || page.Links[4].Mechanism != nil {
		t.Errorf("links: %+v", page.Links)
	}
	slopes := map[[2]int]float64{}
	for _, w := range page.Data.WhatIfs {
		last := len(w.X) - 1
		slopes[[2]int{w.Cause, w.Outcome}] = (w.Y[last] - w.Y[0]) / (w.X[last] - w.X[0])
	}
	// The undecided pair has a curve each way.
	for pair, want := range map[[2]int]float64{{dose, response}: 2, {dose, side}: -2, {left, right}: 1e-9, {right, left}: 0.5e9} {
		if got := slopes[pair]; math.Abs(got/want-1) > 0.2 {
			t.Errorf("slope of %v is %g, want %g", pair, got, want)
		}
	}
	if path := page.Data.Path; path[dose][side] != 1 || path[side][dose] != 0 || math.Abs(path[right][left]-0.5) > 0.1 {
		t.Errorf("paths: %v", path)
	}
	for _, c := range page.Columns {
		distance := 0.0
		for bin := range c.Real {
			distance += math.Abs(c.Real[bin]-c.Generated[bin]) / 2
		}
		if distance > 0.2 || len(c.Points) != 100 || !slices.IsSorted(c.Bins) || len(slices.Compact(slices.Clone(c.Bins))) != len(c.Bins) {
			t.Errorf("%s: distance %.2f, %d points, bins %v", c.Name, distance, len(c.Points), c.Bins)
		}
	}
	if page.Columns[side].Missing != 30 || page.Check.Verdict != etio.Consistent {
		t.Errorf("missing %d, check %+v", page.Columns[side].Missing, page.Check)
	}

	if strings.Count(html, "<script") != 2 || strings.Contains(html, "<img") || strings.Contains(html, "<b>") {
		t.Error("a name became markup")
	}
	for _, want := range []string{"Mind &lt;b&gt;id&lt;/b&gt;.", "set aside: identifier", "holds 100 rows"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if _, again := build(t, data, testGraph(data), 100); again != html {
		t.Error("a second run gave other bytes")
	}
}

func TestTooWideATableIsRefused(t *testing.T) {
	wide := &table.Table{}
	for c := range MaxColumns + 1 {
		wide.Columns = append(wide.Columns, table.Column{Name: fmt.Sprint(c), Values: testTable().Columns[dose].Values})
	}
	model, err := etio.Fit(t.Context(), wide, etio.FitOptions{Graph: &graph.Graph{}, OnDemand: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Build(t.Context(), model, Options{}); err == nil || !strings.Contains(err.Error(), "`columns`") {
		t.Errorf("got %v", err)
	}
}
