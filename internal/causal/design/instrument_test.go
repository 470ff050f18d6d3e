package design

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// The pinned figures of this package come from: cd testdata; Rscript references.R ../../../../../shared/data/studies

func TestTwoStagesMatchIvreg(t *testing.T) {
	const path = "testdata/instruments.csv"
	data := read(t, path, table.Options{})
	found := answer(t, asked{"dose", "y", []string{"offer"}, []string{"x", "town"}, true}.of(t, data))
	pinned(t, "offer", found.Slope, -0.03678609723, 0.4854906997, -3.053155942, 0.6862111243)
	if math.Abs(found.FirstStage.F-6.74809948) > 1e-6 || !warned(found.Warnings, "weak-instrument") {
		t.Errorf("got %+v and %v, want F 6.748 and a warning", found.FirstStage, found.Warnings)
	}
	found = answer(t, asked{"dose", "y", []string{"judge"}, []string{"x"}, true}.of(t, data))
	pinned(t, "judge", found.Slope, 0.6728864255, 0.1561365919)
	found = answer(t, asked{"dose", "y", []string{"offer", "distance"}, []string{"x"}, true}.of(t, data))
	pinned(t, "offer and distance", found.Slope, 0.2008823598, 0.1862426585)

	data = read(t, path, table.Options{Cluster: "school", RowWeights: "w"})
	found = answer(t, asked{"dose", "y", []string{"distance"}, []string{"x"}, true}.of(t, data))
	pinned(t, "weighted and clustered", found.Slope, 0.2541300738, 0.1566077303)

	data = read(t, "testdata/panel.csv", table.Options{Unit: "firm", Time: "year"})
	found = answer(t, asked{"price", "y", []string{"x"}, nil, true}.of(t, data))
	pinned(t, "with fixed effects", found.FirstStage.Wald, 0.07867206258, 0.1124097173, -0.1462592622, 0.3036033874)
}

func TestCard(t *testing.T) {
	const slope, se = 0.1315037755, 0.05414361648
	data := study(t, "card", table.Options{})
	q := asked{"educ", "lwage", []string{"nearc4"}, data.Names()[3:], true}.of(t, data)
	pinned(t, "linear", answer(t, q).Slope, slope, se)
	q.Linear = false
	found := answer(t, q)
	t.Logf("default: %+v, %+v", found.Slope, found.FirstStage)
	if math.Abs(found.Slope.Estimate-slope) > se {
		t.Errorf("the default gives %+v", found.Slope)
	}
}

// confounded draws a table in which the cause's effect is 1, and its error is nearly the outcome's.
func confounded(random *rand.Rand, rows, instrumentLabels int, strength float64) Question {
	var z, d, y []float64
	for range rows {
		label, hidden := float64(random.IntN(instrumentLabels)), random.NormFloat64()
		dose := strength*math.Mod(label, 2) + hidden + 0.3*random.NormFloat64()
		z, d, y = append(z, label), append(d, dose), append(y, dose+2*hidden+0.5*random.NormFloat64())
	}
	return Question{Cause: numbers("dose", d), Outcome: numbers("y", y), Instruments: []*table.Column{labels("z", z)}}
}

func TestAndersonRubinCoversAtAnyStrength(t *testing.T) {
	for name, c := range map[string]struct {
		labels   int
		strength float64
	}{"idle": {2, 0}, "weak": {2, 0.15}, "strong": {2, 1}, "few weak labels": {4, 0.2}, "many weak labels": {25, 0.3}} {
		t.Run(name, func(t *testing.T) {
			checkCoverage(t, func(random *rand.Rand) (Question, float64) { return confounded(random, 200, c.labels, c.strength), 1 })
		})
	}
}

func TestInstrumentGivenToFewClusters(t *testing.T) {
	checkCoverage(t, func(random *rand.Rand) (Question, float64) {
		var school, z, d, y []float64
		for g := range 16 {
			shared := random.NormFloat64()
			for range 5 + g {
				offered, hidden := yes(g%4 == 0), random.NormFloat64()
				took := yes(2*offered+hidden > 1)
				school, z, d, y = append(school, float64(g)), append(z, offered), append(d, took), append(y, took+hidden+shared)
			}
		}
		return Question{
			Cause: numbers("took", d), Outcome: numbers("y", y), Instruments: []*table.Column{numbers("offered", z)},
			Design: table.Design{Cluster: labels("school", school)},
		}, 1
	})
}

func TestShapesOfTheSet(t *testing.T) {
	wald := estimate.Interval{DF: 1e6}
	for name, c := range map[string]struct {
		m            moment
		bounded, gap bool
	}{
		"interval":   {moment{outcome: 5, cause: 5, yy: 1, dd: 1}, true, false},
		"two rays":   {moment{outcome: 5, cause: 1, yy: 1, dd: 1}, false, true},
		"whole line": {moment{outcome: 1, cause: 1, yy: 1, dd: 1}, false, false},
	} {
		wald.Estimate = c.m.outcome / c.m.cause
		set, gap := c.m.invert(wald)
		if math.IsInf(set.Low, -1) == c.bounded || math.IsInf(set.High, 1) == c.bounded || (gap != nil) != c.gap {
			t.Fatalf("%s: got %+v with the gap %v", name, set, gap)
		}
		ends := []float64{set.Low, set.High}
		if gap != nil {
			ends = gap[:]
		}
		for _, end := range ends {
			z := math.Abs(c.m.outcome-end*c.m.cause) / math.Sqrt(c.m.variance(end))
			if !math.IsInf(end, 0) && math.Abs(z-1.96) > 1e-3 {
				t.Errorf("%s: the statistic at the end %v is %v", name, end, z)
			}
		}
	}
}

