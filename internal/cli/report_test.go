package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportCommand(t *testing.T) {
	example := filepath.Join("..", "..", "examples", "greenhouse", "data.csv")
	path := filepath.Join(t.TempDir(), "report.html")
	got := callCommand(t, reportCommand(), "", "report", example, "--columns", "light,temperature,humidity", "--require", "light->temperature", "--points", "7", "-o", path)
	page, err := os.ReadFile(path)
	if got.code != 0 || err != nil {
		t.Fatalf("%+v, %v", got, err)
	}
	for _, want := range []string{"<h1>data.csv</h1>", "Required: light → temperature", "holds 7 rows"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, args := range [][]string{{"-o", "report.pdf"}, {"--points", "-1"}} {
		if got := callCommand(t, reportCommand(), "", append([]string{"report", example}, args...)...); got.code != exitWrongCall {
			t.Errorf("%v: %+v", args, got)
		}
	}
}
