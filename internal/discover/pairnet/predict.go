package pairnet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/table"
)

// Load builds the network of a weight file.
func Load(weights *nn.Weights) (*Network, error) {
	recipe, err := train.RecipeFor(weights, Architecture)
	if err != nil {
		return nil, err
	}
	config, err := configOf(recipe)
	if err != nil {
		return nil, err
	}
	if version := weights.Metadata[evidenceKey]; version != strconv.Itoa(config.Evidence) {
		return nil, fmt.Errorf("the weights were trained on evidence version %q, and their recipe names version %d", version, config.Evidence)
	}
	network := newNetwork(config, nn.NewBlankParams(weights.Room()))
	return network, weights.Load(network.params)
}

// Predict averages the network's answers over searches from that many starts, the first of which is
// options.Start.
func (n *Network) Predict(ctx context.Context, t *table.Table, options evidence.Options, starts int) (*Prediction, error) {
	found, err := n.average(ctx, t, options, starts)
	if err != nil {
		return nil, err
	}
	constraints := options.Constraints
	if !excludesAny(constraints, len(t.Columns)) {
		return found, nil
	}
	// The network is not shown a pair that the knowledge forbids both ways, so it is asked again without
	// the knowledge. What then looks like a link can only be a hidden cause.
	const mostStarts = 2
	options.Constraints = nil
	free, err := n.average(ctx, t, options, min(starts, mostStarts))
	if err != nil {
		return nil, err
	}
	found.Pairs = slices.DeleteFunc(found.Pairs, func(pair graph.Pair) bool { return excludes(constraints, pair.A, pair.B) })
	for _, pair := range free.Pairs {
		if excludes(constraints, pair.A, pair.B) {
			found.Pairs = append(found.Pairs, graph.Pair{A: pair.A, B: pair.B, Confounded: max(pair.Confounded, pair.Forward+pair.Reverse)})
		}
	}
	slices.SortFunc(found.Pairs, graph.ComparePairs)
	return found, nil
}

// excludes reports whether a pair may be linked in neither direction.
func excludes(constraints *graph.Constraints, a, b int) bool {
	return constraints.Forbidden(a, b) && constraints.Forbidden(b, a)
}

func excludesAny(constraints *graph.Constraints, columns int) bool {
	for b := range columns {
		for a := range b {
			if excludes(constraints, a, b) {
				return true
			}
		}
	}
	return false
}

// average is Predict for the pairs that the knowledge leaves open. Every second search sees skewed
// columns on a logarithmic scale: the graph is the same on any scale, so what shows on only one
// deserves less trust.
func (n *Network) average(ctx context.Context, t *table.Table, options evidence.Options, starts int) (*Prediction, error) {
	columns := len(t.Columns)
	mean, strangeness := &Prediction{Split: make([]bool, columns)}, make([]float64, columns)
	var tape nn.Tape
	asGiven := 0.0
	options.Version = n.config.Evidence
	for start := range starts {
		options.Unskew = n.canUnskew(t) && start%2 == 1
		e, err := evidence.Compute(ctx, t, options)
		if err != nil {
			return nil, err
		}
		options.Start++
		if len(e.From) == 0 {
			break // the knowledge forbids every edge
		}
		in := newInput(e)
		tape.Reset(n.params.Data, nil)
		found := answer{in: in, opinion: n.forward(&tape, in)}
		if n.reviser != nil {
			found.revision = n.reviser.average(&tape, in, found.opinion)
		}
		if !isFinite(found.logits) || found.revision != nil && !isFinite(found.revision) {
			return nil, errors.New("the network's answer is not a number: its weights are unusable")
		}
		mean.verdicts = append(mean.verdicts, newVerdict(found, columns))
		if n.familiarity != nil && !options.Unskew {
			n.familiarity.addStrangeness(&tape, in, strangeness)
			asGiven++
			for node, split := range in.Split {
				if split {
					mean.Split[in.Columns[node]] = true
				}
			}
		}
	}
	floats.Scale(1/max(1, asGiven), strangeness)
	mean.gather()
	mean.doubt(strangeness)
	return mean, nil
}

func isFinite(logits *nn.Tensor) bool {
	return !slices.ContainsFunc(logits.Data, func(logit float32) bool { return !(math.Abs(float64(logit)) <= math.MaxFloat32) })
}

// canUnskew excludes a lone pair, whose direction shows only in the shapes that a new scale would remove.
func (n *Network) canUnskew(t *table.Table) bool { return n.config.Unskewed > 0 && len(t.Columns) > 2 }
