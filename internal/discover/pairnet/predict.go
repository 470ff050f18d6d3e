package pairnet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/graph"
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
	task, err := NewTask(recipe)
	if err != nil {
		return nil, err
	}
	if version := weights.Metadata[evidenceKey]; version != task.Metadata()[evidenceKey] {
		return nil, fmt.Errorf("the weights were trained on evidence version %q, and their recipe names version %d", version, task.network.config.Evidence)
	}
	return task.network, weights.Load(task.network.params)
}

// Prediction holds matrices over the table's columns, indexed [cause][effect].
type Prediction struct {
	Probability, Confounded [][]float64
	// Unfamiliar lists the columns that are unlike those of the training tables.
	Unfamiliar []int
	// Split marks the columns whose values fall into groups very far apart.
	Split []bool
}

// Predict averages the network's answers over searches from that many starts, the first of which is
// options.Start.
func (n *Network) Predict(ctx context.Context, t *table.Table, options evidence.Options, starts int) (*Prediction, error) {
	found, err := n.average(ctx, t, options, starts)
	if err != nil {
		return nil, err
	}
	excluded := excludedPairs(options.Constraints, len(t.Columns))
	if excluded == nil {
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
	for _, pair := range excluded {
		i, j := pair[0], pair[1]
		hidden := max(free.Confounded[i][j], free.Probability[i][j]+free.Probability[j][i])
		found.Confounded[i][j], found.Confounded[j][i] = hidden, hidden
	}
	return found, nil
}

// excludedPairs returns the pairs that may be linked in neither direction.
func excludedPairs(constraints *graph.Constraints, columns int) (pairs [][2]int) {
	for i := range columns {
		for j := range i {
			if constraints.Forbidden(i, j) && constraints.Forbidden(j, i) {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

// average is Predict for the pairs that the knowledge leaves open. Every second search sees skewed
// columns on a logarithmic scale: the graph is the same on any scale, so what shows on only one
// deserves less trust.
func (n *Network) average(ctx context.Context, t *table.Table, options evidence.Options, starts int) (*Prediction, error) {
	columns := len(t.Columns)
	mean, strangeness := &Prediction{Probability: square(columns), Confounded: square(columns), Split: make([]bool, columns)}, make([]float64, columns)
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
		mean.add(found, 1/float64(starts))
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
	mean.doubt(strangeness)
	return mean, nil
}

func isFinite(logits *nn.Tensor) bool {
	return !slices.ContainsFunc(logits.Data, func(logit float32) bool { return !(math.Abs(float64(logit)) <= math.MaxFloat32) })
}

// canUnskew excludes a lone pair, whose direction shows only in the shapes that a new scale would remove.
func (n *Network) canUnskew(t *table.Table) bool { return n.config.Unskewed > 0 && len(t.Columns) > 2 }

func (p *Prediction) add(found answer, share float64) {
	// A pair that screening left out is less likely than any that its columns kept.
	const mostForScreened = 1e-3
	in, columns := found.in, len(p.Probability)
	described, weakest := make([]bool, columns*columns), make([]float64, columns)
	for i := range weakest {
		weakest[i] = mostForScreened
	}
	for pair := range in.From {
		if !in.isOwn(pair) {
			continue
		}
		states, confounded := found.states(pair), found.confounded(pair)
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
