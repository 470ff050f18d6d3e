package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheFirstLineSaysWhenAnEffectIsNotIdentified(t *testing.T) {
	tablePath, _ := trialFiles(t)
	hidden := fileWith(t, "graph.txt", "dose -> gain\ndose <-> gain\n")
	got := callEtio(t, "effect", tablePath, "--graph", hidden, "--cause", "dose", "--outcome", "gain")
	first, _, _ := strings.Cut(got.stdout, "\n")
	if got.code != 0 || !strings.Contains(first, "no causal effect") || !strings.Contains(first, "measure") {
		t.Errorf("%+v", got)
	}
}

func TestEffectsAgreeWithTheirPublishedReferences(t *testing.T) {
	// The references are in the data's own notes: least squares, or the trial's report.
	for _, study := range []struct {
		file, flags      string
		estimate, margin float64
	}{
		{"nhefs.csv", "--cause qsmk --outcome wt82_71 --adjust-all --exclude death", 3.46, 0.25},
		{"indomethacin.csv", "--cause rx --outcome outcome --randomised", -0.078, 0.005},
	} {
		args := append([]string{"effect", benchmarkData(t, "studies/"+study.file), "--format", "json"}, strings.Fields(study.flags)...)
		contrast := jsonOf[struct{ Contrasts []struct{ Estimate float64 } }](t, args...).Contrasts[0]
		if math.Abs(contrast.Estimate-study.estimate) > study.margin {
			t.Errorf("%s: %g, want %g", study.file, contrast.Estimate, study.estimate)
		}
	}
}

func TestRowEffectsKeepTheTablesRows(t *testing.T) {
	text := "site,arm,cured,n\n"
	for i, count := range []int{40, 10, 25, 25, 0, 30, 30, 20, 40} {
		text += fmt.Sprintf("%s,%d,%d,%d\n", []string{"north", "north", "south"}[i/3], i/2%2, i%2, count)
	}
	tablePath, graphPath := fileWith(t, "counts.csv", text), fileWith(t, "graph.txt", "site -> arm\nsite -> cured\narm -> cured\n")
	for _, design := range [][]string{{"--adjust", "site"}, {"--graph", graphPath}} {
		path := filepath.Join(t.TempDir(), "rows.csv")
		outputOf(t, append([]string{"effect", tablePath, "--cause", "arm", "--outcome", "cured", "--frequency", "n", "--row-effects", path}, design...)...)
		lines := strings.Fields(string(contentOf(t, path)))
		if len(lines) != 10 || lines[0] != "row,effect,low,high" || lines[5] != "5,,," || strings.Contains(lines[9], ",,") {
			t.Errorf("%v: %q", design, lines)
		}
	}
}
