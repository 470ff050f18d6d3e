package graph

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/num/linalg"
)

// Align returns a copy of g whose variables are the given columns, in their order. A column that g
// does not mention has no edges; a variable of g that is not a column is an error.
func (g *Graph) Align(columns []string) (*Graph, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	index := indexNames(columns)
	position := make([]int, len(g.Variables))
	takenBy := make(map[int]string, len(position))
	for v, name := range g.Variables {
		column, found := index.find(name)
		if !found {
			return nil, fmt.Errorf("the graph names an %w", suggest.Unknown("column", name, columns))
		}
		if other, taken := takenBy[column]; taken {
			return nil, fmt.Errorf("the graph's %q and %q both name the column %q", other, name, columns[column])
		}
		position[v], takenBy[column] = column, name
	}
	return g.dense().moved(columns, position), nil
}

// moved returns g over other names, with variable v at position[v].
func (g *Graph) moved(names []string, position []int) *Graph {
	move := func(matrix [][]float64) [][]float64 {
		if matrix == nil {
			return nil
		}
		moved := linalg.Square(len(names))
		for i, row := range matrix {
			for j, p := range row {
				moved[position[i]][position[j]] = p
			}
		}
		return moved
	}
	moved := &Graph{
		Variables: slices.Clone(names), Edges: slices.Clone(g.Edges), Latent: g.movedLatents(position),
		Probability: move(g.Probability), Confounded: move(g.Confounded), Threshold: g.Threshold,
		Lagged: g.movedLagged(position), Lags: g.Lags, Summary: move(g.Summary),
	}
	for e := range moved.Edges {
		edge := &moved.Edges[e]
		edge.From, edge.To = position[edge.From], position[edge.To]
	}
	return moved
}

// nameIndex finds a column by its name or, failing that, by a name that differs only in white
// space or in how accents are encoded.
type nameIndex map[string]int

func indexNames(names []string) nameIndex {
	index := make(nameIndex, len(names))
	for i, name := range names {
		index[looseName(name)] = i
	}
	for i, name := range names {
		index[name] = i
	}
	return index
}

func (index nameIndex) find(name string) (int, bool) {
	if i, found := index[name]; found {
		return i, true
	}
	i, found := index[looseName(name)]
	return i, found
}

func looseName(name string) string { return norm.NFC.String(collapseSpace(name)) }

func collapseSpace(name string) string { return strings.Join(strings.Fields(name), " ") }
