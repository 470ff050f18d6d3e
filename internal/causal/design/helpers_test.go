package design

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// asked is a question by the names of columns.
type asked struct {
	cause, outcome          string
	instruments, covariates []string
	linear                  bool
}

func (a asked) of(t *testing.T, data *table.Table) Question {
	t.Helper()
	columns := func(names ...string) (found []*table.Column) {
		for _, name := range names {
			index, err := data.Index(name)
			if err != nil {
				t.Fatal(err)
			}
			found = append(found, &data.Columns[index])
		}
		return found
	}
	return Question{
		Cause: columns(a.cause)[0], Outcome: columns(a.outcome)[0], Instruments: columns(a.instruments...),
		Covariates: columns(a.covariates...), Design: data.Design, Linear: a.linear,
	}
}

func answer(t *testing.T, q Question) *Answer {
	t.Helper()
	found, err := Effect(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func read(t *testing.T, path string, options table.Options) *table.Table {
	t.Helper()
	data, err := table.ReadFile(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func study(t *testing.T, name string, options table.Options) *table.Table {
	t.Helper()
	path := "../../../../shared/data/studies/" + name + ".csv"
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is absent", path)
	}
	return read(t, path, options)
}

// pinned compares the estimate, and as many of the standard error and the bounds as are given.
func pinned(t *testing.T, name string, got estimate.Interval, want ...float64) {
	t.Helper()
	for i, value := range []float64{got.Estimate, got.SE, got.Low, got.High}[:len(want)] {
		if !(math.Abs(value-want[i]) <= 1e-6) {
			t.Errorf("%s: got %+v, want %v", name, got, want)
			return
		}
	}
}

func warned(warnings []table.Warning, code string) bool {
	return slices.ContainsFunc(warnings, func(w table.Warning) bool { return w.Code == code })
}

func numbers(name string, values []float64) *table.Column {
	return &table.Column{Name: name, Values: values}
}

func labels(name string, values []float64) *table.Column {
	column := &table.Column{Name: name, Kind: table.Categorical, Values: values}
	for level := range int(slices.Max(values)) + 1 {
		column.Levels = append(column.Levels, "k"+strconv.Itoa(level))
	}
	return column
}

func yes(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// panelOf makes a question of what each unit has at each time. A unit's errors are autocorrelated.
func panelOf(random *rand.Rand, units, periods int, at func(unit, period int) (cause, outcome float64)) Question {
	var unit, time, cause, outcome []float64
	for u := range units {
		level, noise := 3*random.NormFloat64(), random.NormFloat64()
		for period := range periods {
			noise = 0.6*noise + 0.8*random.NormFloat64()
			d, y := at(u, period)
			unit, time = append(unit, float64(u)), append(time, float64(2000+period))
			cause, outcome = append(cause, d), append(outcome, y+level+math.Sin(float64(period))+noise)
		}
	}
	return Question{
		Cause: numbers("policy", cause), Outcome: numbers("y", outcome),
		Design: table.Design{Unit: labels("firm", unit), Time: numbers("year", time)},
	}
}

// checkCoverage fails if the intervals of 400 seeded tables cover far less or more than 95% of the time.
func checkCoverage(t *testing.T, draw func(*rand.Rand) (q Question, truth float64)) {
	t.Helper()
	const tables = 400
	covered := 0
	for seed := range uint64(tables) {
		q, truth := draw(rand.New(rand.NewPCG(seed, 18)))
		found := answer(t, q)
		inGap := found.FirstStage != nil && found.FirstStage.Gap != nil && found.FirstStage.Gap[0] < truth && truth < found.FirstStage.Gap[1]
		if found.Slope.Low <= truth && truth <= found.Slope.High && !inGap {
			covered++
		}
	}
	if share := float64(covered) / tables; share < 0.92 || share > 0.995 {
		t.Errorf("%d of %d intervals cover", covered, tables)
	}
}
