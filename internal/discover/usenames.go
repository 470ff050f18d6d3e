package discover

import (
	"cmp"
	"fmt"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/discover/names"
	"github.com/etio/etio/table"
)

// readNames returns what the columns' names say of their order.
func readNames(t *table.Table, options Options) (names.Evidence, error) {
	source := cmp.Or(options.NameWeights, names.Architecture)
	content, err := options.OpenWeights(source)
	if err != nil {
		return names.Evidence{}, err
	}
	model, err := names.Load(content)
	if err != nil {
		return names.Evidence{}, fmt.Errorf("%s: %w", source, err)
	}
	return model.Read(t.Names()), nil
}

// settledWarnings names the edges that rest on names, for every answer that builds on the graph.
func settledWarnings(g *graph.Graph, settled []bool) []table.Warning {
	var edges, columns []string
	involved := make([]bool, len(g.Variables))
	for i, edge := range g.Edges {
		if settled[i] {
			edges = append(edges, fmt.Sprintf("%q -> %q", g.Variables[edge.From], g.Variables[edge.To]))
			involved[edge.From], involved[edge.To] = true, true
		}
	}
	if edges == nil {
		return nil
	}
	for column, name := range g.Variables {
		if involved[column] {
			columns = append(columns, name)
		}
	}
	return []table.Warning{{Code: "settled-by-names", Columns: columns, Message: fmt.Sprintf(
		"the columns' names settled the direction of %s; if one is wrong, say so with `forbid`", words.Some(edges))}}
}
