package estimate

import "math"

func (st *study) contrast(m model, who scope, from, to *linearEstimate, varianceOf func(*linearEstimate) variance) Contrast {
	change := combine(1, to, -1, from)
	outcome := st.pick(st.question.Outcome)
	c := Contrast{
		Interval:   st.bounded(st.withRareEvents(varianceOf(change), from, to).around(change.value), -1),
		Unadjusted: m.unadjusted(who.step, outcome, where(st.askedMass(who.group), outcome)),
	}
	if st.yesNo && st.hasEvents(from) && st.hasEvents(to) {
		// The delta method, on the logarithm (Katz et al. 1978).
		ratio := varianceOf(combine(1/to.value, to, -1/from.value, from)).around(math.Log(to.value / from.value))
		if math.Abs(ratio.Low) < 100 && math.Abs(ratio.High) < 100 {
			ratio.Estimate, ratio.Low, ratio.High = math.Exp(ratio.Estimate), math.Exp(ratio.Low), math.Exp(ratio.High)
			c.Ratio = &ratio
		}
	}
	return c
}

// oneEvent is about how much one more event would add to an estimated risk.
func (st *study) oneEvent(risk *linearEstimate) float64 { return st.sumOfSquares(risk.shares, nil) }

func (st *study) hasEvents(risk *linearEstimate) bool { return risk.value > st.oneEvent(risk)/4 }

// withRareEvents adds the variance of one event for each risk that is within one of 0 or 1, as
// Agresti and Caffo (2000) do: the residuals of rows without any event would show no doubt at all.
func (st *study) withRareEvents(v variance, risks ...*linearEstimate) variance {
	if !st.yesNo || st.question.Linear {
		return v
	}
	for _, risk := range risks {
		event := min(st.oneEvent(risk), 0.5)
		if min(risk.value, 1-risk.value) < event {
			v = v.plus(variance{event * event, 3})
		}
	}
	return v
}

// bounded holds the interval of a risk, or of a difference of risks, to what is possible.
func (st *study) bounded(interval Interval, least float64) Interval {
	if st.yesNo && !st.question.Linear {
		for _, value := range []*float64{&interval.Estimate, &interval.Low, &interval.High} {
			*value = min(max(*value, least), 1)
		}
	}
	return interval
}
