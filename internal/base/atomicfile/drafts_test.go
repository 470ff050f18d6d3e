//go:build unix && !aix

package atomicfile

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheNextRunClearsOnlyAbandonedDrafts(t *testing.T) {
	folder, old := t.TempDir(), ".etio-00000000-"+rand.Text()+".tmp"
	stays := map[string]bool{
		".etio-" + machine() + rand.Text() + ".tmp": false,
		".etio-" + rand.Text() + ".tmp":             false,
		old:                                         false,
		".etio-00000000-" + rand.Text() + ".tmp":    true, // another machine may be writing it
		".etio-notes.tmp":                           true,
	}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chtimes(filepath.Join(folder, old), time.Time{}, time.Now().Add(-48*time.Hour)); err != nil {
		t.Fatal(err)
	}
	err := Write(filepath.Join(folder, "out"), func(io.Writer) error {
		clearDrafts(folder) // as another process would, while this draft is in use
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != want {
			t.Errorf("%s is there: %t", name, !want)
		}
	}
}
