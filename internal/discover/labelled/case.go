package labelled

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio/table"
)

// Case is a table with what is known of its causal order.
type Case struct {
	Entry
	Table *table.Table
	// Forbidden[i][j] says that column i cannot cause column j. Known[i][j] says that it does.
	Forbidden, Known [][]bool
	// Randomized marks the columns that were assigned at random, and so have no cause, hidden or not.
	Randomized []bool
}

// Before reports whether column i is known to come before column j, so that a link between them, if
// there is one, is i → j. It is false both ways for an unknown pair, and for one forbidden both ways.
func (c *Case) Before(i, j int) bool {
	return c.Known[i][j] || c.Forbidden[j][i] && !c.Forbidden[i][j]
}

// Read reads the case's table and labels. A column that they name is never set aside.
func (e Entry) Read(ctx context.Context) (*Case, error) {
	forbidden, known, err := e.readLabels(ctx)
	if err != nil {
		return nil, err
	}
	keep := slices.Concat(forbidden.from, forbidden.to, known.from, known.to, e.randomized)
	t, err := table.ReadFile(ctx, filepath.Join(e.Folder, dataFile), table.Options{Keep: keep})
	if err != nil {
		return nil, err
	}
	c := &Case{Entry: e, Table: t, Randomized: make([]bool, len(t.Columns))}
	// labels.jsonl describes the source, so it may name columns that the case has left out.
	for i, column := range t.Columns {
		c.Randomized[i] = slices.Contains(e.randomized, column.Name)
	}
	c.Forbidden, err = forbidden.matrix(t)
	if err != nil {
		return nil, err
	}
	c.Known, err = known.matrix(t)
	if err != nil {
		return nil, err
	}
	if err := c.checkOrder(); err != nil {
		return nil, fmt.Errorf("%s: %w", e.Folder, err)
	}
	return c, nil
}

// Order returns the pairs of names for which [Case.Before] holds, without reading the table.
func (e Entry) Order(ctx context.Context) ([][2]string, error) {
	forbidden, known, err := e.readLabels(ctx)
	if err != nil {
		return nil, err
	}
	isForbidden := map[[2]string]bool{}
	for row, from := range forbidden.from {
		isForbidden[[2]string{from, forbidden.to[row]}] = true
	}
	var order [][2]string
	for row, from := range known.from {
		order = append(order, [2]string{from, known.to[row]})
	}
	for row, later := range forbidden.from {
		pair := [2]string{forbidden.to[row], later}
		if !isForbidden[pair] {
			order = append(order, pair)
		}
	}
	slices.SortFunc(order, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(order), nil
}

func (e Entry) readLabels(ctx context.Context) (forbidden, known pairs, err error) {
	forbidden, err = readPairs(ctx, filepath.Join(e.Folder, forbiddenFile))
	if err == nil {
		known, err = readPairs(ctx, filepath.Join(e.Folder, truthFile))
	}
	return forbidden, known, err
}

// checkOrder refuses labels that contradict each other.
func (c *Case) checkOrder() error {
	names := c.Table.Names()
	finished := make([]bool, len(names))
	var visit func(path []int) error
	visit = func(path []int) error {
		from := path[len(path)-1]
		for to := range names {
			if c.Known[from][to] && c.Forbidden[from][to] {
				return fmt.Errorf("%q → %q is both known and forbidden", names[from], names[to])
			}
			if !c.Before(from, to) || finished[to] {
				continue
			}
			start := slices.Index(path, to)
			if start >= 0 {
				var circle []string
				for _, column := range append(path[start:], to) {
					circle = append(circle, names[column])
				}
				return fmt.Errorf("the order goes in a circle: %s", strings.Join(circle, " before "))
			}
			if err := visit(append(path, to)); err != nil {
				return err
			}
		}
		finished[from] = true
		return nil
	}
	for first := range names {
		if err := visit([]int{first}); err != nil {
			return err
		}
	}
	return nil
}

// pairs is a file of lines from,to.
type pairs struct {
	path     string
	from, to []string
}

// readPairs takes a file that does not exist for an empty one. A graph reader would not do, since
// a pair may be forbidden both ways.
func readPairs(ctx context.Context, path string) (pairs, error) {
	found := pairs{path: path}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	// With the header read as a row, a file that has nothing else is still a table.
	t, err := table.ReadFile(ctx, path, table.Options{
		Header: table.HeaderAbsent, Columns: []string{"V1", "V2"}, NotMissing: []string{"NA"},
		Types: map[string]table.Kind{"V1": table.Categorical, "V2": table.Categorical},
	})
	if err != nil {
		return found, fmt.Errorf("want two columns, from and to: %w", err)
	}
	from, to := cells(t.Columns[0]), cells(t.Columns[1])
	if !strings.EqualFold(from[0], "from") || !strings.EqualFold(to[0], "to") {
		return found, fmt.Errorf("%s must start with the header from,to", path)
	}
	found.from, found.to = from[1:], to[1:]
	return found, nil
}

func cells(column table.Column) []string {
	texts := make([]string, len(column.Values))
	for row, level := range column.Values {
		if !math.IsNaN(level) {
			texts[row] = column.Levels[int(level)]
		}
	}
	return texts
}

func (p pairs) matrix(t *table.Table) ([][]bool, error) {
	listed := make([][]bool, len(t.Columns))
	for i := range listed {
		listed[i] = make([]bool, len(t.Columns))
	}
	for row := range p.from {
		if p.from[row] == "" || p.to[row] == "" {
			return nil, fmt.Errorf("%s: pair %d lacks a name", p.path, row+1)
		}
		from, fromErr := t.Index(p.from[row])
		to, toErr := t.Index(p.to[row])
		if err := errors.Join(fromErr, toErr); err != nil {
			return nil, fmt.Errorf("%s: %w", p.path, err)
		}
		if from == to {
			return nil, fmt.Errorf("%s: %q is paired with itself", p.path, p.from[row])
		}
		listed[from][to] = true
	}
	return listed, nil
}
