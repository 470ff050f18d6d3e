package etio_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// succeeded unwraps a call that the test has no reason to doubt.
func succeeded[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func simulatedCSV(header string, rows int, row func(rng *rand.Rand) string) string {
	rng, lines := rand.New(rand.NewPCG(1, 2)), []string{header}
	for range rows {
		lines = append(lines, row(rng))
	}
	return strings.Join(lines, "\n") + "\n"
}

func cells(values ...float64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
}

func tableOfCSV(t *testing.T, text string, options table.Options) *table.Table {
	t.Helper()
	return succeeded(table.Read(t.Context(), strings.NewReader(text), options))
}

func dagOf(edges string) *graph.Graph {
	return succeeded(graph.Read(strings.NewReader("dag { "+edges+" }"), graph.Dagitty))
}

func modelOf(t *testing.T, text, edges string) *etio.Model {
	t.Helper()
	return succeeded(etio.Fit(t.Context(), tableOfCSV(t, text, table.Options{}), etio.FitOptions{Graph: dagOf(edges), OnDemand: true}))
}

func doing(m *etio.Model, texts ...string) (do []etio.Intervention) {
	for _, text := range texts {
		do = append(do, succeeded(m.ParseIntervention(text)))
	}
	return do
}

func valuesIn(data *table.Table, name string) []float64 {
	return data.Columns[succeeded(data.Index(name))].Values
}

func warningText(warnings []table.Warning, code string) string {
	if at := slices.IndexFunc(warnings, func(w table.Warning) bool { return w.Code == code }); at >= 0 {
		return warnings[at].Message
	}
	return ""
}

func expectNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4g, want %g ± %g", what, got, want, tolerance)
	}
}

// In this system x raises y by 2 through m and by 1 directly, and z confounds them.
const mediatedEdges = "z -> x; z -> y; x -> m; x -> y; m -> y; y -> after"

func mediatedCSV(rows int) string {
	return simulatedCSV("z,x,m,y,after", rows, func(rng *rand.Rand) string {
		z := rng.NormFloat64()
		x := z + rng.NormFloat64()
		m := 2*x + rng.NormFloat64()
		y := m + x - 3*z + rng.NormFloat64()
		return cells(z, x, m, y, y+rng.NormFloat64())
	})
}

// This one has every kind of column, a curve, noise that varies, and gaps.
const shopEdges = "region -> price; price -> visits; price -> member; region -> size; price -> size; visits -> spent; member -> spent; price -> channel"

func shopCSV(rows int) string {
	return simulatedCSV("region,price,visits,member,size,spent,channel", rows, func(rng *rand.Rand) string {
		region := rng.IntN(3)
		price := math.Exp(0.4*float64(region) + 0.3*rng.NormFloat64())
		visits := math.Floor(rng.ExpFloat64() * 5 / price)
		member := math.Floor(rng.Float64() + 1/(1+math.Exp(2*price-3)))
		spent := fmt.Sprintf("%.2f", visits*(1+member)*rng.ExpFloat64())
		if rng.IntN(10) == 0 {
			spent = ""
		}
		return fmt.Sprintf("%s,%.3f,%g,%g,%d,%s,%s", []string{"north", "east", "west"}[region], price, visits, member,
			1+min(3, int(price*rng.Float64()*2)), spent, []string{"web", "shop", "phone"}[min(2, int(price*1.5*rng.Float64()))])
	})
}

func expectLegal(t *testing.T, m *etio.Model, rows *table.Table) {
	t.Helper()
	for i, column := range rows.Columns {
		for _, value := range column.Values {
			known := column.Kind == table.Continuous || column.Kind == table.Count || slices.Contains(m.Table().Columns[i].Values, value)
			if !known || !(value >= 0) || column.Kind == table.Count && value != math.Round(value) {
				t.Fatalf("%s column %q holds %v", column.Kind, column.Name, value)
			}
		}
	}
}

