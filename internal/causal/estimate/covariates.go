package estimate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/table"
)

const (
	// A covariate with more labels than this is absorbed, at a cost that does not grow with them.
	mostIndicators = 24
	// mostFeatures bounds the final regression, whose cost is cubic in them.
	mostFeatures = 3000
	gapLabel     = "(missing)"
)

// covariates are the columns to adjust for, in a sample's order.
type covariates struct {
	// features are numbers at unit spread, and indicators of labels and of gaps. A gap in a number is
	// filled with the mean.
	features [][]float64
	origins  []origin
	// absorbed are the covariates with many labels.
	absorbed []*labels
}

func (c *covariates) none() bool { return len(c.features)+len(c.absorbed) == 0 }

// origin says what a feature stands for.
type origin struct {
	column *table.Column
	// level is the label that the feature indicates, if the column is categorical or it marks the gaps.
	level string
	// graded is set for a number with more than two values.
	graded bool
}

// sortedByName returns the columns in an order of their own, once they are known to have that many rows.
func sortedByName(columns []*table.Column, rows int) ([]*table.Column, error) {
	for _, column := range columns {
		if len(column.Values) != rows {
			return nil, fmt.Errorf("column %q has %d rows, not %d", column.Name, len(column.Values), rows)
		}
		unfit := func(value float64) bool { return math.IsInf(value, 0) || column.Log && value <= 0 }
		if slices.ContainsFunc(column.Values, unfit) {
			return nil, fmt.Errorf("column %q has a value that is infinite, or whose logarithm is", column.Name)
		}
	}
	byName := func(a, b *table.Column) int { return cmp.Compare(a.Name, b.Name) }
	return slices.SortedStableFunc(slices.Values(columns), byName), nil
}

// byLabel returns a column's values, with unordered labels numbered in the order of their text.
func byLabel(column *table.Column) []float64 {
	if column.Levels == nil || column.Kind == table.Ordinal || slices.IsSorted(column.Levels) {
		return column.Values
	}
	ranks, _ := number(column.Levels)
	return each(len(column.Values), func(row int) float64 {
		if math.IsNaN(column.Values[row]) {
			return math.NaN()
		}
		return float64(ranks[int(column.Values[row])])
	})
}

func keysOf(columns []*table.Column) [][]float64 {
	keys := make([][]float64, len(columns))
	for j, column := range columns {
		keys[j] = byLabel(column)
	}
	return keys
}

func (s *sample) encode(columns []*table.Column) (*covariates, error) {
	c := &covariates{}
	for _, column := range columns {
		values := s.pick(byLabel(column))
		if column.Kind == table.Categorical {
			c.addLabels(s, column, values)
		} else {
			c.addNumber(s, column, values)
		}
		if len(c.features) > mostFeatures {
			message := fmt.Sprintf("the covariates make more than %d numbers and indicators: adjust for fewer", mostFeatures)
			return nil, &fault.LimitError{Unit: "features", Limit: mostFeatures, Message: message}
		}
		if err := s.checkMemory(len(c.features)); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (s *sample) checkMemory(features int) error {
	// Regressions keep copies of the features, and a row has some dozens of other numbers.
	const copies, others, worthChecking = 3, 80, 64 << 20
	bytes := 8 * float64(s.rows()) * float64(copies*features+others)
	if bytes < worthChecking {
		return nil
	}
	return usage.CheckMemory(fmt.Sprintf("an effect on %d rows with these covariates", s.rows()), bytes, "adjust for fewer, or use fewer rows")
}

func (c *covariates) addLabels(s *sample, column *table.Column, values []float64) {
	l := &labels{column: column}
	l.of, l.count = number(values)
	l.names = make([]string, l.count)
	for row, label := range l.of {
		if l.names[label] == "" {
			l.names[label] = labelOf(column, column.Values[s.source[row]])
		}
	}
	if l.count > mostIndicators {
		c.absorbed = append(c.absorbed, l)
		return
	}
	for label, name := range l.names {
		if l.count > 2 || label == 1 {
			c.addIndicator(s, origin{column: column, level: name}, l.indicator(label))
		}
	}
}

func labelOf(column *table.Column, value float64) string {
	switch {
	case math.IsNaN(value):
		return gapLabel
	case column.Levels != nil:
		return column.Levels[int(value)]
	}
	return fmt.Sprint(value)
}

func (c *covariates) addNumber(s *sample, column *table.Column, values []float64) {
	if column.Log {
		for row, value := range values {
			values[row] = math.Log(value)
		}
	}
	known := s.known(values)
	least, most := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if !math.IsNaN(value) {
			least, most = min(least, value), max(most, value)
		}
	}
	if least < most {
		graded := slices.ContainsFunc(values, func(value float64) bool { return least < value && value < most })
		// Between 0 and 1 first, so that no square overflows.
		for row, value := range values {
			values[row] = (value/2 - least/2) / (most/2 - least/2)
		}
		feature := centred(values, known)
		_, spread := moments(feature, known)
		if !graded {
			spread = 0.5
		}
		floats.Scale(1/spread, feature)
		c.features, c.origins = append(c.features, feature), append(c.origins, origin{column: column, graded: graded})
	}
	if least <= most && slices.Contains(known, 0) {
		c.addIndicator(s, origin{column: column, level: gapLabel}, each(len(known), func(row int) float64 { return oneIf(known[row] == 0) }))
	}
}

// addIndicator scales an indicator so that an even split has unit spread, and a rare label less.
func (c *covariates) addIndicator(s *sample, from origin, indicator []float64) {
	feature := centred(indicator, s.mass)
	floats.Scale(2, feature)
	c.features, c.origins = append(c.features, feature), append(c.origins, from)
}

// independentUnits returns the groups of rows by which influence is summed: the clusters or, failing
// those, the labels of an absorbed covariate, whose rows share their label's estimate. Too few labels
// would make the variance itself uncertain, and then the rows count singly.
func (c *covariates) independentUnits(s *sample) *labels {
	const fewestLabels = 40
	units, most := s.clusters, float64(fewestLabels)
	if units != nil {
		return units
	}
	for _, l := range c.absorbed {
		sizes := l.sums(s.mass)
		effective := square(floats.Sum(sizes)) / floats.Dot(sizes, sizes)
		if effective >= most {
			units, most = l, effective
		}
	}
	return units
}
