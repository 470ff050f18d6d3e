package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCommandsOfTheReadmeAndTheTutorialRun(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		text, err := os.ReadFile(filepath.Join(root, page))
		if err != nil {
			t.Fatal(err)
		}
		t.Chdir(t.TempDir())
		if err := os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))); err != nil {
			t.Fatal(err)
		}
		ran := 0
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(strings.Replace(line, "go run ./cmd/etio ", "etio ", 1), "#")
			if command, found := strings.CutPrefix(line, "etio "); found {
				outputOf(t, strings.Fields(strings.ReplaceAll(command, "'", ""))...)
				ran++
			}
		}
		if ran == 0 {
			t.Errorf("%s has no command", page)
		}
	}
}