func TestSamplesFollowTheModelAndItsInterventions(t *testing.T) {
	for _, mechanisms := range etio.MechanismNames() {
		data := tableOfCSV(t, mediatedCSV(400), table.Options{})
		m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf(mediatedEdges), Mechanisms: mechanisms}))
		sample := func(do ...string) *table.Table {
			return succeeded(m.Sample(t.Context(), etio.SampleOptions{Rows: 2500, Do: doing(m, do...)}))
		}
		plain, set, shifted := sample(), sample("x=1"), sample("x += 1")
		expectNear(t, mechanisms+": deviation of y", stat.StdDev(valuesIn(plain, "y"), nil), stat.StdDev(valuesIn(data, "y"), nil), 0.35)
		expectNear(t, mechanisms+": y under x = 1", stat.Mean(valuesIn(set, "y"), nil), 3, 0.45)
		expectNear(t, mechanisms+": gain from x += 1", stat.Mean(valuesIn(shifted, "y"), nil)-stat.Mean(valuesIn(plain, "y"), nil), 3, 0.3)
		if x := valuesIn(set, "x"); slices.Min(x) != 1 || slices.Max(x) != 1 || !slices.Equal(valuesIn(set, "z"), valuesIn(plain, "z")) {
			t.Errorf("%s: setting x did not hold it, or moved its cause", mechanisms)
		}
	}
}

func TestMixedRowsAreLegalAndLikeTheTable(t *testing.T) {
	m := modelOf(t, shopCSV(800), shopEdges)
	sample := succeeded(m.Sample(t.Context(), etio.SampleOptions{Rows: 4000}))
	expectLegal(t, m, sample)
	for i, column := range m.Table().Columns {
		observed := slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN)
		drawn := slices.Sorted(slices.Values(sample.Columns[i].Values))
		slices.Sort(observed)
		expectNear(t, "distance of "+column.Name, stat.KolmogorovSmirnov(observed, nil, drawn, nil), 0, 0.06)
	}
	for _, do := range []string{"price=9", "price*=0.5", "region=west", "visits*=1.5"} {
		expectLegal(t, m, succeeded(m.Sample(t.Context(), etio.SampleOptions{Rows: 200, Do: doing(m, do)})))
		expectLegal(t, m, succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, do)})))
	}
}

func TestNoiseGivesTheRowsBack(t *testing.T) {
	data := tableOfCSV(t, shopCSV(300), table.Options{Log: []string{"price"}})
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf(shopEdges)}))
	noise := succeeded(m.Noise(t.Context(), etio.NoiseOptions{Seed: 3}))
	if !slices.Contains(noise.Names(), "channel=web") || warningText(noise.Warnings, "filled-cells") == "" {
		t.Errorf("columns %v, warnings %v", noise.Names(), noise.Warnings)
	}
	back := succeeded(m.Sample(t.Context(), etio.SampleOptions{Noise: noise}))
	expectLegal(t, m, back)
	for i, column := range data.Columns {
		for row, value := range column.Values {
			if got := back.Columns[i].Values[row]; math.Abs(got-value) > 1e-9 {
				t.Fatalf("%s, row %d: %v came back as %v", column.Name, row, value, got)
			}
		}
	}
}

func TestNoiseIsTheTrueOneInTheColumnsUnits(t *testing.T) {
	var truth []float64
	text := simulatedCSV("x,y", 500, func(rng *rand.Rand) string {
		x, noise := rng.NormFloat64(), 30*rng.NormFloat64()
		truth = append(truth, noise)
		return cells(x, 100*math.Sin(2*x)+noise)
	})
	noise := valuesIn(succeeded(modelOf(t, text, "x -> y").Noise(t.Context(), etio.NoiseOptions{})), "y")
	expectNear(t, "mean", stat.Mean(noise, nil), 0, 0.5)
	expectNear(t, "error", floats.Distance(noise, truth, 2)/math.Sqrt(500), 0, 6)
}

func TestCounterfactualMovesOnlyDescendants(t *testing.T) {
	m := modelOf(t, mediatedCSV(400), mediatedEdges)
	rows := succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, "m+=100")}))
	for _, name := range []string{"z", "x"} {
		if !slices.Equal(valuesIn(rows, name), valuesIn(m.Table(), name)) {
			t.Errorf("%s changed", name)
		}
	}
	expectNear(t, "gain in y, far outside the data", valuesIn(rows, "y")[0]-valuesIn(m.Table(), "y")[0], 100, 12)
	if message := warningText(rows.Warnings, "outside-range"); !strings.Contains(message, fmt.Sprint(slices.Max(valuesIn(m.Table(), "m")))) {
		t.Errorf("the warning %q lacks the range", message)
	}
	same := succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, "z+=0")}))
	if !slices.Equal(valuesIn(same, "after"), valuesIn(m.Table(), "after")) {
		t.Error("an intervention that changes nothing changed a row")
	}
}

