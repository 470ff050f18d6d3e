package pairnet

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/augment"
	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// Example is a table's evidence with its answer.
type Example struct {
	in       *input
	labels   []label
	origin   origin
	unskewed bool
	// frozen is what the trunk says of it, where training leaves the trunk as it is.
	frozen *opinion
}

type origin uint8

const (
	simulated origin = iota
	grafted
	// The labels of a real table give a link's direction if there is a link, and not whether there is.
	realTable
)

// unknown stands for a state or a hidden cause that the labels leave open.
const unknown = -1

type label struct {
	pair, state int
	confounded  float64
	// yesNoEffect marks a known order whose later column has two values, and whose earlier one has more.
	yesNoEffect bool
}

func (l label) forwardShare() float64 {
	if l.state == forward {
		return 1
	}
	return 0
}

// Prepare implements train.Task.
func (task *Task) Prepare(c *sim.Case, random *rand.Rand) (Example, error) {
	if c.Table.CheckUsable() != nil {
		return Example{}, train.ErrSkip
	}
	var knowledge *graph.Knowledge
	// Knowledge of a lone pair would only give its answer away.
	if len(c.Table.Columns) > 2 && random.Float64() < task.network.config.Knowledge {
		knowledge = drawKnowledge(c.Truth, random)
	}
	linked := map[[2]int]bool{}
	for _, edge := range c.Truth.Edges {
		linked[[2]int{edge.From, edge.To}] = true
	}
	return task.newExample(c.Table, knowledge, random, func(from, to int) (known label) {
		if linked[[2]int{from, to}] {
			known.state = forward
		} else if linked[[2]int{to, from}] {
			known.state = backward
		}
		if c.Truth.Confounded != nil {
			known.confounded = c.Truth.Confounded[from][to]
		}
		return known
	})
}

// PrepareLabelled implements train.LabelledTask.
func (task *Task) PrepareLabelled(heldOut bool, random *rand.Rand) (example Example, err error) {
	set := task.labelled.Training
	if heldOut {
		set = task.labelled.Validation
	}
	if random.Float64() < task.network.config.Grafted {
		example, err = task.Prepare(set.Graft(random), random)
		example.origin = grafted
		return example, err
	}
	return task.prepareVariant(set.Vary(random), random)
}

func (task *Task) prepareVariant(v *augment.Variant, random *rand.Rand) (Example, error) {
	if v.Table.CheckUsable() != nil {
		return Example{}, train.ErrSkip
	}
	isYesNo := func(column int) bool { return v.Table.Columns[column].Kind == table.Binary }
	example, err := task.newExample(v.Table, v.Knowledge, random, func(from, to int) label {
		known := label{state: unknown, confounded: unknown}
		if v.Before[from][to] {
			known.state, known.yesNoEffect = forward, isYesNo(to) && !isYesNo(from)
		} else if v.Before[to][from] {
			known.state, known.yesNoEffect = backward, isYesNo(from) && !isYesNo(to)
		}
		if v.Randomized[from] || v.Randomized[to] {
			known.confounded = 0
		} else if v.ShareHiddenCause(from, to) {
			known.confounded = 1
		}
		return known
	})
	example.origin = realTable
	return example, err
}

// newExample computes a table's evidence, and asks labelOf about each pair of columns in it.
func (task *Task) newExample(t *table.Table, knowledge *graph.Knowledge, random *rand.Rand, labelOf func(from, to int) label) (Example, error) {
	network := task.network
	options := evidence.Options{Version: network.config.Evidence}
	if knowledge != nil {
		var err error
		if options.Constraints, err = knowledge.Resolve(t.Names()); err != nil {
			return Example{}, err
		}
	}
	options.Unskew = network.canUnskew(t) && random.Float64() < network.config.Unskewed
	e, err := evidence.Compute(context.Background(), t, options)
	if err != nil {
		return Example{}, err
	}
	example := Example{in: newInput(e), unskewed: options.Unskew}
	for p := range e.From {
		if example.in.isOwn(p) {
			known := labelOf(e.Columns[e.From[p]], e.Columns[e.To[p]])
			known.pair = p
			example.labels = append(example.labels, known)
		}
	}
	if example.labels == nil {
		return Example{}, train.ErrSkip
	}
	if network.params.Frozen > 0 {
		example.frozen = task.freeze(example.in)
		e.PairFeatures = nil // which only the trunk reads
	}
	return example, nil
}

// freeze runs the trunk once and for all.
func (task *Task) freeze(in *input) *opinion {
	tape := task.tapes.Get().(*nn.Tape)
	defer task.tapes.Put(tape)
	tape.Reset(task.network.params.Data, nil)
	found := task.network.forward(tape, in)
	kept := func(x *nn.Tensor) *nn.Tensor {
		return &nn.Tensor{Rows: x.Rows, Cols: x.Cols, Data: slices.Clone(x.Data)}
	}
	return &opinion{kept(found.logits), kept(found.states)}
}

// directionWeight is how much a pair's direction counts. Only links are reported, but the order of an
// unlinked pair still says much of its columns, so that counts half.
func (e Example) directionWeight(logits *nn.Tensor, known label) float64 {
	if known.state != forward && known.state != backward || !e.in.isFree(known.pair) {
		return 0
	}
	const unlinked = 0.5
	return 1 - (1-unlinked)*e.in.states(logits, known.pair)[none]
}

func (e Example) totalDirectionWeight(logits *nn.Tensor) (total float64) {
	for _, known := range e.labels {
		total += e.directionWeight(logits, known)
	}
	return total
}

// Measure implements train.Task. A table's weight grows as the root of its pairs, so that neither
// small nor large tables drown the others. Under a frozen trunk it grows as the cube root of the
// directions to be learned, since those of one table are much alike.
func (*Task) Measure(example Example) (cost, weight float64) {
	const overhead = 12 // of a table, in tokens
	cost = float64(len(example.in.From) + overhead)
	if example.frozen != nil {
		return cost, math.Cbrt(max(1, example.totalDirectionWeight(example.frozen.logits)))
	}
	return cost, math.Sqrt(float64(len(example.labels)))
}
