package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/causal/design"
	"github.com/etio/etio/table"
)

const coverageHeading = "| Study | Covered | With `linear` | Estimate ± 2 s.e. | Unbounded | Warned |\n|---|---|---|---|---|---|"

// study draws a question, and returns the true slope with it.
type study func(*rand.Rand) (design.Question, float64)

func coverageTrials() []trial {
	return []trial{
		{"Strong instrument, curved confounding", covering(encouragement(1.2))},
		{"Weak instrument, curved confounding", covering(encouragement(0.12))},
		{"Instrument of 30 weak labels", covering(judges)},
		{"Instrument given to 30 clusters", covering(clusterOffers)},
		{"Instrument with sampling weights", covering(weightedOffers)},
		{"Adoption, growing effect, 60 units", covering(adoption{units: 60, starts: []int{3, 4, 5, 6, neverAdopts}}.draw)},
		{"Adoption, 12 units", covering(adoption{units: 12, starts: []int{3, 5, neverAdopts}}.draw)},
		{"Adoption by all, a fifth of the rows missing", covering(adoption{units: 100, starts: []int{2, 3, 4, 5, 6}, missing: 0.2}.draw)},
		{"Adoption, trends by a covariate", covering(adoption{units: 200, starts: []int{3, 5, neverAdopts}, bySize: true}.draw)},
		{"Fixed effects, 12 units", covering(prices)},
	}
}

func covering(draw study) func(context.Context, *rand.Rand) ([]float64, error) {
	return func(ctx context.Context, random *rand.Rand) ([]float64, error) {
		q, truth := draw(random)
		found, err := design.Effect(ctx, q)
		if err != nil {
			return nil, err
		}
		q.Linear = true
		linear, err := design.Effect(ctx, q)
		if err != nil {
			return nil, err
		}
		wald, unbounded := math.NaN(), math.NaN()
		if stage := linear.FirstStage; stage != nil {
			wald, unbounded = yes(stage.Wald.Low <= truth && truth <= stage.Wald.High), yes(math.IsInf(found.Slope.High, 1))
		}
		warned := slices.ContainsFunc(found.Warnings, func(w table.Warning) bool { return w.Code == "weak-instrument" || w.Code == "diverging-trends" })
		return []float64{covers(found, truth), covers(linear, truth), wald, unbounded, yes(warned)}, nil
	}
}

func covers(found *design.Answer, truth float64) float64 {
	if stage := found.FirstStage; stage != nil && stage.Gap != nil {
		return yes(truth <= stage.Gap[0] || truth >= stage.Gap[1])
	}
	return yes(found.Slope.Low <= truth && truth <= found.Slope.High)
}

// encouragement has 400 rows. A covariate bends both the chance of an offer and the outcome, the noise is
// uneven, and a hidden cause makes most of the dose's.
func encouragement(strength float64) study {
	return func(random *rand.Rand) (design.Question, float64) {
		s := sheet{}
		for range 400 {
			a, b, hidden := 4*random.Float64()-2, random.NormFloat64(), random.NormFloat64()
			offer := yes(random.Float64() < 0.25+a*a/8)
			dose := strength*offer + b/2 + hidden + 0.3*random.NormFloat64()
			s.add(map[string]float64{"a": a, "b": b, "offer": offer, "dose": dose, "y": dose + a*a + b + 2*hidden + (0.3+offer/2)*random.NormFloat64()})
		}
		return design.Question{
			Cause: s.numbers("dose"), Outcome: s.numbers("y"), Instruments: []*table.Column{s.numbers("offer")},
			Covariates: []*table.Column{s.numbers("a"), s.numbers("b")},
		}, 1
	}
}

// judges has 600 cases before 30 judges who differ a little in how often they detain.
func judges(random *rand.Rand) (design.Question, float64) {
	s := sheet{}
	for range 600 {
		judge, hidden := float64(random.IntN(30)), random.NormFloat64()
		detained := yes(hidden > judge/30-0.5)
		s.add(map[string]float64{"judge": judge, "detained": detained, "y": detained + hidden + 0.5*random.NormFloat64()})
	}
	return design.Question{Cause: s.numbers("detained"), Outcome: s.numbers("y"), Instruments: []*table.Column{s.labels("judge")}}, 1
}

