// Package worth turns a table whose rows are counted, weighted or clustered into plain rows, for methods
// that take every row for one independent observation. docs/designs.md describes how.
//
// Frequencies go first, through [Observations]. [Draw] then allows for weights, and [NewViews] for
// weights and clusters together. No result depends on the order of the rows or of the columns.
package worth

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

// Observations gives a frequency table a row for each observation, and returns any other as it is. One
// that is too large for that is scaled down to a million, with a warning.
func Observations(t *table.Table) (*table.Table, error) {
	const scaledTo = 1_000_000
	expanded, err := t.Expand()
	var limit *fault.LimitError
	if !errors.As(err, &limit) {
		return expanded, err
	}
	frequency := *t.Design.Frequency
	total := floats.Sum(frequency.Values)
	frequency.Values = newLine(t, frequency.Values, 0).counts(scaledTo)
	scaled := *t
	scaled.Design.Frequency = &frequency
	scaled.Warnings = append(slices.Clip(t.Warnings), table.Warning{Code: "rows-sampled", Columns: []string{frequency.Name}, Message: fmt.Sprintf(
		"the frequencies in %q add up to %.4g, and are scaled down to %d", frequency.Name, total, scaledTo)})
	return scaled.Expand()
}

// Clusters returns the column within whose labels rows may depend on each other, or nil.
func Clusters(design table.Design) *table.Column {
	if design.Cluster != nil {
		return design.Cluster
	}
	return design.Unit
}

// Draw returns rows, in rising order, that stand for the weighted table without weights of their own.
// Few come twice. It returns nil for a table without weights.
func Draw(t *table.Table, seed uint64) []int {
	if t.Design.Weights == nil {
		return nil
	}
	return newLine(t, t.Design.Weights.Values, seed).draw(0)
}

// DrawWithEveryLevel is [Draw] with a row added for each level of a discrete column that it passed over,
// so that a model of the drawn rows can answer for all the table's.
func DrawWithEveryLevel(t *table.Table, seed uint64) []int {
	rows := Draw(t, seed)
	for _, column := range t.Columns {
		if rows == nil || column.Kind == table.Continuous || column.Kind == table.Count {
			continue
		}
		drawn := map[float64]bool{}
		for _, row := range rows {
			drawn[column.Values[row]] = true
		}
		for row, value := range column.Values {
			if !drawn[value] && !math.IsNaN(value) {
				drawn[value], rows = true, append(rows, row)
			}
		}
	}
	slices.Sort(rows)
	return rows
}

// Drawn returns the table of rows that [Draw] gave.
func Drawn(t *table.Table, rows []int) *table.Table {
	if rows == nil {
		return t
	}
	drawn := t.Select(rows)
	drawn.Design.Weights = nil
	return drawn
}

// DrawWarning tells that so many of a weighted table's rows were used, and by what.
func DrawWarning(t *table.Table, users string, used int) table.Warning {
	return table.Warning{Code: "rows-sampled", Columns: []string{t.Design.Weights.Name}, Message: fmt.Sprintf(
		"%s use %d of the %d rows, drawn in proportion to %q", users, used, t.Rows(), t.Design.Weights.Name)}
}

const drawnCode, pooledCode = "rows-drawn", "clusters-pooled"

// AboutMechanisms reports whether a warning is one of [ModelWarnings], which an answer from all rows is free of.
func AboutMechanisms(w table.Warning) bool { return w.Code == drawnCode || w.Code == pooledCode }

// ModelWarnings tells what a model that is fitted to the drawn rows makes of weights and clusters.
func ModelWarnings(t *table.Table, drawn []int) []table.Warning {
	var warnings []table.Warning
	if drawn != nil && len(drawn) < t.Rows() {
		warning := DrawWarning(t, "the mechanisms", len(drawn))
		warning.Code = drawnCode
		warnings = append(warnings, warning)
	}
	clusters := Clusters(t.Design)
	if clusters != nil {
		warnings = append(warnings, table.Warning{Code: pooledCode, Columns: []string{clusters.Name}, Message: fmt.Sprintf(
			"the mechanisms are fitted across all labels of %q: what a cluster's rows share counts as noise, and each generated row is from a cluster of its own", clusters.Name)})
	}
	return warnings
}

// Views holds plain tables, with all of the original's columns, from which its links can be judged.
type Views struct {
	// Whole has as many rows as can pass for independent.
	Whole *table.Table
	// Within is nil unless it has many more. Its rows are differences from their cluster's mean, and it
	// speaks only for links between the columns that Varies marks.
	Within   *table.Table
	Varies   []bool
	Warnings []table.Warning
}