func TestDiscreteCounterfactualsMoveOnlyTheFavouredWay(t *testing.T) {
	m := modelOf(t, shopCSV(800), shopEdges)
	rows := succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, "price+=0.2")}))
	changes := floats.SubTo(make([]float64, 800), valuesIn(rows, "member"), valuesIn(m.Table(), "member"))
	if slices.Max(changes) > 0 || warningText(rows.Warnings, "gumbel-max") == "" {
		t.Errorf("a higher price made a member, or the assumption went unstated: %v", rows.Warnings)
	}
	expectNear(t, "change in members", stat.Mean(changes, nil), -0.075, 0.03)
	expectNear(t, "change in visits", stat.Mean(valuesIn(rows, "visits"), nil)-stat.Mean(valuesIn(m.Table(), "visits"), nil), -0.45, 0.25)
}

func TestAGapIsFilledFromItsChildren(t *testing.T) {
	m := modelOf(t, simulatedCSV("x,y", 200, func(rng *rand.Rand) string {
		x := rng.NormFloat64()
		return cells(x, 2*x+0.05*rng.NormFloat64())
	}), "x -> y")
	rows := &table.Table{Columns: []table.Column{{Name: "y", Values: []float64{3}}, {Name: "x", Values: []float64{math.NaN()}}}}
	expectNear(t, "x", valuesIn(succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Rows: rows})), "x")[0], 1.5, 0.05)
}

func TestExperimentsAndBatchesDoNotBendAMechanism(t *testing.T) {
	text := simulatedCSV("x,y,set,batch", 600, func(rng *rand.Rand) string {
		batch := rng.IntN(2)
		x := rng.NormFloat64() + 3*float64(batch)
		if rng.IntN(3) == 0 {
			return fmt.Sprintf("%s,y,b%d", cells(x, -20+rng.NormFloat64()), batch)
		}
		return fmt.Sprintf("%s,,b%d", cells(x, 2*x-8*float64(batch)+0.3*rng.NormFloat64()), batch)
	})
	data := tableOfCSV(t, text, table.Options{Intervened: "set", Condition: "batch"})
	m := succeeded(etio.Fit(t.Context(), data, etio.FitOptions{Graph: dagOf("x -> y")}))
	after := valuesIn(succeeded(m.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: doing(m, "x+=1")})), "y")
	for row, before := range valuesIn(data, "y")[:20] {
		want := 2.0
		if data.Columns[1].Intervened[row] {
			want = 0
		}
		expectNear(t, "gain in y", after[row]-before, want, 0.15)
	}
}

