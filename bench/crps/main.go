// Crps scores how well mechanisms that were fitted to a few rows of a real table foresee its other rows.
//
//	go run ./bench/crps [-rows 50] [-validation] [-seed 1] FOLDER
//
// FOLDER holds partly labelled cases. Each numeric column is predicted from its parents in the graph that is
// discovered on the whole table.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

const heldOutRows, draws, columnsPerTable = 40, 100, 4

// The first is what the others are compared with.
var mechanisms = []string{"kernel", "auto"}

func main() {
	rows := flag.Int("rows", 50, "rows to fit")
	validation := flag.Bool("validation", false, "only the families that training holds out")
	seed := flag.Uint64("seed", 1, "chooses the columns and the rows")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *rows, *validation, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string, rows int, validation bool, seed uint64) error {
	entries, err := labelled.Find(folder)
	if err != nil {
		return err
	}
	if validation {
		_, entries = labelled.Split(entries)
	}
	logRatios, fitting := make([][]float64, len(mechanisms)), make([]time.Duration, len(mechanisms))
	for i, entry := range entries {
		families, err := familiesOf(ctx, entry.Files()[0], rows, rand.New(rand.NewPCG(seed, uint64(i))))
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Folder, err)
		}
		for _, family := range families {
			scores := make([]float64, len(mechanisms))
			for m, name := range mechanisms {
				if scores[m], err = score(ctx, family, rows, name, &fitting[m]); err != nil {
					return fmt.Errorf("%s: %w", entry.Folder, err)
				}
			}
			for m := range scores {
				if slices.Min(scores) > 0 {
					logRatios[m] = append(logRatios[m], math.Log(scores[m]/scores[0]))
				}
			}
		}
	}
	for m, name := range mechanisms {
		mean, deviation := stat.MeanStdDev(logRatios[m], nil)
		count := len(logRatios[m])
		fmt.Printf("%-8s CRPS over that of %s %.3f ± %.3f (median %.3f) on %d columns, %v a fit\n", name, mechanisms[0], math.Exp(mean),
			deviation/math.Sqrt(float64(count)), math.Exp(slices.Sorted(slices.Values(logRatios[m]))[count/2]), count, (fitting[m] / time.Duration(count)).Round(10*time.Microsecond))
	}
	return nil
}

// familiesOf returns some tables with a numeric column and then its parents: so many rows to fit, and then those held out.
func familiesOf(ctx context.Context, path string, rows int, random *rand.Rand) ([]*table.Table, error) {
	whole, err := table.ReadFile(ctx, path, table.Options{})
	if err != nil || whole.Rows() < rows+heldOutRows {
		return nil, err
	}
	found, err := etio.Discover(ctx, whole, etio.DiscoverOptions{})
	if err != nil {
		return nil, err
	}
	var families []*table.Table
	parents := found.Graph.Parents()
	for _, child := range random.Perm(len(parents)) {
		kind := whole.Columns[child].Kind
		if len(parents[child]) == 0 || kind != table.Continuous && kind != table.Count || len(families) == columnsPerTable {
			continue
		}
		family := &table.Table{Columns: linalg.Pick(whole.Columns, append([]int{child}, parents[child]...))}
		complete := slices.DeleteFunc(random.Perm(whole.Rows()), func(row int) bool {
			return slices.ContainsFunc(family.Columns, func(c table.Column) bool { return math.IsNaN(c.Values[row]) })
		})
		if len(complete) < rows+heldOutRows {
			continue
		}
		fitted := family.Select(complete[:rows])
		heldOut := slices.DeleteFunc(complete[rows:], func(row int) bool { return hasNewLevel(family, row, fitted) })
		if len(heldOut) >= heldOutRows && !slices.ContainsFunc(fitted.Columns, isConstant) {
			families = append(families, family.Select(slices.Concat(complete[:rows], heldOut[:heldOutRows])))
		}
	}
	return families, nil
}

func isConstant(c table.Column) bool { return slices.Min(c.Values) == slices.Max(c.Values) }

// hasNewLevel reports whether a row's discrete parents hold a level that no fitted row has.
func hasNewLevel(family *table.Table, row int, fitted *table.Table) bool {
	for i, c := range family.Columns {
		if c.Kind != table.Continuous && c.Kind != table.Count && !slices.Contains(fitted.Columns[i].Values, c.Values[row]) {
			return true
		}
	}
	return false
}

// score fits the first rows, and returns the mean CRPS of the others.
func score(ctx context.Context, family *table.Table, rows int, mechanisms string, fitting *time.Duration) (float64, error) {
	g := &graph.Graph{Variables: family.Names()}
	for parent := 1; parent < len(family.Columns); parent++ {
		g.Edges = append(g.Edges, graph.Edge{From: parent, To: 0, Probability: 1, Decided: true})
	}
	start := usage.Now().CPU
	model, err := etio.Fit(ctx, family.Select(linalg.Sequence(rows)), etio.FitOptions{Graph: g, Mechanisms: mechanisms})
	if err != nil {
		return 0, err
	}
	*fitting += usage.Now().CPU - start
	total := 0.0
	for row := rows; row < family.Rows(); row++ {
		sampled, err := model.Sample(ctx, etio.SampleOptions{Rows: draws, Do: parentsAt(family, row), Seed: uint64(row)})
		if err != nil {
			return 0, err
		}
		total += crps(sampled.Columns[0].Values, family.Columns[0].Values[row])
	}
	return total / heldOutRows, nil
}

func parentsAt(family *table.Table, row int) (do []etio.Intervention) {
	for _, parent := range family.Columns[1:] {
		value := etio.Value{Number: parent.Values[row]}
		if parent.Levels != nil {
			value = etio.Value{Label: parent.Levels[int(parent.Values[row])]}
		}
		do = append(do, etio.Intervention{Column: parent.Name, Value: value})
	}
	return do
}

// crps is E|X − y| − E|X − X′|/2, without bias for independent draws of X (Gneiting and Raftery 2007).
func crps(sample []float64, y float64) (score float64) {
	n := float64(len(sample))
	for rank, x := range slices.Sorted(slices.Values(sample)) {
		score += math.Abs(x-y)/n - (2*float64(rank)+1-n)*x/(n*(n-1))
	}
	return score
}
