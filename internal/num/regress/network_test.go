package regress

import (
	"math"
	"math/rand/v2"
	"testing"
)

// knowing is a network whose one useful feature is the product of the first two inputs' waves.
type knowing struct{}

func (knowing) Features() int { return 2 }

func (knowing) Predict(inputs [][]float64, prediction, features []float64) {
	for row := range prediction {
		prediction[row] = 0.5
		features[2*row], features[2*row+1] = 10*ripples(inputs[0][row], inputs[1][row], 0), 10
	}
}

func TestANetworkGetsWeightOnlyWhereItHelps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 12))
	x, y := ripples.draw(rng, 300, 0)
	for k := range x {
		x[k] = Standardize(x[k]).ApplyAll(x[k])
	}
	truth := make([]float64, len(y))
	for i := range y {
		truth[i] = ripples(x[0][i], x[1][i], 0)
		y[i] = truth[i] + 0.2*rng.NormFloat64()
	}
	for _, family := range []Family{Any, Learned} {
		r := fit(t, x, y, Options{Family: family, Network: func() Network { return knowing{} }})
		if got := rms(r.Predict(x, 300), truth); got > 0.04 || r.Weight(Learned) < 0.9 || !r.Restore(3, knowing{}) || r.Restore(3, nil) {
			t.Errorf("family %d: error %.3f with network weight %.2f", family, got, r.Weight(Learned))
		}
	}
	if got, want := Unsolved(x, y, knowing{}, nil), Standardize(y); math.Abs(got.Predict(x, 1)[0]-(want.Centre+0.5*want.Scale)) > 1e-12 {
		t.Error("the unsolved network's prediction was altered")
	}

	x, y = plane.draw(rng, 300, 0.2)
	if weight := fit(t, x, y, Options{Network: func() Network { return knowing{} }}).Weight(Learned); weight > 0 {
		t.Errorf("on a plane the network has weight %.2f", weight)
	}
}
