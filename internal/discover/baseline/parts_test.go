package baseline

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/sim"
)

func problemOf(columns [][]float64) problem {
	p := problem{allowed: relation(len(columns), func(from, to int) bool { return from != to })}
	for _, column := range columns {
		p.columns = append(p.columns, standardised(column))
	}
	return p
}

// bench/lingam_reference.py made the stored answers.
func TestDirectLiNGAMAgreesWithCausalLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/lingam.json")
	if err != nil {
		t.Fatal(err)
	}
	var stored struct {
		Cases []struct {
			Columns [][]float64
			Order   []int
			Parents [][]int
		}
	}
	if err := json.Unmarshal(text, &stored); err != nil || len(stored.Cases) == 0 {
		t.Fatalf("%d cases, error %v", len(stored.Cases), err)
	}
	for i, want := range stored.Cases {
		if order, err := exogenousOrder(t.Context(), problemOf(want.Columns)); err != nil || !slices.Equal(order, want.Order) {
			t.Errorf("case %d: order %v, error %v, want %v", i, order, err, want.Order)
		}
		if parents := discover(t, "lingam", want.Columns, nil); !slices.EqualFunc(parents, want.Parents, slices.Equal) {
			t.Errorf("case %d: parents %v, want %v", i, parents, want.Parents)
		}
	}
}

func TestSteinScoresOfAGaussianAreMinusItsValuesByEitherRoute(t *testing.T) {
	columns, _ := simulate(t, "graphs: empty", 1, sim.Size{Variables: 2, Rows: 600})
	exact, exactErr := steinScores(columns, false)
	lowRank, lowRankErr := steinScores(columns, true)
	if exactErr != nil || lowRankErr != nil {
		t.Fatal(exactErr, lowRankErr)
	}
	for j, x := range columns {
		if _, slope := stat.LinearRegression(x, exact[j], nil, false); math.Abs(slope+1) > 0.05 {
			t.Errorf("slope %.3f, want −1", slope)
		}
		if gap := floats.Distance(exact[j], lowRank[j], math.Inf(1)); gap > 0.01 {
			t.Errorf("the routes differ by %g", gap)
		}
	}
}

func TestHeldOutErrorsAreThoseOfRefitting(t *testing.T) {
	columns, _ := simulate(t, "base: pair-gp", 1, sim.Size{Rows: 30})
	x, y := columns[0], columns[1]
	got, err := kernelRidgeErrors([][]float64{x}, y)
	if err != nil {
		t.Fatal(err)
	}
	for i := range x {
		rest, want := without(x, i), y[i]
		system, err := newGaussianKernel([][]float64{rest}, ridgeGamma).exact(ridgeAlpha)
		if err != nil {
			t.Fatal(err)
		}
		for k, weight := range system.solve(without(y, i)) {
			want -= weight * math.Exp(-ridgeGamma*(x[i]-rest[k])*(x[i]-rest[k]))
		}
		if math.Abs(got[i]-want) > 1e-3 {
			t.Errorf("row %d: %g, want %g", i, got[i], want)
		}
	}
}

func TestPruningKeepsOneFalseEdgeInAThousand(t *testing.T) {
	kept := 0
	for seed := range uint64(100) {
		columns, _ := simulate(t, "graphs: empty", seed, sim.Size{Variables: 10, Rows: 100})
		p := problemOf(columns)
		parents, err := newAdditive(p).prune(t.Context(), predecessors(linalg.Sequence(10), p.allowed))
		if err != nil {
			t.Fatal(err)
		}
		kept += len(slices.Concat(parents...))
	}
	if kept < 1 || kept > 11 {
		t.Errorf("%d of 4500 false edges were kept, want about 4.5", kept)
	}
}

func TestCyclicityGradientMatchesFiniteDifferences(t *testing.T) {
	columns, _ := simulate(t, "", 1, sim.Size{Variables: 3, Rows: 20})
	p := problemOf(columns)
	l := newLagrangian(p, allowedParents(p.allowed))
	l.cyclicity()
	for _, n := range l.networks {
		n.addPathGradient(l.params.Data, l.grads, 1, l.walks.RawRowView(n.child))
	}
	const step = 1e-3
	for i, weight := range l.params.Data {
		if magnitude(weight) < 2*step {
			continue // |w| has a corner at zero
		}
		l.params.Data[i] = weight + step
		above := l.cyclicity()
		l.params.Data[i] = weight - step
		want := (above - l.cyclicity()) / (2 * step)
		if l.params.Data[i] = weight; math.Abs(float64(l.grads[i])-want) > 1e-3*math.Abs(want)+1e-12 {
			t.Fatalf("weight %d: %g, want %g", i, l.grads[i], want)
		}
	}
}
