package pairnet

import (
	"math"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
)

const (
	// familiarityWeight keeps these losses from using up the norm to which gradients are clipped.
	familiarityWeight = 0.05
	// usualShare of the training columns are rebuilt with an error below the bound.
	usualShare = 0.99
	// A column is unfamiliar once its error is this many times the bound.
	unfamiliarRatio = 1.5
)

// familiarity is an autoencoder of a column's features. It learns to rebuild those of the training
// tables, so a large error marks a column unlike any of them. It shares no weight with the rest.
type familiarity struct {
	encoder, decoder nn.MLP
	logBound         nn.Param
}

func newFamiliarity(p *nn.Params, c Config) *familiarity {
	if c.Familiarity == 0 {
		return nil
	}
	return &familiarity{
		encoder:  nn.NewMLP(p, "familiarity.encoder", evidence.NodeWidth, c.Hidden, c.Familiarity),
		decoder:  nn.NewMLP(p, "familiarity.decoder", c.Familiarity, c.Hidden, evidence.NodeWidth),
		logBound: p.Add("familiarity.log_bound", 1, 1, nn.Fill(-2)),
	}
}

func (f *familiarity) rebuild(t *nn.Tape, in *input) *nn.Tensor {
	return f.decoder.Forward(t, f.encoder.Forward(t, t.Constant(len(in.Columns), evidence.NodeWidth, in.NodeFeatures)))
}

// logError is the log of a node's mean squared error.
func logError(rebuilt *nn.Tensor, in *input, node int) float64 {
	squares := 1e-12
	for i, x := range rebuilt.Row(node) {
		difference := float64(x - in.NodeFeatures[node*evidence.NodeWidth+i])
		squares += difference * difference
	}
	return math.Log(squares / evidence.NodeWidth)
}

// loss returns the autoencoder's error. It also moves the bound towards its quantile of the errors,
// by the gradient of the pinball loss.
func (f *familiarity) loss(t *nn.Tape, in *input) float64 {
	rebuilt, bound, slope := f.rebuild(t, in), t.Param(f.logBound), t.Floats(1)
	above := 0.0
	for node := range in.Columns {
		if logError(rebuilt, in, node) > float64(bound.Data[0]) {
			above++
		}
	}
	slope[0] = float32(familiarityWeight * (1 - usualShare - above/float64(len(in.Columns))))
	t.Loss(bound, slope)
	return t.MSE(rebuilt, in.NodeFeatures, familiarityWeight)
}

// addStrangeness adds to each of the table's columns ln(error / the most that is familiar).
// A split column always counts as just past that: its features are too coarse to show how wide its gap is.
func (f *familiarity) addStrangeness(t *nn.Tape, in *input, strangeness []float64) {
	rebuilt, limit := f.rebuild(t, in), float64(t.Param(f.logBound).Data[0])+math.Log(unfamiliarRatio)
	for node, column := range in.Columns {
		if column == evidence.Context {
			continue
		}
		excess := logError(rebuilt, in, node) - limit
		if in.Split[node] {
			excess = max(excess, 0.01)
		}
		strangeness[column] += excess
	}
}

// doubt names the unfamiliar columns, and lowers the confidence in their pairs: the log-odds of a
// link and of its direction are divided by 2 + the strangeness. Which pairs are likelier linked than
// not stays as it was, and so does whatever the knowledge settles.
func (p *Prediction) doubt(strangeness []float64) {
	for i, own := range strangeness {
		if own > 0 {
			p.Unfamiliar = append(p.Unfamiliar, i)
		}
	}
	for i := range p.Pairs {
		pair := &p.Pairs[i]
		linked, worst := pair.Forward+pair.Reverse, max(strangeness[pair.A], strangeness[pair.B])
		if worst <= 0 || linked == 0 {
			continue
		}
		direction := tempered(pair.Reverse/linked, 2+worst)
		if linked > 0.5 {
			linked = tempered(linked, 2+worst)
		}
		pair.Forward, pair.Reverse = linked*(1-direction), linked*direction
	}
}

func tempered(probability, temperature float64) float64 {
	yes, no := math.Pow(probability, 1/temperature), math.Pow(max(0, 1-probability), 1/temperature)
	return yes / (yes + no)
}
