package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

// Embed returns Cond-FiP's dataset embedding: what the network keeps of the table and the graph
// about each column's mechanism. The answer has a row for each column, named under "variable", and
// its numbers under "e1", "e2" and so on. Embeddings compare only if the same weights made them.
func (m *Model) Embed(ctx context.Context) (*table.Table, error) {
	if err := m.refuseTime("an embedding"); err != nil {
		return nil, err
	}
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
