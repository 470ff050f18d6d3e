// Package law predicts the whole distribution of a numeric column given its parents, from few rows. As in
// Cond-FiP, a network reads the table and takes no gradient step on it.
//
// Each of the table's rows makes three offers for a new row: its own value, that value moved along a
// regression, and that value moved along a regression of the ranks. The network weighs and adjusts the offers.
// So the law inherits the column's bounds, skew, heaps and modes. See docs/condfip.md.
package law

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/regress"
)

// The sizes of the tables that the network is trained on, and so serves.
const FewestRows, MostRows, MostParents = 20, 150, 12

// Parent is a cause's values, which for labels are codes.
type Parent struct {
	Values  []float64
	IsLabel bool
}

// Context is the rows that a law rests on. Its exported fields are what a saved model stores.
type Context struct {
	Parents []Parent
	Values  []float64
	// Regression gives the mean, and Means is what it makes of each row without having seen it.
	Regression *regress.Regression
	Means      []float64

	// y and mean are Values and Means, less the centre and in units of the scale.
	centre, scale float64
	y, mean       ranking
	// misfit is the mean distance between y and mean.
	misfit  float64
	causes  []cause
	onRanks *rankRegression
	// rows has rowWidth numbers for each row.
	rows []float32
}

// Suits reports whether a law can rest on these values of a column with so many parents.
func Suits(values []float64, parents int) bool {
	return len(values) >= FewestRows && len(values) <= MostRows && parents > 0 && parents <= MostParents && slices.Min(values) < slices.Max(values)
}

// NewContext takes complete rows that [Suits] accepts.
func NewContext(ctx context.Context, parents []Parent, values []float64) (*Context, error) {
	c := &Context{Parents: parents, Values: values}
	c.describeCauses()
	r, err := regress.Fit(ctx, c.inputs(columnsOf(parents)), values, regress.Options{VaryingNoise: true, Labels: c.labelSets(columnsOf(parents))})
	if err != nil {
		return nil, err
	}
	c.Regression, c.Means = r, floats.SubTo(make([]float64, len(values)), values, r.HeldOut)
	r.HeldOut, r.Leverages = nil, nil
	c.describeRows()
	return c, nil
}

// Restore readies a stored context, and reports whether it is whole.
func (c *Context) Restore(parents int) bool {
	isWhole := func(values []float64) bool { return len(values) == len(c.Values) && !math.IsNaN(0*floats.Sum(values)) }
	if len(c.Parents) != parents || !Suits(c.Values, parents) || c.Regression == nil {
		return false
	}
	for _, values := range append(columnsOf(c.Parents), c.Values, c.Means) {
		if !isWhole(values) {
			return false
		}
	}
	c.describeCauses()
	c.describeRows()
	hasAllShifts := func(shifts []float64, set regress.Labels) bool { return len(shifts) == set.Count }
	return c.Regression.Restore(len(c.inputs(columnsOf(c.Parents))), nil) &&
		slices.EqualFunc(c.Regression.Shifts, c.labelSets(columnsOf(c.Parents)), hasAllShifts)
}

func columnsOf(parents []Parent) (columns [][]float64) {
	for _, parent := range parents {
		columns = append(columns, parent.Values)
	}
	return columns
}

func (c *Context) describeCauses() {
	c.centre, c.scale = stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(c.Values)), nil), regress.Standardize(c.Values).Scale
	c.y = newRanking(c.standardised(c.Values))
	c.causes = nil
	spare := len(c.Values) - len(c.Parents)
	for _, parent := range c.Parents {
		const leastSpareRows = 10
		own := newCause(parent, c.y.shares)
		if own.shifts = len(own.labels) > mostIndicators && spare-len(own.labels) >= leastSpareRows; own.shifts {
			spare -= len(own.labels)
		}
		c.causes = append(c.causes, own)
	}
}

func (c *Context) standardised(values []float64) []float64 {
	return regress.Scaling{Centre: c.centre, Scale: c.scale}.ApplyAll(values)
}

// A parent with more labels gives each a shift in the regression, if the rows can bear that.
const mostIndicators = 8

// labelSets returns the labels that act by shifts. One that the context lacks is −1.
func (c *Context) labelSets(parents [][]float64) (sets []regress.Labels) {
	for k, values := range parents {
		if !c.causes[k].shifts {
			continue
		}
		set := regress.Labels{Count: len(c.causes[k].labels)}
		for _, value := range values {
			set.Of = append(set.Of, slices.Index(c.causes[k].labels, value))
		}
		sets = append(sets, set)
	}
	return sets
}

func (c *Context) predict(parents [][]float64) []float64 {
	means := c.Regression.Predict(c.inputs(parents), len(parents[0]))
	for k, set := range c.labelSets(parents) {
		for row, label := range set.Of {
			if label >= 0 {
				means[row] += c.Regression.Shifts[k][label]
			}
		}
	}
	return means
}

// inputs returns the regression's: a number as it is, and an indicator for each common label that has no shift.
func (c *Context) inputs(parents [][]float64) (inputs [][]float64) {
	for k, values := range parents {
		own := c.causes[k]
		if own.shifts {
			continue
		}
		if !own.isLabel {
			inputs = append(inputs, values)
		}
		for _, label := range own.labels[:min(len(own.labels), mostIndicators)] {
			marks := make([]float64, len(values))
			for row, value := range values {
				marks[row] = oneIf(value == label)
			}
			inputs = append(inputs, marks)
		}
	}
	return inputs
}

func oneIf(isTrue bool) float64 {
	if isTrue {
		return 1
	}
	return 0
}
