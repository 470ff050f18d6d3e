package graph

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
)

func TestStructureOfADiamond(t *testing.T) {
	g := mustRead(t, "dag { d; b -> d; c -> d; a -> {b c}; e }") // d b c a e
	if got, want := g.Parents(), [][]int{{1, 2}, {3}, {3}, nil, nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("parents %v, want %v", got, want)
	}
	if got, _ := g.Order(); !slices.Equal(got, []int{3, 1, 2, 0, 4}) {
		t.Errorf("order %v", got)
	}
	if got := g.Ancestors(0); !slices.Equal(got, []bool{false, true, true, true, false}) {
		t.Errorf("ancestors %v", got)
	}
	if got := g.Descendants(1); !slices.Equal(got, []bool{true, false, false, false, false}) {
		t.Errorf("descendants %v", got)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	abc := []string{"a", "b", "c"}
	for want, g := range map[string]Graph{
		`cycle: "a" -> "b" -> "c" -> "a"`: {Variables: abc, Edges: []Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}}},
		`cycle: "b" -> "b"`:               {Variables: abc, Edges: []Edge{{From: 1, To: 1}}},
		"given twice":                     {Variables: abc, Edges: []Edge{{To: 1}, {To: 1}}},
		"variables 0 and 3":               {Variables: abc, Edges: []Edge{{To: 3}}},
		"outside 0 to 1":                  {Variables: abc, Edges: []Edge{{To: 1, Probability: math.NaN()}}},
		`two variables are named "a"`:     {Variables: []string{"a", "a"}},
		"2 rows for 3":                    {Variables: abc, Probability: linalg.Square(2)},
	} {
		wantError(t, g.Validate(), want)
	}
}

func TestAlignMovesEdgesAndMatrices(t *testing.T) {
	g := reportedGraph([]string{"rain ", "wet"}, [][]float64{{0, 0.9}, {0.05, 0}}, 0.5, nil)
	aligned, err := g.Align([]string{"wet", "sun", "rain"})
	if err != nil {
		t.Fatal(err)
	}
	if summary(aligned) != "rain>wet" || aligned.Probability[2][0] != 0.9 || aligned.Probability[0][2] != 0.05 || g.Edges[0].From != 0 {
		t.Errorf("got %+v from %+v", aligned, g)
	}
	_, err = g.Align([]string{"rain", "sun", "Wet"})
	wantError(t, err, `"wet"`, `did you mean "Wet"`)
}
