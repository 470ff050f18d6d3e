package law

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/kernel"
)

// The numbers that the network reads of a row of the context, of a new row, and of the two together.
// Stored weights rely on them, so they never change.
const rowWidth, queryWidth, pairWidth = 24, 9, 16

func appendFeatures(features []float32, values ...float64) []float32 {
	const limit = 1e6
	for _, value := range values {
		features = append(features, float32(max(-limit, min(limit, value))))
	}
	return features
}

// describeRows gives each row its errors, ranks and ties, and then what holds for the whole context.
func (c *Context) describeRows() {
	c.mean, c.onRanks = newRanking(c.standardised(c.Means)), newRankRegression(c.causes, c.y)
	y, n := c.y.values, float64(len(c.Values))
	errors, sizes, ties := floats.SubTo(make([]float64, len(y)), y, c.mean.values), make([]float64, len(y)), make([]float64, len(y))
	var rankMisfit, relevance float64
	for row, value := range y {
		sizes[row], ties[row] = math.Abs(errors[row]), float64(c.y.count(value)-1)/n
		rankMisfit += math.Abs(value-c.y.atScore(c.onRanks.heldOut[row])) / n
	}
	c.misfit = stat.Mean(sizes, nil) + 1e-6
	for _, cause := range c.causes {
		relevance = max(relevance, cause.relevance)
	}
	errorSpread := stat.PopStdDev(errors, nil) + 1e-9
	whole := []float64{
		math.Log(c.misfit), stat.Moment(3, y, nil), stat.Moment(3, errors, nil) / (errorSpread * errorSpread * errorSpread), 3 * math.Log(errorSpread/c.misfit+1e-3),
		math.Log(float64(len(c.causes))), 2 * math.Sqrt(stat.Mean(ties, nil)), 2 * relevance, 3 * correlation(sizes, c.mean.shares),
		2 * correlation(c.y.shares, c.mean.shares), 4 * math.Log((rankMisfit+1e-3)/(c.misfit+1e-3)), math.Log(c.onRanks.misfit), math.Log(n / 50),
	}
	c.rows = make([]float32, 0, len(y)*rowWidth)
	for row, value := range y {
		rankError := (c.y.scores[row] - c.onRanks.heldOut[row]) / c.onRanks.misfit
		c.rows = appendFeatures(c.rows,
			errors[row]/c.misfit, sizes[row]/c.misfit, 2*c.y.shares[row]-1, value, 2*math.Sqrt(ties[row]),
			oneIf(value == c.y.sorted[0]), oneIf(value == c.y.sorted[len(y)-1]), 2*c.mean.shares[row]-1, c.mean.values[row],
			rankError, math.Abs(rankError), c.onRanks.heldOut[row])
		c.rows = appendFeatures(c.rows, whole...)
	}
	kernel.Asinh(c.rows, c.rows)
}

// query is a new row of parents, beside each row of the context.
type query struct {
	own, pairs []float32
	// shift and rankShift are how far each row's value moves toward the new row along the two regressions.
	shift, rankShift []float64
}

// outside returns how far a row of parents lies beyond those of the context, in their deviations.
func (c *Context) outside(point []float64) (farthest float64) {
	for k, cause := range c.causes {
		if !cause.isLabel {
			farthest = max(farthest, cause.beyond(point[k])/cause.deviation)
		}
	}
	return farthest
}

// nearness holds, for each row of the context, how far its parents' ranks lie from a new row's: with all counting
// alike, weighed by relevance, and by the most relevant alone. Equal is the share of its parents that are the same.
type nearness struct{ even, weighed, best, equal []float64 }

func (c *Context) nearness(point []float64) nearness {
	const betweenLabels, leastRelevance = 0.4, 0.02
	rows, d := len(c.Values), float64(len(point))
	n := nearness{make([]float64, rows), make([]float64, rows), make([]float64, rows), make([]float64, rows)}
	total, most := 0.0, -1.0
	for k, cause := range c.causes {
		share, weight := cause.share(point[k]), cause.relevance+leastRelevance
		for row, value := range cause.values {
			apart := math.Abs(share - cause.shares[row])
			if cause.isLabel {
				apart = betweenLabels * oneIf(value != point[k])
			}
			n.even[row] += apart * apart / d
			n.weighed[row] += weight * apart * apart
			n.equal[row] += oneIf(value == point[k]) / d
			if weight > most {
				n.best[row] = apart
			}
		}
		total, most = total+weight, max(most, weight)
	}
	for row := range rows {
		n.even[row], n.weighed[row] = math.Sqrt(n.even[row]), math.Sqrt(n.weighed[row]/total)
	}
	return n
}

// newQuery takes a row of parents, and the regression's mean there.
func (c *Context) newQuery(point []float64, rawMean float64) query {
	const near = 0.02
	rows, mean, score := len(c.Values), (rawMean-c.centre)/c.scale, c.onRanks.predict(point)
	n, share, disagreement := c.nearness(point), c.mean.share(mean), (c.y.atScore(score)-mean)/c.misfit
	nearestEven, nearestWeighed := slices.Min(n.even), slices.Min(n.weighed)
	q := query{pairs: make([]float32, 0, rows*pairWidth), shift: make([]float64, rows), rankShift: make([]float64, rows)}
	q.own = appendFeatures(nil, 2*share-1, mean, 3*c.outside(point), c.y.beyond(mean)/c.misfit, 5*nearestEven, 5*nearestWeighed,
		score, disagreement, math.Abs(disagreement))
	for row, y := range c.y.values {
		scoreShift := score - c.onRanks.heldOut[row]
		q.shift[row], q.rankShift[row] = mean-c.mean.values[row], c.y.atScore(c.onRanks.own[row]+scoreShift)-y
		shift, kept, ranked := q.shift[row]/c.misfit, (y-mean)/c.misfit, (y+q.rankShift[row]-mean)/c.misfit
		scoreShift /= c.onRanks.misfit
		q.pairs = appendFeatures(q.pairs,
			shift, math.Abs(shift), scoreShift, math.Abs(scoreShift), kept, math.Abs(kept), ranked, math.Abs(ranked),
			3*math.Abs(share-c.mean.shares[row]), 4*n.even[row], 4*n.weighed[row], 4*n.best[row], n.equal[row], oneIf(n.equal[row] > 0.999),
			(n.even[row]-nearestEven)/(nearestEven+near), (n.weighed[row]-nearestWeighed)/(nearestWeighed+near))
	}
	kernel.Asinh(q.own, q.own)
	kernel.Asinh(q.pairs, q.pairs)
	return q
}
