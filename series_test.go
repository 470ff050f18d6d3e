package etio_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/fault"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// seriesOf calls next for each step with the rows so far, of which the first three are zeros and are left out.
func seriesOf(names []string, steps int, next func(past [][]float64, step float64) []float64) *table.Table {
	rows := slices.Repeat([][]float64{make([]float64, len(names))}, 3)
	t := &table.Table{Columns: make([]table.Column, len(names)), Design: table.Design{Time: &table.Column{Name: "t"}}}
	for step := range steps {
		last := len(rows) - 1
		rows = append(rows, next([][]float64{nil, rows[last], rows[last-1], rows[last-2]}, float64(step)))
		t.Design.Time.Values = append(t.Design.Time.Values, float64(step))
		for j, name := range names {
			t.Columns[j].Name, t.Columns[j].Values = name, append(t.Columns[j].Values, rows[last+1][j])
		}
	}
	return t
}

// loop has a -> b after 2 steps, b -> a after 1, b -> c within a step, and a curved c -> d after 3.
func loop(seed uint64) *table.Table {
	noise := rand.New(rand.NewPCG(seed, 7)).NormFloat64
	return seriesOf([]string{"a", "b", "c", "d"}, 400, func(past [][]float64, _ float64) []float64 {
		b := 0.4*past[1][1] + 0.5*past[2][0] + noise()
		return []float64{0.5*past[1][0] - 0.4*past[1][1] + noise(), b, 0.5*past[1][2] + 0.7*b + noise(), 0.3*past[1][3] + math.Abs(past[3][2]) + noise()}
	})
}

func linksOf(g *graph.Graph) []string {
	var links []string
	for _, edge := range g.Edges {
		links = append(links, g.Variables[edge.From]+g.Variables[edge.To]+"0")
	}
	for _, edge := range g.Lagged {
		links = append(links, fmt.Sprint(g.Variables[edge.From], g.Variables[edge.To], edge.Lag))
	}
	slices.Sort(links)
	return links
}

