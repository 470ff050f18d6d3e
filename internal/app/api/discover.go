package api

import (
	"context"
	"math"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/worth"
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

// Edge is a discovered edge.
type Edge struct {
	graph.DocumentEdge
	SettledByNames bool `json:"settled_by_names,omitempty"`
}

// Discovery is the answer of [Client.Discover].
type Discovery struct {
	graph.Document
	// Edges stands in for the document's.
	Edges     []Edge            `json:"edges"`
	Suggested []etio.Suggestion `json:"suggested"`
	Method    string            `json:"method"`
	RowCount  int               `json:"row_count"`
	RowsUsed  int               `json:"rows_used"`
	Columns   []Column          `json:"columns"`
	SetAside  []table.SetAside  `json:"set_aside"`
	Warnings  []table.Warning   `json:"warnings"`
	// Step and Transforms tell how a series was read.
	Step       string              `json:"step,omitempty"`
	Transforms map[string][]string `json:"transforms,omitempty"`

	// These serve the other formats.
	Found     *etio.Discovery `json:"-"`
	Table     *table.Table    `json:"-"`
	UsedNames bool            `json:"-"`
}

// Discover finds which column causes which.
func (c *Client) Discover(ctx context.Context, request DiscoverRequest) (*Discovery, error) {
	request.Reading.Thin = true
	t, knowledge, err := c.open(ctx, request.Source)
	if err != nil {
		return nil, err
	}
	// The answer counts a frequency table's observations, as it would its expanded rows.
	if t.Design.Time == nil {
		t, err = worth.Observations(t)
		if err != nil {
			return nil, err
		}
	}
	options := request.Options
	options.Knowledge, options.Progress = knowledge, c.Progress
	found, err := etio.Discover(ctx, t, options)
	if err != nil {
		return nil, err
	}
	document := found.Graph.Document()
	edges := make([]Edge, len(document.Edges))
	for i, edge := range document.Edges {
		edges[i] = Edge{edge, found.SettledByNames[i]}
	}
	answer := &Discovery{
		Document: document, Edges: edges, Suggested: append([]etio.Suggestion{}, found.Suggested...),
		Method: found.Method, RowCount: rowCount(t), RowsUsed: found.RowsUsed,
		Columns: columnsOf(t), SetAside: append([]table.SetAside{}, t.SetAside...), Warnings: c.Envelope(found.Warnings).Warnings,
		Found: found, Table: t, UsedNames: options.UseNames,
	}
	if found.Series != nil {
		answer.Step, answer.Transforms = found.Series.Step, map[string][]string{}
		for j, transform := range found.Series.Transforms {
			answer.Transforms[t.Columns[j].Name] = transform.Steps()
		}
	}
	return answer, nil
}

// rowCount is that of the file, of which the table may be a sample.
func rowCount(t *table.Table) int {
	if t.Source != nil {
		return t.Source.Rows
	}
	return t.Rows()
}

func columnsOf(t *table.Table) []Column {
	columns := make([]Column, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = Column{Name: c.Name, Kind: c.Kind}
		if t.Source != nil {
			columns[i].Missing = t.Source.Missing[i]
			continue
		}
		for _, x := range c.Values {
			if math.IsNaN(x) {
				columns[i].Missing++
			}
		}
	}
	return columns
}
