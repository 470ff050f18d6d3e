package design

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/table"
)

const panelPath = "testdata/panel.csv"

func TestFixedEffectsMatchFixest(t *testing.T) {
	options := table.Options{Unit: "firm", Time: "year"}
	price := asked{"price", "y", nil, []string{"x"}, true}
	found := answer(t, price.of(t, read(t, panelPath, options)))
	pinned(t, "balanced", found.Slope, -0.3851866313, 0.07975783355, -0.5447816876, -0.225591575)
	if found.Strategy != FixedEffects || found.Rows != 300 || found.Clusters != 60 {
		t.Errorf("got %+v", found)
	}

	options.RowWeights = "w"
	data := read(t, panelPath, options)
	q := price.of(t, data)
	for _, seen := range (asked{cause: "seen", outcome: "y"}).of(t, data).Cause.Values {
		q.Where = append(q.Where, seen == 1)
	}
	pinned(t, "unbalanced and weighted", answer(t, q).Slope, -0.4195322499, 0.1122050898, -0.644054116, -0.1950103838)

	data = read(t, panelPath, table.Options{Unit: "firm", Time: "year", Cluster: "region"})
	found = answer(t, asked{"price", "y", nil, nil, true}.of(t, data))
	pinned(t, "by region", found.Slope, -0.1789815505, 0.05181059804, -0.2901042315, -0.06785886951)
}

func TestFatalities(t *testing.T) {
	q := asked{"beertax", "rate", nil, nil, true}.of(t, study(t, "fatalities", table.Options{Unit: "state", Time: "year"}))
	pinned(t, "linear", answer(t, q).Slope, -0.6399794466, 0.3570783172, -1.358328364, 0.07836947065)
	q.Linear = false
	found := answer(t, q)
	t.Logf("default: %+v", found.Slope)
	pinned(t, "default", found.Slope, -0.6399794466)
}

func pinnedEvents(t *testing.T, name string, got []Event, want [][3]float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %+v, want %v", name, got, want)
	}
	for i, event := range got {
		if event.Period != int(want[i][0]) {
			t.Errorf("%s: got period %d, want %v", name, event.Period, want[i][0])
		}
		pinned(t, name, event.Interval, want[i][1:]...)
	}
}

func TestGroupTimeEffectsMatchDid(t *testing.T) {
	data := read(t, panelPath, table.Options{Unit: "firm", Time: "year"})
	q := asked{"policy", "y", nil, nil, true}.of(t, data)
	found := answer(t, q)
	pinned(t, "plain", found.Slope, 2.484153176, 0.3316534612)
	pinnedEvents(t, "plain", found.Adoption.Events, [][3]float64{
		{-3, -0.4305121294, 0.5937023370}, {-2, 0.2224653846, 0.3266791190}, {-1, -0.1173180858, 0.2922400613},
		{0, 1.5104277178, 0.2991653937}, {1, 2.6196825397, 0.4089830951}, {2, 4.3624759615, 0.5783542227},
	})

	for row := range data.Rows() {
		q.Where = append(q.Where, q.Cause.Values[row/5*5+4] == 1)
	}
	found = answer(t, q)
	pinned(t, "all adopt", found.Slope, 1.635109244, 0.5297487923)
	pinnedEvents(t, "all adopt", found.Adoption.Events, [][3]float64{
		{-2, 0.40975, 0.4867969979}, {-1, -0.2015102041, 0.3512743674}, {0, 1.2008571429, 0.4838479537}, {1, 2.3365934066, 0.8186491091},
	})
	if !warned(found.Warnings, "rows-unused") || found.Adoption.Never != 0 {
		t.Errorf("the last period has no controls, and got %+v, %v", found.Adoption, found.Warnings)
	}

	data = read(t, panelPath, table.Options{Unit: "firm", Time: "year", RowWeights: "w"})
	found = answer(t, asked{"policy", "y", nil, []string{"size"}, true}.of(t, data))
	pinned(t, "doubly robust", found.Slope, 1.804886216, 0.2934248606)
	pinnedEvents(t, "doubly robust", found.Adoption.Events, [][3]float64{
		{-3, 0.01126765059, 0.7684080813}, {-2, -0.05356296774, 0.3482022425}, {-1, -0.43269395487, 0.3828862755},
		{0, 1.07430399160, 0.3048069736}, {1, 1.90176780410, 0.5030320846}, {2, 3.04317150314, 0.5114725191},
	})
}