// clusterOffers makes the offer to 10 of 30 villages of 5 to 64 people.
func clusterOffers(random *rand.Rand) (design.Question, float64) {
	s := sheet{}
	for village := range 30 {
		offer, shared := yes(village%3 == 0), random.NormFloat64()
		for range 5 + random.IntN(60) {
			hidden := random.NormFloat64()
			took := yes(1.5*offer+hidden > 1)
			s.add(map[string]float64{"village": float64(village), "offer": offer, "took": took, "y": took + hidden + shared})
		}
	}
	return design.Question{
		Cause: s.numbers("took"), Outcome: s.numbers("y"), Instruments: []*table.Column{s.numbers("offer")},
		Design: table.Design{Cluster: s.labels("village")},
	}, 1
}

// weightedOffers samples one half of the population, whose effect is 3 rather than 1, a fifth as often.
func weightedOffers(random *rand.Rand) (design.Question, float64) {
	s := sheet{}
	for range 600 {
		rare, offer, hidden := yes(random.IntN(6) == 0), yes(random.IntN(2) == 0), random.NormFloat64()
		took := yes(2*offer+hidden > 1)
		s.add(map[string]float64{"weight": 1 + 4*rare, "offer": offer, "took": took, "y": (1+2*rare)*took + hidden + random.NormFloat64()})
	}
	return design.Question{
		Cause: s.numbers("took"), Outcome: s.numbers("y"), Instruments: []*table.Column{s.numbers("offer")},
		Design: table.Design{Weights: s.numbers("weight")},
	}, 2
}

const (
	periods     = 8
	neverAdopts = periods
)

// adoption is a panel with autocorrelated errors, in which the effect is 0.5 at first and grows by that much a period.
type adoption struct {
	units int
	// starts are shared evenly among the units.
	starts  []int
	missing float64
	// bySize makes the adopters larger, and larger units grow faster.
	bySize bool
}

// draw returns the mean effect over the treated rows that have an earlier row and a unit to compare with.
func (a adoption) draw(random *rand.Rand) (design.Question, float64) {
	s := sheet{}
	var effects, treated float64
	for unit := range a.units {
		start := a.starts[unit%len(a.starts)]
		size := random.NormFloat64() + 0.7*yes(start != neverAdopts)
		noise, seenBefore := random.NormFloat64(), false
		for period := range periods {
			noise = 0.6*noise + 0.8*random.NormFloat64()
			if random.Float64() < a.missing {
				continue
			}
			effect := 0.5 * float64(max(period-start+1, 0))
			seenBefore = seenBefore || effect == 0
			if effect > 0 && seenBefore && period < slices.Max(a.starts) {
				effects, treated = effects+effect, treated+1
			}
			y := effect + 2*size + math.Sin(float64(period)) + 0.3*yes(a.bySize)*size*float64(period) + noise
			s.add(map[string]float64{"unit": float64(unit), "time": float64(period), "size": size, "policy": yes(effect > 0), "y": y})
		}
	}
	q := design.Question{Cause: s.numbers("policy"), Outcome: s.numbers("y"), Design: table.Design{Unit: s.labels("unit"), Time: s.numbers("time")}}
	if a.bySize {
		q.Covariates = []*table.Column{s.numbers("size")}
	}
	return q, effects / treated
}

// prices has 12 units whose price goes with their level, and wanders far more in some than in others.
func prices(random *rand.Rand) (design.Question, float64) {
	s := sheet{}
	for unit := range 12 {
		level, restless, noise := random.NormFloat64(), math.Exp(0.7*random.NormFloat64()), random.NormFloat64()
		price := level
		for period := range periods {
			price, noise = price+restless*random.NormFloat64(), 0.6*noise+0.8*random.NormFloat64()
			s.add(map[string]float64{"unit": float64(unit), "time": float64(period), "price": price, "y": 3*level - price + math.Sin(float64(period)) + noise})
		}
	}
	return design.Question{Cause: s.numbers("price"), Outcome: s.numbers("y"), Design: table.Design{Unit: s.labels("unit"), Time: s.numbers("time")}}, -1
}
