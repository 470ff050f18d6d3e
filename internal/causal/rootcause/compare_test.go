package rootcause

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// window makes a table of the columns a, b, c and so on.
func window(t testing.TB, rows int, row func(i int) []float64) *table.Table {
	t.Helper()
	var names []string
	var columns [][]float64
	for i := range rows {
		for j, value := range row(i) {
			if i == 0 {
				names, columns = append(names, string(rune('a'+j))), append(columns, nil)
			}
			columns[j] = append(columns[j], value)
		}
	}
	made, err := table.New(names, columns)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func read(t *testing.T, text string) *table.Table {
	t.Helper()
	parsed, err := table.Read(t.Context(), strings.NewReader(text), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// compare takes edges such as "a->b; b->c", and an outcome. Either may be empty.
func compare(t testing.TB, before, after *table.Table, edges, outcome string) *Answer {
	t.Helper()
	windows, err := Stack(before, after)
	if err != nil {
		t.Fatal(err)
	}
	q := Question{Windows: windows}
	if edges != "" {
		g, err := graph.Read(strings.NewReader("digraph {"+edges+"}"), "dot")
		if err == nil {
			q.Graph, err = g.Align(windows.Table.Names())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if outcome != "" {
		q.Outcome = &Outcome{Column: slices.Index(windows.Table.Names(), outcome)}
	}
	answer, err := Compare(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func (a *Answer) of(column int) Finding {
	if a.Outcome != nil && a.Outcome.Column == column {
		return *a.Outcome
	}
	return a.Causes[slices.IndexFunc(a.Causes, func(f Finding) bool { return f.Column == column })]
}

func TestOnlyTheChangedMechanismIsBlamed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	chain := func(shift, slope, noise float64) *table.Table {
		return window(t, 1000, func(int) []float64 {
			a := random.NormFloat64()
			b := shift + slope*a + noise*random.NormFloat64()
			return []float64{a, b, math.Tanh(b) + 0.3*random.NormFloat64()}
		})
	}
	before := chain(0, 1, 1)
	for name, after := range map[string]*table.Table{
		"level": chain(0.5, 1, 1), "far level": chain(50, 1, 1), "slope": chain(0, -1, 1), "wider": chain(0, 1, 2), "narrower": chain(0, 1, 0.5),
	} {
		answer := compare(t, before, after, "a->b; b->c", "")
		if !answer.Changed || answer.Causes[0].Column != 1 || !answer.of(1).Changed || answer.of(0).Changed || answer.of(2).Changed {
			t.Errorf("%s: %+v", name, answer)
		}
	}
}

func TestSharesCoverTheShapleyValues(t *testing.T) {
	const trials = 50
	random := rand.New(rand.NewPCG(2, 2))
	shifted := func(on float64) float64 { return 1 + on + random.NormFloat64() }
	for _, c := range []struct {
		name  string
		a     func(on float64) float64
		c     func(b, on float64) float64
		truth []float64
	}{
		// a's mean goes from 1 to 2, and c's slope from 1 to 2: 1·1.5 and 1·1.5 of 3.
		{"linear", shifted, func(b, on float64) float64 { return (1 + on) * b }, []float64{0.5, 0, 0.5}},
		// E b² = mean² + 2 rises by 3, and c by 1 more.
		{"curved", shifted, func(b, on float64) float64 { return b*b + on }, []float64{0.75, 0, 0.25}},
		{"constant before", func(on float64) float64 { return 3 * on * float64(random.IntN(2)) }, func(b, _ float64) float64 { return 2 * b }, []float64{1, 0, 0}},
	} {
		var covered, width float64
		for range trials {
			draw := func(on float64) *table.Table {
				return window(t, 300, func(int) []float64 {
					a := c.a(on)
					b := a + random.NormFloat64()
					return []float64{a, b, c.c(b, on) + random.NormFloat64()}
				})
			}
			answer, sum := compare(t, draw(0), draw(1), "a->b; b->c", "c"), 0.0
			for column, truth := range c.truth {
				share := answer.of(column).Share
				if share.Low <= truth && truth <= share.High {
					covered += 1.0 / 3 / trials
				}
				width, sum = width+(share.High-share.Low)/3/trials, sum+share.Estimate
			}
			if math.Abs(sum-1) > 1e-9 {
				t.Fatalf("%s: the shares sum to %v", c.name, sum)
			}
		}
		if covered < 0.9 || width > 0.3 {
			t.Errorf("%s: covered %.3f, with intervals %.2f wide", c.name, covered, width)
		}
	}
}

func TestCalmWindowsRaiseFewAlarmsAndShiftsRaiseThem(t *testing.T) {
	var random *rand.Rand
	for name, next := range map[string]func(last float64, i int) float64{
		"normal":   func(float64, int) float64 { return random.NormFloat64() },
		"skewed":   func(float64, int) float64 { return math.Exp(random.NormFloat64()) },
		"rare":     func(float64, int) float64 { return math.Floor(random.Float64() + 0.01) },
		"sluggish": func(last float64, _ int) float64 { return 0.9*last + random.NormFloat64() },
		"walk":     func(last float64, _ int) float64 { return last + random.NormFloat64() },
		"seasonal": func(_ float64, i int) float64 { return 3*math.Sin(float64(i)/10) + random.NormFloat64() },
	} {
		for _, rows := range [][2]int{{300, 300}, {300, 5}, {5, 5}} {
			random = rand.New(rand.NewPCG(3, 3))
			// Walks raise the most alarms, so it takes more trials to tell their rate from the bound.
			trials, alarms, noticed := 60, 0, 0
			if name == "walk" {
				trials = 400
			}
			for range trials {
				state := make([]float64, 3)
				draw := func(first, rows int, shift float64) *table.Table {
					return window(t, rows, func(i int) []float64 {
						for j := range state {
							state[j] = next(state[j], first+i)
						}
						return []float64{state[0] + shift, state[1] + state[0], state[2]}
					})
				}
				before := draw(0, rows[0], 0)
				if compare(t, before, draw(rows[0], rows[1], 0), "a->b", "").Changed {
					alarms++
				}
				if compare(t, before, draw(rows[0], rows[1], 1000), "a->b", "").Changed {
					noticed++
				}
			}
			if alarms > trials/10 || noticed < trials*9/10 {
				t.Errorf("%s, %v rows: %d alarms and %d shifts noticed in %d", name, rows, alarms, noticed, trials)
			}
		}
	}
}

func TestAConstantColumnThatMovesIsTheCause(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	// a fails in some rows, b follows it, and the alarm d follows b. c is noise, and e a gauge that creeps.
	draw := func(rows int, failing func(i int) bool, creep float64) *table.Table {
		return window(t, rows, func(i int) []float64 {
			ok := 1.0
			if failing(i) {
				ok = 0
			}
			return []float64{ok, 100 * ok, random.NormFloat64(), 1 - ok, 1e9 + creep}
		})
	}
	before := draw(100, func(int) bool { return false }, 0)
	for _, outcome := range []string{"", "d"} {
		answer := compare(t, before, draw(5, func(i int) bool { return i >= 2 }, 4096), "a->b; b->d; c->d; e->d", outcome)
		if !answer.Changed || answer.Causes[0].Column != 0 || answer.of(1).Changed || answer.of(4).Changed {
			t.Errorf("outcome %q: %+v", outcome, answer)
		}
	}
	// With every row failing, nothing shows what b would have done had a held.
	answer := compare(t, before, draw(40, func(int) bool { return true }, 0), "a->b; b->d; c->d", "d")
	if answer.Causes[0].Column != 0 || answer.of(0).Share != nil || answer.Outcome.Share != nil {
		t.Errorf("%+v", answer)
	}
}

func TestUnitsAndTheOrderOfColumnsChangeNothing(t *testing.T) {
	answerIn := func(unit float64, reversed bool) (scores []float64) {
		random := rand.New(rand.NewPCG(5, 5))
		draw := func(shift float64) *table.Table {
			made := window(t, 200, func(int) []float64 {
				a, b := shift+random.NormFloat64(), random.NormFloat64()
				return []float64{unit * a, b, unit * (a*a + b + random.NormFloat64())}
			})
			if reversed {
				slices.Reverse(made.Columns)
			}
			return made
		}
		for _, f := range compare(t, draw(0), draw(1), "a->c; b->c", "c").Causes {
			scores = append(scores, f.Score, f.Share.Estimate, f.Share.High)
		}
		return scores
	}
	want := answerIn(1, false)
	for _, got := range [][]float64{answerIn(1e300, false), answerIn(1e-300, true)} {
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestOddWindowsGiveFiniteAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	kinds := []func() float64{
		random.NormFloat64, func() float64 { return 0 }, func() float64 { return 7.1 }, func() float64 { return float64(random.IntN(2)) },
		func() float64 { return math.Exp(100 * random.NormFloat64()) }, func() float64 { return 1e308 * (2*random.Float64() - 1) },
		func() float64 { return []float64{math.NaN(), 1, 2, 3}[random.IntN(4)] },
	}
	for range 400 {
		draw := func(rows int) *table.Table {
			picked := []int{random.IntN(len(kinds)), random.IntN(len(kinds)), random.IntN(len(kinds) - 1)}
			return window(t, rows, func(int) []float64 { return []float64{kinds[picked[0]](), kinds[picked[1]](), kinds[picked[2]]()} })
		}
		answer := compare(t, draw([]int{5, 12, 80}[random.IntN(3)]), draw([]int{1, 2, 5, 60}[random.IntN(4)]), "a->b; b->c; a->c", "c")
		for _, f := range append(answer.Causes, *answer.Outcome) {
			text := fmt.Sprint(f.Score, f.Before, f.After, f.Share)
			if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Fatalf("%+v", f)
			}
		}
	}
}

func TestStackMatchesNamesAndLabels(t *testing.T) {
	before := read(t, "host,load,code,silent,late\n"+strings.Repeat("red,1,ok,1,\nblue,1,ok,2,\ngreen,1,7,3,\n", 2))
	windows, err := Stack(before, read(t, "Load,code,late,host\n2.5,7,1,Blue\n3.5,8,2,pink\n"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, column := range windows.Table.Columns {
		last := fmt.Sprint(column.Values[6:])
		if column.Levels != nil {
			last = column.Levels[int(column.Values[6])] + " " + column.Levels[int(column.Values[7])]
		}
		got = append(got, fmt.Sprint(column.Name, " ", last, " ", windows.Comparable(i)))
	}
	want := []string{"host blue pink true", "load [2.5 3.5] true", "code 7 8 true", "silent [NaN NaN] false", "late [1 2] false"}
	last := windows.Table.Warnings[len(windows.Table.Warnings)-1]
	if !slices.Equal(got, want) || !reflect.DeepEqual(last.Columns, []string{"silent", "late"}) {
		t.Errorf("got %q, warning of %v", got, last)
	}
	for text, want := range map[string]string{"load,host\nhigh,red\nlow,red\n": `text such as`, "p,q\n1,2\n": "no column with values in both"} {
		if _, err := Stack(before, read(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestCompareHeedsItsContext(t *testing.T) {
	rows := window(t, 10, func(i int) []float64 { return []float64{float64(i)} })
	windows, _ := Stack(rows, rows)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Compare(ctx, Question{Windows: windows}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkAMillionRows(b *testing.B) {
	random := rand.New(rand.NewPCG(7, 7))
	draw := func(shift float64) *table.Table {
		return window(b, 1_000_000, func(int) []float64 {
			row := []float64{shift + random.NormFloat64()}
			for j := range 7 {
				row = append(row, math.Tanh(row[j])+random.NormFloat64())
			}
			return row
		})
	}
	before, after := draw(0), draw(1)
	for b.Loop() {
		compare(b, before, after, "a->b->c->d->e->f->g->h", "h")
	}
}
