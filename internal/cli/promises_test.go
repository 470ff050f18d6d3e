package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// enterFixtures makes a copy of the files of format 1 the working folder.
func enterFixtures(t *testing.T) {
	t.Helper()
	enterCopyOf(t, "testdata/format1")
}

func enterCopyOf(t *testing.T, fixtures string) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(fixtures)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// leaves lists the strings, numbers and flags of a JSON value by their paths.
func leaves(path string, value json.RawMessage, found map[string]string) map[string]string {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	switch {
	case json.Unmarshal(value, &object) == nil:
		for key, member := range object {
			leaves(path+"."+key, member, found)
		}
	case json.Unmarshal(value, &list) == nil:
		for i, member := range list {
			leaves(fmt.Sprintf("%s[%d]", path, i), member, found)
		}
	default:
		found[path] = string(value)
	}
	return found
}

func TestStoredFilesGiveTheAnswersThatTheyGave(t *testing.T) {
	for _, format := range []string{"format1", "format2"} {
		t.Run(format, func(t *testing.T) {
			enterCopyOf(t, "testdata/"+format)
			expectStoredAnswers(t)
		})
	}
}

// Effects fit mechanisms anew from the stored table. These figures are the first release's.
func TestModelsOfFormat1GiveTheEffectsThatTheyGaveAndStayInThatFormat(t *testing.T) {
	enterFixtures(t)
	outputOf(t, "fit", "supplied.etio", "-o", "copy.etio")
	for call, want := range map[string][]string{
		"discovered.etio --outcome member=1": {"-0.3555528", "-0.6295724", "0.3438541"},
		"supplied.etio --outcome spent":      {"10.078068", "4.767339", "15.388797"},
		"copy.etio --outcome spent":          {"10.078068", "4.767339", "15.388797"},
	} {
		answer := leaves("", jsonOf[json.RawMessage](t, strings.Fields("effect --cause price "+call)...), map[string]string{})
		for i, key := range []string{"estimate", "low", "high"} {
			got := answer[".contrasts[0]."+key]
			if !alike(got, want[i], false) {
				t.Errorf("%s: %s was %s, and is now %s", call, key, want[i], got)
			}
		}
	}
}

func expectStoredAnswers(t *testing.T) {
	t.Helper()
	for line := range strings.Lines(string(contentOf(t, "calls.txt"))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Fields(line)
		name, keysOnly := fields[0], fields[1] == "keys"
		answer := leaves(name, jsonOf[json.RawMessage](t, fields[2:]...), map[string]string{})
		for path, want := range leaves(name, contentOf(t, "answers/"+name+".json"), map[string]string{}) {
			// Warnings, and lists whose length rests on an estimate, are held only to their first entry's keys.
			free := keysOnly || strings.Contains(path, ".warnings") || strings.Contains(path, ".edges")
			if free && strings.Count(path, "[") != strings.Count(path, "[0]") {
				continue
			}
			if got, present := answer[path]; !present || !alike(got, want, free) {
				t.Errorf("%s was %s, and is now %q", path, want, got)
			}
		}
	}
}

// alike compares two leaves, allowing for the rounding of another instruction set.
func alike(got, want string, typeOnly bool) bool {
	var a, b float64
	if json.Unmarshal([]byte(want), &b) == nil {
		return json.Unmarshal([]byte(got), &a) == nil && (typeOnly || math.Abs(a-b) <= 2e-4*max(1, math.Abs(b)))
	}
	return got == want || typeOnly && (got[0] == '"') == (want[0] == '"')
}

func TestStoredCheckpointsRecipesAndPriorsStillRun(t *testing.T) {
	enterFixtures(t)
	if text := outputOf(t, "train", "pairnet.yaml", "-o", "pairnet.safetensors", "--steps", "42"); !strings.Contains(text, "Resumed at step 40") {
		t.Errorf("the checkpoint was not taken up:\n%s", text)
	}
	for _, name := range []string{"pairnet", "csiva", "condfip"} {
		outputOf(t, "train", name+".yaml", "--init", name+".safetensors", "--steps", "2", "-o", name+".more")
	}
	outputOf(t, "simulate", "prior.yaml", "-o", "again")
	header := func(path string) []byte { return bytes.SplitN(contentOf(t, path), []byte("\n"), 2)[0] }
	if got, want := header("again/data.csv"), header("shop/data.csv"); !bytes.Equal(got, want) {
		t.Errorf("the prior gives the columns %s, not %s", got, want)
	}
}

func TestNewerAndDamagedFilesAreNamedAsSuch(t *testing.T) {
	enterFixtures(t)
	for _, file := range []struct{ name, version, newer, call string }{
		{"pairnet.safetensors.checkpoint", `"format":1`, `"format":9`, "train pairnet.yaml -o pairnet.safetensors"},
		{"pairnet.safetensors", `"format":"1"`, `"format":"9"`, "discover shop/data.csv --weights pairnet.safetensors"},
		{"supplied.etio", "\x1a\x01", "\x1a\x09", "sample supplied.etio"},
	} {
		content := contentOf(t, file.name)
		flipped := slices.Clone(content)
		flipped[len(content)-50] ^= 1
		for spoilt, want := range map[string]string{
			strings.Replace(string(content), file.version, file.newer, 1): "format 9",
			string(flipped):                  "damaged",
			string(content[:len(content)/2]): "damaged",
		} {
			if err := os.WriteFile(file.name, []byte(spoilt), 0o666); err != nil {
				t.Fatal(err)
			}
			got := callEtio(t, strings.Fields(file.call)...)
			if got.code != exitBadInput || !strings.Contains(got.stderr, want) || !strings.Contains(got.stderr, file.name) {
				t.Errorf("%s: %+v, want %q", file.name, got, want)
			}
		}
	}
}

// testdata/names.txt has a line for each command with its flags, and one for the built-in names.
func TestReleasedCommandsFlagsAndBuiltInNamesRemain(t *testing.T) {
	present := map[string][]string{"built-in": strings.Fields(outputOf(t, "list"))}
	for _, command := range commands() {
		present[command.Name()] = []string{command.Name()}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			present[command.Name()] = append(present[command.Name()], "--"+flag.Name, "-"+flag.Shorthand)
		})
		if !strings.Contains(command.Example, "etio "+command.Name()) {
			t.Errorf("the help of %s has no example", command.Name())
		}
	}
	for line := range strings.Lines(string(contentOf(t, "testdata/names.txt"))) {
		owner, names, _ := strings.Cut(line, ":")
		for name := range strings.FieldsSeq(names) {
			if !slices.Contains(present[owner], name) {
				t.Errorf("%s has lost %s", owner, name)
			}
		}
	}
}
