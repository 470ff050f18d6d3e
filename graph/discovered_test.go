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
