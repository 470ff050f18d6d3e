package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFailedWriteKeepsTheOldFileAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.txt")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return broken
	})
	if !errors.Is(err, broken) {
		t.Fatalf("error = %v, want the writer's", err)
	}
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if string(content) != "old" || len(entries) != 1 {
		t.Errorf("content %q in %d files, want \"old\" in one", content, len(entries))
	}
}

func TestErrorNamesTheUsersPath(t *testing.T) {
	dir := t.TempDir()
	for name, fill := range map[string]func(io.Writer) error{
		filepath.Join("absent", "out.txt"): func(io.Writer) error { return nil },
		"taken":                            func(io.Writer) error { return os.Mkdir(filepath.Join(dir, "taken"), 0o700) },
		"full": func(io.Writer) error {
			drafts, _ := filepath.Glob(filepath.Join(dir, "*.tmp"))
			return &fs.PathError{Op: "write", Path: drafts[0], Err: errors.New("no space left")}
		},
	} {
		path := filepath.Join(dir, name)
		err := Write(path, fill)
		if err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func TestLongestNameCanBeWritten(t *testing.T) {
	if err := WriteBytes(filepath.Join(t.TempDir(), strings.Repeat("n", 255)), nil); err != nil {
		t.Error(err)
	}
}
