package sim

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"row: 5":                                    `line 2: unknown key "row"; did you mean "rows"?`,
		"noises:\n- gaussian\n- gumble":             `line 4: unknown noise "gumble"; did you mean "gumbel"?`,
		"noises: {kind: gamma, shap: 2}":            `line 2: unknown key "shap"`,
		"noises: [{shape: 2}]":                      `needs a "kind"`,
		"noises: []":                                "the list is empty",
		"noises: {kind: gamma, weight: 0}":          "every weight is zero",
		"rows: 5\nrows: 6":                          `line 3: key "rows" is given twice`,
		"rows: [9, 5]":                              "runs backwards",
		"rows: [5, 6, 7]":                           "one_of",
		"rows: 5.5":                                 "whole number",
		"rows: many":                                "must be a number",
		"rows:":                                     "must be a number",
		"bias: .nan":                                "must be a number",
		"bias: {log: [0, 1]}":                       "above zero",
		"bias: {per: table}":                        "exactly one of",
		"missing: {tables: 2}":                      "between 0 and 1",
		"missing: 0.1":                              "expected keys and values",
		"standardise: always":                       "expected as-generated or",
		"base: gp-gaus":                             `did you mean "gp-gauss"?`,
		"base: ../prior.yaml":                       "unknown prior",
		"base: gp-gauss\nmix: [mixed]":              "exclude each other",
		"mix: [{base: mixed, weight: -1}]":          "weight must lie",
		"nodes: [{name: a, parents: b}, {name: b}]": "before their children",
		"nodes: [{name: a}, {name: a}]":             "given twice",
		"nodes: [{name: a}]\nhidden: {}":            "would change the graph",
		"mix: &a [*a]":                              "refers to itself",
	} {
		if _, err := Parse([]byte("format: 1\n" + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{"rows: 5", "format: 2\nnovelty: 1"} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "format") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestMixFollowsItsWeightsAndPrecedence(t *testing.T) {
	prior := mustParse(t, `
variables: 2
rows: 3
mix:
  - {base: synthetic, weight: 2}
  - mix: [{rows: 4}, {rows: 5, weight: 3}, {rows: 6, weight: 0}]
    weight: 2
`)
	shares := map[int]float64{}
	for seed := range uint64(4000) {
		shares[mustDraw(t, prior, seed, Size{}).Table.Rows()] += 1.0 / 4000
	}
	near(t, "number of sizes", float64(len(shares)), 3, 0)
	for rows, want := range map[int]float64{3: 0.5, 4: 0.125, 5: 0.375} {
		near(t, "share", shares[rows], want, 0.025)
	}
}

func TestAGivenSizePicksTheMembersThatHaveIt(t *testing.T) {
	prior := mustParse(t, "mix: [{variables: 2, rows: 10}, {variables: [3, 5], rows: 20}]")
	for variables, rows := range map[int]int{2: 10, 4: 20, 9: 20} {
		for seed := range uint64(10) {
			checkSound(t, mustDraw(t, prior, seed, Size{Variables: variables}), Size{variables, rows})
		}
	}
	if _, err := mustParse(t, knownChain).Draw(1, Size{Variables: 4}); err == nil {
		t.Error("a graph of three nodes gave four columns")
	}
}

func TestRangesOfWholeNumbersIncludeBothEnds(t *testing.T) {
	d := newDice(1)
	for _, test := range []struct {
		span *span
		mean float64
	}{{uniform(1, 3), 2}, {logUniform(1, 3), 1*0.5 + 2*0.29248 + 3*0.20752}} {
		total := 0.0
		for range 10_000 {
			total += test.span.sample(d.Rand, true)
		}
		near(t, "mean", total/10_000, test.mean, 0.03)
	}
}

func TestFilesAreFoundBesideThePriorThatNamesThem(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"top.yaml": "base: parts.yaml", "parts.yaml": "rows: 7", "loop.yaml": "mix: [./loop.yaml]", "uses.yaml": "base: bad.yaml", "bad.yaml": "rows: -1",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("format: 1\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	flat, err := Parse(mustLoad(t, filepath.Join(folder, "top.yaml")).YAML())
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, mustDraw(t, flat, 1, Size{}), Size{10, 7})
	for name, want := range map[string]string{"loop.yaml": "includes itself", "uses.yaml": "bad.yaml: line 2"} {
		if _, err := Load(filepath.Join(folder, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"mechanisms", "discrete", "avici-broad", "example-backward"} {
		text, _ := Text(name)
		f.Add(text, uint64(1))
	}
	f.Add([]byte("format: 1\n"+knownChain+"experiments: {}\nmissing: {}\nselection: {}"), uint64(1))
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		prior, err := Parse(text)
		if err != nil {
			return
		}
		if _, err := Parse(prior.YAML()); err != nil {
			t.Fatalf("flattened: %v", err)
		}
		if c, err := prior.Draw(seed, Size{3, 12}); err == nil {
			checkSound(t, c, Size{3, 12})
		}
	})
}
