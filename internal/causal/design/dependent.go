package design

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// DependentRows warns if a column that looks like a group or a time explains what the cause and the
// covariates leave of the outcome. It says nothing of a table that already has clusters, units or times.
// The columns have a value for each row of t.
func DependentRows(ctx context.Context, t *table.Table, cause, outcome *table.Column, covariates []*table.Column) ([]table.Warning, error) {
	// level is the chance of a false alarm, over all columns.
	const level = 0.002
	if worth.Clusters(t.Design) != nil || t.Design.Time != nil {
		return nil, nil
	}
	s := &sample{Question: Question{Cause: cause, Outcome: outcome, Covariates: covariates}, rows: rowsToExamine(t, cause, outcome)}
	if len(s.rows) == 0 {
		return nil, nil
	}
	candidates := s.candidates(t)
	if candidates == nil {
		return nil, nil
	}
	causeLeft, residuals, err := s.leftOver(ctx)
	if err != nil || residuals == nil {
		return nil, err
	}
	var found *candidate
	var strongest float64
	for _, c := range candidates {
		likeness, p := c.explains(residuals)
		if p*float64(len(candidates)) < level && likeness > strongest && c.matters(likeness, causeLeft, residuals) {
			found, strongest = c, likeness
		}
	}
	if found == nil {
		return nil, nil
	}
	return []table.Warning{found.warning(outcome.Name, strongest, candidates)}, nil
}

// rowsToExamine lists a row for each observation with a cause and an outcome, or for a sample of them.
func rowsToExamine(t *table.Table, cause, outcome *table.Column) []int {
	const most = 100_000
	total := float64(t.Rows())
	if t.Design.Frequency != nil {
		total = floats.Sum(t.Design.Frequency.Values)
	}
	share, random := min(1, most/total), seeds.Stream(0)
	var rows []int
	for row := range t.Rows() {
		if math.IsNaN(cause.Values[row] + outcome.Values[row]) {
			continue
		}
		for range int(share*amount(t.Design.Frequency, row) + random.Float64()) {
			rows = append(rows, row)
		}
	}
	return rows
}

// leftOver returns what the covariates leave of the cause, and what both leave of the outcome, with its
// outliers pulled in. They are nil if nothing is left.
func (s *sample) leftOver(ctx context.Context) (cause, residuals []float64, err error) {
	s.weight = slices.Repeat([]float64{1}, len(s.rows))
	c, err := s.newControls(ctx)
	if err != nil {
		return nil, nil, err
	}
	cause, err = c.residuals(ctx, s.values(s.Cause))
	if err != nil {
		return nil, nil, err
	}
	s.Covariates = append(slices.Clip(s.Covariates), s.Cause)
	c, err = s.newControls(ctx)
	if err != nil {
		return nil, nil, err
	}
	outcome := s.values(s.Outcome)
	residuals, err = c.residuals(ctx, outcome)
	if err != nil || linalg.Dot(residuals, residuals) <= collinear*variation(outcome, s.weight) {
		return nil, nil, err
	}
	limit := 3 * stat.StdDev(residuals, nil)
	for i, r := range residuals {
		residuals[i] = min(max(r, -limit), limit)
	}
	return cause, residuals, nil
}

// explains returns the correlation of the residuals between neighbours in time, or else between rows with
// one label, and its p-value.
func (c *candidate) explains(residuals []float64) (likeness, p float64) {
	left := linalg.Pick(residuals, c.rows)
	if c.isSeries() {
		ordered := make([]float64, c.groups.count)
		for i, label := range c.groups.label {
			ordered[label] = left[i]
		}
		likeness = stat.Correlation(ordered[1:], ordered[:len(ordered)-1], nil)
		return likeness, distuv.UnitNormal.Survival(likeness * math.Sqrt(float64(len(ordered))))
	}
	return c.groups.intraclass(left)
}

