package sim

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func valuesOf(c *Case) [][]float64 {
	var columns [][]float64
	for _, column := range c.Table.Columns {
		columns = append(columns, column.Values)
	}
	return columns
}

func mustRun(t *testing.T, c *Case, noise [][]float64, do map[int]float64) [][]float64 {
	t.Helper()
	columns, err := c.Run(noise, do)
	if err != nil {
		t.Fatal(err)
	}
	return columns
}

func TestTheNoiseGivesTheTableBack(t *testing.T) {
	for _, name := range []string{"lin-in", "rff-out", "avici-rff-out", "hetero-gauss", "mechanisms", "pair-nonlinear"} {
		prior := mustLoad(t, name)
		for seed := range uint64(10) {
			c := mustDraw(t, prior, seed, Size{8, 50})
			lastRows := make([][]float64, 8)
			for i := range lastRows {
				lastRows[i] = c.Noise[i][47:]
			}
			for i, column := range mustRun(t, c, lastRows, nil) {
				if want := c.Table.Columns[i].Values[47:]; !floats.EqualApprox(column, want, 1e-9) {
					t.Fatalf("%s, seed %d: %v, want %v", name, seed, column, want)
				}
			}
		}
	}
}

func TestCounterfactualsChangeDescendantsAlone(t *testing.T) {
	for _, base := range []string{"pnl-wide", "mechanisms\ninner_noise: {}", "mixed\nconfounders: {}\nsubpopulations: {}"} {
		prior, moved := mustParse(t, "base: "+base), 0
		for seed := range uint64(20) {
			c := mustDraw(t, prior, seed, Size{8, 80})
			descendants := c.Truth.Descendants(0)
			for i, column := range mustRun(t, c, nil, map[int]float64{0: 1}) {
				switch same := slices.Equal(column, c.Table.Columns[i].Values); {
				case i == 0 && !slices.Equal(column, slices.Repeat([]float64{1}, 80)):
					t.Fatalf("%s: the held column is %v", base, column)
				case i > 0 && !same && !descendants[i]:
					t.Fatalf("%s, seed %d: column %d moved", base, seed, i)
				case i > 0 && !same:
					moved++
				}
			}
		}
		if moved < 20 {
			t.Errorf("%s: only %d descendants moved", base, moved)
		}
	}
}

const knownChain = `standardise: never
shuffle: false
noise_scale: 0.5
nodes:
  - {name: a, mean: 10, sd: 2}
  - {name: b, parents: {a: 3}, bias: 1}
  - {name: c, parents: {b: -2}}
`

func TestResampleUnderAnInterventionHasTheKnownMoments(t *testing.T) {
	c := mustDraw(t, mustParse(t, knownChain), 1, Size{Rows: 10})
	fresh, err := c.Resample(2, 50_000, map[int]float64{0: 14}) // 2 in a's own units
	if err != nil {
		t.Fatal(err)
	}
	mean, variance := stat.MeanVariance(fresh.Table.Columns[2].Values, nil)
	near(t, "mean of c", mean, -2*(3*2+1), 0.02)
	near(t, "variance of c", variance, 4*0.25+0.25, 0.03)
	if !fresh.Table.Columns[0].Intervened[0] || fresh.Table.Columns[1].Intervened != nil {
		t.Error("the marks are not on a alone")
	}
}

func TestRunRefusesWhatItCannotDo(t *testing.T) {
	c, one := mustDraw(t, mustParse(t, knownChain), 1, Size{Rows: 10}), []float64{1}
	cubed, rounded := mustDraw(t, mustLoad(t, "pair-pnl"), 1, Size{}), mustDraw(t, mustParse(t, "rounding: {columns: 1}"), 1, Size{})
	binary := mustDraw(t, mustParse(t, "types: binary"), 1, Size{})
	refusal := func(_ [][]float64, err error) error { return err }
	for want, err := range map[string]error{
		"noise has 1 columns": refusal(c.Run([][]float64{one}, nil)),
		"c has 2 rows":        refusal(c.Run([][]float64{one, one, {1, 2}}, nil)),
		"b is not finite":     refusal(c.Run([][]float64{one, {math.NaN()}, one}, nil)),
		"column 3 of 3":       refusal(c.Run(nil, map[int]float64{3: 0})),
		"not additive":        refusal(cubed.Run([][]float64{one, one}, nil)),
		"cannot be run again": refusal(rounded.Run(nil, nil)),
		"cannot take":         refusal(binary.Run(nil, map[int]float64{0: 2})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOverflowIsAnError(t *testing.T) {
	prior := mustParse(t, "standardise: never\ngraphs: chain\nouters: cube\nbias: 3")
	if _, err := prior.Draw(1, Size{30, 20}); err == nil || !strings.Contains(err.Error(), "overflow") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentDrawsAreThoseMadeAlone(t *testing.T) {
	prior, got := mustLoad(t, "measurements"), make([]*Case, 40)
	var group sync.WaitGroup
	for seed := range got {
		group.Go(func() { got[seed], _ = prior.Draw(uint64(seed), Size{Rows: 40}) })
	}
	group.Wait()
	for seed, c := range got {
		if fingerprint(c) != fingerprint(mustDraw(t, prior, uint64(seed), Size{Rows: 40})) {
			t.Errorf("seed %d differs", seed)
		}
	}
}
