package pairnet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/table"
)

// Load builds the network of a weight file.
func Load(content []byte) (*Network, error) {
	weights, recipe, err := train.OpenWeights(content, Architecture)
	if err != nil {
		return nil, err
	}
	if version := weights.Metadata[evidenceKey]; version != strconv.Itoa(evidence.Version) {
		return nil, fmt.Errorf("the weights were trained on evidence version %q, and this etio computes version %d", version, evidence.Version)
	}
	task, err := NewTask(recipe)
	if err != nil {
		return nil, err
	}
	return task.network, weights.Load(task.network.params)
}

// Prediction holds matrices over the table's columns, indexed [cause][effect].
type Prediction struct {
	Probability, Confounded [][]float64
	// Unfamiliar lists the columns that are unlike those of the training tables.
	Unfamiliar []int
}

// Predict averages the network's answers over searches from that many starts, the first of which is
// options.Start. Every second one sees skewed columns on a logarithmic scale: the graph is the same
// on any scale, so what shows on only one deserves less trust.
func (n *Network) Predict(ctx context.Context, t *table.Table, options evidence.Options, starts int) (*Prediction, error) {
	columns := len(t.Columns)
	mean, strangeness := &Prediction{Probability: square(columns), Confounded: square(columns)}, make([]float64, columns)
	var tape nn.Tape
	asGiven := 0.0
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
		logits := n.forward(&tape, in)
		for _, logit := range logits.Data {
			if !(math.Abs(float64(logit)) <= math.MaxFloat32) {
				return nil, errors.New("the network's answer is not a number: its weights are unusable")
			}
		}
		mean.add(in, logits, 1/float64(starts))
		if n.familiarity != nil && !options.Unskew {
			n.familiarity.addStrangeness(&tape, in, strangeness)
			asGiven++
		}
	}
	floats.Scale(1/max(1, asGiven), strangeness)
	mean.doubt(strangeness)
	return mean, nil
}

// canUnskew excludes a lone pair, whose direction shows only in the shapes that a new scale would remove.
func (n *Network) canUnskew(t *table.Table) bool { return n.knowsUnskewed && len(t.Columns) > 2 }

func (p *Prediction) add(in *input, logits *nn.Tensor, share float64) {
	// A pair that screening left out is less likely than any that its columns kept.
	const mostForScreened = 1e-3
	columns := len(p.Probability)
	described, weakest := make([]bool, columns*columns), make([]float64, columns)
	for i := range weakest {
		weakest[i] = mostForScreened
	}
	for pair := range in.From {
		if !in.isOwn(pair) {
			continue
		}
		states, confounded := in.states(logits, pair), in.confounded(logits, pair)
		for direction, q := range [2]int{pair, in.Reverse[pair]} {
			from, to := in.Columns[in.From[q]], in.Columns[in.To[q]]
			p.Probability[from][to] += share * states[forward+direction]
			p.Confounded[from][to] += share * confounded
			described[from*columns+to] = true
			weakest[from] = min(weakest[from], states[forward]+states[backward])
		}
	}
	for from, row := range p.Probability {
		for to := range row {
			if from != to && !described[from*columns+to] {
				row[to] += share * min(weakest[from], weakest[to]) / 2
			}
		}
	}
}

func square(size int) [][]float64 {
	cells, rows := make([]float64, size*size), make([][]float64, size)
	for i := range rows {
		rows[i] = cells[i*size : (i+1)*size : (i+1)*size]
	}
	return rows
}
