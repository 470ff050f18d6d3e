package report

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const (
	// leastSpare and mostSpare bound the pairs below the threshold that the slider can reveal.
	leastSpare = 0.1
	mostSpare  = 150
)

// mechanism is the fitted curve along an edge, averaged over the effect's other parents.
type mechanism struct {
	curve
	Others []string `json:"others"`
}

// curve is an outcome's mean, or the probability of its Level, at some values of a cause.
type curve struct {
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
	Low   []float64 `json:"low,omitempty"`
	High  []float64 `json:"high,omitempty"`
	Level *float64  `json:"level"`
}

func newCurve(source etio.Curve, cause, outcome *pages.Column) curve {
	var c curve
	if source.OutcomeLevel != nil {
		c.Level = new(code(outcome, *source.OutcomeLevel))
	}
	for _, point := range source.Points {
		c.X, c.Y = append(c.X, cause.Round(code(cause, point.Value))), append(c.Y, outcome.RoundMean(point.Estimate))
		c.Low, c.High = append(c.Low, outcome.RoundMean(point.Low)), append(c.High, outcome.RoundMean(point.High))
	}
	return c
}

// code returns a value as the column stores it.
func code(column *pages.Column, value etio.Value) float64 {
	if column.Levels != nil {
		return float64(slices.Index(column.Levels, value.Label))
	}
	return value.Number
}

// sign is +1 or −1 if four fifths of the curve's travel go one way.
func (c *curve) sign() int {
	var net, travel float64
	for i := 1; i < len(c.Y); i++ {
		net, travel = net+c.Y[i]-c.Y[i-1], travel+math.Abs(c.Y[i]-c.Y[i-1])
	}
	if math.Abs(net) <= 0.6*travel {
		return 0
	}
	return int(math.Copysign(1, net))
}

// spareEdges returns the likeliest of the pairs that are not edges.
func spareEdges(g *graph.Graph) []graph.Edge {
	generous, err := graph.FromProbabilities(g.Variables, g.Probability, leastSpare, nil)
	if err != nil {
		return nil // a model's graph is valid, so it has no matrix
	}
	parents := g.Parents()
	spare := slices.DeleteFunc(generous.Edges, func(edge graph.Edge) bool {
		return slices.Contains(parents[edge.To], edge.From) || slices.Contains(parents[edge.From], edge.To)
	})
	return spare[:min(len(spare), mostSpare)]
}

func (p *Page) addLinks(ctx context.Context) error {
	g := p.Model.Graph()
	constraints, err := p.Model.Knowledge().Resolve(g.Variables)
	if err != nil {
		return err
	}
	p.Data.Graph = pages.Describe(g, p.Model.Discovered(), constraints, spareEdges(g))
	p.Data.Graph.Probability = toThousandths(p.Data.Graph.Probability)
	p.Data.Threshold = threshold(g)
	for _, link := range p.Data.Graph.Links {
		if !link.Spare {
			p.Edges++
		}
		if !link.Spare && !link.Decided {
			p.Undecided++
		}
	}
	if p.Data.IsSeries {
		return nil // a mechanism there takes in the past too, and is no curve of one column
	}
	p.Data.Mechanisms = make([]mechanism, len(g.Edges))
	return parallel.For(ctx, len(g.Edges), func(e int) error {
		link := &p.Data.Graph.Links[e]
		cause, effect := &p.Data.Columns[link.From], &p.Data.Columns[link.To]
		fitted, err := p.Model.EdgeCurve(ctx, cause.Name, effect.Name)
		if err != nil {
			return err
		}
		m := &p.Data.Mechanisms[e]
		m.curve = newCurve(fitted, cause, effect)
		m.Low, m.High = nil, nil
		m.Others = slices.DeleteFunc(append([]string{}, p.Nodes[link.To].Parents...), func(name string) bool { return name == cause.Name })
		if isOrdered(cause) && isOrdered(effect) {
			link.Sign = m.sign()
		}
		return nil
	})
}

// isOrdered reports whether a reader can tell what more of the column means.
func isOrdered(c *pages.Column) bool { return c.Levels == nil || c.Kind == table.Ordinal }

// threshold is that of discovery, in percent. Where the graph does not record it, its weakest edge stands in.
func threshold(g *graph.Graph) int {
	least := 0.99
	if g.Threshold > 0 {
		least = g.Threshold
	}
	for _, edge := range g.Edges {
		least = min(least, edge.Adjacent())
	}
	return int(100*least + 1e-9)
}

// toThousandths keeps the page small. It makes no doubt a certainty.
func toThousandths(matrix [][]float64) [][]float64 {
	rounded := linalg.Square(len(matrix))
	for i, row := range matrix {
		for j, p := range row {
			rounded[i][j] = math.Floor(p*1000) / 1000
		}
	}
	return rounded
}
