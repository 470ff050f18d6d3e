package indep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

func dag(t *testing.T, text string) *graph.Graph {
	t.Helper()
	g, err := graph.Read(strings.NewReader("dag { a b c d "+text+"}"), graph.Dagitty)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestClaims(t *testing.T) {
	for text, want := range map[string]string{
		"a -> b -> c -> d":       "[{2 [1] [0]} {3 [2] [0 1]}]",
		"a -> {b c} -> d":        "[{2 [0] [1]} {3 [1 2] [0]}]",
		"a -> b -> c -> d b<->d": "[{2 [1] [0]}]",
	} {
		if got := fmt.Sprint(claimsOf(dag(t, text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSameIndependences(t *testing.T) {
	mirror := []int{3, 2, 1, 0}
	for text, want := range map[string]bool{"a -> b -> c -> d": true, "a -> b <- c -> d": false, "a -> b": false, "{a d} -> {b c}": true} {
		if sameIndependences(arrowheads(dag(t, text)), mirror) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

// Rare events, heavy tails and a shared spread are what mislead tests of partial correlation.
func TestResidualTestHoldsItsLevel(t *testing.T) {
	for name, effect := range map[string]func(cause float64, random *rand.Rand) float64{
		"rare":   func(_ float64, random *rand.Rand) float64 { return math.Floor(random.Float64() + 0.02) },
		"tails":  func(cause float64, random *rand.Rand) float64 { return math.Pow(cause+random.NormFloat64(), 3) },
		"spread": func(cause float64, random *rand.Rand) float64 { return math.Exp(cause) * random.NormFloat64() },
	} {
		const trials, rows = 60, 300
		rejected := 0
		for seed := range uint64(trials) {
			random := rand.New(rand.NewPCG(seed, 0))
			columns := make([]table.Column, 3)
			for range rows {
				cause := random.NormFloat64()
				for c, value := range []float64{cause, effect(cause, random), effect(cause, random)} {
					columns[c].Values = append(columns[c].Values, value)
				}
			}
			d, err := newData(t.Context(), &table.Table{Columns: columns}, 0)
			if err != nil {
				t.Fatal(err)
			}
			test := d.newResidualTest(t.Context(), claim{variable: 1, given: []int{0}})
			if test == nil {
				continue
			}
			if dependence, ok := test.against(&d.variables[2], test.smoothed); ok && dependence.P < Level {
				rejected++
			}
		}
		if rejected > Level*trials {
			t.Errorf("%s: %d of %d true independences rejected", name, rejected, trials)
		}
	}
}

func TestWideTableStillShowsOneMissingEdge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	wide := &table.Table{Columns: make([]table.Column, 100)}
	for c := range wide.Columns {
		wide.Columns[c].Name = fmt.Sprint("x", c)
		for row := range 200 {
			value := random.NormFloat64()
			if c == 70 {
				value += wide.Columns[7].Values[row]
			}
			wide.Columns[c].Values = append(wide.Columns[c].Values, value)
		}
	}
	result, err := Check(t.Context(), wide, &graph.Graph{Variables: wide.Names()}, 0)
	if err != nil || result.Tests != 4950 || len(result.Failures) != 1 || result.Failures[0].A != 7 || result.Failures[0].B != 70 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWideTableCountsWhatCannotBeTested(t *testing.T) {
	const columns, pairs = 80, 80 * 79 / 2
	for rows, untested := range map[int]int{30: columns - 1, minRows - 1: pairs} {
		random, wide := rand.New(rand.NewPCG(1, 2)), &table.Table{Columns: make([]table.Column, columns)}
		for c := range wide.Columns {
			wide.Columns[c].Name = fmt.Sprint("x", c)
			for range rows {
				wide.Columns[c].Values = append(wide.Columns[c].Values, random.NormFloat64())
			}
		}
		clear(wide.Columns[5].Values)
		d, err := newData(t.Context(), wide, 0)
		if err != nil {
			t.Fatal(err)
		}
		result, err := d.test(t.Context(), &graph.Graph{Variables: wide.Names()})
		if err != nil || result.Untested != untested || result.Tests != pairs-untested {
			t.Errorf("%d rows: got %+v, %v; want %d of %d untested", rows, result, err, untested, pairs)
		}
	}
}
