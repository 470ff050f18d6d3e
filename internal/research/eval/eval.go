// Package eval scores a discovery method on cases whose graph, or part of whose causal order, is known.
package eval

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// Options say which method to score, and what to withhold from it.
type Options struct {
	Discover etio.DiscoverOptions
	// RemoveCells is the share of cells to blank at random.
	RemoveCells float64
	// IgnoreExperiments hides the rows' conditions and targets.
	IgnoreExperiments bool
	// Time and Unit name those columns of cases that are series, where they are not "t" and "unit".
	Time, Unit string
}

// Run scores one case. The method sees its columns shuffled and, unless it is to use names, renamed,
// since their order and names often give the answer away.
func Run(ctx context.Context, c Case, options Options) (Score, error) {
	t, compare, err := c.read(ctx, options)
	if err != nil {
		return Score{}, err
	}
	name := fnv.New64a()
	name.Write([]byte(filepath.Base(c.Folder)))
	disguised, place := disguise(t, options, rand.New(rand.NewPCG(options.Discover.Seed, name.Sum64())))

	started := time.Now()
	found, err := etio.Discover(ctx, disguised, options.Discover)
	if err != nil {
		return Score{}, fmt.Errorf("%s: %w", c.Folder, err)
	}
	seconds := time.Since(started).Seconds()
	score := compare(restore(found.Graph, t.Names(), place))
	score.Seconds = seconds
	return score, nil
}

// read returns the case's table, and what scores a graph over its columns.
func (c Case) read(ctx context.Context, options Options) (*table.Table, func(*graph.Graph) Score, error) {
	if options.Time == "" && options.Unit != "" || options.Time != "" && c.Partial != nil {
		return nil, nil, errors.New("`unit` goes with `time`, and both only with cases whose whole graph is known")
	}
	if c.Partial != nil {
		partial, err := c.Partial.Read(ctx)
		if err != nil {
			return nil, nil, err
		}
		return partial.Table, func(found *graph.Graph) Score { return Score{Order: compareOrder(found, partial)} }, nil
	}
	read := sim.ReadCase
	if options.Time != "" {
		read = func(folder string) (*sim.Case, error) { return sim.ReadSeries(folder, options.Time, options.Unit) }
	}
	whole, err := read(c.Folder)
	if err != nil {
		return nil, nil, err
	}
	return whole.Table, func(found *graph.Graph) Score { return Compare(found, whole.Truth) }, nil
}

// disguise returns the table that the method sees, in which column i has moved to place[i].
func disguise(original *table.Table, options Options, random *rand.Rand) (t *table.Table, place []int) {
	place = random.Perm(len(original.Columns))
	t = &table.Table{Columns: make([]table.Column, len(place)), Design: original.Design}
	if !options.IgnoreExperiments {
		t.Condition, t.Conditions = original.Condition, original.Conditions
	}
	for i, column := range original.Columns {
		if !options.Discover.UseNames {
			column.Name = fmt.Sprintf("v%d", place[i]+1)
		}
		if options.IgnoreExperiments {
			column.Intervened = nil
		}
		if options.RemoveCells > 0 {
			column.Values = slices.Clone(column.Values)
			for row := range column.Values {
				if random.Float64() < options.RemoveCells {
					column.Values[row] = math.NaN()
				}
			}
		}
		t.Columns[place[i]] = column
	}
	return t, place
}

// restore takes the disguise off a graph.
func restore(found *graph.Graph, names []string, place []int) *graph.Graph {
	moveBack := func(moved [][]float64) [][]float64 {
		if moved == nil {
			return nil
		}
		matrix := make([][]float64, len(place))
		for i := range place {
			for j := range place {
				matrix[i] = append(matrix[i], moved[place[i]][place[j]])
			}
		}
		return matrix
	}
	restored := &graph.Graph{Variables: names, Probability: moveBack(found.Probability), Confounded: moveBack(found.Confounded), Summary: moveBack(found.Summary)}
	for _, edge := range found.Lagged {
		edge.From, edge.To = slices.Index(place, edge.From), slices.Index(place, edge.To)
		restored.Lagged = append(restored.Lagged, edge)
	}
	for _, edge := range found.Edges {
		edge.From, edge.To = slices.Index(place, edge.From), slices.Index(place, edge.To)
		restored.Edges = append(restored.Edges, edge)
	}
	return restored
}
