package estimate_test

import (
	"math"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// pinned is this table, on which statsmodels 0.14 gave the figures below, with use_t=True:
//
//	i = np.arange(120.)
//	d = pd.DataFrame(dict(z=np.sin(i*i), g=i%30, k=i%3, c=i//8, w=1+i%4, a=np.floor(i*i/7)%10))
//	d['x'] = d.z + np.cos(7*i*i) + d.g/30
//	d['t'] = (d.x > .5) * 1.
//	d['v'] = np.cos(7*i*i) + 2*np.cos(11*i*i)
//	d['y'] = d.x + d.t + 2*d.z + d.k + np.sin(3*i*i)*(1+d.t)
type pinned struct {
	z, g, k, w, a, x, t, v, y []float64
	c                         []int
}

func newPinned() (d pinned) {
	for row := range 120 {
		i := float64(row)
		z, g, k := math.Sin(i*i), float64(row%30), float64(row%3)
		x := z + math.Cos(7*i*i) + g/30
		t := oneIf(x > 0.5)
		d.z, d.g, d.k, d.x, d.t = append(d.z, z), append(d.g, g), append(d.k, k), append(d.x, x), append(d.t, t)
		d.c, d.w, d.a = append(d.c, row/8), append(d.w, float64(1+row%4)), append(d.a, float64(row*row/7%10))
		d.v = append(d.v, math.Cos(7*i*i)+2*math.Cos(11*i*i))
		d.y = append(d.y, x+t+2*z+k+math.Sin(3*i*i)*(1+t))
	}
	return d
}

func wantPinned(t *testing.T, got estimate.Interval, want [4]float64) {
	t.Helper()
	for k, name := range []string{"the estimate", "the standard error", "low", "high"} {
		wantClose(t, name, []float64{got.Estimate, got.SE, got.Low, got.High}[k], want[k], 1e-5)
	}
}

func TestLinearAgreesWithStatsmodels(t *testing.T) {
	d := newPinned()
	z, x, treated := number("z", d.z), number("x", d.x), number("t", d.t)
	for _, c := range []struct {
		call       string
		cause      *table.Column
		covariates []*table.Column
		sampling   estimate.Sampling
		want       [4]float64
	}{
		{"ols('y~x+z+C(k)', d).fit(cov_type='HC1')", x, []*table.Column{z, labels("k", d.k, 3)}, estimate.Sampling{},
			[4]float64{1.34144094, 0.14057853, 1.06298192, 1.61989996}},
		{"ols('y~t+z+C(g)', d).fit(cov_type='HC1')", treated, []*table.Column{z, labels("g", d.g, 30)}, estimate.Sampling{},
			[4]float64{2.16290075, 0.34104426, 1.48514694, 2.84065456}},
		{"ols('y~C(a)+z', d).fit(cov_type='HC1')", labels("a", d.a, 10), []*table.Column{z}, estimate.Sampling{},
			[4]float64{0.35608009, 0.76217480, -1.15452558, 1.86668576}},
		{"wls('y~t+z', d, weights=d.w).fit(cov_type='HC1')", treated, []*table.Column{z}, estimate.Sampling{Weights: d.w},
			[4]float64{2.44691876, 0.38688330, 1.68071665, 3.21312086}},
		{"wls('y~x+z', d, weights=d.w).fit(cov_type='cluster', cov_kwds=dict(groups=d.c))", x, []*table.Column{z}, estimate.Sampling{Weights: d.w, Clusters: d.c},
			[4]float64{1.37167721, 0.20999380, 0.92128530, 1.82206913}},
	} {
		t.Run(c.call, func(t *testing.T) {
			q := estimate.Question{Cause: c.cause, Outcome: d.y, Covariates: c.covariates, Sampling: c.sampling, Steps: []estimate.Step{zeroToOne}, Linear: true}
			wantPinned(t, answer(t, q).Contrasts[0].Interval, c.want)
		})
	}
}

// ols('y~t', d).fit(cov_type='HC2'), which is Welch's comparison of two means.
func TestRobustWithoutCovariatesIsThePlainComparison(t *testing.T) {
	d := newPinned()
	q := ask(d.t, d.y)
	q.Randomized = true
	got := answer(t, q).Contrasts[0]
	wantClose(t, "the estimate", got.Estimate, 4.72949870, 1e-6)
	wantClose(t, "the plain comparison", got.Unadjusted, 4.72949870, 1e-6)
	wantClose(t, "the standard error", got.SE, 0.36235095, 1e-5)
}

// wls('y~1', d, weights=d.w).fit(cov_type='cluster', cov_kwds=dict(groups=d.c))
func TestMeanAgreesWithStatsmodels(t *testing.T) {
	d := newPinned()
	got, err := estimate.Sampling{Weights: d.w, Clusters: d.c}.Mean(d.y)
	if err != nil {
		t.Fatal(err)
	}
	wantPinned(t, got, [4]float64{2.05155026, 0.28068183, 1.44954760, 2.65355292})
}

// Cinelli and Hazlett's formulas, on the t values of ols('y~t+v', d).fit() and ols('t~v', d).fit().
func TestLinearSensitivityAgreesWithTheFormulas(t *testing.T) {
	d := newPinned()
	q := ask(d.t, d.y, d.v)
	q.Linear = true
	got, err := answer(t, q).Sensitivity(t.Context(), zeroToOne)
	if err != nil {
		t.Fatal(err)
	}
	wantClose(t, "the robustness value", got.RobustnessValue, 0.65491612, 1e-6)
	wantClose(t, "the strength in the cause", got.Benchmarks[0].OfCause, 0.12169026, 1e-6)
	wantClose(t, "the strength in the outcome", got.Benchmarks[0].OfOutcome, 0.00323281, 1e-6)
	wantClose(t, "the moved estimate", got.Benchmarks[0].Estimate, 4.57176127, 1e-5)
}