// NewViews takes a table without frequencies. If it has no weights or clusters either, it is its own view.
func NewViews(ctx context.Context, t *table.Table, seed uint64) (*Views, error) {
	clusters := Clusters(t.Design)
	if clusters == nil {
		v := &Views{Whole: Drawn(t, Draw(t, seed))}
		if v.Whole.Rows() < t.Rows() {
			v.Warnings = []table.Warning{DrawWarning(t, "the searches", v.Whole.Rows())}
		}
		return v, nil
	}
	whole, err := thin(ctx, t, seed)
	if err != nil {
		return nil, err
	}
	v := &Views{Whole: whole}
	if whole.Rows() == t.Rows() {
		return v, nil
	}
	message := fmt.Sprintf("rows with one %q are alike, so the links are judged on %d of the %d rows", clusters.Name, whole.Rows(), t.Rows())
	if t.Design.Weights != nil {
		message += fmt.Sprintf(", drawn in proportion to %q", t.Design.Weights.Name)
	}
	// Differences blur the shapes that tell directions, so they must bring enough rows to be worth that.
	const plenty = 1000
	centred, varies := withinClusters(t)
	if centred != nil && whole.Rows() < plenty {
		within, err := thin(ctx, centred, seed)
		if err != nil {
			return nil, err
		}
		if within.Rows() >= 2*whole.Rows() {
			v.Within, v.Varies = within, varies
			message += fmt.Sprintf("; those between columns that vary within a cluster, on %d rows' differences from their cluster's mean", within.Rows())
		}
	}
	if whole.Rows() == fewestRows {
		message += "; the clusters are so few that even these rows count for more than they should"
	}
	v.Warnings = []table.Warning{{Code: "rows-sampled", Columns: []string{clusters.Name}, Message: message}}
	return v, nil
}

func thin(ctx context.Context, t *table.Table, seed uint64) (*table.Table, error) {
	likeness, err := findLikeness(ctx, t)
	if err != nil {
		return nil, err
	}
	thinned := t.Select(newLine(t, weightsOf(t), seed).draw(likeness))
	thinned.Design = table.Design{}
	return thinned, nil
}

func weightsOf(t *table.Table) []float64 {
	if t.Design.Weights == nil {
		return slices.Repeat([]float64{1}, t.Rows())
	}
	return t.Design.Weights.Values
}

// withinClusters subtracts each cluster's means, which removes all that its rows share. It returns nil
// where that would make false links: with experiments, or labels that vary within a cluster and have no mean.
func withinClusters(t *table.Table) (centred *table.Table, varies []bool) {
	// leastShare of a column's variance must lie within the clusters.
	const leastShare = 0.01
	if t.Condition != nil {
		return nil, nil
	}
	cluster, weight := Clusters(t.Design), weightsOf(t)
	centred = &table.Table{Design: t.Design}
	varying := 0
	for _, column := range t.Columns {
		values := analysed(&column)
		overall := lessMeans(values, make([]float64, len(values)), 1, weight)
		within := lessMeans(values, cluster.Values, len(cluster.Levels), weight)
		share := sumOfSquares(within) / sumOfSquares(overall)
		if column.Intervened != nil || column.Kind == table.Categorical && len(column.Levels) > 2 && share > 1e-12 {
			return nil, nil
		}
		varies = append(varies, share > leastShare)
		if share > leastShare {
			varying++
		} else if !(share > 1e-12) {
			clear(within)
		}
		centred.Columns = append(centred.Columns, table.Column{Name: column.Name, Values: within})
	}
	if varying < 2 {
		return nil, nil
	}
	sizes := make([]int, len(cluster.Levels))
	for row, label := range cluster.Values {
		if weight[row] > 0 {
			sizes[int(label)]++
		}
	}
	var accompanied []int
	for row, label := range cluster.Values {
		if sizes[int(label)] > 1 {
			accompanied = append(accompanied, row)
		}
	}
	return centred.Select(accompanied), varies
}

func analysed(column *table.Column) []float64 {
	values := slices.Clone(column.Values)
	if column.Log {
		for row, value := range values {
			values[row] = math.Log(value)
		}
	}
	return values
}

// lessMeans subtracts from each value the weighted mean of those with its label.
func lessMeans(values, labels []float64, count int, weight []float64) []float64 {
	sums, totals := make([]float64, count), make([]float64, count)
	for row, value := range values {
		if !math.IsNaN(value) {
			sums[int(labels[row])] += weight[row] * value
			totals[int(labels[row])] += weight[row]
		}
	}
	left := make([]float64, len(values))
	for row, value := range values {
		left[row] = value - sums[int(labels[row])]/totals[int(labels[row])]
	}
	return left
}

func sumOfSquares(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		if !math.IsNaN(value) {
			sum += value * value
		}
	}
	return sum
}
