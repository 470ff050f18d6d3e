package api

import (
	"context"
	"math"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// DiscoverRequest asks for a table's graph.
type DiscoverRequest struct {
	Source
	Options etio.DiscoverOptions
}

// Column describes a column as it was read.
type Column struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	Missing int        `json:"missing"`
}

// Discovery is the answer of [Client.Discover].
type Discovery struct {
	graph.Document
	Method   string           `json:"method"`
	RowCount int              `json:"row_count"`
	RowsUsed int              `json:"rows_used"`
	Columns  []Column         `json:"columns"`
	SetAside []table.SetAside `json:"set_aside"`
	Warnings []table.Warning  `json:"warnings"`

	// Found and Table serve the other formats.
	Found *etio.Discovery `json:"-"`
	Table *table.Table    `json:"-"`
}

// Discover finds which column causes which.
func (c *Client) Discover(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
	t, knowledge, err := c.open(ctx, request.Source)
	if err != nil {
		return nil, err
	}
	options := request.Options
	options.Knowledge, options.Progress = knowledge, c.Progress
	found, err := etio.Discover(ctx, t, options)
	if err != nil {
		return nil, err
	}
	return &Discovery{
		Document: found.Graph.Document(), Method: found.Method, RowCount: t.Rows(), RowsUsed: found.RowsUsed,
		Columns: columnsOf(t), SetAside: append([]table.SetAside{}, t.SetAside...), Warnings: c.Envelope(found.Warnings).Warnings,
		Found: found, Table: t,
	}, nil
}

func columnsOf(t *table.Table) []Column {
	columns := make([]Column, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = Column{Name: c.Name, Kind: c.Kind}
		for _, x := range c.Values {
			if math.IsNaN(x) {
				columns[i].Missing++
			}
		}
	}
	return columns
}
