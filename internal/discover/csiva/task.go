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
	cells, adjacency []float32
	columns          int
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
	example := Example{cells: make([]float32, len(columns[0])*d), adjacency: make([]float32, d*d), columns: d}
	interleave(example.cells, columns, order)
	for _, edge := range c.Truth.Edges {
		example.adjacency[position[edge.From]*d+position[edge.To]] = 1
	}
	return example, nil
}

// Loss records the example's loss.
func (task *Task) Loss(tape *nn.Tape, example Example, _ *rand.Rand) float64 {
	n, d := task.network, example.columns
	loss := n.loss(tape, example.cells, example.adjacency, d)
	if !n.config.BothOrders {
		return loss
	}
	cells, adjacency := tape.Floats(len(example.cells)), tape.Floats(d*d)
	copy(cells, example.cells)
	for row := range slices.Chunk(cells, d) {
		slices.Reverse(row)
	}
	copy(adjacency, example.adjacency)
	slices.Reverse(adjacency)
	return loss + n.loss(tape, cells, adjacency, d)
}

// Measure counts cells as the cost, and weighs all tables alike.
func (task *Task) Measure(example Example) (cost, weight float64) {
	return float64(len(example.cells)), 1
}

// Metadata adds nothing: the recipe says it all.
func (task *Task) Metadata() map[string]string { return nil }
