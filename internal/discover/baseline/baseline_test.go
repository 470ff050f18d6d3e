package baseline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/sim"
)

func simulate(t testing.TB, text string, seed uint64, size sim.Size) (columns [][]float64, parents [][]int) {
	t.Helper()
	prior, err := sim.Parse([]byte("format: 1\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	c, err := prior.Draw(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	for _, column := range c.Table.Columns {
		columns = append(columns, column.Values)
	}
	return columns, c.Truth.Parents()
}

func discover(t testing.TB, name string, columns [][]float64, allowed func(from, to int) bool) [][]int {
	t.Helper()
	method, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	parents, err := method(t.Context(), columns, allowed, 1)
	if err != nil {
		t.Fatal(err)
	}
	built := noPaths(len(columns))
	for child, own := range parents {
		for _, parent := range own {
			if built[child][parent] {
				t.Fatalf("%s gave the cyclic %v", name, parents)
			}
			built.add(parent, child)
		}
	}
	return parents
}

const sparse = "\ngraphs: {kind: erdos-renyi, edges: 1.2}"

func TestEachMethodFindsGraphsThatMeetItsAssumptions(t *testing.T) {
	const additiveGaussian = "mechanisms: additive\ncurves: {kind: spline, cycles: [1, 2]}" + sparse
	for _, test := range []struct {
		method, prior string
		tables        uint64
		size          sim.Size
		leastF1       float64
	}{
		{"lingam", "base: pair-linear", 40, sim.Size{}, 0.95},
		{"lingam", "noises: [uniform, laplace, exponential]" + sparse, 4, sim.Size{Variables: 10}, 0.95},
		{"cam", "base: pair-gp\nnoises: gaussian", 40, sim.Size{}, 0.95},
		{"cam", additiveGaussian, 4, sim.Size{Variables: 8}, 0.9},
		{"cam", additiveGaussian, 1, sim.Size{Variables: 24}, 0.9},
		{"nogam", "base: pair-gp", 20, sim.Size{}, 0.85},
		{"nogam", "base: pair-gp\nrows: 3000", 4, sim.Size{}, 0.75},
		{"nogam", "base: gp-gauss" + sparse, 4, sim.Size{Variables: 5, Rows: 600}, 0.75},
		{"grandag", "base: pair-gp\nnoises: gaussian", 12, sim.Size{}, 0.9},
		{"grandag", "base: gp-gauss" + sparse, 3, sim.Size{Variables: 5}, 0.8},
	} {
		var right, claimedOrTrue float64
		for seed := range test.tables {
			columns, truth := simulate(t, test.prior, seed, test.size)
			for child, found := range discover(t, test.method, columns, nil) {
				claimedOrTrue += float64(len(found) + len(truth[child]))
				for _, parent := range found {
					if slices.Contains(truth[child], parent) {
						right++
					}
				}
			}
		}
		if f1 := 2 * right / claimedOrTrue; f1 < test.leastF1 {
			t.Errorf("%s on %q: F1 %.2f, want at least %.2f", test.method, test.prior, f1, test.leastF1)
		}
	}
}

func TestIndependentColumnsGetNoEdge(t *testing.T) {
	columns, _ := simulate(t, "base: pair-independent", 1, sim.Size{Variables: 3, Rows: 500})
	for _, name := range Names() {
		if parents := discover(t, name, columns, nil); len(slices.Concat(parents...)) > 0 {
			t.Errorf("%s found %v", name, parents)
		}
	}
}

func TestForbiddenEdgesSteerTheSearch(t *testing.T) {
	columns, _ := simulate(t, "shuffle: false\nnoises: uniform\nmechanisms: additive\ncurves: sigmoid\nnoise_scale: 0.5\n"+
		"nodes: [{name: a}, {name: b, parents: a}, {name: c, parents: b}]", 1, sim.Size{Rows: 400})
	for _, name := range Names() {
		// Merely deleting the forbidden edges from the free answer would leave none.
		backwards := discover(t, name, columns, func(from, to int) bool { return from > to })
		if !slices.Contains(backwards[0], 1) || !slices.Contains(backwards[1], 2) || backwards[2] != nil {
			t.Errorf("%s, backwards only: %v", name, backwards)
		}
		if none := discover(t, name, columns, func(_, _ int) bool { return false }); len(slices.Concat(none...)) > 0 {
			t.Errorf("%s, nothing allowed: %v", name, none)
		}
	}
}

func TestAwkwardColumnsAreNoObstacle(t *testing.T) {
	columns, _ := simulate(t, "base: pair-linear\ncoarsening: {columns: 0.5, levels: 2}", 1, sim.Size{Variables: 3, Rows: 40})
	huge := slices.Clone(columns[0])
	for i := range huge {
		huge[i] *= 1e300
	}
	columns = append(columns, slices.Repeat([]float64{0.1}, 40), huge)
	for _, name := range Names() {
		parents := discover(t, name, columns, nil)
		if parents[3] != nil || slices.Contains(slices.Concat(parents...), 3) {
			t.Errorf("%s linked the constant: %v", name, parents)
		}
		if !slices.Contains(parents[4], 0) && !slices.Contains(parents[0], 4) {
			t.Errorf("%s did not link the copies: %v", name, parents)
		}
	}
}

func TestAnswersDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	columns, _ := simulate(t, "base: nn-mixed", 1, sim.Size{Variables: 4, Rows: 150})
	for _, name := range Names() {
		runtime.GOMAXPROCS(1)
		alone := fmt.Sprint(discover(t, name, columns, nil))
		runtime.GOMAXPROCS(3)
		if together := fmt.Sprint(discover(t, name, columns, nil)); together != alone {
			t.Errorf("%s: %s on three threads, %s on one", name, together, alone)
		}
	}
}

func TestUnusableInputIsRefused(t *testing.T) {
	columns, _ := simulate(t, "base: pair-linear", 1, sim.Size{Rows: 30})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range Names() {
		method, _ := Named(name)
		for want, bad := range map[string][][]float64{
			"column 2 has 20 rows":   {columns[0], columns[1][:20]},
			"need 10 rows":           {columns[0][:5], columns[1][:5]},
			"column 2 has a missing": {columns[0], append(columns[1][:29:29], math.NaN())},
		} {
			if _, err := method(t.Context(), bad, nil, 1); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
		if _, err := method(cancelled, columns, nil, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: %v", name, err)
		}
	}
}

func BenchmarkMethods(b *testing.B) {
	for _, size := range []sim.Size{{Variables: 2, Rows: 1500}, {Variables: 10, Rows: 1000}} {
		columns, _ := simulate(b, "base: gp-gauss", 1, size)
		for _, name := range Names() {
			b.Run(fmt.Sprintf("%s/%dx%d", name, size.Rows, size.Variables), func(b *testing.B) {
				for b.Loop() {
					discover(b, name, columns, nil)
				}
			})
		}
	}
}
