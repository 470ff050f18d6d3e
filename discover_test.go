package etio_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/research/eval"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

type failer interface {
	Helper()
	Fatal(...any)
	Context() context.Context
}

func discovered(t failer, data *table.Table, options etio.DiscoverOptions) *graph.Graph {
	t.Helper()
	found, err := etio.Discover(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return found.Graph
}

func builtinPrior(t failer, name string) *sim.Prior {
	t.Helper()
	prior, err := sim.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return prior
}

func drawnCase(t failer, prior *sim.Prior, seed uint64, size sim.Size) *sim.Case {
	t.Helper()
	c, err := prior.Draw(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// gaussianTable has 1,000 rows of x0, x1, …, which equations turns from standard noise into values.
func gaussianTable(seed uint64, columns int, equations func(x []float64)) *table.Table {
	random, data, row := rand.New(rand.NewPCG(seed, 7)), &table.Table{}, make([]float64, columns)
	for i := range columns {
		data.Columns = append(data.Columns, table.Column{Name: fmt.Sprint("x", i)})
	}
	for range 1000 {
		for i := range row {
			row[i] = random.NormFloat64()
		}
		equations(row)
		for i, x := range row {
			data.Columns[i].Values = append(data.Columns[i].Values, x)
		}
	}
	return data
}

func chainOfThree(x []float64) { x[1] += x[0]; x[2] += 0.8 * x[1] }

func TestCausesThatActOnlyTogetherAreFound(t *testing.T) {
	for seed := range uint64(5) {
		// Neither x0 nor x1 alone moves the mean of x3.
		data := gaussianTable(seed, 12, func(x []float64) { x[3] += x[2] + 0.4*x[0]*x[1] })
		g := discovered(t, data, etio.DiscoverOptions{})
		if g.Probability[0][3] < 0.5 || g.Probability[1][3] < 0.5 || len(g.Edges) != 3 {
			t.Errorf("seed %d: edges %v", seed, g.Edges)
		}
	}
}

func TestAPowerLawDoesNotLinkItsFactors(t *testing.T) {
	for seed := range uint64(5) {
		// In the logarithms: x0 → x1, x0 → x2, x1 → x3, x2 → x3, x3 → x4.
		data := gaussianTable(seed, 5, func(x []float64) {
			x[1], x[2] = x[0]+0.5*x[1], x[0]+0.5*x[2]
			x[3] = x[1] + x[2] + 0.5*x[3]
			x[4] = 0.4*x[4] - 0.5*x[3]
			for i := range x {
				x[i] = math.Exp(0.5 * x[i])
			}
		})
		var links [][2]int
		for _, edge := range discovered(t, data, etio.DiscoverOptions{}).Edges {
			links = append(links, [2]int{min(edge.From, edge.To), max(edge.From, edge.To)})
		}
		slices.SortFunc(links, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
		if want := [][2]int{{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4}}; !slices.Equal(links, want) {
			t.Errorf("seed %d: links %v, want %v", seed, links, want)
		}
	}
}

func TestLinearGaussianPairsAreLinkedButUndecided(t *testing.T) {
	const pairs = 60
	prior, confidence, undecided := builtinPrior(t, "linear-gauss"), 0.0, 0
	for seed := range uint64(pairs) {
		c := drawnCase(t, prior, seed, sim.Size{Variables: 2})
		for retry := seed + 1000; len(c.Truth.Edges) == 0; retry += 1000 {
			c = drawnCase(t, prior, retry, sim.Size{Variables: 2})
		}
		g := discovered(t, c.Table, etio.DiscoverOptions{})
		if len(g.Edges) != 1 {
			t.Fatalf("seed %d: no edge: %v", seed, g.Probability)
		}
		pair := eval.Compare(g, c.Truth).Pair
		confidence += pair.Confidence / pairs
		if !pair.Decided {
			undecided++
		}
	}
	if confidence > 0.6 || undecided < 0.9*pairs {
		t.Errorf("mean confidence %.3f, and %d of %d undecided", confidence, undecided, pairs)
	}
}

func TestAChainIsUndecidedAndAColliderOriented(t *testing.T) {
	const tables = 20
	undecided, oriented := 0, 0
	for seed := range uint64(tables) {
		chain := discovered(t, gaussianTable(seed, 3, chainOfThree), etio.DiscoverOptions{})
		if len(chain.Edges) == 2 && !chain.Edges[0].Decided && !chain.Edges[1].Decided {
			undecided++
		}
		collider := discovered(t, gaussianTable(seed, 3, func(x []float64) { x[2] += x[0] - 0.8*x[1] }), etio.DiscoverOptions{})
		if len(collider.Edges) == 2 && !slices.ContainsFunc(collider.Edges, func(e graph.Edge) bool { return e.To != 2 || !e.Decided }) {
			oriented++
		}
	}
	if undecided < 0.9*tables || oriented < 0.9*tables {
		t.Errorf("of %d, %d chains are undecided and %d colliders oriented", tables, undecided, oriented)
	}
}

func TestNonlinearPairsAreOrientedRightly(t *testing.T) {
	const pairs = 100
	prior, right := builtinPrior(t, "gp-gauss"), 0
	for seed, seen := uint64(0), 0; seen < pairs; seed++ {
		if c := drawnCase(t, prior, seed, sim.Size{Variables: 2}); len(c.Truth.Edges) == 1 {
			seen++
			if pair := eval.Compare(discovered(t, c.Table, etio.DiscoverOptions{}), c.Truth).Pair; pair.Decided && pair.Correct == 1 {
				right++
			}
		}
	}
	if right < 0.9*pairs {
		t.Errorf("%d of %d pairs are decided and right", right, pairs)
	}
}

func TestIndependentColumnsRarelyGetAnEdge(t *testing.T) {
	edges := 0
	for seed := range uint64(30) {
		edges += len(discovered(t, gaussianTable(seed, 10, func([]float64) {}), etio.DiscoverOptions{}).Edges)
	}
	if edges >= 3 {
		t.Errorf("%d false edges in 30 tables", edges)
	}
}

func TestAccuracyOnFreshTables(t *testing.T) {
	for name, least := range map[string]float64{"synthetic": 0.85, "discrete": 0.7, "mixed": 0.7} {
		const tables = 16
		prior, f1 := builtinPrior(t, name), 0.0
		for seed := range uint64(tables) {
			c := drawnCase(t, prior, seed, sim.Size{Variables: 16, Rows: 2000})
			f1 += eval.Compare(discovered(t, c.Table, etio.DiscoverOptions{}), c.Truth).DirectedF1 / tables
		}
		if f1 < least {
			t.Errorf("%s: directed F1 %.3f, want %.2f", name, f1, least)
		}
	}
}

func TestOrderNamesAndUnitsDoNotMatter(t *testing.T) {
	prior := builtinPrior(t, "measurements")
	for seed := range 60 {
		example := rapid.Custom(func(t *rapid.T) [3]int {
			return [3]int{rapid.IntRange(2, 24).Draw(t, "columns"), rapid.IntRange(30, 400).Draw(t, "rows"), rapid.Int().Draw(t, "seed")}
		}).Example(seed)
		original := drawnCase(t, prior, uint64(example[2]), sim.Size{Variables: example[0], Rows: example[1]}).Table
		changed, place := disguised(original, rand.New(rand.NewPCG(uint64(seed), 0)))
		before, after := discovered(t, original, etio.DiscoverOptions{}), discovered(t, changed, etio.DiscoverOptions{})
		for i, row := range before.Probability {
			for j, p := range row {
				if q := after.Probability[place[i]][place[j]]; math.Abs(p-q) > 0.02 {
					t.Fatalf("seed %d: the probability of %d → %d went from %.3f to %.3f", seed, i, j, p, q)
				}
			}
		}
		for _, edge := range before.Edges {
			if edge.Decided && edge.Adjacent() > 0.52 && !slices.ContainsFunc(after.Edges, func(e graph.Edge) bool {
				return e.From == place[edge.From] && e.To == place[edge.To]
			}) {
				t.Fatalf("seed %d: the edge %+v is gone", seed, edge)
			}
		}
	}
}

// disguised shuffles rows and columns, renames the columns, and rescales and shifts continuous ones.
func disguised(original *table.Table, random *rand.Rand) (changed *table.Table, place []int) {
	place, rows := random.Perm(len(original.Columns)), random.Perm(original.Rows())
	changed = &table.Table{Columns: make([]table.Column, len(place)), Condition: picked(original.Condition, rows), Conditions: original.Conditions}
	for i, c := range original.Columns {
		c.Name, c.Values, c.Intervened = fmt.Sprint("renamed ", random.Int()), picked(c.Values, rows), picked(c.Intervened, rows)
		if c.Kind == table.Continuous {
			scale, shift := math.Pow(10, 18*random.Float64()-9), 1000*random.NormFloat64()
			for row, x := range c.Values {
				c.Values[row] = scale * (x + shift)
			}
		}
		changed.Columns[place[i]] = c
	}
	return changed, place
}

func picked[T float64 | bool | int](values []T, rows []int) (result []T) {
	for _, row := range rows[:len(values)] {
		result = append(result, values[row])
	}
	return result
}

func TestTheNumberOfCoresDoesNotMatter(t *testing.T) {
	data := drawnCase(t, builtinPrior(t, "mixed"), 1, sim.Size{Variables: 80, Rows: 300}).Table
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := discovered(t, data, etio.DiscoverOptions{})
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, discovered(t, data, etio.DiscoverOptions{})) {
		t.Error("five cores give another answer than one")
	}
}

func TestKnowledgeSteersOtherEdges(t *testing.T) {
	data := gaussianTable(1, 4, chainOfThree)
	g := discovered(t, data, etio.DiscoverOptions{Knowledge: &graph.Knowledge{
		Forbidden: []graph.Link{{From: "*", To: "x0"}}, Required: []graph.Link{{From: "x2", To: "x3"}},
	}})
	// Once x0 → x1 is settled, x2 → x1 would be a collider, which the data rules out.
	if p := g.Probability; p[1][0] != 0 || p[2][3] != 1 || p[0][1] < 0.9 || p[1][2] < 0.8 || len(g.Edges) != 3 {
		t.Errorf("probabilities %.2f", p)
	}
	everything := &graph.Knowledge{Forbidden: []graph.Link{{From: "*", To: "*"}}}
	if g := discovered(t, data, etio.DiscoverOptions{Knowledge: everything}); len(g.Edges) != 0 {
		t.Errorf("edges %v, though all are forbidden", g.Edges)
	}
}

func TestAnExperimentOrientsWhatObservationCannot(t *testing.T) {
	row := 0
	data := gaussianTable(1, 2, func(x []float64) {
		if row++; row%2 == 0 {
			x[0] = 1.5 + 0.5*x[0]
		}
		x[1] += x[0]
	})
	data.Columns[0].Intervened = slices.Repeat([]bool{false, true}, 500)
	if g := discovered(t, data, etio.DiscoverOptions{}); g.Probability[0][1] < 0.9 {
		t.Errorf("probabilities %.2f", g.Probability)
	}
}

func TestConstantsAndCopiesAreNamedAndTheRestAnalysed(t *testing.T) {
	found, err := etio.Discover(t.Context(), gaussianTable(1, 4, func(x []float64) { x[0], x[2] = 5, x[2]+x[1]; x[3] = 2 * x[2] }), etio.DiscoverOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if edges := found.Graph.Edges; len(found.Warnings) != 2 || len(edges) != 1 || min(edges[0].From, edges[0].To) != 1 {
		t.Errorf("edges %v, warnings %v", edges, found.Warnings)
	}
}

func TestAnUnfamiliarColumnIsNamedAndDoubted(t *testing.T) {
	data := gaussianTable(1, 3, func(x []float64) { x[1] = 0.4*x[1] + math.Tanh(2*x[0]); x[2] += x[1] })
	plain, err := etio.Discover(t.Context(), data, etio.DiscoverOptions{})
	if err != nil || len(plain.Warnings) != 0 {
		t.Fatalf("warnings %v, error %v", plain.Warnings, err)
	}
	for row := 0; row < data.Rows(); row += 20 {
		data.Columns[1].Values[row] = -999
	}
	coded, err := etio.Discover(t.Context(), data, etio.DiscoverOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if w := coded.Warnings; len(w) != 1 || w[0].Code != "unfamiliar-columns" || !slices.Equal(w[0].Columns, []string{"x1"}) {
		t.Errorf("warnings %v", w)
	}
	if before, after := plain.Graph.Probability[0][1], coded.Graph.Probability[0][1]; before < 0.95 || after > 0.9 {
		t.Errorf("the probability of x0 → x1 went from %.2f to %.2f", before, after)
	}
}

func TestEveryMethodOrientsAnEasyPair(t *testing.T) {
	curved := gaussianTable(1, 2, func(x []float64) { x[1] = 0.3*x[1] + 2*math.Tanh(2*x[0]) })
	uniform := gaussianTable(1, 2, func(x []float64) { x[0] = math.Erf(x[0] / math.Sqrt2); x[1] = x[0] + math.Erf(x[1]/math.Sqrt2) })
	for method, data := range map[string]*table.Table{"pairnet": curved, "csiva": uniform, "lingam": uniform, "cam": curved, "nogam": curved, "grandag": curved} {
		if g := discovered(t, data, etio.DiscoverOptions{Method: method}); g.Probability[0][1] < 0.8 {
			t.Errorf("%s: probabilities %.2f", method, g.Probability)
		}
	}
}

func TestDiscoverNamesWhatIsWrong(t *testing.T) {
	data := gaussianTable(1, 3, chainOfThree)
	data.Columns[1].Values[4] = math.NaN()
	for want, options := range map[string]etio.DiscoverOptions{
		`did you mean "pairnet"`:   {Method: "parnet"},
		"has no weights":           {Method: "cam", Weights: "pairnet"},
		"for pairnet, not csiva":   {Method: "csiva", Weights: "pairnet"},
		"does not discover":        {Weights: "condfip"},
		"not a weight file":        {Weights: "go.mod"},
		"between 0 and 1":          {Threshold: math.NaN()},
		`"x1" is missing in row 5`: {Method: "lingam"},
	} {
		if _, err := etio.Discover(t.Context(), data, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: error %v, want %q", options, err, want)
		}
	}
	wide := gaussianTable(1, 11, func([]float64) {})
	if _, err := etio.Discover(t.Context(), wide, etio.DiscoverOptions{Method: "csiva"}); err == nil || !strings.Contains(err.Error(), "pairnet") {
		t.Errorf("csiva on 11 columns: error %v, want one that names pairnet", err)
	}
}

func TestDiscoverStopsWhenCancelledOrShortOfMemory(t *testing.T) {
	data := gaussianTable(1, 200, func([]float64) {})
	ctx, cancel := context.WithCancel(t.Context())
	_, err := etio.Discover(ctx, data, etio.DiscoverOptions{Progress: func(string, int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100e6))
	if _, err := etio.Discover(t.Context(), data, etio.DiscoverOptions{}); err == nil || !strings.Contains(err.Error(), "MB of memory") {
		t.Errorf("too little memory gave %v", err)
	}
}
