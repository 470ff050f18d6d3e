package condfip

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/etio/etio/internal/learn/nn"
)

// Mechanisms reads a table as Embed does, and returns the mechanism of each column.
func (n *Network) Mechanisms(ctx context.Context, columns [][]float64, parents [][]int) ([]*Mechanism, error) {
	embeddings, err := n.Embed(ctx, columns, parents)
	if err != nil {
		return nil, err
	}
	return n.mechanismsOf(embeddings)
}

func (n *Network) mechanismsOf(embeddings []Embedding) (mechanisms []*Mechanism, err error) {
	mechanisms = make([]*Mechanism, len(embeddings))
	for i, embedding := range embeddings {
		if mechanisms[i], err = n.Mechanism(embedding); err != nil {
			return nil, err
		}
	}
	return mechanisms, nil
}

// FromScratch is the paper's baseline, FiP (Scetbon et al. 2024): a decoder of n's sizes with fresh weights, and free
// codes in place of the embedding, fitted to this table alone by least squares. It keeps the weights that best predict
// the last fifth of the rows, which it holds out.
func (n *Network) FromScratch(ctx context.Context, columns [][]float64, parents [][]int, seed uint64) ([]*Mechanism, error) {
	const rate, mostSteps, patience, leastRows = 3e-3, 1000, 100, 10
	if err := checkTable(columns, parents); err != nil {
		return nil, err
	}
	rows := len(columns[0])
	if n.config.refines() || rows < leastRows {
		return nil, errors.New("a fit from scratch needs the paper's decoder, and ten rows")
	}
	fresh := newNetwork(n.config, seed)
	codes := fresh.params.Add("codes", len(columns), n.config.Width, nn.Normal(1))
	tape, grads := new(nn.Tape), make([]float32, len(fresh.params.Data))
	squaredError := func(from, to int, grads []float32) float64 {
		tape.Reset(fresh.params.Data, grads)
		values, own := stack(tape, window(columns, from, to), to-from), tape.Param(codes)
		out := fresh.decoder.forward(pass{Tape: tape}, condition{nodes: own, sources: own, parents: parents}, values)
		return tape.MSE(out.estimate, values.Data, 1)
	}

	optimizer, fitted := nn.NewAdamW(fresh.params), rows-rows/5
	best, least, bestStep := slices.Clone(fresh.params.Data), math.Inf(1), 0
	for step := 0; step < mostSteps && step < bestStep+patience; step++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(grads)
		squaredError(0, fitted, grads)
		tape.Backward()
		optimizer.Step(fresh.params, grads, rate)
		if heldOut := squaredError(fitted, rows, nil); heldOut < least {
			least, bestStep = heldOut, step
			copy(best, fresh.params.Data)
		}
	}
	copy(fresh.params.Data, best)
	tape.Reset(best, nil)
	return fresh.mechanismsOf(embeddingsOf(tape.Param(codes), parents))
}
