package stack

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/internal/num/seeds"
)

const testRows, testFeatures = 1000, 12

func drawInputs(rng *rand.Rand) (x [][]float64, byRow [][]float64) {
	x = make([][]float64, testFeatures)
	for range testRows {
		row := make([]float64, testFeatures)
		for j := range row {
			row[j] = rng.NormFloat64()
			x[j] = append(x[j], row[j])
		}
		byRow = append(byRow, row)
	}
	return x, byRow
}

func TestEachShapeFindsItsLearner(t *testing.T) {
	step := func(value float64) float64 { return math.Max(math.Copysign(1, value), 0) }
	for _, c := range []struct {
		name      string
		mean      func(x []float64) float64
		yesNo     bool
		mostError float64
	}{
		{"nothing", func([]float64) float64 { return 7 }, false, 0.1},
		{"line", func(x []float64) float64 { return x[0] - 2*x[1] }, false, 0.13},
		{"wave", func(x []float64) float64 { return math.Sin(2*x[0]) + x[1]*x[1] }, false, 0.3},
		{"exponential", func(x []float64) float64 { return math.Exp(1 + (x[0]+x[1]+x[2]+x[3])/4) }, false, 0.2},
		{"steps and a product", func(x []float64) float64 { return 3*step(x[0]-0.5)*step(x[1]) + x[2]*x[3] }, false, 0.5},
		{"chance", func(x []float64) float64 { return logit.mean(2*x[0]*x[1] - 1) }, true, 0.07},
	} {
		rng := seeds.Stream(1)
		x, rows := drawInputs(rng)
		data := Data{X: x, Folds: 5}
		for i, row := range rows {
			y := c.mean(row) + rng.NormFloat64()
			if c.yesNo {
				y = step(c.mean(row) - rng.Float64())
			}
			data.Y, data.Weight, data.Fold = append(data.Y, y), append(data.Weight, 1), append(data.Fold, i%5)
		}
		fitted, err := Fit(t.Context(), data)
		if err != nil {
			t.Fatal(err)
		}
		x, rows = drawInputs(rng)
		var squares float64
		for i, predicted := range fitted.Predict(0, x, testRows) {
			squares += math.Pow(predicted-c.mean(rows[i]), 2) / testRows
		}
		if !(math.Sqrt(squares) <= c.mostError) {
			t.Errorf("%s: the error on new rows is %.3f, want at most %g", c.name, math.Sqrt(squares), c.mostError)
		}
	}
}

func TestHeldOutPredictionsKnowNothingOfTheirNoise(t *testing.T) {
	rng := seeds.Stream(2)
	x, _ := drawInputs(rng)
	data := Data{X: x, Folds: 2}
	for row := range testRows {
		// The second fold follows a feature, and the first is the opposite of that.
		data.Y = append(data.Y, float64(2*(row%2)-1)*x[0][row]+0.1*rng.NormFloat64())
		data.Weight, data.Fold = append(data.Weight, 1), append(data.Fold, row%2)
	}
	fitted, err := Fit(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	for row, predicted := range fitted.Predict(0, x, testRows) {
		if math.Abs(predicted-x[0][row]) > 0.1+0.2*math.Abs(x[0][row]) {
			t.Fatalf("without the first fold, %.2f is predicted at %.2f", predicted, x[0][row])
		}
	}
}
