package effect

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
)

// ensemblesOf groups the worlds as they are, and as they would be with the cause first.
func ensemblesOf(worlds []world) (likely, causeFirst ensemble) {
	add := func(e ensemble, like member) ensemble {
		at := slices.IndexFunc(e, func(m member) bool { return m.plan == like.plan && m.Linked == like.Linked && m.Apart == like.Apart })
		if at < 0 {
			at = len(e)
			e = append(e, like)
		}
		e[at].draws = append(e[at].draws, like.DAG)
		e[at].Weight = float64(len(e[at].draws)) / float64(len(worlds))
		return e
	}
	for _, w := range worlds {
		like := member{DAG: w.dag, Linked: w.linked, Apart: !w.linked && !w.reversed}
		if !w.reversed {
			like.plan = w.plan
		}
		likely = add(likely, like)
		if w.plan != nil {
			causeFirst = add(causeFirst, member{DAG: w.dag, plan: w.plan})
		}
	}
	return likely, causeFirst
}

// fill gives each member the estimates that its plan found, or else the fallback.
func (e ensemble) fill(fallback []scm.Estimate, found func(*estimate.Answer) []scm.Estimate) {
	for i := range e {
		e[i].Estimates = fallback
		if e[i].plan != nil {
			e[i].Estimates = found(e[i].plan.Found)
		}
	}
}

func contrastEstimates(found *estimate.Answer) []scm.Estimate {
	var estimates []scm.Estimate
	for _, contrast := range found.Contrasts {
		estimates = append(estimates, asNormal(contrast.Interval)...)
	}
	return estimates
}

// average makes the contrasts. Where one plan serves every graph, they are that plan's own.
func (a *Answer) average(likely, causeFirst ensemble, causeStatedFirst bool) {
	lead := a.Plans[0]
	zero := make([]scm.Estimate, len(lead.Found.Contrasts))
	likely.fill(zero, contrastEstimates)
	causeFirst.fill(zero, contrastEstimates)
	a.mix(likely, causeFirst, len(zero))

	var apart float64
	for _, m := range likely {
		if m.Apart {
			apart += m.Weight
		}
	}
	// A missed edge is as likely to point back, and the effect is then 0.
	mayBeZero := !causeStatedFirst && apart/2 >= tailShare
	alone := !slices.ContainsFunc(likely, func(m member) bool { return m.plan != lead })
	for step := range a.Contrasts {
		contrast, own := &a.Contrasts[step], contrastOf(lead.Found.Contrasts[step])
		contrast.Unadjusted, contrast.Ratio = own.Unadjusted, likely.ratio(step)
		if alone {
			contrast.Interval, contrast.SE = own.Interval, own.SE
		}
		if mayBeZero {
			contrast.include(0)
			contrast.Ratio.include(1)
		}
	}
}

func (i *Interval) include(value float64) {
	if i != nil {
		i.Low, i.High = min(i.Low, value), max(i.High, value)
	}
}

// ratio mixes the members' risk ratios as logarithms. It is nil unless every plan has one.
func (e ensemble) ratio(step int) *Interval {
	logs, some := slices.Clone(e), false
	for i, m := range e {
		logs[i].Estimates = []scm.Estimate{{}}
		if m.plan == nil {
			continue
		}
		ratio := m.plan.Found.Contrasts[step].Ratio
		if ratio == nil || ratio.Low <= 0 || math.IsInf(ratio.High, 0) {
			return nil
		}
		some = true
		logs[i].Estimates = asNormal(estimate.Interval{Estimate: math.Log(ratio.Estimate), Low: math.Log(ratio.Low), High: math.Log(ratio.High)})
	}
	if !some {
		return nil
	}
	mixed := logs.interval(0)
	return &Interval{math.Exp(mixed.Estimate), math.Exp(mixed.Low), math.Exp(mixed.High)}
}
