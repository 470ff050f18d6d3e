package estimate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/table"
)

// Sampling says what the rows are. Each field has an entry per row, or is nil.
type Sampling struct {
	// Clusters numbers groups of rows, from 0, that may depend on each other.
	Clusters []int
	// Weights are sampling weights, and Frequencies tell how many observations each row stands for.
	Weights, Frequencies []float64
}

// SamplingOf reads a table's design. Its units are the clusters, unless it names others.
func SamplingOf(design table.Design) Sampling {
	var s Sampling
	clusters := design.Cluster
	if clusters == nil {
		clusters = design.Unit
	}
	if clusters != nil {
		s.Clusters, _ = number(byLabel(clusters))
	}
	if design.Weights != nil {
		s.Weights = design.Weights.Values
	}
	if design.Frequency != nil {
		s.Frequencies = design.Frequency.Values
	}
	return s
}

func (s Sampling) validate(rows int) error {
	for _, length := range []int{len(s.Clusters), len(s.Weights), len(s.Frequencies)} {
		if length != 0 && length != rows {
			return fmt.Errorf("the sampling design has %d rows, and the table %d", length, rows)
		}
	}
	unfit := func(value float64) bool { return !(value >= 0) || math.IsInf(value, 1) }
	if slices.ContainsFunc(s.Weights, unfit) || slices.ContainsFunc(s.Frequencies, unfit) {
		return errors.New("a weight or frequency is negative, infinite or missing")
	}
	return nil
}

func (s Sampling) weight(row int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[row]
}

func (s Sampling) frequency(row int) float64 {
	if s.Frequencies == nil {
		return 1
	}
	return s.Frequencies[row]
}

var errOneCluster = errors.New("all rows are in one cluster, and an interval needs at least two")

// Mean returns the weighted mean of the values that are not NaN. With G independent observations or
// clusters, and S the weighted sum of the deviations in one of them, its variance is
// G/(G−1) · ΣS² / (Σw)², on G−1 degrees of freedom (Liang and Zeger 1986; Cameron and Miller 2015).
func (s Sampling) Mean(values []float64) (Interval, error) {
	if err := s.validate(len(values)); err != nil {
		return Interval{}, err
	}
	var rows []int
	var sum, mass float64
	for row, value := range values {
		own := s.weight(row) * s.frequency(row)
		if own > 0 && !math.IsNaN(value) {
			rows, sum, mass = append(rows, row), sum+own*value, mass+own
		}
	}
	mean := sum / mass
	var squares, units float64
	var sums []float64
	places := map[int]int{}
	for _, row := range rows {
		deviation := s.weight(row) * (values[row] - mean)
		if s.Clusters == nil {
			squares += s.frequency(row) * deviation * deviation
			units += s.frequency(row)
			continue
		}
		place, seen := places[s.Clusters[row]]
		if !seen {
			place, sums = len(sums), append(sums, 0)
			places[s.Clusters[row]] = place
		}
		sums[place] += s.frequency(row) * deviation
	}
	for _, sum := range sums {
		squares += sum * sum
		units++
	}
	switch {
	case len(sums) == 1:
		return Interval{}, errOneCluster
	case units < 2:
		return Interval{}, errors.New("an interval needs at least two rows")
	}
	return NewInterval(mean, math.Sqrt(squares*units/(units-1))/mass, units-1), nil
}

// asNormal is the degrees of freedom from which more make no difference.
const asNormal = 1e6

// NewInterval returns the 95% interval of Student's distribution. df must be above zero.
func NewInterval(estimate, se, df float64) Interval {
	reach := se * distuv.StudentsT{Sigma: 1, Nu: min(df, asNormal)}.Quantile(0.975)
	return Interval{Estimate: estimate, SE: se, Low: estimate - reach, High: estimate + reach, DF: df}
}
