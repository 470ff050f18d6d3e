package condfip

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

// Task trains a Cond-FiP.
type Task struct{ network *Network }

// NewTask builds the network that the recipe describes.
func NewTask(recipe *train.Recipe) (*Task, error) {
	c, err := configOf(recipe)
	if err != nil {
		return nil, err
	}
	return &Task{newNetwork(c, recipe.Seed)}, nil
}

// Params returns the network's weights.
func (task *Task) Params() *nn.Params { return task.network.params }

// Metadata adds nothing to the weight file.
func (task *Task) Metadata() map[string]string { return nil }

// Prepare takes complete, observational cases. The attention encoder also needs to know their noise.
func (task *Task) Prepare(c *sim.Case, random *rand.Rand) (Example, error) {
	config := task.network.config
	if least := config.Context.Low + config.Queries; c.Table.Rows() < least {
		return Example{}, fmt.Errorf("%w: it has %d rows, and context and queries need %d", train.ErrSkip, c.Table.Rows(), least)
	}
	var values [][]float64
	for _, column := range c.Table.Columns {
		if floats.HasNaN(column.Values) || slices.Contains(column.Intervened, true) {
			return Example{}, fmt.Errorf("%w: column %s has missing or intervened cells", train.ErrSkip, column.Name)
		}
		values = append(values, column.Values)
	}
	example := Example{observed: newSample(values, c.Noise), parents: c.Truth.Parents()}
	additive := example.observed.additive()
	if !additive && !config.refines() {
		return Example{}, fmt.Errorf("%w: its noise is not known, which only a network with rounds can do without", train.ErrSkip)
	}
	if additive && config.Shifted > 0 {
		example.shifted = example.observed.shift(c, 2*config.Queries, random)
	}
	order, err := c.Truth.Order()
	if err != nil {
		return Example{}, err
	}
	example.addFalseEdges(order, config.FalseEdges, random)
	return example, nil
}

// Measure weighs all tables alike. Only the attention network's cost grows with their variables.
func (task *Task) Measure(example Example) (cost, weight float64) {
	if task.network.config.refines() {
		return 1, 1
	}
	return float64(len(example.parents)), 1
}

// Loss cuts a fresh context and queries from the example, so that it can be used many times.
func (task *Task) Loss(tape *nn.Tape, example Example, random *rand.Rand) float64 {
	n := task.network
	p := pass{Tape: tape, random: random}
	if tape.Recording() {
		p.dropout = float32(n.config.Dropout)
	}
	if !n.config.refines() {
		return n.tableLoss(p, example.cut(n.config, random))
	}
	loss := 0.0
	for range n.config.Nodes {
		loss += n.nodeLoss(p, example.drawFamily(random).cut(n.config, random), 1/float64(n.config.Nodes))
	}
	return loss
}
