package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckCommand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var rows strings.Builder
	rows.WriteString("rain,wet,slip\n")
	for range 300 {
		rain := random.NormFloat64()
		wet := rain + random.NormFloat64()
		fmt.Fprintf(&rows, "%g,%g,%g\n", rain, wet, wet+random.NormFloat64())
	}
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	chain, collider := file("from,to\nrain,wet\nwet,slip\n"), file("digraph { rain -> wet; slip -> wet }")
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"--graph", chain}, 0, "is consistent"},
		{[]string{"--graph", collider}, 0, "1. rain and slip should be unrelated, but they go together."},
		{[]string{"--graph", file("rian -> wet")}, exitBadInput, `did you mean "rain"?`},
		{[]string{"--graph", chain, "--forbid", "*->slip"}, exitBadInput, "which the knowledge forbids"},
		{[]string{"--graph", chain, "--knowledge", file("tiers: [slip, wet]")}, exitBadInput, "which the knowledge forbids"},
		{[]string{"--graph", file("rain -> wet"), "--exclude", "slip", "--knowledge", file("tiers: [slip, wet]")}, 0, "uninformative"},
		{[]string{"--graph", chain, "--require", "rain"}, exitWrongCall, "cause->effect"},
		{nil, exitWrongCall, "--graph"},
	} {
		got := callCommand(t, checkCommand(), rows.String(), append([]string{"check", "-"}, c.args...)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%v: got %+v, want %q", c.args, got, c.want)
		}
	}

	var answer map[string]json.RawMessage
	got := callCommand(t, checkCommand(), rows.String(), "check", "-", "--graph", chain, "--format", "json")
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"format": "1", "warnings": "[]", "verdict": `"consistent"`, "findings": "[]", "tests": "1"} {
		if string(answer[key]) != want {
			t.Errorf("%s is %s, want %s", key, answer[key], want)
		}
	}
}
