package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/app/api"
)

const serviceGraph = "from,to\nload,db\nrelease,db\ndb,latency\nload,latency\nlatency,status\n"

// serviceWindow writes rows of a service in which the release v2 slows the database by 3.
func serviceWindow(t *testing.T, seed uint64, rows int, shareOfV2 float64) string {
	random := rand.New(rand.NewPCG(seed, 1))
	lines := []string{"minute,load,release,db,latency,status"}
	for minute := range rows {
		load, release, status := 10+random.ExpFloat64(), "v1", "ok"
		db := load + random.Float64()
		if random.Float64() < shareOfV2 {
			release, db = "v2", db+3
		}
		latency := 2*db + load + random.Float64()
		if release == "v2" && latency > 40 {
			status = "slow"
		}
		lines = append(lines, fmt.Sprintf("%d,%.3f,%s,%.3f,%.3f,%s", minute, load, release, db, latency, status))
	}
	return fileWith(t, "window.csv", strings.Join(lines, "\n"))
}

// comparison reads the keys of the answer by their documented names.
type comparison struct {
	Changed, Discovered bool
	OwnShare            *float64 `json:"own_share"`
	Causes              []struct {
		Variable, Level  string
		Before           float64
		Share, Low, High *float64
	}
}

func TestCompareFindsANewRelease(t *testing.T) {
	before, after, g := serviceWindow(t, 1, 400, 0), serviceWindow(t, 2, 300, 0.5), fileWith(t, "graph.csv", serviceGraph)
	call := []string{"compare", before, after, "--time", "minute", "--graph", g, "--outcome", "latency"}
	answer := jsonOf[comparison](t, call...)
	first := answer.Causes[0]
	if !answer.Changed || len(answer.Causes) != 4 || first.Variable != "release" || first.Level != "v2" || first.Before != 0 ||
		math.Abs(*first.Share-1) > *first.High-*first.Low || *first.Low < 0.7 || math.Abs(*answer.OwnShare) > 0.05 {
		t.Error(outputOf(t, call...))
	}
	if text := outputOf(t, call...); !strings.HasPrefix(text, "The change likeliest began in: release\n") {
		t.Error(text)
	}
	if csv := outputOf(t, append(call, "--format", "csv")...); strings.Count(csv, "\n") != 6 || !strings.Contains(csv, "\nrelease,v2,true,") || !strings.Contains(csv, "\nload,,false,") {
		t.Error(csv)
	}
	for _, more := range [][]string{{"--outcome", "status=slow", "--graph", g}, {"--outcome", "latency"}} {
		answer := jsonOf[comparison](t, slices.Concat(call[:5], more)...)
		if answer.Causes[0].Variable != "release" || answer.Discovered != (len(more) == 2) {
			t.Errorf("%q: %+v", more, answer)
		}
	}

	call[2] = serviceWindow(t, 3, 5, 0)
	if calm := jsonOf[comparison](t, call...); calm.Changed || calm.OwnShare != nil || !strings.HasPrefix(outputOf(t, call...), "Nothing") {
		t.Errorf("%+v", calm)
	}
}

func TestCompareNamesWhatIsWrong(t *testing.T) {
	before, after := serviceWindow(t, 1, 30, 0), serviceWindow(t, 2, 3, 1)
	for want, call := range map[string][]string{
		"needs 5 rows":            {after, before},
		`did you mean "latency"`:  {before, after, "--outcome", "latancy"},
		"cannot honour --cluster": {before, after, "--cluster", "minute"},
		"both windows":            {"-", "-"},
		"never 7":                 {before, after, "--outcome", "db=7"},
		`"cache"`:                 {before, after, "--graph", fileWith(t, "graph.csv", "from,to\ncache,db\n")},
	} {
		if got := callEtio(t, append([]string{"compare"}, call...)...); got.code == 0 || !strings.Contains(got.stderr, want) {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}

func TestExplainSumsUpAnIncidentWithUnseenValues(t *testing.T) {
	call := []string{"explain", serviceWindow(t, 1, 200, 0), "--rows", serviceWindow(t, 2, 30, 1), "--exclude", "minute",
		"--graph", fileWith(t, "graph.csv", serviceGraph), "--mechanisms", "kernel", "--outcome", "latency"}
	answer := jsonOf[api.Explanation](t, call...)
	if first := answer.Summary.Causes[0]; first.Variable != "release" || math.Abs(first.Contribution-6) > 1 || len(answer.Rows) != 30 ||
		!slices.Equal(answer.Rows[0].Unseen, []string{"release"}) {
		t.Errorf("%+v", answer.Summary)
	}
	if text := outputOf(t, call...); !strings.Contains(text, "\n\nOver all 30 rows") || strings.Count(text, "\nRow ") != 5 {
		t.Error(text)
	}
}
