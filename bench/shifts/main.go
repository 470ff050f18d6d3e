// Command shifts measures etio.Compare on simulated systems in which known mechanisms change. The true
// shares are exact Shapley values, simulated with 30,000 rows.
//
//	go run ./bench/shifts
//	go run ./bench/shifts -write FOLDER    # one case of each kind, for bench/dowhy_change.py
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/table"
)

const columns, outcome = 8, 7

// system has an edge from each column to a later one, so all can reach the last, which is the outcome.
type system struct {
	weights [columns][columns]float64
	curved  bool
	// The changed columns move by their shift, and their weights are multiplied by their gain.
	changed       []int
	shifts, gains []float64
}

func drawSystem(random *rand.Rand, curved bool, changes int) system {
	s := system{curved: curved, changed: random.Perm(columns)[:changes]}
	for cause := range outcome {
		for range 1 + random.IntN(2) {
			s.weights[cause][cause+1+random.IntN(outcome-cause)] = 0.4 + 0.5*random.Float64()
		}
	}
	for range changes {
		s.shifts, s.gains = append(s.shifts, 0.7+random.Float64()), append(s.gains, 1+0.5*float64(random.IntN(2)))
	}
	return s
}

// sample applies the changes whose bits are set.
func (s system) sample(random *rand.Rand, rows int, applied uint) [][]float64 {
	values := make([][]float64, columns)
	for effect := range columns {
		shift, gain := 0.0, 1.0
		change := slices.Index(s.changed, effect)
		if change >= 0 && applied>>change&1 == 1 {
			shift, gain = s.shifts[change], s.gains[change]
		}
		values[effect] = make([]float64, rows)
		for row := range rows {
			value := 0.5 + shift + random.NormFloat64()
			for cause := range effect {
				if s.weights[cause][effect] != 0 {
					value += gain * s.weights[cause][effect] * s.bend(values[cause][row], cause)
				}
			}
			values[effect][row] = value
		}
	}
	return values
}

func (s system) bend(x float64, cause int) float64 {
	switch {
	case !s.curved:
		return x
	case cause%3 == 0:
		return 2 * math.Tanh(x/2)
	case cause%3 == 1:
		return math.Log1p(math.Exp(2*x)) / 2
	}
	return x + math.Sin(x)
}

func (s system) trueShares() [columns]float64 {
	changes := len(s.changed)
	means := make([]float64, 1<<changes)
	for applied := range means {
		means[applied] = stat.Mean(s.sample(rand.New(rand.NewPCG(0, 0)), 30_000, uint(applied))[outcome], nil)
	}
	var shares [columns]float64
	for change, column := range s.changed {
		for applied := range means {
			if applied>>change&1 == 0 {
				weight := 1 / float64(changes*combin.Binomial(changes-1, bits.OnesCount(uint(applied))))
				shares[column] += weight * (means[applied|1<<change] - means[applied]) / (means[len(means)-1] - means[0])
			}
		}
	}
	return shares
}

func names() []string { return []string{"x0", "x1", "x2", "x3", "x4", "x5", "x6", "y"} }

func (s system) graph() *graph.Graph {
	g := &graph.Graph{Variables: names()}
	for cause, row := range s.weights {
		for effect, weight := range row {
			if weight != 0 {
				g.Edges = append(g.Edges, graph.Edge{From: cause, To: effect, Probability: 1, Decided: true})
			}
		}
	}
	return g
}

// tallies holds each measure's values.
type tallies map[string][]float64

func (t tallies) add(measure string, value float64) { t[measure] = append(t[measure], value) }

func (t tallies) count(measure string, holds bool) {
	if holds {
		t.add(measure, 1)
	} else {
		t.add(measure, 0)
	}
}

func (t tallies) score(s system, found *etio.Comparison) {
	t.count("changed", found.Changed)
	if len(s.changed) == 0 {
		return
	}
	truth := s.trueShares()
	t.count("top 1", slices.Contains(s.changed, slices.Index(names(), found.Causes[0].Variable)))
	for _, change := range append(found.Causes, *found.Outcome) {
		column := slices.Index(names(), change.Variable)
		kind := "unchanged"
		if slices.Contains(s.changed, column) {
			kind = "shifted"
		}
		t.count(kind+": flagged", change.Changed)
		t.count("shares given", change.Share != nil)
		if change.Share != nil {
			t.add(kind+": error", math.Abs(*change.Share-truth[column]))
			t.count(kind+": covered", *change.Low <= truth[column] && truth[column] <= *change.High)
		}
	}
}

func write(folder string, s system, before, after *table.Table) error {
	shares := map[string]float64{}
	for column, share := range s.trueShares() {
		shares[names()[column]] = share
	}
	return errors.Join(os.MkdirAll(folder, 0o777),
		atomicfile.Write(filepath.Join(folder, "before.csv"), before.WriteCSV),
		atomicfile.Write(filepath.Join(folder, "after.csv"), after.WriteCSV),
		atomicfile.Write(filepath.Join(folder, "graph.csv"), func(w io.Writer) error { return s.graph().Write(w, "csv") }),
		atomicfile.Write(filepath.Join(folder, "shares.json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(shares) }))
}

func main() {
	systems := flag.Int("systems", 100, "of each kind")
	rows := flag.Int("rows", 1000, "in each window")
	changes := flag.Int("changes", 3, "mechanisms that change")
	graphs := flag.Bool("graphs", true, "give the true graph")
	folder := flag.String("write", "", "write the first case of each kind here, and measure nothing")
	flag.Parse()
	for stream, kind := range []string{"linear", "curved"} {
		random, results := rand.New(rand.NewPCG(1, uint64(stream))), tallies{}
		for range *systems {
			s := drawSystem(random, kind == "curved", *changes)
			before, beforeErr := table.New(names(), s.sample(random, *rows, 0))
			after, afterErr := table.New(names(), s.sample(random, *rows, math.MaxUint))
			check(errors.Join(beforeErr, afterErr))
			if *folder != "" {
				check(write(filepath.Join(*folder, kind), s, before, after))
				break
			}
			options := etio.CompareOptions{Outcome: etio.Outcome{Column: "y"}}
			if *graphs {
				options.Graph = s.graph()
			}
			found, err := etio.Compare(context.Background(), before, after, options)
			check(err)
			results.score(s, found)
		}
		for _, measure := range slices.Sorted(maps.Keys(results)) {
			fmt.Printf("%s  %-20s %.3f\n", kind, measure, stat.Mean(results[measure], nil))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
