package series

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

func autoregression(random *rand.Rand, memory float64, steps int) []float64 {
	values := make([]float64, steps)
	for step := 1; step < steps; step++ {
		values[step] = memory*values[step-1] + random.NormFloat64()
	}
	return values
}

func TestPrepareFindsWhatIsThere(t *testing.T) {
	const steps = 400
	random := rand.New(rand.NewPCG(3, 4))
	cases := []struct {
		memory float64
		change func(step, noise float64) float64
		want   Transform
	}{
		{0.6, func(_, noise float64) float64 { return noise }, Transform{}},
		{1, func(step, noise float64) float64 { return noise + step/10 }, Transform{Differenced: true}},
		{0.4, func(step, noise float64) float64 { return noise + step*step/1e4 }, Transform{Trend: true}},
		{0.4, func(step, noise float64) float64 { return noise + 6*math.Floor(step/250) }, Transform{Shifts: 1}},
		{0.4, func(step, noise float64) float64 { return noise + math.Mod(step, 12)/2 }, Transform{Seasons: []float64{12}}},
		{0.6, func(_, noise float64) float64 { return math.Exp(noise) }, Transform{Logarithm: true}},
	}
	time, columns := &table.Column{Name: "t"}, make([]table.Column, len(cases))
	for j, c := range cases {
		for step, noise := range autoregression(random, c.memory, steps) {
			if step%50 == 17 {
				continue
			}
			columns[j].Values = append(columns[j].Values, c.change(float64(step), noise))
			if j == 0 {
				time.Values = append(time.Values, float64(step))
			}
		}
	}
	axis, err := Place(table.Design{Time: time})
	if err != nil {
		t.Fatal(err)
	}
	prepared, err := Prepare(t.Context(), axis.Grid(axis.Rows, MinReach), columns, Steadied)
	if err != nil {
		t.Fatal(err)
	}
	for j, c := range cases {
		if fmt.Sprint(prepared[j].Transform) != fmt.Sprint(c.want) {
			t.Errorf("column %d: got %+v, want %+v", j, prepared[j].Transform, c.want)
		}
	}
}

func TestALagCrossesNeitherGapsNorUnits(t *testing.T) {
	axis, err := Place(table.Design{Unit: labelled("unit", "a", "a", "a", "a", "b", "b"), Time: &table.Column{Values: []float64{1, 2, 3, 5, 6, 7}}})
	if err != nil {
		t.Fatal(err)
	}
	g := axis.Grid(axis.Rows, 2)
	for lag, want := range map[int]string{1: "[NaN 10 20 NaN NaN 60]", 2: "[NaN NaN 10 30 NaN NaN]"} {
		got := linalg.Pick(Shift(g.Spread([]float64{10, 20, 30, 50, 60, 70}), lag), g.Slots)
		if fmt.Sprint(got) != want {
			t.Errorf("lag %d: got %v, want %s", lag, got, want)
		}
	}
}

func TestOnlySeriesLookLikeSeries(t *testing.T) {
	const rows = 300
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 5))
		independent := &table.Table{Columns: []table.Column{{Name: "group"}, {Name: "x"}, {Name: "y"}, {Name: "z"}}}
		for range rows {
			group, x := float64(random.IntN(20)), random.NormFloat64()
			for j, value := range []float64{group, x, math.Sin(3*x) + group/4 + random.NormFloat64()/3, 3*x*x + group + random.NormFloat64()} {
				independent.Columns[j].Values = append(independent.Columns[j].Values, value)
			}
		}
		for _, keys := range [][2]int{{0, 0}, {1, 1}, {0, 1}, {2, 2}} {
			first, second := independent.Columns[keys[0]].Values, independent.Columns[keys[1]].Values
			order := linalg.Sequence(rows)
			slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(first[a], first[b]), cmp.Compare(second[a], second[b])) })
			if warnings := DependentRows(independent.Select(order)); warnings != nil {
				t.Errorf("seed %d, sorted by %v: %v", seed, keys, warnings)
			}
		}
		for _, memory := range []float64{0.6, 1} {
			data := &table.Table{Columns: []table.Column{{Name: "a", Values: autoregression(random, memory, rows)}, {Name: "b", Values: autoregression(random, memory, rows)}}}
			if DependentRows(data) == nil {
				t.Errorf("seed %d: no warning with memory %v", seed, memory)
			}
		}
	}
}
