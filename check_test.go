package etio_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// abcTable has the columns a, b and c, each row made from three standard normal noises.
func abcTable(t *testing.T, rows int, row func(e, f, g float64) (a, b, c float64)) *table.Table {
	t.Helper()
	random := rand.New(rand.NewPCG(8, 8))
	columns := [][]float64{make([]float64, rows), make([]float64, rows), make([]float64, rows)}
	for r := range rows {
		columns[0][r], columns[1][r], columns[2][r] = row(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
	}
	abc, err := table.New([]string{"a", "b", "c"}, columns)
	if err != nil {
		t.Fatal(err)
	}
	return abc
}

func checkAgainst(t *testing.T, data *table.Table, dagitty string) *etio.CheckResult {
	t.Helper()
	g, err := graph.Read(strings.NewReader("dag {"+dagitty+"}"), graph.Dagitty)
	if err != nil {
		t.Fatal(err)
	}
	result, err := etio.Check(t.Context(), data, g, etio.CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func checkWarns(result *etio.CheckResult, code string) bool {
	return slices.ContainsFunc(result.Warnings, func(w table.Warning) bool { return w.Code == code })
}

func TestCheckVerdictsOnSmallSystems(t *testing.T) {
	chain := func(e, f, g float64) (a, b, c float64) { return e, e + f, e + f + g }
	collider := func(e, f, g float64) (a, b, c float64) { return e, e + g + f, g }
	bent := func(e, f, g float64) (a, b, c float64) { return math.Sin(2*f) + e/3, f, f*f + g/3 }
	for _, c := range []struct {
		name, graph string
		row         func(e, f, g float64) (a, b, c float64)
		want        etio.Verdict
	}{
		{"true chain", "a -> b -> c", chain, etio.Consistent},
		{"equivalent fork", "a <- b -> c", chain, etio.Consistent},
		{"chain as collider", "a -> b <- c", chain, etio.Contradicted},
		{"collider as chain", "a -> b -> c", collider, etio.Contradicted},
		{"undecided edges are not facts", "a -- b -- c", collider, etio.Consistent},
		{"declared hidden cause", "a -> b <-> c", collider, etio.Consistent},
		{"complete graph", "a -> b -> c <- a", chain, etio.Uninformative},
		{"edges on noise", "a -> b -> c", func(e, f, g float64) (a, b, c float64) { return e, f, g }, etio.Uninformative},
		{"curved fork", "a <- b -> c", bent, etio.Consistent},
		{"uncorrelated parabola", "a <- b c", bent, etio.Contradicted},
		{"only the spread depends", "a b c", func(e, f, g float64) (a, b, c float64) { return e, f, g * math.Exp(e/2) }, etio.Contradicted},
		{"an exact copy can stand in", "a -> b -> c", func(e, f, _ float64) (a, b, c float64) { return e, e + f, 2 * (e + f) }, etio.Uninformative},
	} {
		if got := checkAgainst(t, abcTable(t, 600, c.row), c.graph); got.Verdict != c.want {
			t.Errorf("%s: got %+v, want %s", c.name, got, c.want)
		}
	}

	got := checkAgainst(t, abcTable(t, 600, collider), "a -> b -> c").Findings
	if len(got) != 1 || got[0].Message != "a and c should be unrelated at equal b, but they go together." || math.Abs(got[0].Correlation-0.5) > 0.1 {
		t.Errorf("got %+v, want a partial correlation of one half", got)
	}
	if got := checkAgainst(t, abcTable(t, 600, collider), "a -- b -- c"); !checkWarns(got, "undecided-turned") {
		t.Errorf("no word of the collider: %+v", got)
	}
	if got := checkAgainst(t, abcTable(t, 600, chain), "a -> b"); got.Verdict != etio.Contradicted || !checkWarns(got, "not-in-graph") {
		t.Errorf("a column outside the graph: %+v", got)
	}
}

func TestCheckTakesCategoriesGapsAndExperiments(t *testing.T) {
	// The middle level of b has the highest mean, so its codes are no scale.
	data := abcTable(t, 900, func(e, f, g float64) (a, b, c float64) {
		level := min(max(math.Round(e+f/2+1), 0), 2)
		return e, level, []float64{0, 3, 1}[int(level)] + g
	})
	data.Columns[1].Kind, data.Columns[1].Levels = table.Categorical, []string{"x", "y", "z"}
	for r := range 300 {
		data.Columns[r%3].Values[r] = math.NaN()
	}
	if got := checkAgainst(t, data, "a -> b -> c"); got.Verdict != etio.Consistent || !checkWarns(got, "missing-values") {
		t.Errorf("true graph: %+v", got)
	}
	if got := checkAgainst(t, data, "b <- a -> c"); got.Verdict != etio.Contradicted {
		t.Errorf("false graph: %+v", got)
	}

	// A second batch shifts a and c, which nothing else links.
	data = abcTable(t, 600, func(e, f, g float64) (a, b, c float64) { return e, e + g + f, g })
	batch, second := make([]int, 600), make([]bool, 600)
	for r := range 300 {
		batch[r], second[r] = 1, true
		data.Columns[0].Values[r] += 2
		data.Columns[2].Values[r] += 2
	}
	if got := checkAgainst(t, data, "a -> b <- c"); got.Verdict != etio.Contradicted {
		t.Errorf("unknown batches: %+v", got)
	}
	data.Condition, data.Conditions = batch, []string{"first", "second"}
	if got := checkAgainst(t, data, "a -> b <- c"); got.Verdict == etio.Contradicted {
		t.Errorf("known batches: %+v", got)
	}
	data.Condition, data.Conditions, data.Columns[0].Intervened, data.Columns[2].Intervened = nil, nil, second, second
	if got := checkAgainst(t, data, "a -> b <- c"); got.Verdict == etio.Contradicted {
		t.Errorf("known interventions: %+v", got)
	}
}

func TestCheckTellsTrueGraphsFromShuffledOnes(t *testing.T) {
	prior, err := sim.Load("synthetic")
	if err != nil {
		t.Fatal(err)
	}
	const tables = 20
	accused, caught := 0, 0
	for seed := range uint64(tables) {
		c, err := prior.Draw(seed, sim.Size{Variables: 8, Rows: 300})
		if err != nil {
			t.Fatal(err)
		}
		shuffled := *c.Truth
		shuffled.Variables = append(slices.Clone(c.Truth.Variables[1:]), c.Truth.Variables[0])
		for g, count := range map[*graph.Graph]*int{c.Truth: &accused, &shuffled: &caught} {
			if result, err := etio.Check(t.Context(), c.Table, g, etio.CheckOptions{}); err != nil {
				t.Fatal(err)
			} else if result.Verdict == etio.Contradicted {
				*count++
			}
		}
	}
	if accused > tables/10 || caught < tables*9/10 {
		t.Errorf("of %d, %d true graphs and %d shuffled ones are contradicted", tables, accused, caught)
	}
}

func TestCheckIgnoresColumnOrderAndObeysItsContext(t *testing.T) {
	data := abcTable(t, 300, func(e, f, g float64) (a, b, c float64) { return e, e + f, e + f + g })
	first := checkAgainst(t, data, "a -> b <- c")
	slices.Reverse(data.Columns)
	if second := checkAgainst(t, data, "a -> b <- c"); !reflect.DeepEqual(first, second) {
		t.Errorf("%+v became %+v", first, second)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := etio.Check(ctx, data, &graph.Graph{}, etio.CheckOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
