package sim

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/table"
)

func shareOf(is func(float64) bool) func([]float64) float64 {
	return func(values []float64) float64 { return float64(floats.Count(is, values)) / float64(len(values)) }
}

func distinct(values []float64) float64 {
	return float64(len(slices.Compact(slices.Sorted(slices.Values(values)))))
}

func TestDistortionsDoWhatTheySay(t *testing.T) {
	variance := func(values []float64) float64 { return stat.Variance(values, nil) }
	mean := func(values []float64) float64 { return stat.Mean(values, nil) }
	atLeast := func(values []float64) float64 {
		least := floats.Min(values)
		return shareOf(func(x float64) bool { return x == least })(values)
	}
	for _, test := range []struct {
		knob            string
		measure         func([]float64) float64
		want, tolerance float64
	}{
		{"measurement_error: {columns: 1, scale: 0.5}", variance, 1.25, 0.03},
		{"measurement_error: {tables: 0}", variance, 1, 0.001},
		{"exponentiated: {sigma: 0.5}", mean, math.Exp(0.125), 0.01},
		{"positive: {}", shareOf(func(x float64) bool { return x > 0 }), 1, 0},
		{"censoring: {columns: 1, share: 0.3, above: 0}", atLeast, 0.3, 0.1},
		{"zeros: {columns: 1, share: 0.5}", shareOf(func(x float64) bool { return x == 0 }), 0.5, 0.1},
		{"outliers: {columns: 1, share: 0.1, size: 5}", variance, 3.5, 0.3},
		{"odd_rows: {columns: 1, rows: 5, size: 1000}", shareOf(func(x float64) bool { return x > 6 }), 5.0 / 20_000, 0},
		{"exponentiated: {sigma: 0.01}\ndetector_error: {columns: 1, relative: 0.03, background: 0.04}", variance, 0.01*0.01 + 0.03*0.03 + 0.04*0.04, 1e-4},
		{"coarsening: {columns: 1, levels: 4}", distinct, 4, 0},
		{"rounding: {columns: 1, steps: 1, whole: 1}", variance, 1 + 1.0/12, 0.02},
		{"missing: {columns: 1, share: 0.2, dependent: 0}", shareOf(math.IsNaN), 0.2, 0.01},
		{"selection: {kept: 0.5, noise: 0.001}", variance, 1 - 2/math.Pi, 0.02},
	} {
		values := mustDraw(t, mustParse(t, test.knob), 1, Size{1, 20_000}).Table.Columns[0].Values
		near(t, test.knob, test.measure(values), test.want, test.tolerance)
	}
}

func TestCommonCausesCorrelateJustTheMarkedPairs(t *testing.T) {
	for _, knob := range []string{"confounders: {columns: 0.1, ", "subpopulations: {groups: 2, columns: 0.5, ", "drift: {cycles: 50, columns: 0.5, "} {
		c, marked := mustDraw(t, mustParse(t, "graphs: empty\n"+knob+"strength: 1}"), 1, Size{6, 3000}), 0
		for i, row := range c.Truth.Confounded {
			for j := range i {
				r := stat.Correlation(c.Table.Columns[i].Values, c.Table.Columns[j].Values, nil)
				if marked += int(row[j]); (math.Abs(r) > 0.2) != (row[j] == 1) {
					t.Errorf("%s: correlation %.2f is marked %g", knob, r, row[j])
				}
			}
		}
		if marked == 0 || len(c.Truth.Edges) > 0 {
			t.Errorf("%s: %d marked pairs, %d edges", knob, marked, len(c.Truth.Edges))
		}
	}
}

func TestExperimentsCutTheEdgesThatTheyShould(t *testing.T) {
	const chain = "shuffle: false\nnoise_scale: 0.5\nnodes: [{name: a}, {name: b, parents: {a: 1}}, {name: c, parents: {b: 1}}]\n"
	for _, test := range []struct {
		manner   string
		into, on bool // whether a still acts on b, and b on c
	}{{"hard: 1, width: 1", false, true}, {"hard: 0", true, true}, {"hard: 0, blocking: 1", true, false}} {
		prior := mustParse(t, chain+"experiments: {conditions: 1, observational: 0.5, "+test.manner+"}")
		c := mustDraw(t, prior, 0, Size{Rows: 2000})
		for seed := uint64(1); c.Table.Columns[1].Intervened == nil; seed++ {
			c = mustDraw(t, prior, seed, Size{Rows: 2000})
		}
		if slices.Index(c.Table.Columns[1].Intervened, true) != 1000 || slices.Index(c.Table.Condition, 1) != 1000 {
			t.Errorf("%s: the wrong rows are marked", test.manner)
		}
		v := valuesOf(c)
		into, on := stat.Correlation(v[0][1000:], v[1][1000:], nil), stat.Correlation(v[1][1000:], v[2][1000:], nil)
		if (into > 0.5) != test.into || (on > 0.5) != test.on {
			t.Errorf("%s: correlations %.2f and %.2f", test.manner, into, on)
		}
	}
}

func TestUnknownTargetsLeaveOnlyTheConditions(t *testing.T) {
	c := mustDraw(t, mustParse(t, "experiments: {conditions: 3, known: 0}"), 1, Size{})
	if len(c.Table.Conditions) != 4 || slices.ContainsFunc(c.Table.Columns, func(column table.Column) bool { return column.Intervened != nil }) {
		t.Errorf("conditions %v, or a target is marked", c.Table.Conditions)
	}
}

func TestDiscreteNodesHaveTheirKindAndFollowTheirParent(t *testing.T) {
	for text, want := range map[string]table.Kind{
		"binary": table.Binary, "{kind: ordinal, levels: 4}": table.Ordinal, "{kind: count, mean: 4}": table.Count,
		"categorical": table.Categorical, "{kind: table, levels: 3}": table.Categorical,
	} {
		c := mustDraw(t, mustParse(t, "shuffle: false\nnodes: [{name: a}, {name: b, parents: a, types: "+text+"}]"), 1, Size{})
		if got := c.Table.Columns[1].Kind; got != want {
			t.Errorf("%s is %v", text, got)
		}
		if kolmogorovSmirnov(mustRun(t, c, nil, map[int]float64{0: -2})[1], mustRun(t, c, nil, map[int]float64{0: 2})[1]) < 0.1 {
			t.Errorf("%s ignores its parent", text)
		}
	}
}
