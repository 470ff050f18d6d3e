package etio_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// schoolRows has 40 schools of 30 pupils. Each school shifts each column, and the only link is a → b.
func schoolRows(seed uint64) *table.Table {
	random := rand.New(rand.NewPCG(seed, 18))
	t := &table.Table{Columns: []table.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}}}
	school := &table.Column{Name: "school", Kind: table.Categorical}
	for g := range 40 {
		school.Levels, school.Values = append(school.Levels, strconv.Itoa(g)), append(school.Values, slices.Repeat([]float64{float64(g)}, 30)...)
		for c := range t.Columns {
			shared := 1.5 * random.NormFloat64()
			for range 30 {
				t.Columns[c].Values = append(t.Columns[c].Values, shared+random.NormFloat64())
			}
		}
	}
	for row, a := range t.Columns[0].Values {
		t.Columns[1].Values[row] += a
	}
	t.Design.Cluster = school
	return t
}

func graphOf(t *testing.T, text string) *graph.Graph {
	t.Helper()
	g, err := graph.Read(strings.NewReader("dag {"+text+"}"), graph.Dagitty)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestClusteredRowsGiveNoFalseEdges(t *testing.T) {
	for seed := range uint64(3) {
		found, err := etio.Discover(t.Context(), schoolRows(seed), etio.DiscoverOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if edges := found.Graph.Edges; len(edges) != 1 || edges[0].From+edges[0].To != 1 || found.Signs[0] != 1 {
			t.Errorf("seed %d: got %+v", seed, edges)
		}
	}
}

func TestClusteredRowsDoNotRefuteTheTrueGraph(t *testing.T) {
	contradicted := func(data *table.Table, text string) bool {
		result, err := etio.Check(t.Context(), data, graphOf(t, text), etio.CheckOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return result.Verdict == etio.Contradicted
	}
	data := schoolRows(0)
	if contradicted(data, "a -> b c d e") || !contradicted(data, "a b c d e") {
		t.Error("with its clusters, the table should refute only the graph that lacks a → b")
	}
	data.Design = table.Design{}
	if !contradicted(data, "a -> b c d e") {
		t.Error("taken for independent, the rows should refute the true graph")
	}
}

// selectedRows keeps a tenth of the rows in which two unrelated columns have a negative sum, and weighs those up.
func selectedRows() *table.Table {
	random := rand.New(rand.NewPCG(1, 18))
	t := &table.Table{Columns: []table.Column{{Name: "a"}, {Name: "b"}}, Design: table.Design{Weights: &table.Column{Name: "w"}}}
	for t.Rows() < 3000 {
		a, b, weight := random.NormFloat64(), random.NormFloat64(), 1.0
		if a+b < 0 {
			weight = 10
		}
		if random.Float64() < 1/weight {
			t.Columns[0].Values, t.Columns[1].Values = append(t.Columns[0].Values, a), append(t.Columns[1].Values, b)
			t.Design.Weights.Values = append(t.Design.Weights.Values, weight)
		}
	}
	return t
}

func TestWeightsUndoSelection(t *testing.T) {
	data := selectedRows()
	for _, design := range []table.Design{data.Design, {}} {
		data.Design = design
		found, err := etio.Discover(t.Context(), data, etio.DiscoverOptions{})
		if err != nil {
			t.Fatal(err)
		}
		checked, err := etio.Check(t.Context(), data, graphOf(t, "a b"), etio.CheckOptions{})
		if err != nil {
			t.Fatal(err)
		}
		linked := design.Weights == nil
		if (len(found.Graph.Edges) > 0) != linked || (checked.Verdict == etio.Contradicted) != linked {
			t.Errorf("weighted %t: got %v and %s", !linked, found.Graph.Edges, checked.Verdict)
		}
	}
}

func TestSavedModelKeepsItsWeights(t *testing.T) {
	model, err := etio.Fit(t.Context(), selectedRows(), etio.FitOptions{Graph: graphOf(t, "a b"), Mechanisms: "kernel"})
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := model.Save(t.Context(), &saved); err != nil {
		t.Fatal(err)
	}
	model, err = etio.Load(&saved)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := model.Sample(t.Context(), etio.SampleOptions{})
	if err != nil {
		t.Fatal(err)
	}
	// The rows' own mean is 0.46.
	if mean := stat.Mean(rows.Columns[0].Values, nil); math.Abs(mean) > 0.15 || rows.Rows() != 3000 || model.Table().Design.Weights == nil {
		t.Errorf("got %d rows with the mean %v", rows.Rows(), mean)
	}
}

func TestFrequencyTableGivesTheAnswerOfItsRows(t *testing.T) {
	const text = "a,b,c,n\n0,0,0,90\n0,0,1,11\n0,1,0,9\n0,1,1,30\n1,0,0,28\n1,0,1,0\n1,1,0,25\n1,1,1,95\n"
	counted, err := table.Read(t.Context(), strings.NewReader(text), table.Options{Frequency: "n"})
	if err != nil {
		t.Fatal(err)
	}
	expanded, err := counted.Expand()
	if err != nil {
		t.Fatal(err)
	}
	var answers [][]any
	for _, data := range []*table.Table{counted, expanded} {
		model, err := etio.Fit(t.Context(), data, etio.FitOptions{Mechanisms: "kernel"})
		if err != nil {
			t.Fatal(err)
		}
		rows, err := model.Sample(t.Context(), etio.SampleOptions{})
		if err != nil {
			t.Fatal(err)
		}
		checked, err := etio.Check(t.Context(), data, graphOf(t, "a -> b c"), etio.CheckOptions{})
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, []any{model.Graph(), rows.Columns, checked})
	}
	if !reflect.DeepEqual(answers[0], answers[1]) {
		t.Errorf("got %+v, want %+v", answers[0], answers[1])
	}
}
