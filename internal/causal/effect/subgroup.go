package effect

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// FewRows is the size under which a subgroup is worth a warning, and the least that stands in for one value.
const FewRows = 20

// Subgroup is the rows over which an effect is averaged.
type Subgroup struct {
	Rows []int
	// Variables are those that narrow it, or divide it into groups.
	Variables []int

	// natural holds the rows before any narrowing, and manipulated tells that experiments set other
	// variables than the cause in some of them.
	natural     []int
	manipulated bool
	data        *scm.Data
	// given holds the value of each continuous column for which the nearest rows stand in.
	given map[int]float64
}

// Everyone returns the rows in which nothing but the cause was manipulated or, if those are few, all.
func Everyone(data *scm.Data, cause int) Subgroup {
	var all, natural []int
	for row := range data.Rows {
		manipulated := false
		for variable := range data.Variables {
			marks := data.Variables[variable].Intervened
			manipulated = manipulated || marks != nil && marks[row] && variable != cause
		}
		all = append(all, row)
		if !manipulated {
			natural = append(natural, row)
		}
	}
	manipulated := len(natural) < min(FewRows, len(all))
	if manipulated {
		natural = all
	}
	return Subgroup{Rows: slices.Clone(natural), natural: natural, manipulated: manipulated, data: data, given: map[int]float64{}}
}

// Narrow keeps the rows whose cell compares with the value as stated. For equality on a continuous
// column, where few rows have that very value, the nearest tenth of the rows stand in.
func (s *Subgroup) Narrow(variable int, comparison string, value float64) error {
	v := &s.data.Variables[variable]
	rows := slices.DeleteFunc(s.Rows, func(row int) bool { return math.IsNaN(v.Values[row]) })
	kept, err := matching(rows, v, comparison, value)
	if err != nil {
		return err
	}
	if comparison == "=" && v.Kind == table.Continuous && len(kept) < FewRows {
		distance := func(row int) float64 { return math.Abs(v.Values[row] - value) }
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
		kept = rows[:min(len(rows), max(FewRows, len(rows)/10))]
		s.given[variable] = value
	}
	s.Rows = kept
	s.Variables = append(s.Variables, variable)
	return nil
}

// StandsIn reports whether the rows are only those nearest to the value asked of the variable.
func (s *Subgroup) StandsIn(variable int) bool {
	_, found := s.given[variable]
	return found
}

// SetsValues reports whether the rows stand in for the value of any variable.
func (s *Subgroup) SetsValues() bool { return len(s.given) > 0 }

// mask marks the subgroup among the rows before narrowing, or is nil if it has them all.
func (s *Subgroup) mask() []bool {
	if len(s.Rows) == len(s.natural) {
		return nil
	}
	inside := make([]bool, s.data.Rows)
	for _, row := range s.Rows {
		inside[row] = true
	}
	mask := make([]bool, len(s.natural))
	for i, row := range s.natural {
		mask[i] = inside[row]
	}
	return mask
}

// Pick returns the subgroup's rows of the completed table, with the values that they stand in for.
func (s *Subgroup) Pick(complete scm.Frame) scm.Frame {
	if len(s.Rows) == s.data.Rows && len(s.given) == 0 {
		return complete
	}
	frame := complete.Pick(s.Rows)
	for variable, value := range s.given {
		frame[variable] = slices.Repeat([]float64{value}, len(s.Rows))
	}
	return frame
}

func matching(rows []int, v *scm.Variable, comparison string, value float64) ([]int, error) {
	signs, known := map[string][]int{"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[comparison]
	switch {
	case !known:
		return nil, errors.New("a filter compares with one of = != < <= > >=")
	case v.Levels != nil && v.Kind != table.Ordinal && comparison != "=" && comparison != "!=":
		return nil, fmt.Errorf("the levels of column %q have no order; compare with = or !=", v.Name)
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !slices.Contains(signs, cmp.Compare(v.Values[row], value)) }), nil
}
