package pairnet

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

const (
	evidenceKey = "evidence"
	// confoundedWeight is the weight of the hidden-cause loss beside the edge loss.
	confoundedWeight = 0.3
)

// Task trains the network by cross-entropy on each pair's three states and on its hidden common cause.
type Task struct {
	config  Config
	network *Network
}

// Example is a table's evidence with its answer.
type Example struct {
	in       *input
	labels   []label
	unskewed bool
}

type label struct {
	pair, state int
	confounded  float64
}

// NewTask builds the network that the recipe describes.
func NewTask(recipe *train.Recipe) (*Task, error) {
	config := defaultConfig
	if err := recipe.DecodeNetwork(&config); err != nil {
		return nil, err
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	return &Task{config, newNetwork(config, recipe.Seed)}, nil
}

// Params implements train.Task.
func (task *Task) Params() *nn.Params { return task.network.params }

// Metadata implements train.Task.
func (*Task) Metadata() map[string]string {
	return map[string]string{evidenceKey: strconv.Itoa(evidence.Version)}
}

// Prepare implements train.Task.
func (task *Task) Prepare(c *sim.Case, random *rand.Rand) (Example, error) {
	if c.Table.CheckUsable() != nil {
		return Example{}, train.ErrSkip
	}
	var options evidence.Options
	// Knowledge of a lone pair would only give its answer away.
	if len(c.Table.Columns) > 2 && random.Float64() < task.config.Knowledge {
		var err error
		if options.Constraints, err = drawKnowledge(c.Truth, random).Resolve(c.Truth.Variables); err != nil {
			return Example{}, err
		}
	}
	options.Unskew = task.network.canUnskew(c.Table) && random.Float64() < task.config.Unskewed
	e, err := evidence.Compute(context.Background(), c.Table, options)
	if err != nil {
		return Example{}, err
	}

	linked := map[[2]int]bool{}
	for _, edge := range c.Truth.Edges {
		linked[[2]int{edge.From, edge.To}] = true
	}
	example := Example{in: newInput(e), unskewed: options.Unskew}
	for p := range e.From {
		if !example.in.isOwn(p) {
			continue
		}
		answer, from, to := label{pair: p}, e.Columns[e.From[p]], e.Columns[e.To[p]]
		if linked[[2]int{from, to}] {
			answer.state = forward
		} else if linked[[2]int{to, from}] {
			answer.state = backward
		}
		if c.Truth.Confounded != nil {
			answer.confounded = c.Truth.Confounded[from][to]
		}
		example.labels = append(example.labels, answer)
	}
	if example.labels == nil {
		return Example{}, train.ErrSkip
	}
	return example, nil
}

// Measure implements train.Task. A table's weight grows as the root of its pairs, so that neither
// small nor large tables drown the others.
func (*Task) Measure(example Example) (cost, weight float64) {
	const overhead = 12 // of a table, in tokens
	return float64(len(example.in.From) + overhead), math.Sqrt(float64(len(example.labels)))
}

// Loss implements train.Task.
func (task *Task) Loss(t *nn.Tape, example Example, _ *rand.Rand) float64 {
	in := example.in
	logits := task.network.forward(t, in)
	grad := t.Floats(len(logits.Data))
	clear(grad)
	loss, share := 0.0, 1/float64(len(example.labels))
	for _, answer := range example.labels {
		states, confounded := in.states(logits, answer.pair), in.confounded(logits, answer.pair)
		loss -= share * (math.Log(states[answer.state]+1e-30) +
			confoundedWeight*math.Log(1-math.Abs(confounded-answer.confounded)+1e-30))

		states[answer.state]--
		for direction, p := range [2]int{answer.pair, in.Reverse[answer.pair]} {
			d := grad[p*logitCount:]
			d[absentLogit] = flushed(share * states[none])
			d[edgeLogit] = flushed(share * states[forward+direction])
			d[confoundedLogit] = flushed(share * confoundedWeight * (confounded - answer.confounded))
		}
	}
	t.Loss(logits, grad)
	if f := task.network.familiarity; f != nil && !example.unskewed {
		loss += f.loss(t, in)
	}
	return loss
}

// flushed drops a gradient so small that it would breed denormals, which are slow.
func flushed(gradient float64) float32 {
	if math.Abs(gradient) < 1e-12 {
		return 0
	}
	return float32(gradient)
}
