package trees

import (
	"slices"
	"testing"

	"github.com/etio/etio/internal/num/seeds"
)

func TestBinsKeepFewValuesApartAndTiesTogether(t *testing.T) {
	few := Bin([][]float64{{3, 1, 1, 1, 1, 2}}, 4)[0]
	if !slices.Equal(few.Cuts, []float64{1.5, 2.5}) || !slices.Equal(few.Bins, []uint8{2, 0, 0, 0, 0, 1}) {
		t.Errorf("%+v", few)
	}
	tied := Bin([][]float64{{0, 0, 0, 0, 0, 0, 1, 2, 3, 4}}, 3)[0]
	if !slices.Equal(tied.Centres, []float64{0, 1.5, 3.5}) {
		t.Errorf("%+v", tied)
	}
}

func TestBoostingLearnsAnInteractionOfSteps(t *testing.T) {
	const rows, trained = 3000, 2000
	rng, x := seeds.Stream(1), [][]float64{make([]float64, rows), make([]float64, rows), make([]float64, rows)}
	truth, y := make([]float64, rows), make([]float64, rows)
	var training []int32
	for row := range rows {
		x[0][row], x[1][row], x[2][row] = rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		if x[0][row] > 0.5 && x[1][row] < 0 {
			truth[row] = 3
		}
		y[row] = truth[row] + 0.3*rng.NormFloat64()
		if row < trained {
			training = append(training, int32(row))
		}
	}
	booster := NewBooster(Bin(x, MostBins), training, rng)
	scores, slopes := make([]float64, rows), make([]Slope, rows)
	for range 50 {
		for row := range slopes {
			slopes[row] = Slope{y[row] - scores[row], 1}
		}
		booster.Grow(scores, slopes, 1)
	}
	predicted := make([]float64, rows)
	booster.Forest.Add(predicted, x)
	if !slices.Equal(predicted[:trained], scores[:trained]) {
		t.Error("the forest predicts other scores than it was grown to")
	}
	var squares float64
	for row := trained; row < rows; row++ {
		miss := predicted[row] - truth[row]
		squares += miss * miss / (rows - trained)
	}
	if squares > 0.04 {
		t.Errorf("the mean squared error on new rows is %.3f, of a variance of 1.2", squares)
	}
}
