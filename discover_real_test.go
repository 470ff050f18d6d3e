package etio_test

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// forwardShare is the probability of from → to, given that they are linked.
func forwardShare(g *graph.Graph, from, to int) float64 {
	return g.Probability[from][to] / (g.Probability[from][to] + g.Probability[to][from])
}

// quartile gives a standard Gaussian number one of four equally common levels, as a designed factor has.
func quartile(z float64) float64 { return math.Floor(2 + 2*math.Erf(z/math.Sqrt2)) }

func TestAColliderOverrulesAShape(t *testing.T) {
	for seed := range uint64(3) {
		g := discovered(t, gaussianTable(seed, 3, func(x []float64) { x[2] = quartile((x[0] + x[1] + x[2]) / math.Sqrt(3)) }), etio.DiscoverOptions{})
		if a, b := forwardShare(g, 0, 2), forwardShare(g, 1, 2); min(a, b) < 0.8 {
			t.Errorf("seed %d: two independent causes of a column that looks designed have %.2f and %.2f", seed, a, b)
		}
	}
}

func TestAnExperimentOverrulesAShape(t *testing.T) {
	var isSet []bool
	data := gaussianTable(1, 2, func(x []float64) {
		isSet = append(isSet, len(isSet)%2 == 0)
		if isSet[len(isSet)-1] {
			x[0] += 1.5
		}
		x[1] = quartile((x[0] + x[1] - 0.75) / 1.6)
	})
	data.Columns[0].Intervened = isSet
	if share := forwardShare(discovered(t, data, etio.DiscoverOptions{}), 0, 1); share < 0.8 {
		t.Errorf("a manipulated cause of a column that looks designed has %.2f", share)
	}
}

func TestRoundingDoesNotDecideALinearGaussianPair(t *testing.T) {
	for seed, steps := range [][2]float64{{100, 100}, {10, 1000}, {1000, 10}, {5, 50}} {
		data := gaussianTable(uint64(seed), 2, func(x []float64) { x[0], x[1] = math.Round(steps[0]*x[0]), math.Round(steps[1]*(x[0]+x[1])) })
		if share := forwardShare(discovered(t, data, etio.DiscoverOptions{}), 0, 1); math.Abs(share-0.5) > 0.25 {
			t.Errorf("with %v steps to the deviation, the direction has %.2f", steps, share)
		}
	}
}

func TestTheSeedDoesNotTurnARealLink(t *testing.T) {
	const path = "../shared/data/studies/nhefs.csv"
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the public data is absent:", path)
	}
	data, err := table.ReadFile(t.Context(), path, table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const quitting, weightGain = 0, 1
	for seed := range uint64(3) {
		if share := forwardShare(discovered(t, data, etio.DiscoverOptions{Seed: seed}), quitting, weightGain); share < 0.5 {
			t.Errorf("seed %d: quitting causes the gain in weight with %.2f", seed, share)
		}
	}
}

func TestAPairForbiddenBothWaysKeepsItsHiddenCause(t *testing.T) {
	// x0 → x2 and x1 → x3, and x4, which is left out, causes both x2 and x3.
	data := gaussianTable(1, 5, func(x []float64) { x[2] += x[0] + x[4]; x[3] += x[1] + x[4] })
	data.Columns = data.Columns[:4]
	apart := &graph.Knowledge{Forbidden: []graph.Link{{From: "x2", To: "x3"}, {From: "x3", To: "x2"}, {From: "x0", To: "x1"}, {From: "x1", To: "x0"}}}
	free, told := discovered(t, data, etio.DiscoverOptions{}), discovered(t, data, etio.DiscoverOptions{Knowledge: apart})
	if told.Confounded[2][3] < max(0.8, free.Confounded[2][3]-0.05) || told.Confounded[0][1] > 0.2 {
		t.Errorf("the hidden cause went from %.2f to %.2f, and two independent columns have %.2f",
			free.Confounded[2][3], told.Confounded[2][3], told.Confounded[0][1])
	}
	if p := told.Probability[2][3] + told.Probability[3][2]; p != 0 {
		t.Errorf("the forbidden link has probability %v", p)
	}
}
