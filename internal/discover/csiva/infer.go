package csiva

import (
	"context"
	"fmt"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const (
	fewestRows = 20
	// A longer table is answered by the mean over samples of it, so that time and memory are bounded.
	blockRows  = 2048
	mostBlocks = 16
)

// Load reads a weight file that training wrote.
func Load(content []byte) (*Network, error) {
	weights, recipe, err := train.OpenWeights(content, Architecture)
	if err != nil {
		return nil, err
	}
	task, err := NewTask(recipe)
	if err != nil {
		return nil, err
	}
	if err := weights.Load(task.network.params); err != nil {
		return nil, err
	}
	return task.network, nil
}

// RowsUsed returns how many of the table's rows Probabilities reads: those with no missing cell,
// up to 32,768.
func RowsUsed(t *table.Table) int {
	complete := 0
	for row := range t.Rows() {
		if isComplete(t, row) {
			complete++
		}
	}
	return min(complete, mostBlocks*blockRows)
}

// Probabilities returns the probability that column i directly causes column j, at [i][j], given
// that the graph is acyclic. The network tells columns apart by position, so the answer is a mean
// over column orders. For two or three columns it is exact and covers every order; for more, it
// samples graphs under 2d orders. It does not depend on the order of the rows or of the columns.
func (n *Network) Probabilities(ctx context.Context, t *table.Table) ([][]float64, error) {
	if err := n.accepts(t); err != nil {
		return nil, err
	}
	columns, err := standardColumns(t)
	if err != nil {
		return nil, err
	}
	d, base := len(columns), orderByContent(columns)
	orders, samples := rotations(base), blocks(columns, base)
	answers := make([][]float64, len(orders)*len(samples))
	err = parallel.For(ctx, len(answers), func(job int) (err error) {
		tape := n.tapes.Get().(*nn.Tape)
		defer n.tapes.Put(tape)
		tape.Reset(n.params.Data, nil)
		in := n.newInput(samples[job/len(orders)], orders[job%len(orders)])
		answers[job], err = n.marginals(ctx, tape, n.encode(tape, in))
		return err
	})
	if err != nil {
		return nil, err
	}

	probabilities := linalg.Square(d)
	for job, answer := range answers {
		order := orders[job%len(orders)]
		for l, p := range answer {
			sum := &probabilities[order[l/d]][order[l%d]]
			*sum = min(1, *sum+p/float64(len(answers)))
		}
	}
	return probabilities, nil
}

func (n *Network) accepts(t *table.Table) error {
	if err := t.Validate(); err != nil {
		return err
	}
	switch d := len(t.Columns); {
	case d < 2:
		return fmt.Errorf("csiva needs at least 2 columns, and the table has %d", d)
	case d > n.config.Columns:
		return fmt.Errorf("these csiva weights were trained for at most %d columns, and the table has %d: "+
			"the default method, pairnet, takes any number", n.config.Columns, d)
	}
	for _, column := range t.Columns {
		if column.Kind == table.Categorical {
			return fmt.Errorf("csiva reads numbers, and column %q holds categories: the default method, pairnet, takes them", column.Name)
		}
	}
	return nil
}
