package scm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

func succeeded[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.5g, want %.5g ± %g", what, got, want, tolerance)
	}
}

// simulated returns a table of the rows, with the kinds that its numbers suggest.
func simulated(rows int, row func(rng *rand.Rand) []float64) *table.Table {
	var names []string
	var columns [][]float64
	rng := seeds.Stream(1)
	for range rows {
		for k, value := range row(rng) {
			if k == len(columns) {
				names, columns = append(names, fmt.Sprint("v", k)), append(columns, nil)
			}
			columns[k] = append(columns[k], value)
		}
	}
	return succeeded(table.New(names, columns))
}

// labelled makes a column of the numbers from 0 categorical.
func labelled(t *table.Table, column int) *table.Table {
	c := &t.Columns[column]
	c.Kind = table.Categorical
	for level := range int(slices.Max(c.Values)) + 1 {
		c.Levels = append(c.Levels, fmt.Sprint("label ", level))
	}
	return t
}

// dagOf takes each variable's parents, which come before it.
func dagOf(parents ...[]int) DAG { return DAG{parents, linalg.Sequence(len(parents))} }

var pair = dagOf(nil, []int{0})

func fitterOf(t *table.Table, forEffects bool) *Fitter {
	return NewFitter(succeeded(NewData(t)), Options{Method: Kernel, ForEffects: forEffects})
}

func systemOf(t *testing.T, data *table.Table, dag DAG) *System {
	t.Helper()
	return succeeded(fitterOf(data, false).System(t.Context(), dag, nil))
}

func sampleOf(s *System, changes ...Change) Frame {
	return succeeded(s.Sample(1, 0, BatchRows, changes))
}

func counterfactualOf(s *System, changes ...Change) Frame {
	return succeeded(s.Counterfactual(1, 0, s.Frame(), func(int, int) bool { return false }, changes))
}

func set(variable int, value float64) Change   { return Change{Variable: variable, Shift: value} }
func shift(variable int, value float64) Change { return Change{variable, 1, value} }

func shareOf(values []float64, holds func(float64) bool) float64 {
	return float64(floats.Count(holds, values)) / float64(len(values))
}

func is(value float64) func(float64) bool { return func(x float64) bool { return x == value } }

func coin(rng *rand.Rand, p float64) float64 { return indicator(rng.Float64() < p) }

// In this system x raises y by 6 through m, and lowers it by 1 directly.
var mediated = dagOf(nil, []int{0}, []int{0, 1})

func mediatedTable() *table.Table {
	return simulated(1000, func(rng *rand.Rand) []float64 {
		x := rng.NormFloat64()
		m := 2*x + rng.NormFloat64()
		return []float64{x, m, 3*m - x + 0.5*rng.NormFloat64()}
	})
}

func TestALinearSystemGivesItsTextbookAnswers(t *testing.T) {
	s := systemOf(t, mediatedTable(), mediated)
	mean, deviation := stat.MeanStdDev(sampleOf(s, set(0, 1))[2], nil)
	expectNear(t, "mean of y under x = 1", mean, 5, 0.3)
	expectNear(t, "its deviation", deviation, math.Hypot(3, 0.5), 0.2)
	expectNear(t, "score of m", s.Mechanisms[1].Score, 0.8, 0.03)

	row := Frame{{1}, {4}, {10}} // with the noises 2 and −1
	noise := succeeded(s.Noise(1, 0, row))
	expectNear(t, "noise of m", noise[1][0], 2, 0.1)
	expectNear(t, "noise of y", noise[2][0], -1, 0.1)
	for held, want := range []float64{5, 11, 10} {
		changed := succeeded(s.Counterfactual(1, 0, row, func(variable, _ int) bool { return variable == held }, []Change{set(0, 0)}))
		expectNear(t, fmt.Sprint("y under x = 0, with variable ", held, " held"), changed[2][0], want, 0.3)
	}

	attribution := succeeded(s.Attributor(Target{2, math.NaN()}).Attribute(1, row))
	for variable, want := range []float64{5, 6, -1} {
		expectNear(t, fmt.Sprint("contribution of variable ", variable), attribution.Contributions[variable].Value, want, 0.35)
	}
}

