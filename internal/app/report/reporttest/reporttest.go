// Package reporttest builds the report that both its own tests and those in a browser look at.
package reporttest

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/report"
	"github.com/etio/etio/table"
)

// Users' text that must stay text.
const (
	ScriptName = "</script><script>window.ran=1</script>"
	ImageLabel = `<img src=x onerror="window.ran=1">`
)

const dose, response, side, kind, left, right = 0, 1, 2, 3, 4, 5

// Table has response = 2·dose + noise, side = −response + noise, a category that follows dose,
// a linear-Gaussian pair and a constant.
func Table() *table.Table {
	random := rand.New(rand.NewPCG(1, 1))
	t := &table.Table{
		Columns: []table.Column{
			{Name: ScriptName}, {Name: `"y" & 'z'`}, {Name: "=1+1"}, {Name: "kind", Kind: table.Categorical, Levels: []string{ImageLabel, "b", "c"}},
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

// Graph is the true graph of Table, with doubts and one faint pair that is no edge.
func Graph(t *table.Table) *graph.Graph {
	g := &graph.Graph{Variables: t.Names(), Edges: []graph.Edge{
		{From: dose, To: response, Probability: 0.95, Decided: true},
		{From: response, To: side, Probability: 0.8, Decided: true},
		{From: dose, To: kind, Probability: 0.6, Decided: true},
		{From: left, To: right, Probability: 0.45, Reverse: 0.45},
	}}
	for range g.Variables {
		g.Probability = append(g.Probability, make([]float64, len(g.Variables)))
	}
	for _, edge := range g.Edges {
		g.Probability[edge.From][edge.To], g.Probability[edge.To][edge.From] = edge.Probability, edge.Reverse
	}
	g.Probability[dose][side] = 0.2
	g.Threshold = 0.7 // so its author added the edge of 0.6, and it counts as supplied
	return g
}

// Build returns the page and its HTML. A nil graph is discovered.
func Build(t *testing.T, data *table.Table, g *graph.Graph, points int) (*report.Page, string) {
	t.Helper()
	options := report.Options{Title: ScriptName, Points: points}
	model, err := etio.Fit(t.Context(), data, etio.FitOptions{Graph: g, Mechanisms: "kernel"})
	if err != nil {
		t.Fatal(err)
	}
	page, err := report.Build(t.Context(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := page.Write(&html); err != nil {
		t.Fatal(err)
	}
	return page, html.String()
}