// matters asks more of a variable than of an identifier or a date, since a variable may well explain the
// outcome in independent rows. Its numbers must be codes. And unless it names many groups, the cause must go
// by it too, so that the variance is understated by a fifth or more (Moulton 1986).
func (c *candidate) matters(likeness float64, cause, residuals []float64) bool {
	const faint, understated = 0.02, 1.25
	switch {
	case c.isSeries():
		return likeness > faint
	case c.numbered && !c.isTime && !c.jumps(residuals):
		return false
	case c.aside || c.named && !c.isTime && c.groups.count >= 2*manyLabels:
		return likeness > faint || c.inflation(likeness, cause) > understated
	default:
		return c.inflation(likeness, cause) > understated
	}
}

// jumps reports whether the means of neighbouring labels differ about as much as those of any two, beyond
// what noise gives both (von Neumann 1941).
func (c *candidate) jumps(residuals []float64) bool {
	ones := slices.Repeat([]float64{1}, len(c.rows))
	left := centred(linalg.Pick(residuals, c.rows), ones)
	sizes, means := c.groups.sums(ones, ones), c.groups.sums(ones, left)
	floats.Div(means, sizes)
	between := weightedDot(sizes, means, means)
	noise := (linalg.Dot(left, left) - between) / float64(len(left)-len(means))
	steps := 0.0
	for k := 1; k < len(means); k++ {
		steps += (means[k] - means[k-1]) * (means[k] - means[k-1]) / (1/sizes[k] + 1/sizes[k-1])
	}
	fromNoise := noise * float64(len(means)-1)
	return steps-fromNoise > (between-fromNoise)/2
}

func (c *candidate) inflation(likeness float64, cause []float64) float64 {
	causeLikeness, _ := c.groups.intraclass(linalg.Pick(cause, c.rows))
	return 1 + (float64(len(c.rows))/float64(c.groups.count)-1)*likeness*causeLikeness
}

// intraclass returns the correlation of values with one label, and its p-value, by one-way analysis of variance.
func (f factor) intraclass(values []float64) (correlation, p float64) {
	ones := slices.Repeat([]float64{1}, len(values))
	values = centred(values, ones)
	sizes, sums := f.sums(ones, ones), f.sums(ones, values)
	between := 0.0
	for label, sum := range sums {
		between += sum * sum / sizes[label]
	}
	rows, groups := float64(len(values)), float64(f.count)
	within := max(linalg.Dot(values, values)-between, 1e-12*between)
	ratio := between / (groups - 1) / (within / (rows - groups))
	if !(ratio > 1) {
		return 0, 1
	}
	size := (rows - linalg.Dot(sizes, sizes)/rows) / (groups - 1)
	return (ratio - 1) / (ratio - 1 + size), distuv.F{D1: groups - 1, D2: rows - groups}.Survival(ratio)
}

func (c *candidate) warning(outcome string, likeness float64, all []*candidate) table.Warning {
	alike := fmt.Sprintf("with one %q", c.name)
	advice := "give " + settingOf("cluster", c.name)
	if c.isSeries() {
		alike, advice = fmt.Sprintf("close in %q", c.name), "give "+settingOf("time", c.name)
	}
	columns := []string{c.name}
	for _, other := range all {
		unit, time := c, other
		if c.isTime {
			unit, time = other, c
		}
		if !unit.isTime && time.isTime && formPanel(unit, time) {
			advice = fmt.Sprintf("give %s and %s to follow the units over time, or %s", settingOf("unit", unit.name), settingOf("time", time.name), settingOf("cluster", c.name))
			columns = append(columns, other.name)
			break
		}
	}
	return table.Warning{Code: "dependent-rows", Columns: columns, Message: fmt.Sprintf(
		"rows %s are alike in what is left unexplained of %q (correlation %.2g), so the interval may be much too narrow; %s", alike, outcome, likeness, advice)}
}

var plainName = regexp.MustCompile(`^[\pL\pN_.]+$`)

func settingOf(name, column string) string {
	if !plainName.MatchString(column) {
		column = strconv.Quote(column)
	}
	return "`" + name + "=" + column + "`"
}
