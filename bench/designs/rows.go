package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

const rowsHeading = "| Rows | Links found | False links | True graph refuted | Without the flag: found | False | Refuted |\n|---|---|---|---|---|---|---|"

// Every table has the links a → b → c, and two columns that have none.
var (
	columnNames = []string{"a", "b", "c", "d", "e"}
	trueGraph   = &graph.Graph{Variables: columnNames, Edges: []graph.Edge{
		{From: 0, To: 1, Probability: 1, Decided: true}, {From: 1, To: 2, Probability: 1, Decided: true},
	}}
)

func rowsTrials() []trial {
	line := func(x float64) float64 { return 0.6 * x }
	curve := func(x float64) float64 { return 1.5 * math.Tanh(x) }
	return []trial{
		{"30 clusters of 40", judging(clusters{count: 30, size: 40, shared: 1, link: line}.draw)},
		{"30 clusters of 40, curved links", judging(clusters{count: 30, size: 40, shared: 1, link: curve}.draw)},
		{"300 clusters of 4", judging(clusters{count: 300, size: 4, shared: 2, link: line}.draw)},
		{"60 clusters of 20 that drift", judging(clusters{count: 60, size: 20, memory: 0.9, link: line}.draw)},
		{"100 independent rows, for comparison", judging(clusters{count: 100, size: 1, link: line}.draw)},
		{"Weights that undo selection", judging(selected)},
	}
}

func judging(draw func(*rand.Rand) *table.Table) func(context.Context, *rand.Rand) ([]float64, error) {
	return func(ctx context.Context, random *rand.Rand) ([]float64, error) {
		t := draw(random)
		var figures []float64
		for _, design := range []table.Design{t.Design, {}} {
			t.Design = design
			found, err := etio.Discover(ctx, t, etio.DiscoverOptions{})
			if err != nil {
				return nil, err
			}
			checked, err := etio.Check(ctx, t, trueGraph, etio.CheckOptions{})
			if err != nil {
				return nil, err
			}
			right := 0.0
			for _, edge := range found.Graph.Edges {
				right += yes(min(edge.From, edge.To) == 1 && max(edge.From, edge.To) == 2 || edge.From+edge.To == 1)
			}
			figures = append(figures, right, float64(len(found.Graph.Edges))-right, yes(checked.Verdict == etio.Contradicted))
		}
		return figures, nil
	}
}

func (s sheet) addRow(noise [5]float64, link func(float64) float64) {
	b := link(noise[0]) + noise[1]
	s.add(map[string]float64{"a": noise[0], "b": b, "c": link(b) + noise[2], "d": noise[3], "e": noise[4]})
}

func (s sheet) table(design table.Design) *table.Table {
	t := &table.Table{Design: design}
	for _, name := range columnNames {
		t.Columns = append(t.Columns, *s.numbers(name))
	}
	return t
}

// clusters shifts each column's noise by a cluster's own amount, with the deviation shared, and lets it
// keep so much memory of the row before.
type clusters struct {
	count, size    int
	shared, memory float64
	link           func(float64) float64
}

func (c clusters) draw(random *rand.Rand) *table.Table {
	s := sheet{}
	for label := range c.count {
		var shift, own, noise [5]float64
		for i := range shift {
			shift[i], own[i] = c.shared*random.NormFloat64(), random.NormFloat64()
		}
		for range c.size {
			for i := range noise {
				own[i] = c.memory*own[i] + math.Sqrt(1-c.memory*c.memory)*random.NormFloat64()
				noise[i] = shift[i] + own[i]
			}
			s.addRow(noise, c.link)
			s.add(map[string]float64{"cluster": float64(label)})
		}
	}
	return s.table(table.Design{Cluster: s.labels("cluster")})
}

// selected has 1,200 rows, sampled more often the larger d + e is.
func selected(random *rand.Rand) *table.Table {
	s := sheet{}
	for len(s["weight"]) < 1200 {
		var noise [5]float64
		for i := range noise {
			noise[i] = random.NormFloat64()
		}
		chance := 0.1 + 0.9/(1+math.Exp(-2*(noise[3]+noise[4])))
		if random.Float64() < chance {
			s.addRow(noise, func(x float64) float64 { return 0.6 * x })
			s.add(map[string]float64{"weight": 1 / chance})
		}
	}
	return s.table(table.Design{Weights: s.numbers("weight")})
}
