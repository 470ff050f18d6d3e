package response

import "math"

// allowForBaselines undoes what removing trends and seasons takes from a response. A trend of K coefficients, fitted to
// T rows, takes K/T of the summed response out of every step (Nickell 1981; Herbst and Johannsen 2024). A season takes
// at most its own share, and with a sign that depends on the lag, so it only widens the interval. So does the correction,
// which rests on the steps up to the horizon alone. The last slope is that of the sum.
func (p *projection) allowForBaselines(slopes []slope) {
	cause, outcome, rows := p.prepared[p.Cause], p.prepared[p.Outcome], float64(len(p.grid.Slots))
	seasons := float64(max(cause.SeasonSpent, outcome.SeasonSpent)) / rows
	// The units' means are no part of it, since regress has allowed for them.
	trends := float64(max(cause.Spent-cause.SeasonSpent, outcome.Spent-outcome.SeasonSpent, p.grid.Units)-p.grid.Units) / rows
	steps, sum := slopes[:len(slopes)-1], &slopes[len(slopes)-1]
	summed := sum.estimate
	if outcome.Differenced {
		summed = steps[len(steps)-1].estimate // the changes add up to the last level
	}
	var allLost, allDoubt float64
	for h := 1; h < len(steps); h++ {
		exposed := summed
		if outcome.Differenced {
			exposed *= float64(h)
		}
		lost, doubt := trends*exposed, math.Hypot(trends, seasons)*math.Abs(exposed)
		steps[h].estimate, steps[h].se = steps[h].estimate+lost, math.Hypot(steps[h].se, doubt)
		allLost, allDoubt = allLost+lost, allDoubt+doubt
	}
	sum.estimate, sum.se = sum.estimate+allLost, math.Hypot(sum.se, allDoubt)
}
