package design

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// sample holds the rows that a question uses. Those of a panel are sorted by unit, then by time.
type sample struct {
	Question
	rows           []int // in the table
	cause, outcome []float64
	// weight is a row's sampling weight times its frequency.
	weight, samplingWeight []float64
	observations           float64

	// Without clusters each row is one, and stands for as many independent copies as its frequency.
	clustered bool
	clusters  factor
	copies    []float64

	// axis, units and policy belong to a panel. policy is nil unless the cause is adopted and kept.
	axis   *series.Axis
	units  factor
	policy *policy

	warnings []table.Warning
}

func newSample(q Question) (*sample, error) {
	s := &sample{Question: q, rows: linalg.Sequence(len(q.Cause.Values))}
	if q.Design.Unit != nil && q.Design.Time != nil {
		axis, err := series.Order(q.Design)
		if err != nil {
			return nil, err
		}
		s.axis, s.rows = axis, slices.Clone(axis.Rows)
	}
	s.rows = slices.DeleteFunc(s.rows, func(row int) bool {
		return q.Where != nil && !q.Where[row] || amount(q.Design.Weights, row)*amount(q.Design.Frequency, row) == 0
	})
	if err := s.checkCause(); err != nil {
		return nil, err
	}
	if s.axis != nil && len(q.Instruments) == 0 {
		s.policy = findPolicy(q.Cause.Values, s.rows, s.axis)
	}
	s.dropIncomplete()
	if s.axis != nil && s.policy == nil {
		s.dropSingletons()
	}
	if len(s.rows) < 2 {
		return nil, fmt.Errorf("too few rows: %d can be used for the effect of %q on %q", len(s.rows), q.Cause.Name, q.Outcome.Name)
	}
	s.cause, s.outcome = s.values(q.Cause), s.values(q.Outcome)
	for _, row := range s.rows {
		weight, frequency := amount(q.Design.Weights, row), amount(q.Design.Frequency, row)
		s.samplingWeight, s.weight = append(s.samplingWeight, weight), append(s.weight, weight*frequency)
		s.observations += frequency
	}
	for _, column := range []*table.Column{q.Cause, q.Outcome} {
		if !varies(s.values(column)) {
			return nil, fmt.Errorf("column %q never varies in the rows that can be used, so they say nothing of the effect", column.Name)
		}
	}
	return s, s.findClusters()
}

// amount returns a row's weight or frequency, which is 1 without a column for it.
func amount(column *table.Column, row int) float64 {
	if column == nil {
		return 1
	}
	return column.Values[row]
}

func (s *sample) checkCause() error {
	if s.Cause.Kind != table.Categorical {
		return nil
	}
	labels := newFactor(slices.DeleteFunc(s.values(s.Cause), math.IsNaN)).count
	if labels > 2 {
		return fmt.Errorf("the cause %q has %d labels, and this design estimates one slope; keep the rows of two labels, or give their order with `levels`", s.Cause.Name, labels)
	}
	return nil
}

// dropIncomplete leaves out the rows that lack a value that the estimator cannot do without.
func (s *sample) dropIncomplete() {
	needed := slices.Concat([]*table.Column{s.Cause, s.Outcome}, s.Instruments)
	if s.Linear {
		needed = append(needed, s.Covariates...)
	}
	before := len(s.rows)
	var gappy []*table.Column
	for _, column := range needed {
		kept := len(s.rows)
		s.rows = slices.DeleteFunc(s.rows, func(row int) bool { return math.IsNaN(column.Values[row]) })
		if len(s.rows) < kept {
			gappy = append(gappy, column)
		}
	}
	if gappy != nil {
		s.warnings = append(s.warnings, table.Warning{Code: "missing-values", Columns: names(gappy), Message: fmt.Sprintf(
			"cells are missing in %s, which leaves out %d of the %d rows", quoted(gappy, "and"), before-len(s.rows), before)})
	}
}