func question(t *testing.T, f *Fitter, dag DAG, cause, outcome int, steps ...Step) Question {
	t.Helper()
	return Question{
		Cause: cause, Targets: []Target{{outcome, math.NaN()}}, Steps: steps,
		Population: succeeded(f.Population(t.Context(), dag)), Rows: 2000, Draws: 200, DrawRows: 32,
	}
}

func TestEffectsAndPathsAreProductsOfSlopes(t *testing.T) {
	f := fitterOf(mediatedTable(), true)
	q := question(t, f, mediated, 0, 2, Step{0, 1})
	effect := succeeded(f.Respond(t.Context(), mediated, q))[0][0]
	expectNear(t, "effect", effect.Value, 5, 0.25)
	straight := math.Hypot(3, 0.5) / math.Sqrt(1000)
	if effect.Error < 0.9*straight || effect.Error > 2.5*straight {
		t.Errorf("the standard error is %g; that of a line is %g, to which the doubt about bends adds", effect.Error, straight)
	}
	paths := succeeded(f.Paths(t.Context(), mediated, q, 5))
	if len(paths) != 2 || !slices.Equal(paths[0].Variables, []int{0, 1, 2}) {
		t.Fatalf("paths %v", paths)
	}
	expectNear(t, "effect through m", paths[0].Effect, 6, 0.25)
	expectNear(t, "direct effect", paths[1].Effect, -1, 0.1)
}

func TestEachOfAThousandLabelsHasItsOwnEffect(t *testing.T) {
	const labels = 1000
	row := -1
	f := fitterOf(labelled(simulated(4*labels, func(rng *rand.Rand) []float64 {
		row++
		return []float64{float64(row % labels), float64(row%labels%7) + 0.1*rng.NormFloat64()}
	}), 0), true)
	estimates := succeeded(f.Respond(t.Context(), pair, question(t, f, pair, 0, 1, Step{0, 998}, Step{0, 999})))[0]
	for i, want := range []float64{998 % 7, 999 % 7} {
		expectNear(t, "effect", estimates[i].Value, want, 0.2)
		expectNear(t, "standard error", estimates[i].Error, 0.1*math.Sqrt(2.0/4), 0.03)
	}
}

func TestLabelsMayDifferInTheirCurves(t *testing.T) {
	s := systemOf(t, labelled(simulated(600, func(rng *rand.Rand) []float64 {
		label, x := float64(rng.IntN(12)), rng.Float64()
		return []float64{label, x, label*(1+x) + 0.1*rng.NormFloat64()}
	}), 0), dagOf(nil, nil, []int{0, 1}))
	for _, label := range []float64{1, 10} {
		slope := 2 * (stat.Mean(sampleOf(s, set(0, label), set(1, 0.75))[2], nil) - stat.Mean(sampleOf(s, set(0, label), set(1, 0.25))[2], nil))
		expectNear(t, "slope", slope, label, 0.3)
	}
}

func TestLabelsAsManyAsTheRowsAreReported(t *testing.T) {
	row := -1.0
	s := systemOf(t, labelled(simulated(40, func(rng *rand.Rand) []float64 {
		row++
		return []float64{row, rng.NormFloat64()}
	}), 0), pair)
	if !s.Mechanisms[1].Crowded {
		t.Error("a label for each row went unreported")
	}
	expectNear(t, "deviation", stat.StdDev(sampleOf(s, set(0, 3))[1], nil), 1, 0.3)
}

