package evidence

import "math"

const profileBins = 8

// jointFunctions are those whose cross-correlations are features. A pair gets the lower triangle,
// and its reverse the upper one.
var jointFunctions = [...]int{value, normal, p2, p3, p1, p4}

// describeJointly describes two columns' joint distribution, leaving the others aside.
func describeJointly(row *features, cause, effect *column) {
	for k, f := range jointFunctions {
		for _, g := range jointFunctions[:k+1] {
			row.add(10 * meanProduct(cause.basis[f], effect.basis[g]))
		}
	}
	row.add(10*meanProduct(cause.basis[square], effect.basis[value]), 10*meanProduct(cause.basis[square], effect.basis[square]))
	for _, f := range [...]int{value, normal} {
		c := meanProduct(cause.basis[f], effect.basis[f])
		row.add(c*math.Sqrt(float64(len(cause.order)))/2, -2*math.Log(max(1e-6, 1-c*c)))
	}
	describeProfile(row, cause, effect)
}

// describeProfile gives the effect's mean and spread, in value and in rank, along the cause.
func describeProfile(row *features, cause, effect *column) {
	values, ranks := effect.basis[value], effect.basis[p1]
	unexplained := 0.0
	for bin := range profileBins {
		rows := cause.order[bin*len(cause.order)/profileBins : (bin+1)*len(cause.order)/profileBins]
		var sum, squares, rankSum, rankSquares float32
		for _, r := range rows {
			x, u := values[r], ranks[r]
			sum, squares, rankSum, rankSquares = sum+x, squares+x*x, rankSum+u, rankSquares+u*u
		}
		count := float64(max(1, len(rows)))
		mean, rankMean := float64(sum)/count, float64(rankSum)/count
		variance := max(0, float64(squares)/count-mean*mean)
		row.add(3*mean, 2*math.Log(variance+1e-3), 3*rankMean, 2*math.Log(max(0, float64(rankSquares)/count-rankMean*rankMean)+1e-3))
		unexplained += variance / profileBins
	}
	// The regression error with the effect scaled to its range (Blöbaum et al. 2018).
	row.add(2 * math.Log((unexplained+1e-4)*25/(effect.width()*effect.width()+1e-2)))
}

// describeFineDetail gives what the profile's bins are too wide for: where the effect lies when the cause
// is extreme (Gnecco et al. 2021), and how far it jumps between rows that neighbour in the cause.
func describeFineDetail(row *features, cause, effect *column) {
	values, scores, rows := effect.basis[value], effect.basis[normal], len(cause.order)
	extremes := int(math.Ceil(math.Pow(float64(rows), 0.4)))
	for _, tail := range [...][]int32{cause.order[:extremes], cause.order[rows-extremes:]} {
		var sum float32
		for _, r := range tail {
			sum += scores[r]
		}
		row.add(2 * float64(sum) / float64(extremes))
	}
	var squares, absolutes, scoreJumps float32
	for i, r := range cause.order[1:] {
		jump, scoreJump := values[r]-values[cause.order[i]], scores[r]-scores[cause.order[i]]
		squares, absolutes, scoreJumps = squares+jump*jump, absolutes+max(jump, -jump), scoreJumps+scoreJump*scoreJump
	}
	// Each is 0 for independent Gaussian columns.
	const floor = 1e-5
	logVariance := math.Log(float64(squares)/float64(2*rows) + floor)
	logSpread := math.Log(math.Pow(float64(absolutes)/float64(rows), 2)*math.Pi/4 + floor)
	row.add(2*logVariance, 6*(logVariance-logSpread), 2*math.Log(float64(scoreJumps)/float64(2*rows)+floor))
}
