package stack

import "math"

// link maps a learner's score to the target's mean.
type link uint8

const (
	identity  link = iota
	logit          // for a target of 0 and 1, with the binomial loss
	logarithm      // with the squared loss, so that noise may take the target below zero
)

// mostScore keeps chances off 0 and 1, and exponentials finite.
const mostScore = 12

func (l link) mean(score float64) float64 {
	switch l {
	case logit:
		return 1 / (1 + math.Exp(-min(max(score, -mostScore), mostScore)))
	case logarithm:
		return math.Exp(min(score, mostScore))
	}
	return score
}

func (l link) score(mean float64) float64 {
	switch l {
	case logit:
		return min(max(math.Log(mean/(1-min(mean, 1))), -mostScore), mostScore)
	case logarithm:
		return math.Log(mean)
	}
	return mean
}

// loss is the deviance of an observation.
func (l link) loss(y, score float64) float64 {
	mean := l.mean(score)
	if l == logit {
		return -2 * math.Log(y*mean+(1-y)*(1-mean))
	}
	return (y - mean) * (y - mean)
}

// linearise returns the weight and the residual of the least-squares problem that a Newton step
// solves (McCullagh and Nelder 1989, section 2.5).
func (l link) linearise(y, score float64) (weight, residual float64) {
	const leastSlope = 1e-3 // bounds the residual of a row that the fit all but rules out
	mean := l.mean(score)
	switch l {
	case logit:
		slope := max(mean*(1-mean), leastSlope)
		return slope, (y - mean) / slope
	case logarithm:
		slope := max(mean, leastSlope)
		return slope * slope, (y - mean) / slope
	}
	return 1, y - mean
}
