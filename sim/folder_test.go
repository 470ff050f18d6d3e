package sim

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// cells returns what a column means, however its levels are coded.
func cells(column table.Column) []string {
	texts := make([]string, len(column.Values))
	for i, x := range column.Values {
		if texts[i] = fmt.Sprint(x); column.Levels != nil && !math.IsNaN(x) {
			texts[i] = column.Levels[int(x)]
		}
	}
	return texts
}

func TestACaseComesBackFromItsFolder(t *testing.T) {
	prior, folder := mustParse(t, "base: measurements\nexperiments: {tables: 0.4, targets: [1, 2], known: 0.7}"), t.TempDir()
	for seed := range uint64(40) {
		want := mustDraw(t, prior, seed, Size{5, 100})
		if err := want.Write(folder); err != nil {
			t.Fatal(err)
		}
		got, err := ReadCase(folder)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got.Truth.Confounded == nil {
			got.Truth.Confounded = linalg.Square(5)
		}
		if fmt.Sprint(got.Truth.Variables, got.Truth.Parents(), got.Truth.Confounded) != fmt.Sprint(want.Truth.Variables, want.Truth.Parents(), want.Truth.Confounded) {
			t.Fatalf("seed %d: truth %v, want %v", seed, got.Truth, want.Truth)
		}
		if !slices.Equal(got.Table.Condition, want.Table.Condition) {
			t.Errorf("seed %d: the conditions differ", seed)
		}
		for i, column := range want.Table.Columns {
			read := got.Table.Columns[i]
			if !slices.Equal(cells(read), cells(column)) || !slices.Equal(read.Intervened, column.Intervened) || read.Kind != column.Kind {
				t.Errorf("seed %d: %v column %s came back changed, as %v", seed, column.Kind, column.Name, read.Kind)
			}
		}
	}
}

func TestReadCaseNamesATruthThatDoesNotFit(t *testing.T) {
	folder := t.TempDir()
	if err := mustDraw(t, mustParse(t, knownChain), 1, Size{Rows: 30}).Write(folder); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, truthFile), []byte("from,to\na,z\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadCase(folder); err == nil || !strings.Contains(err.Error(), truthFile) || !strings.Contains(err.Error(), `"z"`) {
		t.Errorf("got %v", err)
	}
}
