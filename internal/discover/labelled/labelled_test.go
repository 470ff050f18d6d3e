package labelled

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const data = "age,dose,pain,site\n31,1.5,2.5,a\n45,0.5,3.5,b\n52,2.5,1.5,a\n"

func layOut(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestCasesAreReadWithTheirFamiliesAndOrder(t *testing.T) {
	root := layOut(t, map[string]string{
		"trial/pkg-one/data.csv":      data,
		"trial/pkg-one/forbidden.csv": "From;To\r\npain;age\r\n\r\nage;site\r\nsite;age\r\n",
		"trial/pkg-one/truth.csv":     "from,to\ndose,pain\n",
		"trial/two/data.csv":          data,
		"trial/two/forbidden.csv":     "from,to\n",
		"unrelated/data.csv":          data,
		"unrelated/forbidden.csv":     "from,to\npain,age\n",
		"labels.jsonl":                `{"name": "pkg/one", "rows": "panel", "field": "medicine", "randomized": ["dose", "dropped"]}` + "\n",
	})
	entries, err := Find(root)
	if err != nil {
		t.Fatal(err)
	}
	var families []string
	for _, entry := range entries {
		families = append(families, entry.Family)
		if _, err := entry.Read(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(families, []string{"trial", "trial", "unrelated"}) {
		t.Errorf("the families are %q", families)
	}
	c, _ := entries[0].Read(t.Context())
	var order []string
	for i, earlier := range c.Table.Names() {
		for j, later := range c.Table.Names() {
			if c.Before(i, j) {
				order = append(order, earlier+"<"+later)
			}
		}
	}
	if !slices.Equal(order, []string{"age<pain", "dose<pain"}) {
		t.Errorf("the order is %q", order)
	}
	if pairs, err := entries[0].Order(t.Context()); err != nil || !slices.Equal(pairs, [][2]string{{"age", "pain"}, {"dose", "pain"}}) {
		t.Errorf("the order by name is %q: %v", pairs, err)
	}
	if c.Rows != "panel" || c.Field != "medicine" || !slices.Equal(c.Randomized, []bool{false, true, false, false}) {
		t.Errorf("the labels are %+v and %v", c.Entry, c.Randomized)
	}
}

func TestBadLabelsAreNamed(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"a/forbidden.csv", "from,to\npain,agee\n", `did you mean "age"`},
		{"a/forbidden.csv", "pain,age\n", "header from,to"},
		{"a/forbidden.csv", "from,to\npain,pain\n", "with itself"},
		{"a/forbidden.csv", "from,to\npain,age\ndose,\n", "lacks a name"},
		{"a/forbidden.csv", "from,to\npain,age\nage,dose\ndose,pain\n", "age before pain before dose before age"},
		{"a/truth.csv", "from,to\npain,age\n", "both known and forbidden"},
		{"labels.jsonl", "\n{name: a}", "line 2"},
		{"labels.jsonl", `{"rows": "time"}`, `"name"`},
		{"labels.jsonl", `{"name": "a", "rows": "pannel"}`, `did you mean "panel"`},
		{"labels.jsonl", `{"name": "a"}` + "\n" + `{"name": "a"}`, "twice"},
		{"b/forbidden.csv", "from,to\n", "data.csv"},
	} {
		files := map[string]string{"a/data.csv": data, "a/forbidden.csv": "from,to\npain,age\n"}
		files[c.file] = c.content
		entries, err := Find(layOut(t, files))
		if err == nil {
			_, err = entries[0].Read(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
	if _, err := Find(t.TempDir()); !errors.Is(err, ErrNoCases) {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestSplitHoldsOutAFifthOfTheFamiliesWhole(t *testing.T) {
	var entries []Entry
	for i := range 2000 {
		entries = append(entries, Entry{Folder: fmt.Sprint(i), Family: fmt.Sprint("study", i/2)})
	}
	training, validation := Split(entries)
	if len(validation) < 340 || len(validation) > 460 || len(training)+len(validation) != len(entries) {
		t.Errorf("%d of %d are held out", len(validation), len(entries))
	}
	for _, held := range validation {
		if slices.ContainsFunc(training, func(e Entry) bool { return e.Family == held.Family }) {
			t.Fatalf("%s is on both sides", held.Family)
		}
	}
}
