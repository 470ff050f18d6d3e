package scm

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
	"github.com/etio/etio/table"
)

// Data is a table as the mechanisms see it.
type Data struct {
	Variables []Variable
	Rows      int
	// condition is nil unless the rows come from several conditions, and not too many to give each a shift.
	condition  []int
	conditions int
}

// NewData profiles a valid table, which it shares.
func NewData(t *table.Table) (*Data, error) {
	const mostConditions = 100
	d := &Data{Rows: t.Rows()}
	for _, column := range t.Columns {
		v := newVariable(column)
		if v.Gaps == d.Rows {
			return nil, fmt.Errorf("column %q has no values to fit; leave it out", column.Name)
		}
		if math.IsInf(v.High-v.Low, 0) {
			return nil, fmt.Errorf("the values of column %q are too large to work with; rescale them", column.Name)
		}
		d.Variables = append(d.Variables, v)
	}
	if count := len(t.Conditions); count > 1 && count <= mostConditions && t.Condition != nil {
		d.condition, d.conditions = t.Condition, count
	}
	return d, nil
}

// Frame returns the table's own rows.
func (d *Data) Frame() Frame {
	frame := make(Frame, len(d.Variables))
	for i := range frame {
		frame[i] = d.Variables[i].Values
	}
	return frame
}

// Method says which predictors a numeric mechanism may use.
type Method uint8

// The methods.
const (
	Auto         Method = iota // the regressions and the solved network, weighed by evidence
	Kernel                     // the regressions alone
	Network                    // the network with its solved last layer
	PlainNetwork               // the network's own prediction
)

// Options adjust a Fitter.
type Options struct {
	Method Method
	// Network is called whenever the network is needed.
	Network func() (*condfip.Network, error)
	// ForEffects keeps each posterior, and fits quickly since there will be many sets of parents.
	ForEffects bool
}

// Fitter fits each mechanism once, when it is first needed. It is safe for concurrent use.
type Fitter struct {
	*Data
	options Options

	mutex  sync.Mutex
	fitted map[string]func() (*Mechanism, error)
}

// NewFitter returns a fitter that has fitted nothing yet.
func NewFitter(data *Data, options Options) *Fitter {
	return &Fitter{Data: data, options: options, fitted: map[string]func() (*Mechanism, error){}}
}

func mechanismKey(variable int, parents []int) string { return fmt.Sprint(variable, parents) }

// Mechanism returns that of a variable with the given parents, which are in ascending order.
func (f *Fitter) Mechanism(variable int, parents []int) (*Mechanism, error) {
	key := mechanismKey(variable, parents)
	f.mutex.Lock()
	once, known := f.fitted[key]
	if !known {
		once = sync.OnceValues(func() (*Mechanism, error) { return f.fit(variable, parents) })
		f.fitted[key] = once
	}
	f.mutex.Unlock()
	return once()
}

func (f *Fitter) bind(m *Mechanism, variable int) {
	m.variable, m.causes = &f.Variables[variable], nil
	for _, parent := range m.Parents {
		m.causes = append(m.causes, &f.Variables[parent])
	}
}

func (f *Fitter) fit(variable int, parents []int) (*Mechanism, error) {
	m := &Mechanism{Parents: parents}
	x, values, rows := f.examples(m, variable)
	v, options := m.variable, regress.Options{Quick: f.options.ForEffects, Posterior: f.options.ForEffects}
	if len(x) > 0 || !v.Discrete() {
		options.Nuisance = f.conditionColumns(rows)
	}
	m.Rows = len(rows)
	if v.Discrete() {
		m.Choice, m.Score = fitChoice(v, x, values, options)
		return m, nil
	}
	y := mapped(values, v.analysed)
	regression, embedding, err := f.regress(x, y, options)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", v.Name, err)
	}
	m.Numeric, m.Score = newNumeric(v, regression, x, values, y)
	m.Numeric.Embedding = embedding
	return m, nil
}

// examples binds a mechanism, and returns its inputs and values in the rows that it may learn from.
func (f *Fitter) examples(m *Mechanism, variable int) (x [][]float64, values []float64, rows []int) {
	rows = f.chooseRows(m, variable)
	f.bind(m, variable)
	frame := make(Frame, len(f.Variables))
	for k, cause := range m.causes {
		typical := cause.typical()
		frame[m.Parents[k]] = mapped(linalg.Pick(cause.Values, rows), func(value float64) float64 {
			if math.IsNaN(value) {
				return typical
			}
			return value
		})
	}
	return m.inputs(frame, len(rows)), linalg.Pick(m.variable.Values, rows), rows
}

// chooseRows returns the rows in which the variable is present and was not manipulated, and its
// parents are present too. Where that leaves too few it gives way, and notes in m how.
func (f *Fitter) chooseRows(m *Mechanism, variable int) []int {
	const fewest = 10
	v := &f.Variables[variable]
	known := slices.DeleteFunc(linalg.Sequence(f.Rows), func(row int) bool { return math.IsNaN(v.Values[row]) })
	natural := known
	if v.Intervened != nil {
		natural = slices.DeleteFunc(slices.Clone(known), func(row int) bool { return v.Intervened[row] })
		if len(natural) < min(fewest, len(known)) {
			m.Parents, m.Detached = nil, true
			return known
		}
	}
	complete := slices.DeleteFunc(slices.Clone(natural), func(row int) bool {
		return slices.ContainsFunc(m.Parents, func(parent int) bool { return math.IsNaN(f.Variables[parent].Values[row]) })
	})
	if m.Filled = len(complete) < min(2*fewest+5*len(m.Parents), (len(natural)+1)/2); m.Filled {
		return natural
	}
	return complete
}

// conditionColumns returns a centred indicator of each condition, so that a shift between batches
// does not pass for an effect.
func (f *Fitter) conditionColumns(rows []int) [][]float64 {
	columns := make([][]float64, f.conditions)
	for condition := range columns {
		column := make([]float64, len(rows))
		for i, row := range rows {
			column[i] = indicator(f.condition[row] == condition)
		}
		mean := regress.Standardize(column).Centre
		columns[condition] = mapped(column, func(value float64) float64 { return value - mean })
	}
	return columns
}

// Restore takes a stored mechanism for that of the variable with the given parents, and reports
// whether it is whole and fits the data.
func (f *Fitter) Restore(variable int, parents []int, m *Mechanism) bool {
	if m == nil || !slices.Equal(m.Parents, parents) && len(m.Parents) > 0 {
		return false
	}
	f.bind(m, variable)
	v, inputs := m.variable, len(m.inputs(f.Frame(), 1))
	f.fitted[mechanismKey(variable, parents)] = func() (*Mechanism, error) { return m, nil }
	if c := m.Choice; v.Discrete() {
		return c != nil && c.Classifier != nil && c.Classifier.Valid(inputs) &&
			len(c.Classes) == len(v.Support) && len(c.Shares) == len(v.Support) &&
			slices.Min(c.Classes) >= 0 && slices.Max(c.Classes) < c.Classifier.Classes
	}
	n := m.Numeric
	if n == nil || n.Regression == nil || m.Choice != nil {
		return false
	}
	donors := n.Donors
	return f.restoreRegression(n, inputs) && (len(n.Offsets) == 0 || len(n.Offsets) == f.conditions) && len(donors.Residuals) > 0 &&
		len(donors.Zero) == len(donors.Means) && (len(donors.Means) == 0 || len(donors.Means) == len(donors.Residuals))
}