func TestCastle(t *testing.T) {
	q := asked{"post", "l_homicide", nil, nil, true}.of(t, study(t, "castle", table.Options{Unit: "sid", Time: "year"}))
	found := answer(t, q)
	pinned(t, "linear", found.Slope, 0.01741212117, 0.03962045771)
	pinnedEvents(t, "linear", found.Adoption.Events[7:], [][3]float64{
		{-2, -0.0699596477666, 0.05226106124}, {-1, 0.1025759552168, 0.04353507276}, {0, 0.0103356141440, 0.06842479141},
		{1, 0.0149004738070, 0.04283918455}, {2, 0.0306546226154, 0.05118460170}, {3, -0.0007545064286, 0.04869154505}, {4, 0.2322194762069, 0.04204244231},
	})
	q.Linear = false
	found = answer(t, q)
	t.Logf("default: %+v, %+v", found.Slope, found.Adoption)
	pinned(t, "default", found.Slope, 0.01741212117)
}

// growing gives each unit its period of adoption, and an effect of 1 more in each period from then.
func growing(random *rand.Rand, units, periods int, adoption func(unit int) int) (q Question, truth float64) {
	last := 0
	for unit := range units {
		last = max(last, adoption(unit))
	}
	treated := 0.0
	q = panelOf(random, units, periods, func(unit, period int) (float64, float64) {
		effect := float64(max(period-adoption(unit)+1, 0))
		if effect > 0 && period < last {
			truth, treated = truth+effect, treated+1
		}
		return yes(effect > 0), effect
	})
	return q, truth / treated
}

func TestAdoptionCovers(t *testing.T) {
	const periods = 6
	for name, c := range map[string]struct {
		units    int
		adoption func(unit int) int
	}{
		"staggered":      {40, func(unit int) int { return 3 + unit%4 }},
		"one adopter":    {20, func(unit int) int { return periods - 3*int(yes(unit == 0)) }},
		"three adopters": {20, func(unit int) int { return periods - 3*int(yes(unit < 3)) }},
		"one control":    {20, func(unit int) int { return 3 + 3*int(yes(unit == 0)) }},
	} {
		t.Run(name, func(t *testing.T) {
			checkCoverage(t, func(random *rand.Rand) (Question, float64) { return growing(random, c.units, periods, c.adoption) })
		})
	}
}

func TestFixedEffectsCoverWithFewUnitsThatChange(t *testing.T) {
	checkCoverage(t, func(random *rand.Rand) (Question, float64) {
		return panelOf(random, 20, 6, func(unit, period int) (float64, float64) {
			dose := yes(unit < 4) * float64(period*(unit+1))
			return dose, dose
		}), 1
	})
}

// Units with a high level leave early, which would bias a comparison of each period's means.
func TestUnbalancedPanelFollowsEachUnit(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	q := panelOf(random, 600, 6, func(unit, period int) (float64, float64) {
		treated := yes(period >= []int{0, 2, 4, 9}[unit%4])
		return treated, 2*treated + 50*yes(unit%8 == 1)
	})
	for row := range q.Outcome.Values {
		if row/6%8 == 1 && row%6 > 2 || random.Float64() < 0.2 {
			q.Outcome.Values[row] = math.NaN()
		}
	}
	found := answer(t, q)
	if math.Abs(found.Slope.Estimate-2) > 3*found.Slope.SE || found.Slope.SE > 0.15 {
		t.Errorf("got %+v, want 2", found.Slope)
	}
	if !warned(found.Warnings, "always-treated") || !warned(found.Warnings, "missing-values") {
		t.Errorf("got the warnings %v", found.Warnings)
	}
}

func TestEarlierTrends(t *testing.T) {
	const tables = 200
	for drift, want := range map[float64][2]int{0: {1, 16}, 0.3: {170, tables}} {
		alarms := 0
		for seed := range uint64(tables) {
			q := panelOf(rand.New(rand.NewPCG(seed, 7)), 90, 8, func(unit, period int) (float64, float64) {
				return yes(period >= []int{5, 6, 9}[unit%3]), drift * float64(period) * yes(unit%3 < 2)
			})
			alarms += int(yes(warned(answer(t, q).Warnings, "diverging-trends")))
		}
		if alarms < want[0] || alarms > want[1] {
			t.Errorf("with a drift of %v, %d of %d tables warn", drift, alarms, tables)
		}
	}
}

