package etio

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// Outcome is what a question measures: the mean of a column, or the probability of its Level.
// Without a Level, a column with two labels stands for the second and an ordinal one for its rank.
type Outcome struct {
	Column string
	Level  *Value
}

// ParseOutcome reads NAME or NAME=LEVEL.
func (m *Model) ParseOutcome(text string) (Outcome, error) {
	if _, err := m.Table().Index(text); err == nil {
		return Outcome{Column: text}, nil
	}
	variable, _, rest, err := m.splitAtOperator(text, "=")
	if err != nil {
		return Outcome{}, err
	}
	level, err := parseValue(variable, rest)
	return Outcome{variable.Name, &level}, err
}

func (m *Model) target(outcome Outcome) (scm.Target, error) {
	index, err := m.Table().Index(outcome.Column)
	if err != nil {
		return scm.Target{}, err
	}
	v, target := &m.data.Variables[index], m.defaultTarget(index)
	switch {
	case outcome.Level != nil && v.Support == nil:
		return target, fmt.Errorf("column %q is %s and has no levels; name it alone as the outcome", v.Name, v.Kind)
	case outcome.Level != nil:
		if target.Level, err = outcome.Level.code(v); err == nil && !slices.Contains(v.Support, target.Level) {
			err = fmt.Errorf("column %q is never %s in the table, only %s", v.Name, outcome.Level, levelsOf(v))
		}
		return target, err
	case v.Kind == table.Categorical && len(v.Support) > 2:
		return target, fmt.Errorf("the outcome %q is categorical, so name one of its levels (%s), as in %s=%s",
			v.Name, levelsOf(v), v.Name, v.Label(v.Support[0]))
	}
	return target, nil
}

// defaultTarget takes the commonest level of a categorical column with more than two.
func (m *Model) defaultTarget(variable int) scm.Target {
	v, target := &m.data.Variables[variable], scm.Target{Variable: variable, Level: math.NaN()}
	switch {
	case v.Levels != nil && len(v.Support) == 2:
		target.Level = v.Support[1]
	case v.Kind == table.Categorical:
		target.Level = v.Support[v.ByFrequency()[0]]
	}
	return target
}

// level returns the target's level for an answer, or nil.
func (m *Model) level(target scm.Target) *Value {
	if math.IsNaN(target.Level) {
		return nil
	}
	return new(valueOf(&m.data.Variables[target.Variable], target.Level))
}
