package scm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/regress"
)

// fewestSpareRows is how many rows must be left to show the noise once each label has its shift.
const fewestSpareRows = 5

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
	// Law is the same for the network that draws fresh values. It may be nil.
	Law func() (*law.Network, error)
	// ForEffects keeps each posterior, and fits quickly since there will be many sets of parents.
	ForEffects bool
}

// Fitter fits each mechanism when it is first needed, and keeps those that were used last. It is safe
// for concurrent use.
type Fitter struct {
	*Data
	options Options

	restored map[string]*Mechanism
	fitted   cache
}

// NewFitter returns a fitter that has fitted nothing yet.
func NewFitter(data *Data, options Options) *Fitter {
	// A mechanism's memory grows with the rows, up to a point. The limit always has room for one whole DAG.
	const mostMechanisms, mostRows = 256, 1 << 24
	limit := len(data.Variables) + min(mostMechanisms, mostRows/max(1, data.Rows))
	return &Fitter{Data: data, options: options, restored: map[string]*Mechanism{}, fitted: cache{limit: limit, entries: map[string]*entry{}}}
}

func mechanismKey(variable int, parents []int) string { return fmt.Sprint(variable, parents) }

// Mechanism returns that of a variable with the given parents, which are in ascending order.
func (f *Fitter) Mechanism(ctx context.Context, variable int, parents []int) (*Mechanism, error) {
	key := mechanismKey(variable, parents)
	if f.restored[key] != nil {
		return f.restored[key], nil
	}
	return f.fitted.get(ctx, key, func() (*Mechanism, error) {
		m, err := f.fit(ctx, variable, parents)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, fmt.Errorf("column %q: %w", f.Variables[variable].Name, err)
		}
		return m, nil
	})
}

func (f *Fitter) bind(m *Mechanism, variable int) {
	m.data, m.variable, m.causes = f.Data, &f.Variables[variable], nil
	for _, parent := range m.Parents {
		m.causes = append(m.causes, &f.Variables[parent])
	}
}

func (f *Fitter) regressOptions(at setting) regress.Options {
	return regress.Options{Quick: f.options.ForEffects, Posterior: f.options.ForEffects, Labels: at.labelSets(), Format1: f.format1}
}

func (f *Fitter) fit(ctx context.Context, variable int, parents []int) (*Mechanism, error) {
	m := &Mechanism{Parents: parents}
	frame, values := f.examples(m, variable)
	at := m.setting(frame, len(values))
	m.Rows, m.spare = len(values), len(values)-1-len(m.Parents)
	var err error
	switch {
	case f.format1:
		return m, f.fitFormat1(ctx, m, at, values, f.origins(frame, m.Rows))
	case m.variable.Discrete():
		err = f.fitChoice(ctx, m, at, values, f.regressOptions(at))
	default:
		err = f.fitNumeric(ctx, m, at, values)
	}
	if err == nil && !f.options.ForEffects && len(m.Parents) > 0 {
		m.fitRepeats(frame, values)
		if m.Numeric != nil {
			err = f.fitLaw(ctx, m, frame, values)
		}
	}
	return m, err
}

// examples binds a mechanism, and returns its parents and values in the rows that it may learn from.
func (f *Fitter) examples(m *Mechanism, variable int) (frame Frame, values []float64) {
	rows := f.chooseRows(m, variable)
	f.bind(m, variable)
	frame = append(make(Frame, len(f.Variables)), floating(rows))
	for k, cause := range m.causes {
		typical := cause.typical()
		frame[m.Parents[k]] = mapped(linalg.Pick(cause.Values, rows), func(value float64) float64 {
			if math.IsNaN(value) {
				return typical
			}
			return value
		})
	}
	return frame, linalg.Pick(m.variable.Values, rows)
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
	m.Filled = len(complete) < min(2*fewest+5*len(m.Parents), (len(natural)+1)/2)
	if m.Filled {
		return natural
	}
	return complete
}

// Restore takes a stored mechanism for that of the variable with the given parents, and reports
// whether it is whole and fits the data. It comes before any other use of the fitter.
func (f *Fitter) Restore(variable int, parents []int, m *Mechanism) bool {
	if m == nil || !slices.Equal(m.Parents, parents) && len(m.Parents) > 0 {
		return false
	}
	f.restored[mechanismKey(variable, parents)] = m
	f.bind(m, variable)
	if !f.restoreLaw(m) || slices.ContainsFunc(m.Repeats, func(r Repeat) bool { return !r.valid(m.Parents) }) {
		return false
	}
	if len(m.Repeats) > 0 {
		m.remember(f.examples(m, variable))
	}
	at := m.setting(append(f.Frame(), []float64{0}), 1)
	if m.variable.Discrete() {
		return m.Choice.valid(m.variable, len(at.x), at.labelCounts())
	}
	n := m.Numeric
	return n != nil && n.Regression != nil && m.Choice == nil && f.restoreRegression(n, len(at.x)+len(n.Ranks)) && n.valid(at)
}
