package effect

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// normal975 is the 97.5% quantile of the standard normal distribution.
const normal975 = 1.959963984540054

// moments returns the mean and the standard deviation of the mixture of the members' estimates:
// Var = Σ w·((estimate − mean)² + error²).
func (e ensemble) moments(step int) (mean, deviation float64) {
	var total float64
	for _, member := range e {
		mean += member.Weight * member.Estimates[step].Value
		total += member.Weight
	}
	mean /= total
	for _, member := range e {
		estimate := member.Estimates[step]
		deviation = math.Hypot(deviation, math.Sqrt(member.Weight/total)*math.Hypot(estimate.Value-mean, estimate.Error))
	}
	return mean, deviation
}

// interval returns the mean and the central 95% of the mixture of the members' estimates, each taken as normal.
func (e ensemble) interval(step int) Interval {
	mean, _ := e.moments(step)
	// A rare but large effect can pull the mean out of the central range.
	return Interval{mean, min(mean, e.quantile(step, 0.025)), max(mean, e.quantile(step, 0.975))}
}

func (e ensemble) quantile(step int, share float64) float64 {
	left, right := math.Inf(1), math.Inf(-1)
	for _, member := range e {
		estimate := member.Estimates[step]
		left = min(left, estimate.Value-3*estimate.Error)
		right = max(right, estimate.Value+3*estimate.Error)
	}
	low, high := left, right
	for range 60 {
		middle := low + (high-low)/2
		if e.shareBelow(step, middle) < share {
			low = middle
		} else {
			high = middle
		}
	}
	if math.Abs(high) < 1e-12*(right-left) {
		return 0 // the mass of the DAGs without a path
	}
	return high
}

func (e ensemble) shareBelow(step int, x float64) float64 {
	var below, total float64
	for _, member := range e {
		estimate := member.Estimates[step]
		total += member.Weight
		switch {
		case estimate.Error > 0:
			below += member.Weight * distuv.UnitNormal.CDF((x-estimate.Value)/estimate.Error)
		case estimate.Value <= x:
			below += member.Weight
		}
	}
	return below / total
}