func TestAChoiceIsAveragedOverTheBatchesAndNotTakenAtTheirMean(t *testing.T) {
	var batches []int
	data := simulated(4000, func(rng *rand.Rand) []float64 {
		x, batch := coin(rng, 0.5), rng.IntN(2)
		batches = append(batches, batch)
		return []float64{x, coin(rng, shareBelow(2*x+6*float64(batch)-4))}
	})
	data.Condition, data.Conditions = batches, []string{"low", "high"}
	want := (shareBelow(-2) + shareBelow(4) - shareBelow(-4) - shareBelow(2)) / 2 // at the mean batch it is 0.46
	s, f := systemOf(t, data, pair), fitterOf(data, true)
	expectNear(t, "effect", succeeded(f.Respond(t.Context(), pair, question(t, f, pair, 0, 1, Step{0, 1})))[0][0].Value, want, 0.025)
	expectNear(t, "sampled effect", stat.Mean(sampleOf(s, set(0, 1))[1], nil)-stat.Mean(sampleOf(s, set(0, 0))[1], nil), want, 0.03)
	expectNear(t, "counterfactual effect", stat.Mean(counterfactualOf(s, set(0, 1))[1], nil)-stat.Mean(counterfactualOf(s, set(0, 0))[1], nil), want, 0.03)
}

func TestGumbelMaxMovesRowsOnlyToAFavouredLevel(t *testing.T) {
	// The shares go from ⅓ each to ½, ¼ and ¼.
	data := labelled(simulated(2000, func(rng *rand.Rand) []float64 {
		x := rng.IntN(2)
		return []float64{float64(x), float64(rng.IntN(3+x) % 3)}
	}), 1)
	s := systemOf(t, data, pair)
	changed := counterfactualOf(s, set(0, 1))[1]
	expectNear(t, "share of the favoured level", shareOf(changed, is(0)), 0.5, 0.04)
	for row, before := range data.Columns[1].Values {
		if before == 0 && changed[row] != 0 {
			t.Fatalf("row %d left the favoured level", row)
		}
	}
}

func TestGapsTakeTheirLikeliestValueOrAreDrawnAboutIt(t *testing.T) {
	// Given y, x is normal with mean y/2 and variance ½.
	data := simulated(2000, func(rng *rand.Rand) []float64 {
		x := rng.NormFloat64()
		return []float64{x, x + rng.NormFloat64()}
	})
	x, y := data.Columns[0].Values, data.Columns[1].Values
	floats.AddConst(math.NaN(), x[:800])
	filled := succeeded(systemOf(t, data, pair).Complete(t.Context(), Frame{{math.NaN(), 1}, {1, math.NaN()}}))
	expectNear(t, "x where y is 1", filled[0][0], 0.5, 0.15)
	expectNear(t, "y where x is 1", filled[1][1], 1, 0.15)
	drawn := succeeded(fitterOf(data, true).Population(t.Context(), pair))[0][:800]
	floats.AddScaled(drawn, -0.5, y[:800])
	expectNear(t, "variance of x about y/2", stat.Variance(drawn, nil), 0.5, 0.1)
}

func TestAStoredMechanismThatDoesNotFitIsRefused(t *testing.T) {
	data := spending()
	for name, spoil := range map[string]func(*Mechanism){
		"":                func(*Mechanism) {},
		"no shape":        func(m *Mechanism) { m.Numeric.Shape = nil },
		"no odds":         func(m *Mechanism) { m.Numeric.Shape.Odds = nil },
		"an empty region": func(m *Mechanism) { m.Numeric.Shape.Regions = Region{} },
		"half a warp":     func(m *Mechanism) { m.Numeric.Shape.Warp = &Warp{From: []float64{1}} },
		"stray shifts":    func(m *Mechanism) { m.Numeric.Regression.Shifts = [][]float64{{1}} },
		"stray ranks":     func(m *Mechanism) { m.Numeric.Ranks = [][]float64{{1}} },
		"a stray repeat":  func(m *Mechanism) { m.Repeats = []Repeat{{Parents: []int{7}, Strength: 1}} },
	} {
		m := succeeded(fitterOf(data, false).Mechanism(t.Context(), 2, []int{0, 1}))
		spoil(m)
		if fitterOf(data, false).Restore(2, []int{0, 1}, m) != (name == "") {
			t.Errorf("with %q, the mechanism was misjudged", name)
		}
	}
}
