package cli

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestAPackageGetsErrorsAsJSONInItsOwnWords(t *testing.T) {
	tablePath, _ := trialFiles(t)
	for flags, want := range map[string]string{
		"--on=traeted": "argument: `on` cannot be \"traeted\"",
		"--adjsut=x":   `argument: unknown argument "adjsut"; did you mean "adjust"?`,
		"--from=1":     "argument: give both `from_` and `to`, or neither",
		"--adjust=arn": "input: `adjust`: unknown column",
	} {
		got := callEtio(t, "--client=python", "effect", tablePath, "--cause=dose", "--outcome=gain", flags)
		var answer struct {
			Error struct{ Kind, Message string }
		}
		err := json.Unmarshal([]byte(got.stdout), &answer)
		if err != nil || got.code == 0 || got.stderr != "" || !strings.HasPrefix(answer.Error.Kind+": "+answer.Error.Message, want) {
			t.Errorf("%s: %+v", flags, got)
		}
	}
}

func TestBinaryRowsAreThoseOfJSON(t *testing.T) {
	tablePath, graphPath := trialFiles(t)
	args := []string{"sample", tablePath, "--graph", graphPath, "--mechanisms", "kernel", "-n", "2", "--do", "=arm=b", "--format"}
	content := []byte(outputOf(t, append(args, "binary")...))
	number := func(at int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(content[at:])) }
	const cellBytes = 2 * 3 * 8
	var trailer struct{ Columns []struct{ Levels []string } }
	if err := json.Unmarshal(content[cellBytes:][:int(number(len(content)-8))], &trailer); err != nil {
		t.Fatal(err)
	}
	last := jsonOf[struct{ Rows [][]any }](t, append(args, "json")...).Rows[1]
	if trailer.Columns[0].Levels[int(number(24))] != "b" || number(40) != last[2] {
		t.Errorf("the last row is %v, %v with %+v; want %v", number(24), number(40), trailer, last)
	}
}

func TestDrawConvertsAGraph(t *testing.T) {
	path := fileWith(t, "graph.txt", "rain -> mud\n")
	if !strings.Contains(outputOf(t, "draw", path), ">rain<") || !strings.Contains(outputOf(t, "draw", path, "--format", "csv"), "\nrain,mud") {
		t.Error("the picture or the edge list lacks the edge")
	}
}
