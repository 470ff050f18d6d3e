package regress

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func expectNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.6g, want %g ± %g", what, got, want, tolerance)
	}
}

func slopeOf(r *Regression) float64 {
	ends := r.Predict([][]float64{{0, 1}}, 2)
	return ends[1] - ends[0]
}

func drawnDeviation(r *Regression, of func(*Regression) float64) float64 {
	rng, values := rand.New(rand.NewPCG(1, 20)), make([]float64, 2000)
	for i := range values {
		values[i] = of(r.Draw(rng))
	}
	return stat.StdDev(values, nil)
}

// In R: i <- 0:119; a <- i %% 12; b <- (i %/% 7) %% 5; x <- sin(i^2) + a/4
// y <- 2*x + cos(3*a) + b^2/4 + 0.3*sin(i^3); summary(lm(y ~ x + factor(a) + factor(b)))
func TestTwoSetsOfLabelsGiveTheFixedEffectsOfLeastSquares(t *testing.T) {
	var x, y []float64
	sets := []Labels{{Count: 12}, {Count: 5}}
	for row := range 120 {
		i, a, b := float64(row), row%12, row/7%5
		x = append(x, math.Sin(i*i)+float64(a)/4)
		y = append(y, 2*x[row]+math.Cos(3*float64(a))+float64(b*b)/4+0.3*math.Sin(i*i*i))
		sets[0].Of, sets[1].Of = append(sets[0].Of, a), append(sets[1].Of, b)
	}
	r := fit(t, [][]float64{x}, y, Options{Family: Linear, Posterior: true, Labels: sets})
	secondA := func(r *Regression) float64 { return r.Shifts[0][1] - r.Shifts[0][0] }
	expectNear(t, "slope", slopeOf(r), 1.989563, 1e-3)
	expectNear(t, "second shift of a", secondA(r), -2.053385, 1e-3)
	expectNear(t, "second shift of b", r.Shifts[1][1]-r.Shifts[1][0], 0.174491, 1e-3)
	expectNear(t, "error of the slope", drawnDeviation(r, slopeOf), 0.026286, 0.004)
	expectNear(t, "error of the shift", drawnDeviation(r, secondA), 0.0874, 0.015)
	if got := Spent(sets); got != 15 {
		t.Errorf("the shifts take %d degrees of freedom, want 15", got)
	}
}

func TestNestedLabelsCostNothingMore(t *testing.T) {
	shops, regions := Labels{Of: []int{0, 0, 1, 1, 2, 2, 3, 3}, Count: 5}, Labels{Of: []int{0, 0, 0, 0, 1, 1, 1, 1}, Count: 2}
	if got := Spent([]Labels{regions, shops}); got != 3 {
		t.Errorf("four shops in two regions take %d degrees of freedom, want 3", got)
	}
}

// In R: i <- 0:119; x <- i %% 4 == 0; y <- (1 + 2*x) * sin(i^3); sandwich::vcovHC(lm(y ~ x), "HC2")
func TestDrawsAllowForUnequalNoise(t *testing.T) {
	x, y := make([]float64, 120), make([]float64, 120)
	for row := range y {
		x[row] = float64(1 - min(1, row%4))
		y[row] = (1 + 2*x[row]) * math.Sin(math.Pow(float64(row), 3))
	}
	r := fit(t, [][]float64{x}, y, Options{Posterior: true})
	expectNear(t, "error of the slope", drawnDeviation(r, slopeOf), 0.3724, 0.02) // the plain one is 0.2425
}

func TestShiftsOfFewRowsAreShrunkForPredictionButNotTheSlope(t *testing.T) {
	rng, labels := rand.New(rand.NewPCG(1, 21)), Labels{Count: 600}
	var x, y, means []float64
	for label := range labels.Count {
		level := rng.NormFloat64()
		for range 2 {
			own := level + 0.5*rng.NormFloat64()
			x, means, labels.Of = append(x, own), append(means, 2*level-own), append(labels.Of, label)
			y = append(y, 2*level-own+rng.NormFloat64())
		}
	}
	r := fit(t, [][]float64{x}, y, Options{Family: Linear, Labels: []Labels{labels}})
	expectNear(t, "slope", slopeOf(r), -1, 0.2)
	predicted := r.Predict([][]float64{x}, len(x))
	for row, label := range labels.Of {
		predicted[row] += r.Shifts[0][label]
	}
	if got := rms(predicted, means); got > 0.6 {
		t.Errorf("the error is %.2f; plain means of two rows would have 0.71", got)
	}
}

func TestEachOfManyClassesKeepsItsOwnSlope(t *testing.T) {
	const classes, rows = 250, 2500
	rng, x, classOfRow := rand.New(rand.NewPCG(1, 22)), make([]float64, rows), make([]int, rows)
	for row := range x {
		classOfRow[row] = row % classes
		x[row] = float64(2*(row%2)-1) + rng.NormFloat64() // so the odds of an odd class are exp(2x)
	}
	p := classify(t, [][]float64{x}, classOfRow, classes, Options{Family: Linear}).Probabilities([][]float64{{1}}, nil, nil, 1)
	var odd float64
	for class := classes - 49; class < classes; class += 2 {
		odd += math.Log(p[class]/p[class-1]) / 25
	}
	expectNear(t, "log odds of the odd among the last classes, where x is 1", odd, 1.8, 0.3) // the prior takes about a tenth; pooled classes have 0
}

// countdown is a context that ends when it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAFitEndsSoonWhereverItIsCancelled(t *testing.T) {
	rng, labels := rand.New(rand.NewPCG(1, 23)), Labels{Count: 10}
	x, y := curves.draw(rng, 300, 0.2)
	classOfRow := make([]int, len(y))
	for row := range y {
		y[row] += math.Exp(x[2][row]) * rng.NormFloat64() / 4
		labels.Of, classOfRow[row] = append(labels.Of, row%10), int(max(0, min(2, y[row])))
	}
	options := Options{Quick: true, VaryingNoise: true, Posterior: true, Labels: []Labels{labels}}
	for name, run := range map[string]func(context.Context) error{
		"regression": func(ctx context.Context) error { _, err := Fit(ctx, x, y, options); return err },
		"classifier": func(ctx context.Context) error { _, err := FitClassifier(ctx, x, classOfRow, 3, options); return err },
	} {
		whole := &countdown{t.Context(), math.MaxInt}
		if err := run(whole); err != nil {
			t.Fatal(err)
		}
		for checks := 0; checks < math.MaxInt-whole.left; checks += 1 + checks/4 {
			if err := run(&countdown{t.Context(), checks}); !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at check %d: %v", name, checks, err)
			}
		}
	}
}