// dropSingletons leaves out each row that is alone in its unit or its period. Its own fixed effect
// fits it exactly, so it would only swell the count of clusters (Correia 2015).
func (s *sample) dropSingletons() {
	before := len(s.rows)
	for kept := 0; kept != len(s.rows); {
		kept = len(s.rows)
		inUnit, inPeriod := make([]int, len(s.axis.Units)), make([]int, s.axis.Steps)
		for _, row := range s.rows {
			inUnit[s.axis.Unit[row]]++
			inPeriod[s.axis.Step[row]]++
		}
		s.rows = slices.DeleteFunc(s.rows, func(row int) bool { return inUnit[s.axis.Unit[row]] == 1 || inPeriod[s.axis.Step[row]] == 1 })
	}
	if len(s.rows) < before {
		s.warn("rows-unused", s.Design.Unit, "fixed effects leave out %d of the %d rows, each alone in its %q or its %q",
			before-len(s.rows), before, s.Design.Unit.Name, s.Design.Time.Name)
	}
}

func (s *sample) findClusters() error {
	grouping := s.Design.Cluster
	if grouping == nil {
		grouping = s.Design.Unit
	}
	if grouping == nil {
		s.clusters = factor{label: linalg.Sequence(len(s.rows)), count: len(s.rows)}
		for _, row := range s.rows {
			s.copies = append(s.copies, amount(s.Design.Frequency, row))
		}
		return nil
	}
	s.clustered, s.clusters = true, newFactor(s.values(grouping))
	s.copies = slices.Repeat([]float64{1}, s.clusters.count)
	// With two clusters, what is fitted leaves their scores equal and opposite, and often zero.
	if s.clusters.count < 3 {
		return fmt.Errorf("the rows that can be used have %s of %q, and an interval needs at least three", counted(s.clusters.count, "label"), grouping.Name)
	}
	if s.Design.Unit == nil {
		return nil
	}
	s.units = newFactor(s.values(s.Design.Unit))
	row := s.units.strays(s.clusters)
	if row >= 0 {
		return fmt.Errorf("%s %q lies in more than one cluster of %q; a unit's rows depend on each other, so `cluster` must keep each unit whole",
			s.Design.Unit.Name, written(s.Design.Unit, s.Design.Unit.Values[s.rows[row]]), grouping.Name)
	}
	return nil
}

// values returns a column's cells in the sample's rows, on the scale on which it is analysed.
func (s *sample) values(column *table.Column) []float64 {
	values := linalg.Pick(column.Values, s.rows)
	if column.Log {
		for i, value := range values {
			values[i] = math.Log(value)
		}
	}
	return values
}

func (s *sample) plainSlope() float64 {
	// gonum divides by the weights' sum less 1, which must not be 0.
	weight := floats.ScaleTo(make([]float64, len(s.weight)), 2/floats.Sum(s.weight), s.weight)
	_, slope := stat.LinearRegression(s.cause, s.outcome, weight, false)
	return slope
}

func (s *sample) warn(code string, column *table.Column, format string, args ...any) {
	s.warnings = append(s.warnings, table.Warning{Code: code, Columns: []string{column.Name}, Message: fmt.Sprintf(format, args...)})
}

// givenCovariates returns the clause that makes an assumption conditional, or "".
func (s *sample) givenCovariates() string {
	const mostNamed = 4
	switch {
	case len(s.Covariates) == 0:
		return ""
	case len(s.Covariates) > mostNamed:
		return fmt.Sprintf(", given the %d adjusted columns", len(s.Covariates))
	}
	return ", given " + quoted(s.Covariates, "and")
}

func varies(values []float64) bool { return floats.Min(values) < floats.Max(values) }

func names(columns []*table.Column) []string {
	listed := make([]string, len(columns))
	for i, column := range columns {
		listed[i] = column.Name
	}
	return listed
}

// quoted lists columns as: "a", "b" and "c".
func quoted(columns []*table.Column, conjunction string) string {
	listed := names(columns)
	for i, name := range listed {
		listed[i] = strconv.Quote(name)
	}
	last := len(listed) - 1
	if last == 0 {
		return listed[0]
	}
	return strings.Join(listed[:last], ", ") + " " + conjunction + " " + listed[last]
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// written returns a value as the table has it.
func written(column *table.Column, value float64) string {
	if column.Levels != nil {
		return column.Levels[int(value)]
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
