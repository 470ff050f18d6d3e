package api_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/fault"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/table"
)

// plots has y = 2·x + noise, with an identifier and a constant beside them.
func plots() string {
	random, text := rand.New(rand.NewPCG(1, 1)), "id,x,y,flat\n"
	for row := range 200 {
		x := random.ExpFloat64()
		text += fmt.Sprintf("p%d,%.3f,%.3f,1\n", row, x, 2*x+random.Float64())
	}
	return text
}

func clientOf(input string) *api.Client { return &api.Client{Input: strings.NewReader(input)} }

var fromInput = api.Source{Path: "-"}

func TestEachFrontEndSpellsTheSettingsOfAWarning(t *testing.T) {
	asArguments := func(message string) string {
		return setting.Respell(message, func(name, _ string) string { return name + "=…" })
	}
	for want, spell := range map[string]func(string) string{"`graph`": nil, "--graph": setting.AsFlags, "graph=…": asArguments} {
		client := clientOf(plots())
		client.Spell = spell
		answer, err := client.Fit(t.Context(), api.ModelSource{Source: fromInput, Mechanisms: "kernel"})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(answer.Warnings, func(w table.Warning) bool { return w.Code == "discovered-graph" && strings.Contains(w.Message, want) }) {
			t.Errorf("no %s in %+v", want, answer.Warnings)
		}
	}
}

func TestATableInMemoryGivesTheAnswerOfItsFile(t *testing.T) {
	data, err := table.Read(t.Context(), strings.NewReader(plots()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var answers [2]bytes.Buffer
	for i, source := range []api.Source{fromInput, {Table: data}} {
		request := api.EffectRequest{Options: etio.EffectOptions{Cause: "x", Randomized: true}, Outcome: "y", From: new("0"), To: new("1")}
		request.Source = source
		answer, err := clientOf(plots()).Effect(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(answer.Contrasts[0].Estimate-2) > 0.1 {
			t.Errorf("the effect is %+v, not 2", answer.Contrasts[0])
		}
		if err := api.WriteJSON(&answers[i], answer); err != nil {
			t.Fatal(err)
		}
	}
	if answers[0].String() != answers[1].String() || strings.Contains(answers[0].String(), "null") {
		t.Errorf("from the file:\n%s\nfrom memory:\n%s", &answers[0], &answers[1])
	}
}

func TestKnowledgeMayNameAColumnThatIsSetAside(t *testing.T) {
	source := fromInput
	source.Knowledge = graph.Knowledge{Tiers: []graph.Tier{{Variables: []string{"id", "y"}}, {Variables: []string{"x"}}}}
	answer, err := clientOf(plots()).Discover(t.Context(), api.DiscoverRequest{Source: source})
	if err != nil {
		t.Fatal(err)
	}
	if len(answer.Edges) != 1 || answer.Edges[0].From != "y" || len(source.Knowledge.Tiers[0].Variables) != 2 {
		t.Errorf("the edges are %+v, and the request's tiers %+v", answer.Edges, source.Knowledge.Tiers)
	}
}

func TestErrorsKeepTheirTypes(t *testing.T) {
	request := api.ExplainRequest{Outcome: "yy"}
	request.Source = fromInput
	_, err := clientOf(plots()).Explain(t.Context(), request)
	unknown, found := errors.AsType[*fault.UnknownNameError](err)
	if !found || unknown.Nearest != "y" {
		t.Errorf("an unknown outcome gives %v", err)
	}
	_, err = clientOf(plots()).Check(t.Context(), api.CheckRequest{Source: fromInput})
	if !errors.As(err, new(*api.RequestError)) {
		t.Errorf("a check without a graph gives %v", err)
	}
}
