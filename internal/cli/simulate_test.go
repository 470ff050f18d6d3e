package cli

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/sim"
)

func simulateInto(t *testing.T, folder string, args ...string) {
	t.Helper()
	if got := callCommand(t, simulateCommand(), "", append([]string{"simulate", "-o", folder}, args...)...); got.code != 0 {
		t.Fatalf("%+v", got)
	}
}

func simulatedCase(t *testing.T, folder ...string) *sim.Case {
	t.Helper()
	c, err := sim.ReadCase(filepath.Join(folder...))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSimulateWritesCasesThatFollowTheSeed(t *testing.T) {
	firstColumn := func(seed, name string) []float64 {
		folder := t.TempDir()
		simulateInto(t, folder, "gp-gauss", "--tables", "2", "--variables", "4", "-n", "30", "--seed", seed)
		c := simulatedCase(t, folder, name)
		if len(c.Table.Columns) != 4 || c.Table.Rows() != 30 {
			t.Errorf("%d columns of %d rows", len(c.Table.Columns), c.Table.Rows())
		}
		return c.Table.Columns[0].Values
	}
	values := firstColumn("1", "case0001")
	if !slices.Equal(values, firstColumn("1", "case0001")) {
		t.Error("one seed gave two tables")
	}
	if slices.Equal(values, firstColumn("1", "case0002")) || slices.Equal(values, firstColumn("2", "case0001")) {
		t.Error("a table came twice")
	}
}

func TestSimulateKeepsAnExistingTableUnlessForced(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "data.csv")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := callCommand(t, simulateCommand(), "", "simulate", "pair-pnl", "-o", folder)
	if kept, _ := os.ReadFile(path); got.code != exitBadInput || !strings.Contains(got.stderr, "--force") || string(kept) != "mine" {
		t.Errorf("%+v left %.20q", got, kept)
	}
	simulateInto(t, folder, "pair-pnl", "--force")
	if rows := simulatedCase(t, folder).Table.Rows(); rows != 1500 {
		t.Errorf("%d rows", rows)
	}
}

func TestSimulateNamesWhatIsWrong(t *testing.T) {
	for _, test := range []struct {
		args string
		code int
		want string
	}{
		{"gp-gaus", exitBadInput, `did you mean "gp-gauss"`},
		{"absent.yaml", exitBadInput, "cannot read prior absent.yaml"},
		{"gp-gauss --tables 0", exitWrongCall, "--tables"},
		{"gp-gauss -n 0", exitWrongCall, "--rows"},
		{"gp-gauss --variables 99999", exitBadInput, "99999 variables"},
	} {
		args := append([]string{"simulate", "-o", t.TempDir()}, strings.Fields(test.args)...)
		if got := callCommand(t, simulateCommand(), "", args...); got.code != test.code || !strings.Contains(got.stderr, test.want) {
			t.Errorf("%s: %+v", test.args, got)
		}
	}
}

func TestTheGreenhouseExampleComesFromItsPrior(t *testing.T) {
	example, folder := filepath.Join("..", "..", "examples", "greenhouse"), t.TempDir()
	simulateInto(t, folder, filepath.Join(example, "prior.yaml"))
	got, want := simulatedCase(t, folder), simulatedCase(t, example)
	if !slices.Equal(got.Truth.Edges, want.Truth.Edges) || !slices.Equal(got.Table.Names(), want.Table.Names()) {
		t.Fatalf("graph %v, want %v", got.Truth, want.Truth)
	}
	for i, column := range want.Table.Columns {
		if !slices.EqualFunc(got.Table.Columns[i].Values, column.Values, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%s differs", column.Name)
		}
	}
}