func foundInSeries(t *testing.T, data *table.Table, options etio.DiscoverOptions) *etio.Discovery {
	t.Helper()
	found, err := etio.Discover(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestSeriesLinksAreFoundUnderTrendsAndInAnyOrder(t *testing.T) {
	want := []string{"ab2", "ba1", "bc0", "cd3"}
	data := loop(1)
	for j := range data.Columns {
		for row := range data.Columns[j].Values {
			data.Columns[j].Values[row] += float64(row*(j+1))/50 + float64((row+j)%7)
		}
	}
	found := foundInSeries(t, data, etio.DiscoverOptions{})
	if got := linksOf(found.Graph); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := found.Series.Transforms[0].Steps(); !slices.Equal(got, []string{"trend removed", "season of 7 steps removed"}) {
		t.Error(got)
	}
	shuffled := foundInSeries(t, data.Select(rand.New(rand.NewPCG(1, 1)).Perm(data.Rows())), etio.DiscoverOptions{})
	if !reflect.DeepEqual(shuffled.Graph, found.Graph) {
		t.Error("the order of the rows changes the graph")
	}
}

func TestSeriesLagsAndKnowledgeBind(t *testing.T) {
	knowledge := &graph.Knowledge{Forbidden: []graph.Link{{From: "b", To: "a"}}, Required: []graph.Link{{From: "a", To: "d"}, {From: "d", To: "a"}}}
	g := foundInSeries(t, loop(1), etio.DiscoverOptions{Lags: 2, Knowledge: knowledge}).Graph
	if g.LongestLag() != 2 || g.Summary[1][0] != 0 || g.Summary[0][3] != 1 || g.Summary[3][0] != 1 {
		t.Errorf("lags up to %d, and %v", g.LongestLag(), linksOf(g))
	}
	_, err := etio.Discover(t.Context(), loop(1), etio.DiscoverOptions{Lags: 390})
	if bad, ok := errors.AsType[*fault.TimeError](err); !ok || bad.Reason != "short" {
		t.Error(err)
	}
}

func TestSeriesOfWalksAreLinkedOnlyWhereTheyAre(t *testing.T) {
	noise := rand.New(rand.NewPCG(2, 7)).NormFloat64
	data := seriesOf([]string{"a", "b", "c", "d", "e"}, 400, func(past [][]float64, _ float64) []float64 {
		last := past[1]
		return []float64{last[0] + noise(), last[1] + 0.5*(last[0]-past[2][0]) + noise(), last[2] + noise(), last[3] + noise(), 0.5*last[4] + 0.5*past[2][3] + noise()}
	})
	if got := linksOf(foundInSeries(t, data, etio.DiscoverOptions{}).Graph); !slices.Equal(got, []string{"ab1", "de2"}) {
		t.Error(got)
	}
	data.Design = table.Design{}
	if !slices.ContainsFunc(foundInSeries(t, data, etio.DiscoverOptions{}).Warnings, func(w table.Warning) bool { return w.Code == "dependent-rows" }) {
		t.Error("walks without a time get no warning")
	}
}

func TestSeriesWithAHiddenDriverAreNotAllLinked(t *testing.T) {
	noise := rand.New(rand.NewPCG(3, 7)).NormFloat64
	data := seriesOf([]string{"a", "b", "c", "d", "e", "f"}, 500, func(past [][]float64, _ float64) []float64 {
		driver, row := noise(), make([]float64, 6)
		for j := range row {
			row[j] = 0.3*past[1][j] + driver + noise()
		}
		row[1] += 0.5 * past[2][0]
		return row
	})
	g := foundInSeries(t, data, etio.DiscoverOptions{}).Graph
	if got := linksOf(g); !slices.Equal(got, []string{"ab2"}) || len(g.HiddenCauses()) < 15 {
		t.Errorf("links %v, and %d pairs with a hidden cause", got, len(g.HiddenCauses()))
	}
}

func loopGraph() *graph.Graph {
	return &graph.Graph{
		Variables: []string{"a", "b", "c", "d"}, Edges: []graph.Edge{{From: 1, To: 2, Probability: 1, Decided: true}},
		Lagged: []graph.LaggedEdge{{From: 1, To: 0, Lag: 1}, {From: 2, To: 3, Lag: 3}, {From: 0, To: 1, Lag: 2}},
	}
}

func TestSeriesCheckFindsAMissingLag(t *testing.T) {
	g := loopGraph()
	whole, err := etio.Check(t.Context(), loop(4), g, etio.CheckOptions{})
	if err != nil || whole.Verdict != etio.Consistent {
		t.Fatal(whole, err)
	}
	g.Lagged = g.Lagged[:2]
	cut, err := etio.Check(t.Context(), loop(4), g, etio.CheckOptions{})
	if err != nil || cut.Verdict != etio.Contradicted || cut.Findings[0].Variables != [2]string{"a (t-2)", "b"} {
		t.Fatal(cut, err)
	}
}

func TestSeriesEffectUnfolds(t *testing.T) {
	answer, err := etio.EstimateEffect(t.Context(), loop(5), etio.EffectOptions{
		Cause: "a", Outcome: etio.Outcome{Column: "b"}, From: &etio.Value{}, To: &etio.Value{Number: 2}, Horizon: 3,
	})
	if err != nil {
		t.Fatal(err)
	}
	for step, want := range []float64{0, 0, 1, 0.9} {
		if got := answer.Response[step]; math.Abs(got.Estimate-want) > 0.3 || got.High-got.Low > 0.7 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
	if answer.Identification.Strategy != "lagged" {
		t.Error(answer.Identification)
	}
}

func TestSeriesModelRunsForward(t *testing.T) {
	noise := rand.New(rand.NewPCG(6, 7)).NormFloat64
	data := seriesOf([]string{"x", "y", "wave"}, 400, func(past [][]float64, step float64) []float64 {
		return []float64{0.6*past[1][0] + noise(), 0.5*past[1][1] + past[2][0] + noise()/4, step/10 + 5*math.Mod(step, 4) + noise()/4}
	})
	g := &graph.Graph{Variables: data.Names(), Lagged: []graph.LaggedEdge{{From: 0, To: 1, Lag: 2}}}
	fitted, err := etio.Fit(t.Context(), data, etio.FitOptions{Graph: g, Mechanisms: "kernel"})
	var file bytes.Buffer
	if err := errors.Join(err, fitted.Save(t.Context(), &file)); err != nil {
		t.Fatal(err)
	}
	model, err := etio.Load(&file)
	if err != nil {
		t.Fatal(err)
	}

	other, err := model.Counterfactual(t.Context(), etio.CounterfactualOptions{Do: []etio.Intervention{{Column: "x", Operation: etio.Shift, Value: etio.Value{Number: 1}}}})
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range map[int]float64{0: 0, 1: 0, 2: 1, 3: 1.5, 200: 2} {
		change := func(j int) float64 { return other.Columns[j].Values[row] - data.Columns[j].Values[row] }
		if math.Abs(change(0)-1) > 1e-9 || math.Abs(change(1)-want) > 0.1 || change(2) != 0 {
			t.Errorf("row %d changes by %v, %v and %v; want 1, %v and 0", row, change(0), change(1), change(2), want)
		}
	}

	options := etio.SampleOptions{Rows: 40, Do: []etio.Intervention{{Column: "x", Value: etio.Value{Number: 2}}}}
	ahead, err := model.Sample(t.Context(), options)
	unsaved, unsavedErr := fitted.Sample(t.Context(), options)
	if err := errors.Join(err, unsavedErr); err != nil {
		t.Fatal(err)
	}
	time, y, wave := ahead.Design.Time.Values[39], ahead.Columns[1].Values[39], ahead.Columns[2].Values[39]
	if time != 439 || math.Abs(y-4) > 1 || math.Abs(wave-58.9) > 1 || !reflect.DeepEqual(ahead.Columns, unsaved.Columns) {
		t.Errorf("at %v, y is %v and wave %v; want 439, 4 and 58.9, from the saved model as from the fitted", time, y, wave)
	}
	if _, err := model.Noise(t.Context(), etio.NoiseOptions{}); err == nil {
		t.Error("the noise of a series is not refused")
	}
}
