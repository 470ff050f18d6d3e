package graph

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
)

var trial = []string{"age", "sex", "dose", "lab_a", "lab_b", "blood pressure", "free"}

const tetradKnowledgeFile = `/knowledge
// a comment
addtemporal
5 "blood pressure"
0*- age sex
1 dose lab_*

forbiddirect
sex dose

requiredgroup
dose
lab_a lab_b
`

const yamlKnowledgeFile = `# a comment
tiers:
  - {variables: [age, sex], forbid_within: true, only_next: yes}
  - [dose, lab_*]
  - blood pressure
forbidden:
  - sex -> dose
required:
  - [dose, lab_a]
  - {from: dose, to: lab_b}
`

func TestBothKnowledgeFilesAndJSONSayTheSame(t *testing.T) {
	want := &Knowledge{
		Tiers:     []Tier{{[]string{"age", "sex"}, true, true}, {Variables: []string{"dose", "lab_*"}}, {Variables: []string{"blood pressure"}}},
		Forbidden: []Link{{"sex", "dose"}},
		Required:  []Link{{"dose", "lab_a"}, {"dose", "lab_b"}},
	}
	stored, _ := json.Marshal(want)
	for _, text := range []string{tetradKnowledgeFile, yamlKnowledgeFile, string(stored), "\ufeff" + strings.ReplaceAll(tetradKnowledgeFile, "\n", "\r\n")} {
		if got, err := ReadKnowledge(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, text)
		}
	}

	c, err := want.Resolve(trial)
	if err != nil {
		t.Fatal(err)
	}
	rows := []string{".F...F.", "F.F..F.", "FF.RR..", "FFF....", "FFF....", "FFFFF..", "......."}
	for i, row := range rows {
		for j, mark := range row {
			if c.Forbidden(i, j) != (mark == 'F') || c.Required(i, j) != (mark == 'R') {
				t.Errorf("%s -> %s should be %c", trial[i], trial[j], mark)
			}
		}
	}
	if s := c.Select([]int{3, 2}); !s.Required(1, 0) || !s.Forbidden(0, 1) || s.Forbidden(1, 0) {
		t.Error("Select does not renumber")
	}
}

func TestNoKnowledgeAllowsEverything(t *testing.T) {
	c, err := (*Knowledge)(nil).Resolve(trial)
	if err != nil || c.Forbidden(0, 1) || c.Required(0, 1) || c.Select([]int{0}) != nil {
		t.Error(c, err)
	}
}

func TestWildcards(t *testing.T) {
	columns := []string{"a*b", "axb", "y", "my z"}
	k := Knowledge{Tiers: []Tier{{Variables: []string{"*"}}, {Variables: []string{"y"}}}, Forbidden: []Link{{"a*b", "my.z"}, {"m*y*z", "*x*"}}}
	c, err := k.Resolve(columns)
	if err != nil {
		t.Fatal(err)
	}
	if !c.Forbidden(0, 3) || c.Forbidden(1, 3) || !c.Forbidden(3, 1) || c.Forbidden(3, 0) || !c.Forbidden(2, 0) || c.Forbidden(0, 2) {
		t.Errorf("got %b", c.forbidden)
	}
}

func TestFaultyKnowledgeIsShown(t *testing.T) {
	for text, want := range map[string]string{
		"forbidden: [dos -> age]":                          `unknown column "dos"; did you mean "dose"?`,
		"tiers: [[labs*]]":                                 `no column matches "labs*"`,
		"tiers: [age, age]":                                `"age" is in two tiers`,
		"tiers: [age, dose]\nrequired: dose -> age":        `"dose" -> "age" is required, but it leads from a later tier`,
		"forbidden: dose -> lab*\nrequired: dose -> lab_a": `"dose" -> "lab_a" is both required and forbidden (by "dose" -> "lab*")`,
		"required: [age -> sex, sex -> dose, dose -> age]": `cycle: "age" -> "sex" -> "dose" -> "age"`,
		"required: [age -> age]":                           `cycle: "age" -> "age"`,
		"\nforbidding: []":                                 `line 2: unknown key "forbidding"; did you mean "forbidden"?`,
		"required:\n - [age, sex, dose]":                   "line 2: an edge looks like",
		"forbidden:\n - * -> age":                          "needs quotes",
		"format: 2":                                        "format",
		"tiers: [age]\n---\ntiers: [sex]":                  "goes on",
		"from,to\nage,sex":                                 "a knowledge file is",
		"/knowledge\nrequireddirect\nage sex":              `line 2: unknown section "requireddirect"; did you mean "requiredirect"?`,
		"/knowledge\nforbiddirect\nblood pressure age":     "line 3",
		"/knowledge\naddtemporal\nage sex":                 "starts with its number",
		"/knowledge\nforbiddengroup\nage sex":              "a line of effects",
	} {
		k, err := ReadKnowledge(strings.NewReader(text))
		if err == nil {
			_, err = k.Resolve(trial)
		}
		wantError(t, err, want)
	}
}

func TestParseLink(t *testing.T) {
	for text, want := range map[string]Link{
		"a->b": {"a", "b"}, " a b --> c=1 ": {"a b", "c=1"}, "b<-a": {"a", "b"}, "a → b": {"a", "b"},
		`"a->b" -> c`: {"a->b", "c"}, `size 5" -> x`: {`size 5"`, "x"}, "*->age": {"*", "age"},
		"a-": {}, "a->": {}, "a->b->c": {}, "a<->b": {},
	} {
		if got, err := ParseLink(text); got != want || (err != nil) != (want == Link{}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestConstrainHoldsASuppliedGraphToTheKnowledge(t *testing.T) {
	g := mustRead(t, "a -- b -- c -> d")
	constrain := func(k Knowledge) (*Graph, error) {
		c, _ := k.Resolve(abcd)
		return g.Constrain(c)
	}
	if got, err := constrain(Knowledge{Forbidden: []Link{{"b", "c"}}}); err != nil || summary(got) != "a-b c>b c>d" || placeholders(got) != "b>a c>b c>d" {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := constrain(Knowledge{Forbidden: []Link{{"c", "d"}}})
	wantError(t, err, `"c" -> "d"`, "forbids")
	_, err = constrain(Knowledge{Required: []Link{{"a", "d"}}})
	wantError(t, err, `"a" -> "d"`, "requires")
}

func TestConstraintsOnOtherVariablesAreRefused(t *testing.T) {
	c, _ := (&Knowledge{Forbidden: []Link{{"a", "b"}}}).Resolve(abcd[:2])
	g := reportedGraph(abcd, matrix(map[string]float64{"cd": 1}), 0.5, nil)
	_, err := g.Constrain(c)
	wantError(t, err, "on 2 variables, and the graph has 4")
	_, err = g.Draw(1, c)
	wantError(t, err, "on 2 variables, and the graph has 4")
}

func FuzzReadKnowledge(f *testing.F) {
	f.Add(tetradKnowledgeFile)
	f.Add(yamlKnowledgeFile)
	f.Add(`required: '"age" <- s*x'`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseLink(text)
		k, err := ReadKnowledge(strings.NewReader(text))
		if err != nil {
			return
		}
		c, err := k.Resolve(trial)
		if err != nil {
			return
		}
		if _, err := reportedGraph(trial, linalg.Square(len(trial)), 0.5, c).Constrain(c); err != nil {
			t.Errorf("accepted knowledge cannot be met: %v", err)
		}
	})
}
