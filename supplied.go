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
	constraints, err := knowledge.Resolve(t.Names())
	if err != nil {
		return nil, err
	}
	return aligned.Constrain(constraints)
}

// unnamedColumns returns the columns that a supplied graph leaves out.
func unnamedColumns(supplied *graph.Graph, t *table.Table) []string {
	if len(supplied.Variables) == len(t.Columns) {
		return nil // a name may be spelled a little differently
	}
	return slices.DeleteFunc(t.Names(), func(name string) bool { return slices.Contains(supplied.Variables, name) })
}
