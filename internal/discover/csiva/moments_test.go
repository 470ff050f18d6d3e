package csiva

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

func opinionatedMoments() *Network {
	n := newNetwork(Config{
		Width: 8, Heads: 2, FeedForward: 6, EncoderLayers: 2, DecoderLayers: 2, Columns: 5, Auxiliary: 1, CountRows: 100,
		FlipSigns: true, Moments: Moments{Features: 3, Basis: 3, Blocks: 1},
	}, 1)
	nntest.Jitter(n.params, 0.2)
	return n
}

func TestRegressionIsRidgeOnTheOtherColumns(t *testing.T) {
	const rows, d, k, m = 25, 3, 2, 2
	p := nn.NewParams(1)
	features, targets, gates := nntest.Input(p, "features", rows, d*k), nntest.Input(p, "targets", rows, d*m), nntest.Input(p, "gates", d*d, k)
	residuals := func(tape *nn.Tape) *nn.Tensor {
		return newBasis(tape, tape.Param(features), d).residuals(tape, tape.Param(targets), tape.Param(gates))
	}
	nntest.Gradients(t, p, func(tape *nn.Tape) float64 { return nntest.Probe(tape, residuals(tape)) })

	var tape nn.Tape
	tape.Reset(p.Data, nil)
	got := residuals(&tape)
	for target := range d * m {
		// Ridge regression is least squares with a further row for each penalty.
		j, x, y := target/m, mat.NewDense(rows+d*k, d*k, nil), mat.NewVecDense(rows+d*k, nil)
		for f := range d * k {
			gate := float64(tape.Param(gates).Row(f/k*d + j)[f%k])
			x.Set(rows+f, f, math.Sqrt(rows*leastPenalty+penaltyRows*math.Exp(gateGain*gate)))
			for row := range rows {
				y.SetVec(row, float64(tape.Param(targets).Row(row)[target]))
				if f/k != j {
					x.Set(row, f, float64(tape.Param(features).Row(row)[f]))
				}
			}
		}
		var coefficients mat.VecDense
		if err := coefficients.SolveVec(x, y); err != nil {
			t.Fatal(err)
		}
		for row := range rows {
			if want := y.AtVec(row) - mat.Dot(x.RowView(row), &coefficients); math.Abs(float64(got.Row(row)[target])-want) > 1e-4 {
				t.Fatalf("target %d, row %d: residual %v, want %v", target, row, got.Row(row)[target], want)
			}
		}
	}
}

func TestPathsGradient(t *testing.T) {
	p := nn.NewParams(1)
	legs := nntest.Input(p, "legs", 9, 4)
	nntest.Gradients(t, p, func(tape *nn.Tape) float64 { return nntest.Probe(tape, paths(tape, tape.Param(legs), 3)) })
}

func TestMomentEncoderTreatsColumnsAlike(t *testing.T) {
	n, in := opinionatedMoments(), patternInput(40, 4)
	var tape nn.Tape
	tape.Reset(n.params.Data, nil)
	states, reversed := n.encode(&tape, in).pairs[1], n.encode(&tape, in.mapped(&tape, slices.Reverse)).pairs[1]
	for pair := range 16 {
		mustBeNear(t, "a pair's state", reversed.Row(15-pair), states.Row(pair))
	}
}

func TestNormalScoresShareTiedRanks(t *testing.T) {
	// The mean ranks are 5, 1, 3, 3 and 3, whose scores are 1.28, −1.28 and 0 before standardising.
	got, extreme := normalScores([]float64{70, -3, -0.5, -0.5, -0.5}), math.Sqrt(2.5)
	if want := []float64{extreme, -extreme, 0, 0, 0}; !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("scores %v, want %v", got, want)
	}
}

func TestFlippingSignsVariesTheLossAndSparesTheExample(t *testing.T) {
	task, example := &Task{opinionatedMoments()}, Example{patternInput(30, 2), []float32{0, 1, 0, 0}}
	losses, random := map[float64]bool{}, rand.New(rand.NewPCG(1, 1))
	for range 40 {
		var tape nn.Tape
		tape.Reset(task.network.params.Data, nil)
		losses[task.Loss(&tape, example, random)] = true
	}
	if len(losses) != 4 || !slices.Equal(example.cells, patternInput(30, 2).cells) {
		t.Errorf("%d different losses, want one for each of the 4 choices of signs, from an unchanged example", len(losses))
	}
}
