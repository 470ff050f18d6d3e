package sim

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestSeriesActAtTheirLag(t *testing.T) {
	prior := mustParse(t, "graphs: chain\ntime: {lag: 2, instant: 0, memory: 0, gain: 1}")
	for seed := range uint64(5) {
		c := mustDraw(t, prior, seed, Size{2, 2000})
		edge := c.Truth.Lagged[0]
		cause, effect := c.Table.Columns[edge.From].Values, c.Table.Columns[edge.To].Values
		for lag, want := range []float64{0, 0, math.Sqrt(0.5), 0} {
			if got := math.Abs(stat.Correlation(cause[:2000-lag], effect[lag:], nil)); math.Abs(got-want) > 0.08 || edge.Lag != 2 {
				t.Errorf("seed %d: correlation %.2f at lag %d, want %.2f", seed, got, lag, want)
			}
		}
	}
}

func TestSeriesSurviveTheirFolder(t *testing.T) {
	for seed := range uint64(8) {
		c, folder := mustDraw(t, mustLoad(t, "series"), seed, Size{6, 100}), t.TempDir()
		if err := c.Write(folder); err != nil {
			t.Fatal(err)
		}
		back, err := ReadCase(folder)
		if err != nil {
			t.Fatal(err)
		}
		if back.Table.Design.Time == nil || !reflect.DeepEqual(back.Truth.Lagged, c.Truth.Lagged) || !reflect.DeepEqual(back.Truth.Summary, c.Truth.Summary) {
			t.Errorf("seed %d: got %v, want %v", seed, back.Truth, c.Truth)
		}
	}
}

func TestSeriesRefuseWhatTheyCannotHave(t *testing.T) {
	for text, want := range map[string]string{"time: {}\nmechanisms: gp": "cannot go with", "seasons: {}": `needs "time"`} {
		if _, err := Parse([]byte("format: 1\n" + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
