package csiva

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

// Task trains a network.
type Task struct{ network *Network }

// Example is a standardised table with its graph.
type Example struct {
	input
	adjacency []float32
}

var _ train.Task[Example] = (*Task)(nil)

// NewTask builds the recipe's network. What the recipe leaves out is as published.
func NewTask(recipe *train.Recipe) (*Task, error) {
	config := published
	if err := recipe.DecodeNetwork(&config); err != nil {
		return nil, err
	}
	config.FeedForward = cmp.Or(config.FeedForward, 4*config.Width)
	config.Columns = cmp.Or(config.Columns, recipe.Variables.High, 2)
	if err := config.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", recipe.Origin, err)
	}
	return &Task{newNetwork(config, recipe.Seed)}, nil
}

// Params returns the network's parameters.
func (task *Task) Params() *nn.Params { return task.network.params }

// Prepare standardises the case's columns and shuffles them.
func (task *Task) Prepare(c *sim.Case, rng *rand.Rand) (Example, error) {
	d := len(c.Table.Columns)
	if most := task.network.config.Columns; d > most {
		return Example{}, fmt.Errorf("the prior gives a table of %d columns, and network.columns is %d", d, most)
	}
	columns, err := standardColumns(c.Table)
	if err != nil {
		return Example{}, fmt.Errorf("%w: %w", train.ErrSkip, err)
	}
	order, position := rng.Perm(d), make([]int, d)
	for i, column := range order {
		position[column] = i
	}
	example := Example{task.network.newInput(columns, order), make([]float32, d*d)}
	for _, edge := range c.Truth.Edges {
		example.adjacency[position[edge.From]*d+position[edge.To]] = 1
	}
	return example, nil
}

// Loss records the example's loss.
func (task *Task) Loss(tape *nn.Tape, example Example, rng *rand.Rand) float64 {
	n, in := task.network, example.input
	if n.config.FlipSigns {
		in = in.flipped(tape, rng.Uint64())
	}
	loss := n.loss(tape, in, example.adjacency)
	if !n.config.BothOrders {
		return loss
	}
	adjacency := tape.Floats(len(example.adjacency))
	copy(adjacency, example.adjacency)
	slices.Reverse(adjacency)
	return loss + n.loss(tape, in.mapped(tape, slices.Reverse), adjacency)
}

// Measure counts cells as the cost. The paper weighs all tables alike, which leaves an edge among ten
// columns a 25th of the weight of one in a pair, so with the moment encoder a table weighs its columns.
func (task *Task) Measure(example Example) (cost, weight float64) {
	if task.network.moments == nil {
		return float64(len(example.cells)), 1
	}
	return float64(len(example.cells)), float64(example.columns)
}

// Metadata adds nothing: the recipe says it all.
func (task *Task) Metadata() map[string]string { return nil }
