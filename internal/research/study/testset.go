package study

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// testSet is numbered tables with known graphs. Every method meets the same ones.
type testSet struct {
	// key stands for the tables' content.
	key string
	// count is 0 where any number can be drawn.
	count int
	draw  func(index int) (*sim.Case, error)
}

func simulatedTests(prior *sim.Prior, rows int, seed uint64) (testSet, error) {
	identity, err := identify(prior)
	key := shard.FileName("simulated", fmt.Sprintln(identity, rows, seed))
	return testSet{key: key, draw: func(index int) (*sim.Case, error) {
		return prior.Draw(seedOf(key, index), sim.Size{Rows: rows})
	}}, err
}

// realPairs cuts every unconfounded edge out of the cases under root. Each pair gets its columns
// in random order, and at most that many rows.
func realPairs(root string, rows int, seed uint64) (testSet, error) {
	var pairs []*sim.Case
	var files []string
	if _, err := os.Stat(root); err != nil {
		return testSet{}, fmt.Errorf("there is no folder %s", root)
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "truth.csv" {
			return err
		}
		folder := filepath.Join(root, filepath.Dir(path))
		whole, err := sim.ReadCase(folder)
		if err != nil {
			return err
		}
		files = append(files, filepath.Join(folder, "data.csv"), filepath.Join(folder, "truth.csv"))
		for _, edge := range unconfounded(whole.Truth) {
			rng := rand.New(rand.NewPCG(seed, seedOf(path, len(pairs))))
			pairs = append(pairs, cutPair(whole.Table, edge, rows, rng))
		}
		return nil
	})
	if err == nil && len(pairs) == 0 {
		err = fmt.Errorf("%s holds no case with an unconfounded edge; a case is a folder with data.csv and truth.csv", root)
	}
	key := shard.FileName("real", fmt.Sprintln(shard.DigestFiles(files...), rows, seed))
	return testSet{key, len(pairs), func(index int) (*sim.Case, error) { return pairs[index], nil }}, err
}

// unconfounded returns the edges whose ends have no common cause: no ancestor of the cause reaches
// the effect by a path that avoids the cause.
func unconfounded(g *graph.Graph) []graph.Edge {
	return slices.DeleteFunc(slices.Clone(g.Edges), func(edge graph.Edge) bool {
		cut := graph.Graph{Variables: g.Variables, Edges: slices.DeleteFunc(slices.Clone(g.Edges), func(e graph.Edge) bool { return e.From == edge.From })}
		ofCause, ofEffect := cut.Ancestors(edge.From), cut.Ancestors(edge.To)
		for v := range g.Variables {
			if ofCause[v] && ofEffect[v] {
				return true
			}
		}
		return false
	})
}

func cutPair(whole *table.Table, edge graph.Edge, rows int, rng *rand.Rand) *sim.Case {
	kept := rng.Perm(whole.Rows())[:min(rows, whole.Rows())]
	cause := rng.IntN(2)
	pair := &table.Table{Columns: make([]table.Column, 2)}
	for place, source := range [...]int{edge.From, edge.To} {
		column := whole.Columns[source]
		values := make([]float64, len(kept))
		for i, row := range kept {
			values[i] = column.Values[row]
		}
		// The paper gives every method plain numbers, binary columns too.
		pair.Columns[place^cause] = table.Column{Name: column.Name, Values: values}
	}
	truth := &graph.Graph{Variables: pair.Names(), Edges: []graph.Edge{{From: cause, To: 1 - cause, Probability: 1, Decided: true}}}
	return &sim.Case{Table: pair, Truth: truth}
}