func TestBadQuestionsNameTheirFault(t *testing.T) {
	m := modelOf(t, shopCSV(60), shopEdges)
	for text, want := range map[string]string{
		"prise=1": `did you mean "price"`, "region=wesst": `did you mean "west"`, "price=high": "holds numbers", "price=NaN": "holds numbers",
		"region+=1": "cannot be shifted", "member=2": "only 0, 1", "visits=1.5": "not whole", "price": "then a value",
	} {
		do, err := m.ParseIntervention(text)
		if err == nil {
			_, err = m.Sample(t.Context(), etio.SampleOptions{Do: []etio.Intervention{do}})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
	rows := tableOfCSV(t, strings.Replace(shopCSV(30), "north", "south", 1), table.Options{})
	if _, err := m.Noise(t.Context(), etio.NoiseOptions{Rows: rows}); err == nil || !strings.Contains(err.Error(), `: column "region": unknown level "south"`) {
		t.Errorf("an unseen level: %v", err)
	}
	cycle := &graph.Graph{Variables: []string{"price", "visits"}, Edges: []graph.Edge{{From: 0, To: 1, Decided: true}, {From: 1, To: 0, Decided: true}}}
	for g, want := range map[*graph.Graph]string{cycle: "visits", dagOf("prise -> visits"): `did you mean "price"`} {
		if _, err := etio.Fit(t.Context(), m.Table(), etio.FitOptions{Graph: g}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("a bad graph: %v, want %q", err, want)
		}
	}
}

func TestNamesMayHoldOperators(t *testing.T) {
	m := modelOf(t, strings.Replace(mediatedCSV(30), "z,x,m,y,after", "a,a=b,a+,y,dose (mg)", 1), "a -> y")
	for text, want := range map[string]etio.Intervention{
		"a=b=2": {Column: "a=b", Value: etio.Value{Number: 2}}, "a+=2": {Column: "a+", Value: etio.Value{Number: 2}},
		"dose (mg) -= 2": {Column: "dose (mg)", Operation: etio.Shift, Value: etio.Value{Number: -2}},
	} {
		if got := succeeded(m.ParseIntervention(text)); got != want {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestACopyFollowsItsOriginalInADiscoveredModel(t *testing.T) {
	data := tableOfCSV(t, simulatedCSV("c,y,fahrenheit", 100, func(rng *rand.Rand) string {
		c := 20 * rng.NormFloat64()
		return cells(c, c+20*rng.Float64(), 32+1.8*c)
	}), table.Options{})
	sample := succeeded(succeeded(etio.Fit(t.Context(), data, etio.FitOptions{})).Sample(t.Context(), etio.SampleOptions{}))
	expectNear(t, "correlation", stat.Correlation(valuesIn(sample, "c"), valuesIn(sample, "fahrenheit"), nil), 1, 1e-9)
}

// everyAnswer asks each kind of question of the shop's model.
func everyAnswer(t *testing.T, m *etio.Model) string {
	ctx, do, outcome := t.Context(), doing(m, "price*=1.1"), etio.Outcome{Column: "spent"}
	var text strings.Builder
	for _, rows := range []*table.Table{
		succeeded(m.Sample(ctx, etio.SampleOptions{Rows: 4200, Seed: 5})), succeeded(m.Noise(ctx, etio.NoiseOptions{})),
		succeeded(m.Counterfactual(ctx, etio.CounterfactualOptions{Do: do})), succeeded(m.Embed(ctx)),
	} {
		fmt.Fprintln(&text, rows.WriteCSV(&text), rows.Warnings)
	}
	effect := succeeded(m.Effect(ctx, etio.EffectOptions{Cause: "price", Outcome: outcome}))
	fmt.Fprintln(&text, effect.Contrasts[0].Interval, effect.Curve, effect.Paths, succeeded(m.Summary(ctx)),
		succeeded(m.Explain(ctx, etio.ExplainOptions{Outcome: outcome})).Rows)
	return text.String()
}

func savedBytes(t *testing.T, m *etio.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Save(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestASavedModelAnswersAlikeOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fit := func() *etio.Model {
		knowledge := &graph.Knowledge{Forbidden: []graph.Link{{From: "*", To: "region"}}}
		return succeeded(etio.Fit(t.Context(), tableOfCSV(t, shopCSV(150), table.Options{}), etio.FitOptions{Discover: etio.DiscoverOptions{Knowledge: knowledge}}))
	}
	m := fit()
	want, file := everyAnswer(t, m), savedBytes(t, m)
	runtime.GOMAXPROCS(3)
	if !bytes.Equal(savedBytes(t, fit()), file) {
		t.Error("the file depends on the number of threads")
	}
	loaded := succeeded(etio.Load(bytes.NewReader(file)))
	if everyAnswer(t, loaded) != want || !reflect.DeepEqual(loaded.Graph(), m.Graph()) {
		t.Error("the loaded model answers differently")
	}
	for content, want := range map[string]string{string(file[:len(file)-1]): "damaged", string(file[:10]): "damaged", "a,b\n": "not a model"} {
		if _, err := etio.Load(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, prior := range []string{"lin-in", "rff-in"} {
		for _, rows := range []int{400, 25000, 100000} {
			b.Run(fmt.Sprint(prior, "/", rows), func(b *testing.B) {
				c := drawnCase(b, builtinPrior(b, prior), 1, sim.Size{Variables: 20, Rows: rows})
				for b.Loop() {
					succeeded(etio.Fit(b.Context(), c.Table, etio.FitOptions{Graph: c.Truth}))
				}
			})
		}
	}
}
