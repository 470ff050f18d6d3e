package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/etio/etio/internal/app/api"
)

// trialFiles writes a small drug trial and its graph.
func trialFiles(t *testing.T) (tablePath, graphPath string) {
	t.Helper()
	rng, text := rand.New(rand.NewPCG(1, 1)), "=arm,dose,gain\n"
	for range 80 {
		arm := rng.IntN(3)
		dose := float64(arm) + rng.Float64()
		text += fmt.Sprintf("%s,%.2f,%.3f\n", []string{"a", "b", "c"}[arm], dose, 2*dose-3+0.3*rng.NormFloat64())
	}
	return fileWith(t, "trial.csv", text), fileWith(t, "graph.csv", "from,to\n=arm,dose\ndose,gain\n")
}

func TestASavedModelStandsInForItsTable(t *testing.T) {
	tablePath, graphPath := trialFiles(t)
	saved := filepath.Join(t.TempDir(), "trial.etio")
	if summary := outputOf(t, "fit", tablePath, "--graph", graphPath, "-o", saved); !strings.Contains(summary, "held-out") {
		t.Errorf("summary:\n%s", summary)
	}
	for _, args := range [][]string{
		{"sample", "-n", "5", "--do", "=arm=b", "--seed", "2"}, {"noise"}, {"counterfactual", "--do", "dose*=2"}, {"embed"},
		{"effect", "--cause", "=arm", "--outcome", "gain"}, {"explain", "--outcome", "gain", "--row", "3"},
	} {
		for _, format := range []string{"csv", "json"} {
			got := outputOf(t, append(args, saved, "--format", format)...)
			if got != outputOf(t, append(args, tablePath, "--graph", graphPath, "--format", format)...) {
				t.Errorf("%v in %s differs between the model and its table", args, format)
			}
			if format == "csv" && (strings.Contains(got, ",=") || strings.Contains("\n"+got, "\n=")) {
				t.Errorf("%v writes a formula:\n%s", args, got)
			}
		}
		if answer := jsonOf[api.Envelope](t, append(args, saved, "--format", "json")...); answer.Format != 1 || answer.Warnings == nil {
			t.Errorf("%v: %+v", args, answer)
		}
	}

	content, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	if got := callCommand(t, sampleCommand(), string(content), "sample", "-", "-n", "2"); strings.Count(got.stdout, "\n") != 3 {
		t.Errorf("from standard input: %+v", got)
	}
	noise := fileWith(t, "noise.csv", outputOf(t, "noise", saved))
	if outputOf(t, "sample", saved, "--noise", noise) != outputOf(t, "counterfactual", saved, "--do", "gain+=0") {
		t.Error("the noise did not give the rows back")
	}
	if got := callEtio(t, "sample", saved, "--graph", graphPath); got.code != exitWrongCall {
		t.Errorf("a graph for a saved model: %+v", got)
	}
}

func TestModelCommandsRefuseWhatTheyCannotAnswer(t *testing.T) {
	tablePath, graphPath := trialFiles(t)
	for _, c := range []struct {
		args    []string
		code    int
		message string
	}{
		{[]string{"fit"}, exitWrongCall, "-o model.etio"},
		{[]string{"fit", "-o", tablePath}, exitWrongCall, "its own input"},
		{[]string{"sample", "-o", tablePath}, exitWrongCall, "its own input"},
		{[]string{"sample", "-o", graphPath}, exitWrongCall, "its own input"},
		{[]string{"sample", "-n", "-3"}, exitWrongCall, "whole number"},
		{[]string{"sample", "--do", "dose"}, exitWrongCall, "NAME=VALUE"},
		{[]string{"sample", "--mechanisms", "condfib"}, exitWrongCall, `"condfip"`},
		{[]string{"counterfactual"}, exitWrongCall, "do"},
		{[]string{"effect", "--cause", "dose", "--outcome", "gain", "--from", "1"}, exitWrongCall, "to"},
		{[]string{"sample", "--do", "doze=1"}, exitBadInput, `did you mean "dose"`},
		{[]string{"sample", "--do", "dose*=1e308"}, exitBadInput, "too large"},
		{[]string{"explain", "--outcome", "gain", "--row", "81"}, exitBadInput, "1 to 80"},
		{[]string{"noise", "--rows", fileWith(t, "rows.csv", "=arm,dose,gain\nd,1,1\n")}, exitBadInput, `"d"`},
		{[]string{"effect", "--cause", "dose", "--outcome", "gain", "--where", "dose>9"}, exitBadInput, "no row"},
	} {
		got := callEtio(t, append(c.args, tablePath, "--graph", graphPath)...)
		if got.code != c.code || !strings.Contains(got.stderr, c.message) || got.stdout != "" {
			t.Errorf("%v: %+v", c.args, got)
		}
	}
}

func TestOnlyASuppliedGraphSaysThereIsNoEffect(t *testing.T) {
	tablePath, graphPath := trialFiles(t)
	question := []string{"effect", tablePath, "--cause", "gain", "--outcome", "dose"}
	if text := outputOf(t, append(question, "--graph", graphPath)...); !strings.Contains(text, "No effect, because there is no path") {
		t.Errorf("supplied:\n%s", text)
	}
	text := outputOf(t, append(question, "--forbid", "gain->*")...)
	if strings.Contains(text, "No effect") || !strings.Contains(text, "Probability of a causal path") {
		t.Errorf("discovered:\n%s", text)
	}
}
