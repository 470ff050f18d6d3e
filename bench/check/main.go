// Check measures how often etio.Check contradicts true graphs, shuffled ones, and true ones that
// lack an edge.
//
//	go run ./bench/check [-tables 20] [-variables 20] [-rows 1000] PRIOR|FOLDER…
//
// A folder holds case folders; from a prior, tables are drawn afresh.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
)

func main() {
	var size sim.Size
	tables := flag.Int("tables", 20, "tables to draw from each prior")
	seed := flag.Uint64("seed", 0, "seed of the first table")
	flag.IntVar(&size.Variables, "variables", 20, "columns of a drawn table")
	flag.IntVar(&size.Rows, "rows", 1000, "rows of a drawn table")
	flag.Parse()

	fmt.Println("| Source | Tables | True | Shuffled | One edge removed |\n|---|---|---|---|---|")
	for _, source := range flag.Args() {
		cases, err := load(source, *tables, *seed, size)
		if err != nil {
			log.Fatal(err)
		}
		var contradicted [3]int
		for i, c := range cases {
			for kind, g := range variants(c.Truth, rand.New(rand.NewPCG(*seed, uint64(i)))) {
				result, err := etio.Check(context.Background(), c.Table, g, etio.CheckOptions{})
				if err != nil {
					log.Fatal(err)
				}
				if result.Verdict == etio.Contradicted {
					contradicted[kind]++
				}
			}
		}
		fmt.Printf("| %s | %d | %d | %d | %d |\n", filepath.Base(source), len(cases), contradicted[0], contradicted[1], contradicted[2])
	}
}

func load(source string, tables int, seed uint64, size sim.Size) ([]*sim.Case, error) {
	var cases []*sim.Case
	files, _ := filepath.Glob(filepath.Join(source, "*", "truth.csv"))
	for _, file := range files {
		c, err := sim.ReadCase(filepath.Dir(file))
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	if cases != nil {
		return cases, nil
	}
	prior, err := sim.Load(source)
	if err != nil {
		return nil, err
	}
	for i := range uint64(tables) {
		c, err := prior.Draw(seed+i, size)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// variants returns the truth, the truth with its names shuffled, and the truth less one edge.
func variants(truth *graph.Graph, random *rand.Rand) [3]*graph.Graph {
	shuffled, thinned := *truth, *truth
	shuffled.Variables = slices.Clone(truth.Variables)
	random.Shuffle(len(shuffled.Variables), func(i, j int) {
		shuffled.Variables[i], shuffled.Variables[j] = shuffled.Variables[j], shuffled.Variables[i]
	})
	if len(truth.Edges) > 0 {
		e := random.IntN(len(truth.Edges))
		thinned.Edges = slices.Delete(slices.Clone(truth.Edges), e, e+1)
	}
	return [3]*graph.Graph{truth, &shuffled, &thinned}
}
