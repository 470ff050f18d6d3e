package etio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// conformed returns a supplied graph over the table's columns, directed by the knowledge.
func conformed(supplied *graph.Graph, t *table.Table, knowledge *graph.Knowledge) (*graph.Graph, error) {
	if len(supplied.Lagged) > 0 && t.Design.Time == nil {
		return nil, errors.New("the graph has edges with lags, so it needs the column that orders the rows; name it with `time`")
	}
	aligned, err := supplied.Align(t.Names())
	if err != nil {
		for _, aside := range t.SetAside {
			if slices.Contains(supplied.Variables, aside.Name) {
				_, err = t.Index(aside.Name) // which tells why it was set aside
				return nil, fmt.Errorf("the graph does not fit the table: %w", err)
			}
		}
		return nil, err
	}
	constraints, err := bindingRows(knowledge, t).Resolve(t.Names())
	if err != nil {
		return nil, err
	}
	for _, edge := range aligned.Lagged {
		if edge.From != edge.To && constraints.Forbidden(edge.From, edge.To) {
			return nil, fmt.Errorf("the graph has the edge %q -> %q with lag %d, which the knowledge forbids", t.Columns[edge.From].Name, t.Columns[edge.To].Name, edge.Lag)
		}
	}
	return aligned.Constrain(constraints)
}

// bindingRows returns what knowledge says of the edges within a row. In a series, a required edge may have a lag instead.
func bindingRows(knowledge *graph.Knowledge, t *table.Table) *graph.Knowledge {
	if knowledge == nil || t.Design.Time == nil {
		return knowledge
	}
	return &graph.Knowledge{Tiers: knowledge.Tiers, Forbidden: knowledge.Forbidden}
}

// unnamedColumns returns the columns that a supplied graph leaves out.
func unnamedColumns(supplied *graph.Graph, t *table.Table) []string {
	if len(supplied.Variables) == len(t.Columns) {
		return nil // a name may be spelled a little differently
	}
	return slices.DeleteFunc(t.Names(), func(name string) bool { return slices.Contains(supplied.Variables, name) })
}
