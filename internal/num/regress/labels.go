package regress

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// Labels gives each row one of Count labels, such as its shop or its batch. A fit gives every label a
// shift of its own, in time linear in their number, and learns its slopes from the differences
// within labels alone (the fixed-effects estimator). So no label can pass for an effect of the inputs.
type Labels struct {
	Of    []int
	Count int
	// Batch marks labels that a prediction may not know, and on which Spread therefore does not depend.
	Batch bool
}

// labelling is the sets of labels of one fit. Their labels are numbered through, set after set.
type labelling struct {
	sets  []Labels
	first []int     // of each set, and then the number of all labels
	sizes []float64 // rows of each label
	// free is the share of each set's shifts that the largest set does not imply, and spent the
	// degrees of freedom that all take beyond a constant.
	free  []float64
	spent int
}

// newLabelling returns nil for no sets.
func newLabelling(sets []Labels) *labelling {
	if len(sets) == 0 {
		return nil
	}
	l := &labelling{sets: sets, first: []int{0}}
	used := make([]int, len(sets))
	for k, set := range sets {
		sizes := make([]float64, set.Count)
		for _, label := range set.Of {
			sizes[label]++
		}
		used[k] = floats.Count(func(size float64) bool { return size > 0 }, sizes)
		l.sizes = append(l.sizes, sizes...)
		l.first = append(l.first, len(l.sizes))
	}
	largest := slices.Index(used, slices.Max(used))
	for k, set := range sets {
		own := used[k] - 1
		if k != largest {
			own = joins(sets[largest], set) - used[largest]
		}
		l.spent += own
		l.free = append(l.free, float64(own)/float64(used[k]))
	}
	return l
}

// Spent returns the degrees of freedom that the labels' shifts take. Beyond two sets it is an upper bound.
func Spent(sets []Labels) int {
	if len(sets) == 0 {
		return 0
	}
	return newLabelling(sets).spent
}

// joins returns the rank of two sets' indicators: the edges of a spanning forest of the graph in
// which each row joins its two labels (Abowd, Creecy and Kramarz, 2002).
func joins(a, b Labels) (count int) {
	leaders := linalg.Sequence(a.Count + b.Count)
	leader := func(label int) int {
		for leaders[label] != label {
			leaders[label] = leaders[leaders[label]]
			label = leaders[label]
		}
		return label
	}
	for row, label := range a.Of {
		one, other := leader(label), leader(a.Count+b.Of[row])
		if one != other {
			leaders[one] = other
			count++
		}
	}
	return count
}

func (l *labelling) rows() int { return len(l.sets[0].Of) }

// at returns the number of a row's label in set k.
func (l *labelling) at(k, row int) int { return l.first[k] + l.sets[k].Of[row] }

// total returns the sum of the values of a row's labels.
func (l *labelling) total(byLabel []float64, row int) (sum float64) {
	for k := range l.sets {
		sum += byLabel[l.at(k, row)]
	}
	return sum
}

// split cuts values by label into a slice for each set.
func (l *labelling) split(byLabel []float64) [][]float64 {
	sets := make([][]float64, len(l.sets))
	for k := range sets {
		sets[k] = byLabel[l.first[k]:l.first[k+1]]
	}
	return sets
}

// sums returns the sum of a column over each label's rows.
func (l *labelling) sums(column func(row int) float64) []float64 {
	sums := make([]float64, len(l.sizes))
	for row := range l.rows() {
		value := column(row)
		for k := range l.sets {
			sums[l.at(k, row)] += value
		}
	}
	return sums
}

