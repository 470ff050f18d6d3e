package strictyaml

import (
	"strings"
	"testing"
)

type sample struct {
	Format int     `yaml:"format"`
	Count  uint    `yaml:"count"`
	Share  float64 `yaml:"share"`
	Items  []struct {
		On bool `yaml:"on"`
	} `yaml:"items"`
}

func decode(text string) (sample, error) {
	result := sample{Share: 0.5}
	root, err := Parse([]byte(text), 1)
	if err == nil {
		err = Decode(root, &result)
	}
	return result, err
}

func TestAcceptsWhatEditorsWriteAndKeepsDefaults(t *testing.T) {
	got, err := decode("\ufeff---\r\nformat: 1\r\ncount: 1e3\r\nitems: [&first {on: true}, *first]\r\n---\r\n")
	if err != nil || got.Count != 1000 || got.Share != 0.5 || len(got.Items) != 2 || !got.Items[1].On {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestRefusesWhatWouldBeLost(t *testing.T) {
	for text, want := range map[string]string{
		"count: -1":               "line 2: count must be a whole number from 0",
		"count: 1.5":              "line 2: count must be a whole number from 0",
		"count:":                  "line 2: count must be",
		"share: 0,5":              `line 2: share must be a number, not "0,5"`,
		"share: .inf":             "line 2: share must be a number",
		"items: {on: true}":       "line 2: items must be a list",
		"items:\n- on: true\n- 3": "line 4: each item of items must hold keys",
		"items:\n- of: true":      `line 3: unknown key "of"; did you mean "on"?`,
		"---\ncount: 3":           "second document",
	} {
		if _, err := decode("format: 1\n" + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
