package etio

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/etio/etio/internal/model/condfip"
	"github.com/etio/etio/internal/nn"
	"github.com/etio/etio/internal/parallel"
	"github.com/etio/etio/internal/scm"
	"github.com/etio/etio/internal/train"
	"github.com/etio/etio/table"
)

const mechanismArchitecture = "condfip"

// Embed returns Cond-FiP's dataset embedding: what the network keeps of the table and the graph
// about each column's mechanism. The answer has a row for each column, named under "variable", and
// its numbers under "e1", "e2" and so on. Embeddings compare only if the same weights made them.
func (m *Model) Embed(ctx context.Context) (*table.Table, error) {
	rows := make([][]float32, len(m.data.Variables))
	err := parallel.For(ctx, len(rows), func(variable int) (err error) {
		rows[variable], err = m.fitter.Embed(variable, m.dag.Parents[variable])
		return err
	})
	if err != nil {
		return nil, err
	}
	columns := []table.Column{{Name: "variable", Kind: table.Categorical, Levels: m.Table().Names()}}
	for k := range rows[0] {
		columns = append(columns, table.Column{Name: fmt.Sprintf("e%d", k+1)})
	}
	for variable, row := range rows {
		columns[0].Values = append(columns[0].Values, float64(variable))
		for k, value := range row {
			columns[1+k].Values = append(columns[1+k].Values, float64(value))
		}
	}
	everywhere := slices.Repeat([]bool{true}, len(rows))
	return &table.Table{Columns: columns, Warnings: append(m.Warnings(), m.undecidedWarning(everywhere)...)}, nil
}

// takeMechanismWeights returns the weights that the options name if they are Cond-FiP's, and then
// leaves discovery its own.
func takeMechanismWeights(options *FitOptions) ([]byte, error) {
	name := options.Discover.Weights
	if name == "" {
		return nil, nil
	}
	content, _, err := builtinOrFile("weights", name, weightsFile)
	if err != nil {
		return nil, err
	}
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if architecture := weights.Metadata[train.ArchitectureKey]; architecture != mechanismArchitecture {
		if options.Graph != nil {
			return nil, fmt.Errorf("%s: the weights are for %s, which has nothing to do when the graph is supplied", name, architecture)
		}
		return nil, nil
	}
	if _, err := condfip.Load(content); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	options.Discover.Weights = ""
	return content, nil
}

func (m *Model) networkWeights() ([]byte, error) {
	if m.contents.Weights != nil || m.contents.Method == scm.Kernel {
		return m.contents.Weights, nil
	}
	return builtinWeights(mechanismArchitecture)
}

func (m *Model) networkLoader() func() (*condfip.Network, error) {
	return sync.OnceValues(func() (*condfip.Network, error) {
		if m.contents.Weights != nil {
			return condfip.Load(m.contents.Weights)
		}
		content, err := builtinWeights(mechanismArchitecture)
		if err != nil {
			return nil, err
		}
		return condfip.Load(content)
	})
}