// levels returns the shifts that fit a column best, given its sums by label, by conjugate gradients on
// the normal equations. Each set's shifts have mean 0 over the rows. With one set they are the labels'
// means less the mean of all, and take one step.
func (l *labelling) levels(sums []float64) []float64 {
	const mostSteps, tolerance = 500, 1e-22
	perRow := func(byLabel []float64) []float64 {
		means := make([]float64, len(byLabel))
		for label, size := range l.sizes {
			means[label] = byLabel[label] / max(size, 1)
		}
		return means
	}
	enough := tolerance * floats.Dot(sums, perRow(sums))
	left := floats.AddScaledTo(make([]float64, len(sums)), sums, -floats.Sum(l.split(sums)[0])/float64(l.rows()), l.sizes)
	levels, direction := make([]float64, len(sums)), perRow(left)
	misfit := floats.Dot(left, direction)
	for step := 0; step < mostSteps && misfit > enough; step++ {
		response := l.sums(func(row int) float64 { return l.total(direction, row) })
		length := misfit / floats.Dot(direction, response)
		floats.AddScaled(levels, length, direction)
		floats.AddScaled(left, -length, response)
		steepest, previous := perRow(left), misfit
		misfit = floats.Dot(left, steepest)
		floats.AddScaledTo(direction, steepest, misfit/previous, direction)
	}
	for k, set := range l.split(levels) {
		floats.AddConst(-floats.Dot(set, l.split(l.sizes)[k])/float64(l.rows()), set)
	}
	return levels
}

// featureLevels returns the levels of each of the design's raw features, with a row for each label.
func (d *design) featureLevels() *linalg.Matrix {
	sums, features := linalg.New(len(d.labels.sizes), d.width()), make([]float64, d.width())
	for row := range d.rows {
		if row%chunkRows == 0 && d.stopped() {
			break
		}
		d.fill(features, row)
		for k := range d.labels.sets {
			linalg.AddScaled(sums.Row(d.labels.at(k, row)), features, 1)
		}
	}
	byFeature := sums.Transposed()
	for j := 0; j < byFeature.Rows && !d.stopped(); j++ {
		copy(byFeature.Row(j), d.labels.levels(byFeature.Row(j)))
	}
	return byFeature.Transposed()
}

// shifted is the labels' part in a regression.
type shifted struct {
	// levels are those of the target, and shifts what the features leave of them, perhaps shrunk.
	levels, shifts []float64
	// forgone is what shrinking took from each shift, and leverages a row's weight in its own.
	forgone, leverages []float64
}

// fitShifts follows the fit of the weights. Unless exact is set, each shift is then drawn toward the
// line on which the labels' shifts and mean predictions lie (Mundlak, 1978), as far as its rows are few.
func (s *solution) fitShifts(exact bool) {
	l, count := s.labels, len(s.levels)
	predicted := s.byLabel.Times(s.posterior(s.weights, nil, 0).coefficients(s.weights)[0])
	s.shifts = floats.SubTo(make([]float64, count), s.levels, predicted)
	s.forgone, s.leverages = make([]float64, count), make([]float64, count)
	for k := range l.sets {
		sizes, shifts, means := l.split(l.sizes)[k], l.split(s.shifts)[k], l.split(predicted)[k]
		var cross, squares, spread, used float64
		for label, size := range sizes {
			cross += size * shifts[label] * means[label]
			squares += size * means[label] * means[label]
		}
		slope := cross / (squares + s.noise)
		for label, size := range sizes {
			if size > 0 {
				miss := shifts[label] - slope*means[label]
				spread += miss*miss - s.noise/size
				used++
			}
		}
		spread = max(0, spread/max(1, used-1))
		for label, size := range sizes {
			trust := 1.0
			if !exact {
				trust = size * spread / (size*spread + s.noise)
			}
			s.forgone[l.first[k]+label] = (1 - trust) * (shifts[label] - slope*means[label])
			s.leverages[l.first[k]+label] = trust * l.free[k] / max(size, 1)
		}
	}
	floats.Sub(s.shifts, s.forgone)
}

// shiftPosterior is the doubt about a regression's shifts, given its coefficients.
type shiftPosterior struct {
	*labelling
	byLabel    *linalg.Matrix
	levels     []float64
	deviations []float64 // of each row's noise
}

// draw returns the shifts that a fresh draw of the rows' noise would give.
func (p *shiftPosterior) draw(coefficients []float64, normal func() float64) []float64 {
	shifts := p.labelling.levels(p.sums(func(row int) float64 { return p.deviations[row] * normal() }))
	floats.Add(shifts, p.levels)
	floats.Sub(shifts, p.byLabel.Times(coefficients))
	return shifts
}
