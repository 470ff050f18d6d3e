package eval

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
)

func TestScoresOfAGraphWorkedByHand(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	truth := &graph.Graph{Variables: names, Edges: []graph.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}}}
	// a → b is right, b – c is undecided and points the wrong way, c → d is missed, a → d is false.
	found := &graph.Graph{Variables: names, Probability: [][]float64{{0, 0.95, 0, 0.75}, {0, 0, 0.35, 0}, {0, 0.55, 0, 0}, {0, 0, 0, 0}}}
	found.Edges = []graph.Edge{{From: 0, To: 1, Decided: true}, {From: 2, To: 1}, {From: 0, To: 3, Decided: true}}
	summary := Summarise("", []Weighted{{Compare(found, truth), 1}})
	got := []float64{summary.DirectedF1, summary.HalvedF1, summary.SkeletonF1, summary.SHD, *summary.AUROC, summary.CalibrationError}
	want := []float64{1.0 / 3, 0.5, 2.0 / 3, 3, (9 + 7 + 3.5) / 27, (0.05 + 0.75 + 0.65 + 0.55) / 4}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPairsAreForcedAndWeighted(t *testing.T) {
	names := []string{"x", "y"}
	score := func(right, wrong, weight float64) Weighted {
		found, err := graph.FromProbabilities(names, [][]float64{{0, right}, {wrong, 0}}, 0.5, nil)
		if err != nil {
			t.Fatal(err)
		}
		return Weighted{Compare(found, &graph.Graph{Variables: names, Edges: []graph.Edge{{From: 0, To: 1}}}), weight}
	}
	got := *Summarise("", []Weighted{score(0.375, 0.125, 2), score(0, 1, 1), score(0.5, 0.5, 1)}).Pairs
	if want := (PairSummary{Count: 3, Accuracy: 0.5, WeightedAccuracy: 0.625, Confidence: 0.75, Decided: 0.25}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRestoreUndoesTheDisguise(t *testing.T) {
	prior, err := sim.Load("linear-gauss")
	if err != nil {
		t.Fatal(err)
	}
	c, err := prior.Draw(1, sim.Size{Variables: 9, Rows: 20})
	if err != nil {
		t.Fatal(err)
	}
	shuffled, place := disguise(c.Table, Options{}, rand.New(rand.NewPCG(1, 1)))
	found := &graph.Graph{Variables: shuffled.Names(), Edges: []graph.Edge{{From: 2, To: 5}}}
	for range place {
		found.Probability = append(found.Probability, make([]float64, len(place)))
	}
	found.Probability[2][5] = 1
	restored := restore(found, c.Table.Names(), place)
	edge := restored.Edges[0]
	if !slices.Equal(shuffled.Columns[2].Values, c.Table.Columns[edge.From].Values) ||
		!slices.Equal(shuffled.Columns[5].Values, c.Table.Columns[edge.To].Values) || restored.Probability[edge.From][edge.To] != 1 {
		t.Error("the edge joins other columns")
	}
	if slices.IsSorted(place) {
		t.Error("no column moved")
	}
}

func TestFindGroupsCasesAndReadsWeights(t *testing.T) {
	root := t.TempDir()
	write := func(path, content string) {
		path = filepath.Join(root, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("one/a/truth.csv", "")
	write("one/weights.csv", "case,weight\na,0.25\n")
	write("two/b/truth.csv", "")
	cases, err := Find(root)
	want := []Case{{filepath.Join(root, "one", "a"), filepath.Join(root, "one"), 0.25, nil}, {filepath.Join(root, "two", "b"), filepath.Join(root, "two"), 1, nil}}
	if err != nil || !slices.Equal(cases, want) {
		t.Errorf("got %v, %v", cases, err)
	}
	write("one/weights.csv", "case,weight\na,heavy\n")
	if _, err := Find(root); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a bad weight gave %v", err)
	}
}
