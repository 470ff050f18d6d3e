package graph

import (
	"bytes"
	"encoding/gob"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/fault"
)

func TestASavedGraphIsDiscoveredUntilItIsEdited(t *testing.T) {
	edits := map[string]func(g *Graph){
		"remove":  func(g *Graph) { g.Edges = g.Edges[:len(g.Edges)-1] },
		"settle":  func(g *Graph) { g.Edges[0].Decided = !g.Edges[0].Decided },
		"retype":  func(g *Graph) { g.Edges[0].Probability /= 2 },
		"certain": func(g *Graph) { g.Edges = append(g.Edges, Edge{From: 0, To: 8, Probability: 1, Decided: true}) },
	}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := randomProbabilities(random, 8, 0.7)
		for _, row := range p {
			for j := range row {
				row[j] = 0.01 + 0.97*row[j] // only knowledge makes a probability 0
			}
		}
		found := reportedGraph(numbered(8), p, []float64{0.35, 0.5, 0.75}[seed%3], nil)
		saved := mustRead(t, written(t, found, JSON))
		columns := append(numbered(8), "more")
		slices.Reverse(columns[:8])
		saved, err := saved.Align(columns)
		if err != nil || !found.Discovered() || !saved.Discovered() {
			t.Fatalf("seed %d: not discovered (%v)", seed, err)
		}
		constraints, _ := (&Knowledge{Forbidden: []Link{{From: "*", To: "x3"}}}).Resolve(columns)
		constrained, err := saved.Constrain(constraints)
		if err != nil || !constrained.Discovered() || len(constrained.Parents()[slices.Index(columns, "x3")]) > 0 {
			t.Fatalf("seed %d: the knowledge did not win (%v)", seed, err)
		}
		for name, edit := range edits {
			edited := *saved
			edited.Edges = slices.Clone(saved.Edges)
			edit(&edited)
			if edited.Discovered() {
				t.Errorf("seed %d: %s went unnoticed", seed, name)
			}
		}
	}
	if mustRead(t, "a -> b").Discovered() {
		t.Error("a drawn graph counts as discovered")
	}
}

func TestHiddenCausesAndCirclesSurvive(t *testing.T) {
	g, err := mustRead(t, "dag { u [latent] u -> {a b} b <-> c c @-> d }").Align([]string{"d", "c", "b", "a"})
	if err != nil {
		t.Fatal(err)
	}
	var stored bytes.Buffer
	var loaded Graph
	if err := errors.Join(gob.NewEncoder(&stored).Encode(g), gob.NewDecoder(&stored).Decode(&loaded)); err != nil {
		t.Fatal(err)
	}
	drawn, err := g.Draw(1, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []Latent{{"", []int{2, 1}}, {"u", []int{3, 2}}}
	for _, got := range []*Graph{&loaded, drawn, mustRead(t, written(t, g, JSON))} {
		if !reflect.DeepEqual(got.Latent, want) || got.Edges[0].Doubt != Circle || !got.HiddenCauses()[1].Stated() {
			t.Errorf("got %+v", got)
		}
	}
}

func TestEveryFormatKeepsHiddenCausesAndCircles(t *testing.T) {
	g := mustRead(t, `dag { u [latent] u -> {a b} b <-> c c @-> d d @-@ e e -> f [doubt="may-be-confounded"] }`)
	for _, c := range codecs {
		back, err := mustRead(t, written(t, g, c.format)).Align(g.Variables)
		if err != nil {
			t.Fatal(err)
		}
		ends := indexes(g, "e f")
		if !strings.HasPrefix(summary(back), summary(g)) || back.Edges[0].Doubt != Circle || back.Edges[1].Doubt != Circle ||
			back.IsAdjustmentSet(Query{Cause: ends[0], Outcome: ends[1]}, nil) {
			t.Errorf("%s: got %+v", c.format, back)
		}
	}
}

func TestOnlyTheVisibleArrowsOfAPAGRuleOutHiddenCauses(t *testing.T) {
	// dagitty::adjustmentSets finds a set in the first two, and none in the others.
	for text, want := range map[string]Strategy{
		"pag { a @-> x b @-> x x -> y }":                 Adjustment,
		"mag { a -> b b <-> x b -> y x -> y }":           Adjustment,
		"mag { x -> y }":                                 NotIdentified,
		"mag { a -> x a -> y x -> y }":                   NotIdentified,
		"Graph Nodes:\nx;y\nGraph Edges:\nx --> y pd pl": NotIdentified,
	} {
		g := mustRead(t, text)
		ends := indexes(g, "x y")
		if got := mustIdentify(t, g, Query{Cause: ends[0], Outcome: ends[1]}); got.Strategy != want {
			t.Errorf("got %+v for %s", got, text)
		}
	}
}

func TestDoubtSurvivesInEveryFormat(t *testing.T) {
	found := reportedGraph(abcd, matrix(map[string]float64{"ab": 0.9, "ba": 0.05, "bc": 0.8, "cd": 0.3}), 0.5, nil)
	found.Confounded = matrix(map[string]float64{"ad": 0.75, "da": 0.75})
	for _, c := range codecs {
		text := written(t, found, c.format)
		back, err := mustRead(t, text).Align(abcd)
		if err != nil || !back.Discovered() || back.Probability[0][1] != 0.9 {
			t.Fatalf("%s: got %+v (%v)", c.format, back, err)
		}
		if c.format == CSV {
			if mustRead(t, text+"a,d,,,,\n").Discovered() || !mustRead(t, written(t, &Graph{Variables: abcd}, CSV)).Discovered() {
				t.Error("a CSV file with an edge typed in, or with none, is misjudged")
			}
			continue
		}
		if back.Probability[2][3] != 0.3 || back.Confounded[3][0] != 0.75 {
			t.Errorf("%s lost a faint edge or a suspicion:\n%s", c.format, text)
		}
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, "0.8") })
		if c.format != JSON && mustRead(t, strings.Join(lines, "\n")).Discovered() {
			t.Errorf("%s is discovered with an edge deleted", c.format)
		}
	}
	if !mustRead(t, "digraph { a -> b [probability=0.7, reverse=0.1, decided=true] }").Discovered() {
		t.Error("the edges' probabilities alone do not count")
	}
}

func TestDagittyIsGivenNoNameThatItRefuses(t *testing.T) {
	text := written(t, mustRead(t, "node -> graph -> toString"), Dagitty)
	if !strings.Contains(text, `"%6Eode" -> "%67raph"`) || strings.Contains(text, "toString") {
		t.Errorf("got\n%s", text)
	}
}

func TestErrorsAreTyped(t *testing.T) {
	_, err := Read(strings.NewReader("from,to\na,b\nb,a\n"), "")
	cycle, isCycle := errors.AsType[*CycleError](err)
	parse, isParse := errors.AsType[*ParseError](err)
	if !isCycle || !isParse || parse.Line != 3 || !slices.Equal(cycle.Cycle, []string{"a", "b", "a"}) {
		t.Errorf("got %#v", err)
	}
	_, err = mustRead(t, "rian -> wet").Align([]string{"rain", "wet"})
	if unknown, ok := errors.AsType[*fault.UnknownNameError](err); !ok || unknown.Nearest != "rain" {
		t.Errorf("got %#v", err)
	}
}
