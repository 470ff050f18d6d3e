package pairnet

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/etio/etio/internal/discover/augment"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
)

const (
	evidenceKey = "evidence"
	// confoundedWeight is the weight of the hidden-cause loss beside the edge loss.
	confoundedWeight = 0.3
)

// Task trains the network by cross-entropy on each pair's three states and on its hidden common cause.
type Task struct {
	network  *Network
	labelled *augment.Folder // nil until OpenLabelled
	tapes    sync.Pool
}

// NewTask builds the network that the recipe describes.
func NewTask(recipe *train.Recipe) (*Task, error) {
	config, err := configOf(recipe)
	if err != nil {
		return nil, err
	}
	return newTask(config, recipe.Seed), nil
}

func newTask(config Config, seed uint64) *Task {
	return &Task{network: newNetwork(config, nn.NewParams(seed)), tapes: sync.Pool{New: func() any { return new(nn.Tape) }}}
}

// Params implements train.Task.
func (task *Task) Params() *nn.Params { return task.network.params }

// Metadata implements train.Task.
func (task *Task) Metadata() map[string]string {
	return map[string]string{evidenceKey: strconv.Itoa(task.network.config.Evidence)}
}

// OpenLabelled implements train.LabelledTask.
func (task *Task) OpenLabelled(ctx context.Context, folder string, freeze bool) (found train.LabelledTables, err error) {
	if freeze {
		if task.network.reviser == nil {
			return found, errors.New("labelled.freeze leaves nothing to train in a network without a reviser")
		}
		task.network.params.Frozen = task.network.trunkEnd
	}
	if task.labelled, err = augment.Open(ctx, folder); err != nil {
		return found, err
	}
	tables := task.labelled
	return train.LabelledTables{Training: tables.Training.Len(), Validation: tables.Validation.Len(), Skipped: tables.Skipped, Digest: tables.Digest}, nil
}

// Loss implements train.Task.
func (task *Task) Loss(t *nn.Tape, example Example, random *rand.Rand) (loss float64) {
	var trunk opinion
	switch {
	case example.frozen != nil:
		trunk = *example.frozen
	case example.origin == realTable:
		trunk = task.network.forward(t, example.in)
		loss = partialLoss(t, example, trunk.logits)
	default:
		trunk = task.network.forward(t, example.in)
		loss = fullLoss(t, example, trunk.logits)
	}
	if f := task.network.familiarity; f != nil && !example.unskewed {
		loss += f.loss(t, example.in)
	}
	if r := task.network.reviser; r != nil {
		loss += r.loss(t, example, trunk, random)
	}
	return loss
}

// fullLoss is the trunk's loss where the whole graph is known.
func fullLoss(t *nn.Tape, example Example, logits *nn.Tensor) float64 {
	in := example.in
	grad := t.Floats(len(logits.Data))
	clear(grad)
	loss, share := 0.0, 1/float64(len(example.labels))
	for _, known := range example.labels {
		states, confounded := in.states(logits, known.pair), in.confounded(logits, known.pair)
		loss -= share * (math.Log(states[known.state]+1e-30) +
			confoundedWeight*math.Log(1-math.Abs(confounded-known.confounded)+1e-30))

		states[known.state]--
		for direction, p := range [2]int{known.pair, in.Reverse[known.pair]} {
			d := grad[p*logitCount:]
			d[absentLogit] = flushed(share * states[none])
			d[edgeLogit] = flushed(share * states[forward+direction])
			d[confoundedLogit] = flushed(share * confoundedWeight * (confounded - known.confounded))
		}
	}
	t.Loss(logits, grad)
	return loss
}

// partialLoss is the trunk's loss on a real table: that of each known direction given a link, and of
// each known hidden cause. It says nothing of whether a pair is linked.
func partialLoss(t *nn.Tape, example Example, logits *nn.Tensor) float64 {
	in := example.in
	grad := t.Floats(len(logits.Data))
	clear(grad)
	loss, share := 0.0, 1/float64(len(example.labels))
	for _, known := range example.labels {
		p, q := known.pair, in.Reverse[known.pair]
		weight, forwardShare := share*example.directionWeight(logits, known), sigmoid(in.difference(logits, p, edgeLogit))
		loss += weight * crossEntropy(known.forwardShare(), forwardShare)
		slope := flushed(weight * (forwardShare - known.forwardShare()))
		grad[p*logitCount+edgeLogit], grad[q*logitCount+edgeLogit] = slope, -slope
		if known.confounded != unknown {
			confounded := in.confounded(logits, p)
			loss += share * confoundedWeight * crossEntropy(known.confounded, confounded)
			slope := flushed(share * confoundedWeight * (confounded - known.confounded))
			grad[p*logitCount+confoundedLogit], grad[q*logitCount+confoundedLogit] = slope, slope
		}
	}
	t.Loss(logits, grad)
	return loss
}

// flushed drops a number so small that it would breed denormals, which are slow.
func flushed(x float64) float32 {
	if math.Abs(x) < 1e-12 {
		return 0
	}
	return float32(x)
}
