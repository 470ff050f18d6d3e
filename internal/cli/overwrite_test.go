package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputNeverReplacesStandardInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte("a,b\n1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	stdin, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	var stderr strings.Builder
	if code := Run(t.Context(), []string{"sample", "-", "-o", path}, stdin, io.Discard, &stderr); code != exitWrongCall || !strings.Contains(stderr.String(), "overwrite its own input") {
		t.Errorf("exit code %d: %s", code, &stderr)
	}
}
