package evidence

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// recordedRows is the most rows in which ties and gaps are counted. Those counts change their meaning
// with the length of a table, and the real tables that the shipped weights know are no longer.
const recordedRows = 2000

// recorded is a column as it was written down: before its gaps are filled or its scale is changed.
type recorded struct {
	// level gives each row's index into counts, or −1 for a gap. Order lists the other rows by level.
	level, order []int32
	// counts and values describe the levels, by ascending value. The values are standardised.
	counts, values []float64
	// Most levels of a measurement have one row, and are dealt with by inner products. Alone marks those rows, present
	// all that have a level, and rarity is one over the count of that. Tied lists the rows of each other level.
	alone, present, rarity []float32
	tied                   [][]int32
	// agreement is the chance that two rows have one level.
	agreement float64
}

// newRecorded takes the first of the rows, which the canonical order has shuffled.
func newRecorded(values []float64) *recorded {
	values = values[:min(len(values), recordedRows)]
	r := &recorded{level: slices.Repeat([]int32{-1}, len(values)), order: linalg.Order(values)}
	r.alone, r.present, r.rarity = make([]float32, len(values)), make([]float32, len(values)), make([]float32, len(values))
	if len(r.order) == 0 {
		return r
	}
	standard := newStandardiser(values, r.order)
	r.counts, r.values = make([]float64, 0, len(r.order)), make([]float64, 0, len(r.order))
	for start, end := 0, 0; start < len(r.order); start = end {
		end = linalg.RunEnd(values, r.order, start)
		for _, row := range r.order[start:end] {
			r.level[row], r.present[row], r.rarity[row] = int32(len(r.counts)), 1, 1/float32(end-start)
		}
		if end-start == 1 {
			r.alone[r.order[start]] = 1
		} else {
			r.tied = append(r.tied, r.order[start:end])
			r.agreement += float64((end-start)*(end-start-1)) / float64(len(r.order)*(len(r.order)-1))
		}
		r.counts = append(r.counts, float64(end-start))
		r.values = append(r.values, standard.of(values[r.order[start]]))
	}
	return r
}

// describe gives the marks that a column's origin leaves on it. A designed factor has few, even and
// regularly spaced levels; a baseline that is repeated for each visit has many levels with one count;
// an outcome is uneven, piles up at a floor, or has gaps. None depends on the column's sign.
func (r *recorded) describe(row *features, categorical bool) {
	const counting, spacing, shape = 17, 11, 22
	if len(r.counts) < 2 {
		row.zeros(counting + spacing + shape)
		return
	}
	r.describeCounts(row)
	if categorical || len(r.counts) == 2 {
		row.zeros(spacing + shape)
		return
	}
	r.describeSpacing(row)
	r.describeShape(row)
}

func (r *recorded) describeCounts(row *features) {
	rows, levels := float64(len(r.order)), float64(len(r.counts))
	sorted := slices.Clone(r.counts)
	slices.Sort(sorted)
	least, most, even := sorted[0], sorted[len(sorted)-1], rows/levels
	var entropy, chiSquare, single, usual, usualRun, run float64
	divisor := 0
	logShare := 0.0
	for i, count := range sorted {
		if i == 0 || count != sorted[i-1] {
			logShare, run, divisor = math.Log(count/rows), 0, greatestDivisor(divisor, int(count))
		}
		entropy -= count / rows * logShare
		chiSquare += (count - even) * (count - even) / even
		if count == 1 {
			single++
			continue
		}
		run++
		if run > usualRun {
			usual, usualRun = count, run
		}
	}
	missing := 1 - rows/float64(len(r.level))
	row.add(2*math.Log(levels/10), 12/levels, 8*single/rows, 10*math.Sqrt(max(0, 1-entropy/math.Log(levels))),
		math.Log((chiSquare+0.02)/(levels-1)), 4*math.Sqrt(chiSquare/rows), 2*math.Log(float64(divisor)),
		8*max(0, usualRun-1)*usual/rows, math.Log(least), math.Log(sorted[len(sorted)/2]), math.Log(most/least),
		8*most/rows, 16*least/rows, 12*math.Sqrt(missing))
	row.flag(most-least <= 1 && least > 1)
	row.flag(missing > 0)
	row.flag(levels == 3)
}

