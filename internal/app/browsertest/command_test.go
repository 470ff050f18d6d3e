package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/etio/etio/internal/cli"
)

// study is a table, and a question about it.
type study struct{ path, cause, outcome, early string }

func example() study {
	return study{absolute("../../../examples/greenhouse/data.csv"), "water", "yield", "light"}
}

func realOrExample(t *testing.T) study {
	nhefs := study{absolute("../../../../shared/data/studies/nhefs.csv"), "qsmk", "wt82_71", "age"}
	if _, err := os.Stat(nhefs.path); err != nil {
		t.Log("the public data is absent, so the example stands in for nhefs")
		return example()
	}
	return nhefs
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // a test has a working folder
	return whole
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), args, nil, &stdout, &stderr); code != 0 {
		t.Fatalf("%v: %s", args, &stderr)
	}
	return stdout.String()
}

// serve starts the workbench, and returns its address and the part of that which all its requests share.
func serve(t *testing.T, args ...string) (address, home string) {
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	ended := make(chan int, 1)
	go func() {
		defer stdout.Close()
		ended <- cli.Run(ctx, append([]string{"serve", "--no-open"}, args...), nil, stdout, &stderr)
	}()
	t.Cleanup(func() {
		stop()
		if <-ended != 0 {
			t.Error(&stderr)
		}
	})
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.FailNow()
	}
	home, _, _ = strings.Cut(address, "?")
	return strings.TrimSpace(address), home
}

// expectTheCommandToAgree runs the command that a page offers, whose words hold no spaces.
func (b browser) expectTheCommandToAgree(command, shown string) {
	b.Helper()
	args := strings.Fields(strings.ReplaceAll(command, "'", ""))
	var answer struct{ Contrasts []struct{ Estimate float64 } }
	b.check(json.Unmarshal([]byte(run(b.T, append(args[1:], "--format", "json")...)), &answer))
	figure, err := strconv.ParseFloat(strings.ReplaceAll(shown, "−", "-"), 64)
	b.check(err)
	_, decimals, _ := strings.Cut(shown, ".")
	if want := answer.Contrasts[0].Estimate; math.Abs(figure-want) > 0.51*math.Pow10(-len(decimals)) {
		b.Errorf("the page shows %s, and %s gives %v", shown, command, want)
	}
}
