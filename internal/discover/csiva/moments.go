package csiva

import (
	"fmt"

	"github.com/etio/etio/internal/learn/nn"
)

const (
	// A cell is given as its standardised value and as the normal score of its rank.
	cellViews = 2
	// A regression predicts those two, and as many features of the round before.
	targetsPerCell = 2 * cellViews
	// correlationGain brings correlations that 1,000 rows can just tell from zero near 1.
	correlationGain = 8
)

// momentEncoder gives each ordered pair of columns a state. It treats all columns alike, and its
// cost is linear in the rows. Each round learns features of the cells and reads their correlations.
type momentEncoder struct {
	waves  nn.Linear
	start  nn.Linear
	rounds []round
}

type round struct {
	gates           nn.Linear // absent from the first round, which has no regression
	cell            nn.MLP
	signed, squared nn.Linear
	from, to        nn.Linear
	blocks          []pairBlock
	norm            nn.LayerNorm
	edge            nn.Linear // for the auxiliary loss
}

func newMomentEncoder(p *nn.Params, c Config) *momentEncoder {
	e := &momentEncoder{
		waves: nn.Linear{
			Weight: p.Add("waves.weight", cellViews, c.Moments.Basis-1, nn.Uniform(1.5)),
			Bias:   p.Add("waves.bias", 1, c.Moments.Basis-1, nn.Uniform(3)),
		},
		start: nn.NewLinear(p, "start", 2, c.Width),
	}
	for r := range c.EncoderLayers {
		e.rounds = append(e.rounds, newRound(p, fmt.Sprint("round.", r), c, r == 0))
	}
	return e
}

func newRound(p *nn.Params, name string, c Config, first bool) round {
	var r round
	k, inputs, stats := c.Moments.Features, cellViews, 2*c.Moments.Features
	if !first {
		inputs += 2 * targetsPerCell
		stats += 2 * targetsPerCell
		r.gates = nn.NewLinear(p, name+".gates", c.Width, c.Moments.Basis)
		amplify(p, r.gates, 0.2)
	}
	r.cell = scalarMLP(p, name+".cell", inputs, 2*k, k)
	r.signed = nn.NewLinear(p, name+".signed", k*k, c.Width)
	r.squared = nn.NewLinear(p, name+".squared", k*k, c.Width)
	r.from = nn.NewLinear(p, name+".from", stats, c.Width)
	r.to = nn.NewLinear(p, name+".to", stats, c.Width)
	for b := range c.Moments.Blocks {
		r.blocks = append(r.blocks, newPairBlock(p, fmt.Sprint(name, ".block.", b), c))
	}
	r.norm = nn.NewLayerNorm(p, name+".norm", c.Width)
	r.edge = nn.NewLinear(p, name+".edge", c.Width, 1)
	return r
}

// encode returns the normalised states of the pairs after each round, d² × h.
func (e *momentEncoder) encode(t *nn.Tape, in input, count float32) []*nn.Tensor {
	d, rows, l := in.columns, in.rows(), newLattice(t, in.columns)
	values, views := t.Constant(rows*d, 1, in.cells), t.Constant(rows*d, cellViews, nil)
	for cell, value := range in.cells {
		views.Data[cellViews*cell] = value
		views.Data[cellViews*cell+1] = in.scores[cell]
	}
	waves := t.ConcatCols(values, t.Sin(e.waves.Forward(t, views)))
	standardWaves, _ := standardiseCells(t, waves, d)
	predictors := newBasis(t, t.Reshape(standardWaves, rows, d*waves.Cols), d)

	known := t.Constant(d*d, 2, nil)
	for pair := range d * d {
		known.Data[2*pair], known.Data[2*pair+1] = count, 0
		if l.from[pair] == l.to[pair] {
			known.Data[2*pair+1] = 1
		}
	}
	pairs := e.start.Forward(t, known)

	var features *nn.Tensor
	states := make([]*nn.Tensor, len(e.rounds))
	for i := range e.rounds {
		r, cells := &e.rounds[i], views
		var stats, misfit *nn.Tensor
		if i > 0 {
			cells, misfit = regressCells(t, predictors, views, features, r.gates.Forward(t, states[i-1]))
		}
		features, stats = standardiseCells(t, r.cell.Forward(t, t.Asinh(cells)), d)
		if i > 0 {
			stats = t.ConcatCols(stats, misfit)
		}
		pairs = r.read(t, pairs, features, stats, l)
		states[i] = r.norm.Forward(t, pairs)
	}
	return states
}

// standardiseCells standardises each feature of the n·d cells within each column. It also returns
// the means and log deviations, a row for each column.
func standardiseCells(t *nn.Tape, x *nn.Tensor, d int) (standard, stats *nn.Tensor) {
	standard, stats = t.Standardise(t.Reshape(x, x.Rows/d, d*x.Cols))
	return t.Reshape(standard, x.Rows, x.Cols), t.Reshape(stats, d, 2*x.Cols)
}

// regressCells puts beside each cell's views what the rest of its row predicts of it, and what is left.
func regressCells(t *nn.Tape, predictors basis, views, features, gates *nn.Tensor) (cells, misfit *nn.Tensor) {
	d := predictors.columns
	targets := t.ConcatCols(views, t.SliceCols(features, 0, targetsPerCell-cellViews))
	residuals := predictors.residuals(t, t.Reshape(targets, views.Rows/d, d*targetsPerCell), gates)
	residuals = t.Reshape(residuals, views.Rows, targetsPerCell)
	standard, misfit := standardiseCells(t, residuals, d)
	return t.ConcatCols(views, standard, t.Add(targets, t.Scale(residuals, -1))), misfit
}

// read updates the pairs from the cells' features and each column's statistics.
func (r *round) read(t *nn.Tape, pairs, features, stats *nn.Tensor, l lattice) *nn.Tensor {
	correlations := t.OuterMean(t.Reshape(features, features.Rows/l.d, l.d*features.Cols), l.d)
	squashed := t.Scale(t.Asinh(t.Scale(correlations, correlationGain)), 0.5)
	pairs = r.signed.ForwardAdd(t, squashed, pairs)
	pairs = r.squared.ForwardAdd(t, t.Mul(squashed, squashed), pairs)
	pairs = t.Add(pairs, t.Gather(r.from.Forward(t, stats), l.from))
	pairs = t.Add(pairs, t.Gather(r.to.Forward(t, stats), l.to))
	for b := range r.blocks {
		pairs = r.blocks[b].forward(t, pairs, l)
	}
	return pairs
}

// auxiliaryLoss predicts the adjacency matrix straight from each round's states.
func (e *momentEncoder) auxiliaryLoss(t *nn.Tape, states []*nn.Tensor, adjacency []float32, weight float64) float64 {
	loss := 0.0
	for i, state := range states {
		loss += t.BCE(e.rounds[i].edge.Forward(t, state), adjacency, weight/float64(len(states)))
	}
	return loss
}