func greatestDivisor(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// describeSpacing tells whether the levels lie on a grid, and whether neighbours' counts differ by
// more or less than sampling would make them.
func (r *recorded) describeSpacing(row *features) {
	const tolerance = 0.02 // of a step, so that a change of units with its rounding changes nothing
	gaps := make([]float64, len(r.values)-1)
	for i := range gaps {
		gaps[i] = max(r.values[i+1]-r.values[i], 1e-9)
	}
	order, count := linalg.Order(gaps), float64(len(gaps))
	step, widest, width := gaps[order[len(order)/10]], gaps[order[len(order)-1]], r.values[len(gaps)]-r.values[0]
	var oneStep, onGrid, repeated, logSum, logSquares, logBend, roughness, equalCounts float64
	previous := 0.0
	for i, gap := range gaps {
		steps := gap / step
		logSteps := math.Log(steps)
		if math.Abs(steps-math.Round(steps)) < tolerance && steps > 0.5 {
			onGrid++
		}
		if math.Abs(steps-1) < tolerance {
			oneStep++
		}
		logSum, logSquares = logSum+logSteps, logSquares+logSteps*logSteps
		if i > 0 {
			if math.Abs(logSteps-previous) < tolerance {
				repeated++
			}
			logBend += math.Abs(logSteps - previous)
			before, own, after := r.counts[i-1], r.counts[i], r.counts[i+1]
			roughness += (before - 2*own + after) * (before - 2*own + after) / (before + 4*own + after)
		}
		if r.counts[i] > 2 && r.counts[i] == r.counts[i+1] {
			equalCounts++
		}
		previous = logSteps
	}
	logMean := logSum / count
	row.add(6*oneStep/count, 6*onGrid/count, 6*repeated/(count-1), 3*logMean, 3*math.Sqrt(max(0, logSquares/count-logMean*logMean)+1e-3),
		3*logBend/(count-1), 2*math.Log(roughness/(count-1)+0.02), 8*equalCounts/count,
		math.Log(min(width/step, 1e4)/20), 8*widest/width, math.Log(widest/step))
}

// describeShape gives the distribution's outline. What differs between its two ends is multiplied by
// a function of the skew, so that a mirrored column gets the same numbers.
func (r *recorded) describeShape(row *features) {
	const waves = 6
	rows, last := float64(len(r.order)), len(r.values)-1
	low, high := r.values[0], r.values[last]
	var skew, kurtosis, below, fromUniform float64
	var cosines [waves]float64
	for i, x := range r.values {
		share, place := r.counts[i]/rows, (x-low)/(high-low)
		skew, kurtosis = skew+share*x*x*x, kurtosis+share*x*x*x*x
		fromUniform = max(fromUniform, math.Abs(below+share/2-place))
		below += share
		first := math.Cos(math.Pi * place)
		wave, before := first, 1.0
		for k := range cosines {
			cosines[k] += share * wave
			wave, before = 2*first*wave-before, wave
		}
	}
	lean := math.Tanh(3 * skew)
	ends := func(atLow, atHigh float64) { row.add(atLow+atHigh, lean*(atLow-atHigh)) }
	row.add(3*math.Abs(skew), 4*math.Log(kurtosis/3), 6*math.Log((high-low)/5), 12*fromUniform)
	for k, cosine := range cosines {
		if k%2 == 0 {
			cosine *= lean
		}
		row.add(6 * cosine)
	}
	ends(6*math.Sqrt(r.counts[0]/rows), 6*math.Sqrt(r.counts[last]/rows))
	ends(math.Log(r.counts[0]/r.counts[1]), math.Log(r.counts[last]/r.counts[last-1]))
	ends(2*math.Log(-low/2), 2*math.Log(high/2))
	at := func(rank int) float64 { return r.values[r.level[r.order[rank]]] }
	for _, rank := range [...]int{len(r.order) / 20, len(r.order) / 4} {
		ends(math.Log(at(rank)-low+0.02), math.Log(high-at(len(r.order)-1-rank)+0.02))
	}
	// A count has a variance near its mean, in steps from the floor.
	ends(math.Log(-low*(r.values[1]-low)+0.01)/2, math.Log(high*(high-r.values[last-1])+0.01)/2)
}

// describeTies tells how the levels of two columns meet: crossed evenly as in a design, nested as a
// group's attribute is in the group, or with one level of the cause fixing the effect. Scratch holds
// a zero for each row, and is left so.
func describeTies(row *features, cause, effect *recorded, scratch []float64) {
	const leastToFix = 8 // rows of a level, below which they agree by chance
	var both, agreeing, fixed, fixedGaps float64
	cells, chiSquare := dot(cause.alone, effect.present), dot(cause.alone, effect.rarity)
	for _, rows := range cause.tied {
		seen := 0.0
		for _, r := range rows {
			if level := effect.level[r]; level >= 0 {
				scratch[level]++
				seen++
			}
		}
		for _, r := range rows {
			level := effect.level[r]
			if level < 0 || scratch[level] == 0 {
				continue
			}
			joint := scratch[level]
			scratch[level] = 0
			cells, agreeing, chiSquare = cells+1, agreeing+joint*(joint-1), chiSquare+joint*joint/(seen*effect.counts[level])
			if joint == seen && seen >= leastToFix {
				fixed -= seen * math.Log(effect.counts[level]/float64(len(effect.order)))
			}
		}
		both += seen * (seen - 1)
		if seen == 0 && len(rows) >= leastToFix {
			fixedGaps += float64(len(rows))
		}
	}
	rows := float64(len(cause.level))
	causeLevels, effectLevels, expected := float64(len(cause.counts)), float64(len(effect.counts)), both*effect.agreement
	perFreedom := (max(0, rows*(chiSquare-1)) + 0.02) / max(1, (causeLevels-1)*(effectLevels-1))
	row.add(10*(agreeing-expected)/(both-expected+1), 2*math.Log((agreeing+1)/(expected+1)), (agreeing-expected)/math.Sqrt(expected+1)/4,
		2*math.Log(perFreedom), 6*cells/max(1, min(rows, causeLevels*effectLevels)), 2*math.Log((cells+1)/(causeLevels+1)),
		10*math.Sqrt(fixed/rows), 10*math.Sqrt(fixedGaps/rows))
	row.flag(agreeing == both && both > 0)
}

// describeGaps tells whether the effect is missing where the cause is, or at one end of the cause.
func describeGaps(row *features, cause, effect *column) {
	var gaps, shared, rankSum float64
	if effect.observed == nil {
		row.add(0, 0)
		return
	}
	for r, level := range effect.recorded.level {
		switch {
		case level >= 0:
		case cause.recorded.level[r] < 0:
			gaps, shared = gaps+1, shared+1
		default:
			gaps, rankSum = gaps+1, rankSum+float64(cause.basis[p1][r])
		}
	}
	row.add(6*shared/(gaps+1), math.Abs(rankSum)/math.Sqrt(gaps-shared+1)/2)
}

// describeBounds tells how the effect's least and greatest values move along the cause, and how empty
// the emptiest part of their table of counts is. An age bounds the years married; a floor stays put.
func describeBounds(row *features, cause, effect *column) {
	type group struct {
		rows, least, most float64
		counts            [fewLevels]float64
	}
	var all [fewLevels]group
	var totals [fewLevels]float64
	groups, rows := all[:cause.binCount], len(cause.recorded.level)
	var counts [fewLevels][fewLevels]int32
	for r, bin := range cause.bins[:rows] {
		counts[bin][effect.bins[r]]++
	}
	filled := 0
	for k := range groups {
		for bin, count := range counts[k] {
			groups[k].counts[bin], groups[k].rows, totals[bin] = float64(count), groups[k].rows+float64(count), totals[bin]+float64(count)
		}
		if groups[k].rows > 0 {
			filled++
		}
	}
	// A group's first row in the effect's order holds its least value, and its last the greatest.
	firstOfEach := func(order iter.Seq2[int, int32], note func(g *group, y float64)) {
		var met uint
		for _, r := range order {
			if bit := uint(1) << cause.bins[r]; int(r) < rows && met&bit == 0 {
				note(&groups[cause.bins[r]], float64(effect.basis[value][r]))
				if met |= bit; bits.OnesCount(met) == filled {
					return
				}
			}
		}
	}
	firstOfEach(slices.All(effect.order), func(g *group, y float64) { g.least = y })
	firstOfEach(slices.Backward(effect.order), func(g *group, y float64) { g.most = y })
	lowest := slices.MinFunc(groups, func(a, b group) int { return cmp.Compare(a.least, b.least) }).least
	highest := slices.MaxFunc(groups, func(a, b group) int { return cmp.Compare(a.most, b.most) }).most
	var floorMoves, ceilingMoves, emptiest float64
	for _, g := range groups {
		floorMoves += g.rows / float64(rows) * (g.least - lowest)
		ceilingMoves += g.rows / float64(rows) * (highest - g.most)
		for bin, total := range totals[:effect.binCount] {
			emptiest = min(emptiest, math.Log((g.counts[bin]+1)/(g.rows*total/float64(rows)+1)))
		}
	}
	row.add(6*min(floorMoves, ceilingMoves), 3*max(floorMoves, ceilingMoves), 2*emptiest)
}
