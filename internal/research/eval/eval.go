// Package eval scores a discovery method on cases whose graph is known.
package eval

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"os"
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
}

// Run scores one case. The method sees its columns shuffled and renamed, since their order and names
// often give the answer away.
func Run(ctx context.Context, folder string, options Options) (Score, error) {
	if _, err := os.Stat(filepath.Join(folder, "forbidden.csv")); err == nil {
		return Score{}, fmt.Errorf("%s has a forbidden.csv, so its truth is partial, and an edge that it lacks cannot be scored as false", folder)
	}
	c, err := sim.ReadCase(folder)
	if err != nil {
		return Score{}, err
	}
	name := fnv.New64a()
	name.Write([]byte(filepath.Base(folder)))
	disguised, truth := disguise(c, options, rand.New(rand.NewPCG(options.Discover.Seed, name.Sum64())))

	started := time.Now()
	found, err := etio.Discover(ctx, disguised, options.Discover)
	if err != nil {
		return Score{}, fmt.Errorf("%s: %w", folder, err)
	}
	seconds := time.Since(started).Seconds()
	score := Compare(found.Graph, truth)
	score.Seconds = seconds
	return score, nil
}

func disguise(c *sim.Case, options Options, random *rand.Rand) (*table.Table, *graph.Graph) {
	place := random.Perm(len(c.Table.Columns))
	t := &table.Table{Columns: make([]table.Column, len(place))}
	if !options.IgnoreExperiments {
		t.Condition, t.Conditions = c.Table.Condition, c.Table.Conditions
	}
	for i, column := range c.Table.Columns {
		column.Name = fmt.Sprintf("v%d", place[i]+1)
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
	truth := &graph.Graph{Variables: t.Names()}
	for _, edge := range c.Truth.Edges {
		edge.From, edge.To = place[edge.From], place[edge.To]
		truth.Edges = append(truth.Edges, edge)
	}
	return t, truth
}
