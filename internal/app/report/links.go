package report

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

const (
	// leastSpare and mostSpare bound the pairs below the threshold that the slider can reveal.
	leastSpare = 0.1
	mostSpare  = 150
)

// link is a pair of columns that is, or might be, an edge.
type link struct {
	From        int     `json:"from"`
	To          int     `json:"to"`
	Adjacent    float64 `json:"adjacent"`
	Probability float64 `json:"probability"`
	Reverse     float64 `json:"reverse"`
	Decided     bool    `json:"decided"`
	// Confounded is the probability of a hidden common cause.
	Confounded float64 `json:"confounded"`
	Sign       int     `json:"sign"`
	// Mechanism is nil for a pair that is not in the model.
	Mechanism *curve `json:"mechanism"`
}

// curve is an outcome's mean, or the probability of its Level, at some values of a cause.
type curve struct {
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
	Low   []float64 `json:"low,omitempty"`
	High  []float64 `json:"high,omitempty"`
	Level *float64  `json:"level"`
}

func newCurve(source etio.Curve, cause, outcome *column) *curve {
	c, resolution := &curve{}, outcome.resolution
	if source.OutcomeLevel != nil {
		c.Level, resolution = new(outcome.code(*source.OutcomeLevel)), 1e-3
	}
	for _, point := range source.Points {
		c.X, c.Y = append(c.X, cause.round(cause.code(point.Value))), append(c.Y, roundTo(point.Estimate, resolution))
		c.Low, c.High = append(c.Low, roundTo(point.Low, resolution)), append(c.High, roundTo(point.High, resolution))
	}
	return c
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

func describeLinks(ctx context.Context, model *etio.Model, spare []graph.Edge, columns []column) ([]link, error) {
	g := model.Graph()
	edges := slices.Concat(g.Edges, spare)
	links := make([]link, len(edges))
	return links, parallel.For(ctx, len(edges), func(e int) error {
		edge, l := edges[e], &links[e]
		*l = link{From: edge.From, To: edge.To, Adjacent: edge.Adjacent(), Probability: edge.Probability, Reverse: edge.Reverse, Decided: edge.Decided}
		if g.Confounded != nil {
			l.Confounded = g.Confounded[edge.From][edge.To]
		}
		if e >= len(g.Edges) || model.Table().Design.Time != nil {
			return nil
		}
		cause, effect := &columns[edge.From], &columns[edge.To]
		fitted, err := model.EdgeCurve(ctx, cause.Name, effect.Name)
		if err != nil {
			return err
		}
		l.Mechanism = newCurve(fitted, cause, effect)
		l.Mechanism.Low, l.Mechanism.High = nil, nil
		if cause.ordered() && effect.ordered() {
			l.Sign = l.Mechanism.sign()
		}
		return nil
	})
}

// ordered reports whether a reader can tell what more of the column means.
func (c *column) ordered() bool { return c.Levels == nil || c.Kind == table.Ordinal }

// probabilities returns the graph's matrix to three decimals, or else one made from its edges.
func probabilities(g *graph.Graph) [][]float64 {
	matrix := square(len(g.Variables))
	for _, edge := range g.Edges {
		matrix[edge.From][edge.To], matrix[edge.To][edge.From] = edge.Probability, edge.Reverse
	}
	for i, row := range g.Probability {
		for j, p := range row {
			matrix[i][j] = math.Floor(p*1000) / 1000 // down, so that no doubt becomes certainty
		}
	}
	return matrix
}

func square(d int) [][]float64 {
	matrix := make([][]float64, d)
	for i := range matrix {
		matrix[i] = make([]float64, d)
	}
	return matrix
}