func TestCurvedConfoundingOfTheInstrument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var x, z, d, y []float64
	for range 1500 {
		covariate, hidden := 4*random.Float64()-2, random.NormFloat64()
		instrument := covariate*covariate + random.NormFloat64()
		dose := instrument + hidden
		x, z, d, y = append(x, covariate), append(z, instrument), append(d, dose), append(y, dose+2*covariate*covariate+hidden)
	}
	q := Question{Cause: numbers("dose", d), Outcome: numbers("y", y), Instruments: []*table.Column{numbers("z", z)}, Covariates: []*table.Column{numbers("x", x)}}
	if found := answer(t, q).Slope; math.Abs(found.Estimate-1) > 3*found.SE || found.SE > 0.04 {
		t.Errorf("got %+v, want 1", found)
	}
	q.Linear = true
	if found := answer(t, q).Slope; found.Low < 1.5 {
		t.Errorf("a straight line should leave the confounding in, and gives %+v", found)
	}
}

func TestCompliers(t *testing.T) {
	// A quarter always take it, half comply and gain 2, and the rest never do.
	var z, d, y []float64
	for row := range 400 {
		offered, sort := row%2 == 0, row/2%4
		took := yes(sort == 0 || offered && sort < 3)
		z, d, y = append(z, yes(offered)), append(d, took), append(y, float64(sort)+took*(2+7*yes(sort == 0)))
	}
	q := Question{Cause: numbers("took", d), Outcome: numbers("y", y), Instruments: []*table.Column{numbers("offered", z)}}
	found := answer(t, q)
	pinned(t, "compliers", found.Slope, 2)
	if !strings.Contains(found.Population, "50%") {
		t.Errorf("the population is %q", found.Population)
	}
	q.Cause = numbers("took", z)
	if found := answer(t, q); found.FirstStage.F != largestF || !(found.Slope.High-found.Slope.Low < 3) {
		t.Errorf("with full compliance got %+v, %+v", found.Slope, found.FirstStage)
	}
}

func TestFrequenciesGiveTheAnswerOfTheExpandedRows(t *testing.T) {
	for _, instrumentLabels := range []int{2, 5} {
		random := rand.New(rand.NewPCG(3, 4))
		q := confounded(random, 60, instrumentLabels, 1)
		counts := make([]float64, 60)
		for row := range counts {
			counts[row] = float64(random.IntN(5))
		}
		data := &table.Table{Columns: []table.Column{*q.Cause, *q.Outcome, *q.Instruments[0]}, Design: table.Design{Frequency: numbers("n", counts)}}
		expanded, err := data.Expand()
		if err != nil {
			t.Fatal(err)
		}
		for _, linear := range []bool{true, false} {
			a := asked{"dose", "y", []string{"z"}, nil, linear}
			got, want := answer(t, a.of(t, data)), answer(t, a.of(t, expanded))
			pinned(t, "counted rows", got.Slope, want.Slope.Estimate, want.Slope.SE, want.Slope.Low, want.Slope.High)
			if got.Rows != want.Rows || math.Abs(got.FirstStage.F-want.FirstStage.F) > 1e-6 {
				t.Errorf("got %d rows and F %v, want %d and %v", got.Rows, got.FirstStage.F, want.Rows, want.FirstStage.F)
			}
		}
	}
}

func TestBadInstrumentQuestions(t *testing.T) {
	const rows = 60
	for want, spoil := range map[string]func(q *Question){
		`the instrument "z" never varies, so`: func(q *Question) { q.Instruments[0] = numbers("z", slices.Repeat([]float64{0.1}, rows)) },
		`the instrument "z" never varies once`: func(q *Question) {
			q.Covariates = []*table.Column{numbers("copy", q.Instruments[0].Values)}
		},
		`the cause "dose" never varies once`: func(q *Question) { q.Covariates = []*table.Column{numbers("copy", q.Cause.Values)} },
		`column "y" never varies`:            func(q *Question) { clear(q.Outcome.Values) },
		`has 3 labels`:                       func(q *Question) { q.Cause = labels("dose", slices.Repeat([]float64{0, 1, 2}, rows/3)) },
		`have 1 label of "school"`:           func(q *Question) { q.Design.Cluster = labels("school", make([]float64, rows)) },
		`too few rows: 0`:                    func(q *Question) { q.Where = make([]bool, rows) },
	} {
		q := confounded(rand.New(rand.NewPCG(1, 1)), rows, 2, 1)
		spoil(&q)
		if _, err := Effect(t.Context(), q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
