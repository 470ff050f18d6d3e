package regress

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func normals(rng *rand.Rand, inputs, rows int) [][]float64 {
	x := make([][]float64, inputs)
	for k := range x {
		for range rows {
			x[k] = append(x[k], rng.NormFloat64())
		}
	}
	return x
}

func fit(t testing.TB, x [][]float64, y []float64, options Options) *Regression {
	t.Helper()
	r, err := Fit(t.Context(), x, y, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func classify(t *testing.T, x [][]float64, classOfRow []int, classes int, options Options) *Classifier {
	t.Helper()
	c, err := FitClassifier(t.Context(), x, classOfRow, classes, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type surface func(a, b, c float64) float64

func (f surface) draw(rng *rand.Rand, rows int, noise float64) (x [][]float64, y []float64) {
	x = normals(rng, 3, rows)
	for i := range rows {
		y = append(y, f(x[0][i], x[1][i], x[2][i])+noise*rng.NormFloat64())
	}
	return x, y
}

func rms(a, b []float64) float64 { return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))) }

var (
	plane   surface = func(a, b, _ float64) float64 { return 5 + 2*a - b }
	curves  surface = func(a, b, c float64) float64 { return math.Sin(2*a) + math.Tanh(2*b) + math.Abs(c) }
	ripples surface = func(a, b, _ float64) float64 { return math.Sin(2*a) * math.Cos(2*b) }
)

func TestFitRecoversTheFunctionWithTheRightFamily(t *testing.T) {
	for _, c := range []struct {
		name   string
		f      surface
		family Family
		error  float64
	}{{"plane", plane, Linear, 0.03}, {"curves", curves, Additive, 0.1}, {"ripples", ripples, Adaptive, 0.11}} {
		for _, quick := range []bool{false, true} {
			rng := rand.New(rand.NewPCG(1, 1))
			x, y := c.f.draw(rng, 600, 0.2)
			r := fit(t, x, y, Options{Quick: quick, VaryingNoise: true})
			fresh, truth := c.f.draw(rng, 500, 0)
			if got := rms(r.Predict(fresh, 500), truth); got > c.error || r.Weight(c.family) < 0.6 || r.Spread != nil {
				t.Errorf("%s, quick %t: error %.3f, weight %.2f, spread %v", c.name, quick, got, r.Weight(c.family), r.Spread)
			}
			if got := stat.StdDev(r.HeldOut, nil); got < 0.18 || got > 0.24 {
				t.Errorf("%s, quick %t: held-out deviation %.3f, want about 0.2", c.name, quick, got)
			}
		}
	}
}

func TestHeldOutResidualsEqualRefitting(t *testing.T) {
	x, y := plane.draw(rand.New(rand.NewPCG(1, 2)), 40, 0.3)
	all := fit(t, x, y, Options{Family: Linear})
	without := fit(t, [][]float64{x[0][1:], x[1][1:], x[2][1:]}, y[1:], Options{Family: Linear})
	if want := y[0] - without.Predict(x, 1)[0]; math.Abs(all.HeldOut[0]-want) > 2e-3 {
		t.Errorf("held-out residual %g, by refitting %g", all.HeldOut[0], want)
	}
}

func TestNearlyCollinearInputsKeepTheirDifference(t *testing.T) {
	z := normals(rand.New(rand.NewPCG(1, 3)), 3, 400)
	a, b, y := make([]float64, 400), make([]float64, 400), make([]float64, 400)
	for i := range y {
		a[i] = 1e5 * z[0][i]
		b[i] = a[i] + z[1][i] // correlation 1 − 5e-11
		y[i] = 3*(b[i]-a[i]) + 0.1*z[2][i]
	}
	if got := stat.StdDev(fit(t, [][]float64{a, b}, y, Options{}).HeldOut, nil); got > 0.11 {
		t.Errorf("held-out deviation %g, want 0.1", got)
	}
}

func TestDegenerateDataGivesFiniteAnswers(t *testing.T) {
	z := normals(rand.New(rand.NewPCG(1, 4)), 2, 50)
	constant, huge := slices.Repeat([]float64{0.1}, 50), floats.ScaleTo(make([]float64, 50), 1e200, z[0])
	for name, c := range map[string]struct {
		x [][]float64
		y []float64
	}{
		"no inputs": {nil, z[0]}, "constant output": {z, constant}, "constant input": {[][]float64{constant, constant}, z[0]},
		"copies": {[][]float64{z[0], z[0]}, z[0]}, "huge": {[][]float64{huge, z[1]}, huge}, "one row": {[][]float64{{1}}, []float64{2}},
	} {
		r := fit(t, c.x, c.y, Options{VaryingNoise: true})
		scale := Standardize(c.y).Scale
		for i, mean := range r.Predict(c.x, len(c.y)) {
			if !(math.Abs(mean-c.y[i]) < 5*scale) || !(math.Abs(r.HeldOut[i]) < 5*scale) {
				t.Fatalf("%s: row %d has mean %g and residual %g for %g", name, i, mean, r.HeldOut[i], c.y[i])
			}
		}
	}
}

func TestFitIgnoresUnitsAndRowOrder(t *testing.T) {
	x, y := ripples.draw(rand.New(rand.NewPCG(1, 5)), 300, 0.2)
	want := fit(t, x, y, Options{}).Predict(x, 300)
	floats.Scale(1000, x[0])
	for _, column := range append(x, y, want) {
		slices.Reverse(column)
	}
	if got := rms(fit(t, x, y, Options{}).Predict(x, 300), want); got > 1e-6 {
		t.Errorf("predictions moved by %g", got)
	}
}

func TestSpreadFollowsTheNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 6))
	x, y := plane.draw(rng, 1000, 0)
	for i := range y {
		y[i] += math.Exp(x[2][i]/2) * rng.NormFloat64()
	}
	r := fit(t, x, y, Options{VaryingNoise: true})
	if r.Spread == nil {
		t.Fatal("the noise was taken for constant")
	}
	probe := [][]float64{{0, 0}, {0, 0}, {-1, 1}}
	if scales := r.Spread.At(probe, r.Predict(probe, 2)); math.Abs(math.Log(scales[1]/scales[0])-1) > 0.15 {
		t.Errorf("scales %v, want a ratio of e", scales)
	}
}

