package graph

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/etio/etio/internal/suggest"
)

// Parents returns each variable's direct causes in ascending order. Here, as in Order, Ancestors
// and Descendants, an undecided edge counts in its placeholder direction.
func (g *Graph) Parents() [][]int {
	parents := make([][]int, len(g.Variables))
	for _, edge := range g.Edges {
		parents[edge.To] = append(parents[edge.To], edge.From)
	}
	for _, list := range parents {
		slices.Sort(list)
	}
	return parents
}

func (g *Graph) children() [][]int {
	children := make([][]int, len(g.Variables))
	for _, edge := range g.Edges {
		children[edge.From] = append(children[edge.From], edge.To)
	}
	return children
}

// Order returns the variables with every cause before its effects: by ascending index, except that
// each is preceded by those of its ancestors not yet listed. The error for a cycle spells it out.
func (g *Graph) Order() ([]int, error) {
	parents := g.Parents()
	order := make([]int, 0, len(parents))
	listed, onPath := make([]bool, len(parents)), make([]bool, len(parents))
	var path []int // each variable is followed by one of its parents
	var visit func(v int) error
	visit = func(v int) error {
		if listed[v] {
			return nil
		}
		if onPath[v] {
			cycle := append(path[slices.Index(path, v):], v)
			slices.Reverse(cycle)
			return fmt.Errorf("the edges form a cycle: %s", g.spell(cycle))
		}
		onPath[v], path = true, append(path, v)
		for _, parent := range parents[v] {
			if err := visit(parent); err != nil {
				return err
			}
		}
		listed[v], path, order = true, path[:len(path)-1], append(order, v)
		return nil
	}
	for v := range parents {
		if err := visit(v); err != nil {
			return nil, err
		}
	}
	return order, nil
}

// spell writes a path as "a" -> "b" -> "c".
func (g *Graph) spell(path []int) string {
	names := make([]string, len(path))
	for i, v := range path {
		names[i] = fmt.Sprintf("%q", g.Variables[v])
	}
	return strings.Join(names, " -> ")
}

// Ancestors marks the variables from which a directed path leads to v. It does not mark v.
func (g *Graph) Ancestors(v int) []bool { return reachable(g.Parents(), v) }

// Descendants marks the variables to which a directed path leads from v. It does not mark v.
func (g *Graph) Descendants(v int) []bool { return reachable(g.children(), v) }

func reachable(next [][]int, start int) []bool {
	reached := make([]bool, len(next))
	for pending := []int{start}; len(pending) > 0; pending = pending[1:] {
		for _, v := range next[pending[0]] {
			if !reached[v] {
				reached[v] = true
				pending = append(pending, v)
			}
		}
	}
	return reached
}

// Validate returns an error unless g is a DAG over distinct names whose probabilities lie in
// [0, 1]. Methods that return no error assume as much.
func (g *Graph) Validate() error {
	if err := g.validateParts(); err != nil {
		return err
	}
	_, err := g.Order()
	return err
}

// validateParts is Validate without the search for a cycle.
func (g *Graph) validateParts() error {
	d := len(g.Variables)
	named := make(map[string]bool, d)
	for i, name := range g.Variables {
		if name == "" {
			return fmt.Errorf("variable %d has no name", i+1)
		}
		if named[name] {
			return fmt.Errorf("two variables are named %q", name)
		}
		named[name] = true
	}
	linked := make(map[[2]int]bool, len(g.Edges))
	for _, edge := range g.Edges {
		if min(edge.From, edge.To) < 0 || max(edge.From, edge.To) >= d {
			return fmt.Errorf("an edge joins variables %d and %d of a graph that has %d", edge.From, edge.To, d)
		}
		ends := []int{edge.From, edge.To}
		switch {
		case edge.From == edge.To:
			return fmt.Errorf("the edges form a cycle: %s", g.spell(ends))
		case linked[[2]int{edge.To, edge.From}]:
			return fmt.Errorf("the edges form a cycle: %s", g.spell(append(ends, edge.From)))
		case linked[[2]int(ends)]:
			return fmt.Errorf("the edge %s is given twice", g.spell(ends))
		case !isProbability(edge.Probability) || !isProbability(edge.Reverse):
			return fmt.Errorf("the edge %s has a probability outside 0 to 1", g.spell(ends))
		}
		linked[[2]int(ends)] = true
	}
	if err := validateMatrix("probability", g.Probability, d); err != nil {
		return err
	}
	return validateMatrix("confounded", g.Confounded, d)
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }

func validateMatrix(what string, matrix [][]float64, d int) error {
	if matrix == nil {
		return nil
	}
	if len(matrix) != d {
		return fmt.Errorf("the %s matrix has %d rows for %d variables", what, len(matrix), d)
	}
	for i, row := range matrix {
		if len(row) != d {
			return fmt.Errorf("row %d of the %s matrix has %d entries for %d variables", i+1, what, len(row), d)
		}
		if slices.ContainsFunc(row, func(p float64) bool { return !isProbability(p) }) {
			return fmt.Errorf("row %d of the %s matrix has an entry outside 0 to 1", i+1, what)
		}
	}
	return nil
}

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
	return g.moved(columns, position), nil
}

// moved returns g over other names, with variable v at position[v].
func (g *Graph) moved(names []string, position []int) *Graph {
	move := func(matrix [][]float64) [][]float64 {
		if matrix == nil {
			return nil
		}
		moved := squareMatrix(len(names))
		for i, row := range matrix {
			for j, p := range row {
				moved[position[i]][position[j]] = p
			}
		}
		return moved
	}
	moved := &Graph{Variables: slices.Clone(names), Edges: slices.Clone(g.Edges), Probability: move(g.Probability), Confounded: move(g.Confounded)}
	for e := range moved.Edges {
		edge := &moved.Edges[e]
		edge.From, edge.To = position[edge.From], position[edge.To]
	}
	return moved
}

func squareMatrix(d int) [][]float64 {
	backing := make([]float64, d*d)
	rows := make([][]float64, d)
	for i := range rows {
		rows[i] = backing[i*d : (i+1)*d : (i+1)*d]
	}
	return rows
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