func TestCovariateThatMovesWithThePolicy(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	var income []float64
	q := panelOf(random, 400, 4, func(unit, period int) (float64, float64) {
		treated := yes(unit%2 == 0 && period >= 2)
		income = append(income, treated/2+random.NormFloat64())
		return treated, treated + 4*income[len(income)-1]
	})
	q.Covariates = []*table.Column{numbers("income", income)}
	if found := answer(t, q).Slope; math.Abs(found.Estimate-1) > 3*found.SE || found.SE > 0.15 {
		t.Errorf("got %+v, want 1", found)
	}
}

func TestChoiceOfDesign(t *testing.T) {
	q, _ := growing(rand.New(rand.NewPCG(1, 1)), 30, 6, func(unit int) int { return 2 + 2*(unit%3) })
	adopted := answer(t, q)
	for row, value := range q.Cause.Values {
		q.Cause.Values[row] = 5 - 2*value
	}
	repealed := answer(t, q)
	pinned(t, "a cause that falls by 2", Scaled(repealed.Slope, -2), adopted.Slope.Estimate, adopted.Slope.SE, adopted.Slope.Low, adopted.Slope.High)
	if repealed.Strategy != DifferenceInDifferences || repealed.Adoption.Step.To != 3 {
		t.Errorf("got %+v", repealed)
	}
	q.Cause.Values[5] = 5
	if found := answer(t, q); found.Strategy != FixedEffects {
		t.Errorf("a policy that one unit drops gets %s", found.Strategy)
	}
}

func TestBadPanels(t *testing.T) {
	setCause := func(value func(unit, period int) float64) func(*Question) {
		return func(q *Question) {
			for row := range q.Cause.Values {
				q.Cause.Values[row] = value(row/4, row%4)
			}
		}
	}
	for want, spoil := range map[string]func(q *Question){
		`the time "2000" repeats`:     func(q *Question) { q.Design.Time.Values[1] = 2000 },
		`never changes within a unit`: setCause(func(unit, _ int) float64 { return float64(unit%2) * 0.1 }),
		`changes alike in every unit`: setCause(func(_, period int) float64 { return float64(period) }),
		`no unit is still without`:    setCause(func(_, period int) float64 { return yes(period > 1) }),
		`lies in more than one`:       func(q *Question) { q.Design.Cluster = labels("season", slices.Repeat([]float64{0, 1, 2, 3}, 10)) },
		`have 2 labels of "firm"`: func(q *Question) {
			q.Where = slices.Concat(slices.Repeat([]bool{true}, 8), make([]bool, 32))
		},
	} {
		q, _ := growing(rand.New(rand.NewPCG(1, 1)), 10, 4, func(unit int) int { return 2 + 2*(unit%2) })
		spoil(&q)
		if _, err := Effect(t.Context(), q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Each unit is seen in two periods, so the periods hang together only as a long chain.
func TestAbsorbSolvesALooselyLinkedPanel(t *testing.T) {
	var unit, period, y []float64
	for u := range 600 {
		for step := range 2 {
			at := float64(u/2 + step)
			unit, period, y = append(unit, float64(u)), append(period, at), append(y, math.Sqrt(float64(u))+at*at/100)
		}
	}
	left, err := absorb(t.Context(), []factor{newFactor(unit), newFactor(period)}, slices.Repeat([]float64{1}, len(y)), y)
	if err != nil || max(slices.Max(left), -slices.Min(left)) > 1e-6 {
		t.Errorf("got residuals up to %v, and %v", slices.Max(left), err)
	}
}

func BenchmarkAdoption(b *testing.B) {
	q, _ := growing(rand.New(rand.NewPCG(1, 1)), 100_000, 10, func(unit int) int { return 1 + unit%10 })
	for b.Loop() {
		if _, err := Effect(b.Context(), q); err != nil {
			b.Fatal(err)
		}
	}
}
