package condfip

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/linalg"
)

// Embedding is all that the network keeps of a table about one variable. It is plain data, and has a
// meaning only with the weights that made it.
type Embedding struct {
	// Node is the variable's row of the dataset embedding μ.
	Node []float32
	// Parents has a row for each parent, in the order given.
	Parents [][]float32
	// The mechanism is Linear·(parents, 1) + Scale·T. The paper's network leaves Linear at 0 and Scale at 1.
	Linear []float64
	Scale  float64
}

// Embed reads a table of standardised, complete columns, with parents[i] listing those of column i.
// Of more rows than it was trained with, the network reads an evenly spaced selection.
func (n *Network) Embed(ctx context.Context, columns [][]float64, parents [][]int) ([]Embedding, error) {
	if err := checkTable(columns, parents); err != nil {
		return nil, err
	}
	if !n.config.refines() {
		return n.embedTable(columns, parents), ctx.Err()
	}
	embeddings := make([]Embedding, len(columns))
	err := parallel.For(ctx, len(columns), func(i int) error {
		embeddings[i] = n.embedNode(linalg.Pick(columns, parents[i]), columns[i])
		return nil
	})
	return embeddings, err
}

// EmbedNode is Embed for one variable and its parents. With the refining encoder, which never looks
// further, the two agree.
func (n *Network) EmbedNode(parents [][]float64, child []float64) (Embedding, error) {
	columns := append(slices.Clip(parents), child)
	lists := append(make([][]int, len(parents)), star(len(parents))...)
	if err := checkTable(columns, lists); err != nil {
		return Embedding{}, err
	}
	if n.config.refines() {
		return n.embedNode(parents, child), nil
	}
	return n.embedTable(columns, lists)[len(parents)], nil
}

func (n *Network) embedNode(parents [][]float64, child []float64) Embedding {
	fit := fitLinear(parents, child)
	embedding := Embedding{Linear: append(slices.Clone(fit.weights), fit.intercept), Scale: fit.scale}
	n.infer(func(p pass) {
		in := newRefinerInput(p.Tape, fit, n.thin(parents...), n.thin(child)[0])
		c, _ := n.refiner.embed(p, n.decoder, in)
		embedding.Node, embedding.Parents = slices.Clone(c.nodes.Data), cloneRows(c.sources, c.parents[0])
	})
	return embedding
}

func (n *Network) embedTable(columns [][]float64, parents [][]int) (embeddings []Embedding) {
	columns = n.thin(columns...)
	n.infer(func(p pass) {
		c := n.encoder.embed(p, n.encoder.encode(p.Tape, stack(p.Tape, columns, len(columns[0])), parents), parents)
		embeddings = embeddingsOf(c.nodes, parents)
	})
	return embeddings
}

// embeddingsOf cuts up the paper's μ, which has a row for each variable.
func embeddingsOf(codes *nn.Tensor, parents [][]int) []Embedding {
	embeddings := make([]Embedding, len(parents))
	for i, list := range parents {
		embeddings[i] = Embedding{
			Node: slices.Clone(codes.Row(i)), Parents: cloneRows(codes, list),
			Linear: make([]float64, len(list)+1), Scale: 1,
		}
	}
	return embeddings
}

// thin keeps as many rows as the largest context of training.
func (n *Network) thin(columns ...[]float64) [][]float64 {
	limit := n.config.Context.High
	if len(columns) == 0 || len(columns[0]) <= limit {
		return columns
	}
	kept := make([]int, limit)
	for s := range kept {
		kept[s] = s * len(columns[0]) / limit
	}
	thinned := make([][]float64, len(columns))
	for j, column := range columns {
		thinned[j] = linalg.Pick(column, kept)
	}
	return thinned
}

func cloneRows(x *nn.Tensor, rows []int) [][]float32 {
	clones := make([][]float32, len(rows))
	for i, row := range rows {
		clones[i] = slices.Clone(x.Row(row))
	}
	return clones
}

func checkTable(columns [][]float64, parents [][]int) error {
	if len(columns) == 0 || len(columns[0]) < 2 {
		return errors.New("an embedding needs a column and two rows")
	}
	for i, column := range columns {
		if len(column) != len(columns[0]) {
			return fmt.Errorf("column %d has %d rows, and the first has %d", i+1, len(column), len(columns[0]))
		}
		if s := slices.IndexFunc(column, func(value float64) bool { return !(math.Abs(value) <= hardLimit) }); s >= 0 {
			return fmt.Errorf("column %d, row %d: %v is not a standardised value", i+1, s+1, column[s])
		}
	}
	return checkParents(parents, len(columns))
}

func checkParents(parents [][]int, variables int) error {
	if len(parents) != variables {
		return fmt.Errorf("there are %d variables and %d parent lists", variables, len(parents))
	}
	for i, list := range parents {
		for _, j := range list {
			if j < 0 || j >= variables || j == i {
				return fmt.Errorf("variable %d cannot have parent %d", i+1, j+1)
			}
		}
	}
	return nil
}