func TestDrawsSpreadLikeTheStandardError(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 7))
	x, y := plane.draw(rng, 400, 1)
	r := fit(t, x, y, Options{Family: Linear, Posterior: true})
	slopes := make([]float64, 500)
	for i := range slopes {
		ends := r.Draw(rng).Predict([][]float64{{0, 1}, {0, 0}, {0, 0}}, 2)
		slopes[i] = ends[1] - ends[0]
	}
	if mean, deviation := stat.MeanStdDev(slopes, nil); math.Abs(mean-2) > 0.15 || math.Abs(deviation-0.05) > 0.008 {
		t.Errorf("slope %.3f ± %.3f, want 2 ± 0.05", mean, deviation)
	}
}

func TestSearchGradientMatchesDifferences(t *testing.T) {
	x, y := ripples.draw(rand.New(rand.NewPCG(1, 8)), 90, 0.2)
	s := newSample(x, 90, y)
	search := s.newSearch(y, s.order, 50)
	at := []float64{-0.2, 0.1, -1, 0.3, -1, -2}
	for k, got := range search.evaluate(at).gradient {
		up, down := slices.Clone(at), slices.Clone(at)
		up[k], down[k] = up[k]+1e-5, down[k]-1e-5
		high, low := search.evaluate(up), search.evaluate(down)
		if want := (high.logPrior + high.logLikelihood - low.logPrior - low.logLikelihood) / 2e-5; math.Abs(got-want) > 1e-5 {
			t.Errorf("parameter %d: gradient %g, by differences %g", k, got, want)
		}
	}
}

func TestClassifierRecoversProbabilities(t *testing.T) {
	for _, classes := range []int{2, 4} {
		rng := rand.New(rand.NewPCG(1, 9))
		x, labels := normals(rng, 2, 1500), make([]int, 1500)
		var truth []float64
		for i := range labels {
			p := []float64{0, 2*x[0][i]*x[0][i] - 2, x[1][i], -x[1][i]}[:classes]
			normalize(p)
			truth, labels[i] = append(truth, p...), drawIndex(p, rng.Float64())
		}
		c := classify(t, x, labels, classes, Options{})
		var loss float64
		for i, label := range labels {
			loss -= math.Log(truth[i*classes+label]) / 1500
		}
		if got := rms(c.Probabilities(x, nil, nil, 1500), truth); got > 0.045 || math.Abs(c.HeldOutLoss-loss) > 0.02 {
			t.Errorf("%d classes: error %.3f, held-out loss %.3f against %.3f", classes, got, c.HeldOutLoss, loss)
		}
	}
}

func TestSmootherLeavesTheNoise(t *testing.T) {
	x, y := curves.draw(rand.New(rand.NewPCG(1, 10)), 800, 0.3)
	s := NewSmoother(x, 800)
	inside, heldOut := stat.StdDev(s.Residuals(y), nil), stat.StdDev(s.HeldOut(y), nil)
	if inside < 0.27 || inside > heldOut || heldOut > 0.35 {
		t.Errorf("residual deviation %.3f, held out %.3f; want either side of 0.3", inside, heldOut)
	}
}

func BenchmarkFit(b *testing.B) {
	for name, f := range map[string]surface{"plane": plane, "curves": curves, "ripples": ripples} {
		x, y := f.draw(rand.New(rand.NewPCG(1, 11)), 1000, 0.3)
		for effort, quick := range map[string]bool{"/full": false, "/quick": true} {
			b.Run(name+effort, func(b *testing.B) {
				for b.Loop() {
					fit(b, x, y, Options{Quick: quick, VaryingNoise: true})
				}
			})
		}
	}
}
