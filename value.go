package etio

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/scm"
	"github.com/etio/etio/internal/suggest"
	"github.com/etio/etio/table"
)

// Value is a cell of a column: a Label if the column has labels, and otherwise a Number.
type Value struct {
	Number float64
	Label  string
}

func (v Value) String() string {
	if v.Label != "" {
		return v.Label
	}
	return strconv.FormatFloat(v.Number, 'g', -1, 64)
}

// MarshalJSON gives a string or a number.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Label != "" {
		return json.Marshal(v.Label)
	}
	return json.Marshal(v.Number)
}

// ParseValue reads text as a value of the named column.
func (m *Model) ParseValue(column, text string) (Value, error) {
	index, err := m.Table().Index(column)
	if err != nil {
		return Value{}, err
	}
	return parseValue(&m.data.Variables[index], text)
}

func parseValue(v *scm.Variable, text string) (Value, error) {
	trimmed := strings.TrimSpace(text)
	number, err := strconv.ParseFloat(trimmed, 64)
	if v.Levels == nil {
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return Value{}, fmt.Errorf("column %q holds numbers, and %q is not one", v.Name, text)
		}
		return Value{Number: number}, nil
	}
	// A spelling that differs in case or in trailing zeros will do, if it fits one label only.
	near := slices.DeleteFunc(slices.Clone(v.Levels), func(label string) bool {
		labelNumber, labelErr := strconv.ParseFloat(label, 64)
		return !strings.EqualFold(label, trimmed) && (err != nil || labelErr != nil || labelNumber != number)
	})
	switch {
	case slices.Contains(v.Levels, text):
		return Value{Label: text}, nil
	case len(near) == 1:
		return Value{Label: near[0]}, nil
	}
	return Value{}, fmt.Errorf("column %q: %w", v.Name, suggest.Unknown("level", text, v.Levels))
}

// code returns the value as the column stores it, if the model can take it.
func (v Value) code(variable *scm.Variable) (float64, error) {
	if variable.Levels != nil || v.Label != "" {
		var err error
		if v, err = parseValue(variable, v.String()); err != nil {
			return 0, err
		}
	}
	code := v.Number
	if variable.Levels != nil {
		code = float64(slices.Index(variable.Levels, v.Label))
	}
	switch {
	case math.IsNaN(code) || math.IsInf(code, 0):
		return 0, fmt.Errorf("column %q cannot be %v", variable.Name, code)
	case variable.Nominal() && !slices.Contains(variable.Support, code):
		return 0, fmt.Errorf("column %q is never %s in the table, only %s", variable.Name, v, levelsOf(variable))
	case variable.Log && code <= 0:
		return 0, fmt.Errorf("column %q is analysed as a logarithm, so it cannot be %s", variable.Name, v)
	}
	return code, nil
}

func levelsOf(v *scm.Variable) string {
	labels := make([]string, len(v.Support))
	for i, level := range v.Support {
		labels[i] = v.Label(level)
	}
	return someOf(labels)
}

func valueOf(v *scm.Variable, code float64) Value {
	if v.Levels != nil {
		return Value{Label: v.Levels[int(code)]}
	}
	return Value{Number: code}
}

// splitAtOperator reads NAME OPERATOR REST. Since a name may hold an operator itself, it takes the
// longest name of a column that one of the operators follows.
func (m *Model) splitAtOperator(text string, operators ...string) (variable *scm.Variable, operator, rest string, err error) {
	for i := range m.data.Variables {
		candidate := &m.data.Variables[i]
		after, found := strings.CutPrefix(text, candidate.Name)
		if !found || variable != nil && len(candidate.Name) < len(variable.Name) {
			continue
		}
		after = strings.TrimLeft(after, " ")
		if at := slices.IndexFunc(operators, func(o string) bool { return strings.HasPrefix(after, o) }); at >= 0 {
			variable, operator, rest = candidate, operators[at], after[len(operators[at]):]
		}
	}
	if variable != nil {
		return variable, operator, rest, nil
	}
	end := len(text)
	for _, o := range operators {
		if at := strings.Index(text, o); at >= 0 {
			end = min(end, at)
		}
	}
	if _, err := m.Table().Index(strings.TrimSpace(text[:end])); err != nil {
		return nil, "", "", err
	}
	return nil, "", "", fmt.Errorf("%q must be a column's name, then one of %s, then a value", text, strings.Join(operators, " "))
}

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
