package estimate

import (
	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/table"
)

// labels divides the rows into groups, numbered from 0.
type labels struct {
	of    []int
	count int
	// column and names are set for a covariate.
	column *table.Column
	names  []string
}

func (l *labels) sums(values []float64) []float64 {
	sums := make([]float64, l.count)
	for row, label := range l.of {
		sums[label] += values[row]
	}
	return sums
}

// means returns each label's weighted mean. A label without weight gets the mean of all.
func (l *labels) means(values, weights []float64) []float64 {
	means, totals := make([]float64, l.count), make([]float64, l.count)
	for row, label := range l.of {
		means[label] += weights[row] * values[row]
		totals[label] += weights[row]
	}
	overall := floats.Sum(means) / floats.Sum(totals)
	for label, total := range totals {
		if total > 0 {
			means[label] /= total
		} else {
			means[label] = overall
		}
	}
	return means
}

func (l *labels) indicator(label int) []float64 {
	return each(len(l.of), func(row int) float64 { return oneIf(l.of[row] == label) })
}

// members returns the rows of each label.
func (l *labels) members() [][]int {
	members := make([][]int, l.count)
	for row, label := range l.of {
		members[label] = append(members[label], row)
	}
	return members
}

// within reports whether each label's rows all have one label of the other.
func (l *labels) within(other *labels) bool {
	owners := make([]int, l.count)
	for row, label := range l.of {
		if owners[label] != 0 && owners[label] != other.of[row]+1 {
			return false
		}
		owners[label] = other.of[row] + 1
	}
	return true
}

// absorber is least squares on the indicators of several sets of labels, by taking out one set's
// means at a time (Gaure 2013). One set needs one pass.
type absorber struct {
	sets   []*labels
	weight []float64
	total  float64
	totals [][]float64 // the weight of each label of each set
}

const (
	mostPasses      = 300
	absorbTolerance = 1e-9
)

// newAbsorber takes out the overall mean if there are no sets.
func newAbsorber(sets []*labels, weight []float64) *absorber {
	if len(sets) == 0 {
		sets = []*labels{{of: make([]int, len(weight)), count: 1}}
	}
	a := &absorber{sets: sets, weight: weight, total: floats.Sum(weight)}
	for _, set := range sets {
		a.totals = append(a.totals, set.sums(weight))
	}
	return a
}

// absorb replaces the values by their residuals, and returns the effect of each label of each set.
func (a *absorber) absorb(values []float64) [][]float64 {
	effects := make([][]float64, len(a.sets))
	for k, set := range a.sets {
		effects[k] = make([]float64, set.count)
	}
	size := floats.Norm(values, 1) / float64(len(values))
	for range mostPasses {
		var moved float64
		for k, set := range a.sets {
			means := set.means(values, a.weight)
			for row, label := range set.of {
				values[row] -= means[label]
			}
			floats.Add(effects[k], means)
			moved += floats.Norm(means, 1) / float64(set.count)
		}
		if len(a.sets) == 1 || moved <= absorbTolerance*size {
			break
		}
	}
	return effects
}

// balance changes the rows' shares as little as it can, so that each label's sum to its target. The
// target of a label without weight is spread over all. It returns the sum of the squared gaps that
// remain, which is above zero if the sets do not connect.
func (a *absorber) balance(shares []float64, targets [][]float64) (unmet float64) {
	gaps := func(k int) []float64 {
		gaps := difference(targets[k], a.sets[k].sums(shares))
		var lost float64
		for label, total := range a.totals[k] {
			if total == 0 {
				lost, gaps[label] = lost+gaps[label], 0
			}
		}
		floats.AddScaled(gaps, lost/a.total, a.totals[k])
		return gaps
	}
	for range mostPasses {
		unmet = 0
		for k, set := range a.sets {
			gap := gaps(k)
			unmet += floats.Dot(gap, gap)
			for row, label := range set.of {
				if a.weight[row] > 0 {
					shares[row] += gap[label] * a.weight[row] / a.totals[k][label]
				}
			}
		}
		if len(a.sets) == 1 || unmet <= absorbTolerance*absorbTolerance {
			return 0
		}
	}
	return unmet
}

// labelLeverage returns a row's leverage per unit of its weight. With several sets it is exact only if
// they are balanced against each other.
func (a *absorber) labelLeverage(row int) float64 {
	sum := -float64(len(a.sets)-1) / a.total
	for k, set := range a.sets {
		sum += 1 / a.totals[k][set.of[row]]
	}
	return sum
}
