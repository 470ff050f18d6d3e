package etio

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/effect"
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
func (m *Model) ParseOutcome(text string) (Outcome, error) { return ParseOutcome(m.Table(), text) }

// ParseOutcome reads NAME or NAME=LEVEL, where the name is one of the table's columns.
func ParseOutcome(t *table.Table, text string) (Outcome, error) {
	if _, err := t.Index(text); err == nil {
		return Outcome{Column: text}, nil
	}
	index, _, rest, err := splitAtOperator(t, text, "=")
	if err != nil {
		return Outcome{}, err
	}
	level, err := parseValue(&t.Columns[index], rest)
	return Outcome{t.Columns[index].Name, &level}, err
}

func (p profile) target(outcome Outcome) (scm.Target, error) {
	index, err := p.table.Index(outcome.Column)
	if err != nil {
		return scm.Target{}, err
	}
	v := &p.data.Variables[index]
	target := effect.DefaultTarget(p.data, index)
	switch {
	case outcome.Level != nil && v.Support == nil:
		return target, fmt.Errorf("column %q is %s and has no levels; name it alone as the outcome", v.Name, v.Kind)
	case outcome.Level != nil:
		target.Level, err = outcome.Level.code(v)
		if err == nil && !slices.Contains(v.Support, target.Level) {
			err = fmt.Errorf("column %q is never %s in the table, only %s", v.Name, outcome.Level, levelsOf(v))
		}
		return target, err
	case v.Kind == table.Categorical && len(v.Support) > 2:
		return target, fmt.Errorf("the outcome %q is categorical, so name one of its levels (%s), as in %s=%s",
			v.Name, levelsOf(v), v.Name, v.Label(v.Support[0]))
	}
	return target, nil
}

// level returns the target's level for an answer, or nil.
func (p profile) level(target scm.Target) *Value {
	if math.IsNaN(target.Level) {
		return nil
	}
	return new(valueOf(&p.data.Variables[target.Variable], target.Level))
}
