package web

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
)

// storedWork is of format 1, which every later version must open.
func storedWork(t *testing.T) (Work, string) {
	content, err := os.ReadFile("testdata/format1/chain.work.json")
	if err != nil {
		t.Fatal(err)
	}
	work, err := ParseWork(content)
	if err != nil {
		t.Fatal(err)
	}
	return work, string(content)
}

func TestStoredWorkOpensWhole(t *testing.T) {
	work, content := storedWork(t)
	saved, err := json.Marshal(work)
	if err != nil {
		t.Fatal(err)
	}
	var before, after any
	if json.Unmarshal([]byte(content), &before) != nil || json.Unmarshal(saved, &after) != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("it is saved again as %s", saved)
	}

	c := newClient(t, chain(5, 1000))
	if found := c.graph(work); len(found.Variables) != 4 || len(found.Latent) != 1 {
		t.Errorf("its graph is %+v", found)
	}
	var effect struct{ Contrasts []struct{ Estimate float64 } }
	c.decode(c.post("/api/effect", work), &effect)
	var whatIf whatIfAnswer
	c.decode(c.post("/api/what-if", work), &whatIf)
	if shift := whatIf.Shifts[0]; math.Abs(effect.Contrasts[0].Estimate-0.8) > 0.06 || shift.Column != "x1" || math.Abs(shift.After-0.8) > 0.1 {
		t.Errorf("x0 = 1 gives %+v and %+v, want 0.8", effect, shift)
	}
}

func TestEveryExportIsMadeAndTheKnowledgeReadsBack(t *testing.T) {
	work, _ := storedWork(t)
	c := newClient(t, chain(5, 200))
	for format, name := range exportNames {
		var file download
		c.decode(c.post("/api/export?format="+format, work), &file)
		if file.Name != name || !strings.Contains(file.Content, "x1") {
			t.Errorf("%s gives %.200q", format, file)
		}
		if format != "knowledge" {
			continue
		}
		read, err := graph.ReadKnowledge(strings.NewReader(file.Content))
		if err != nil || !reflect.DeepEqual(*read, work.Knowledge) {
			t.Errorf("the knowledge reads back as %+v, %v", read, err)
		}
	}
}

func TestOtherFilesAreNotTakenForWork(t *testing.T) {
	_, content := storedWork(t)
	for spoilt, want := range map[string]string{
		content[:100]:   "damaged",
		`{"edges": []}`: "not work saved",
		strings.Replace(content, `"format": 1`, `"format": 2`, 1): "format 2",
		strings.Replace(content, `"places"`, `"spots"`, 1):        "spots",
	} {
		if _, err := ParseWork([]byte(spoilt)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
