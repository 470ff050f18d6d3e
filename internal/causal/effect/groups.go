package effect

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// Grouping divides rows by one variable.
type Grouping struct {
	Names []string
	// of holds each row's index into Names.
	of []int
}

// GroupBy makes a group of each label, or of each value if they are few, and otherwise of each quartile
// band. Rows that lack the variable are a group too.
func GroupBy(v *scm.Variable) (Grouping, error) {
	const mostValues, mostGroups = 6, 100
	sorted := v.Sorted()
	tops := slices.Compact(slices.Clone(sorted))
	banded := v.Support == nil && len(tops) > mostValues || v.Levels == nil && v.Kind == table.Ordinal && len(tops) > 2*mostValues
	if banded {
		tops = slices.Compact([]float64{sorted[(len(sorted)-1)/4], sorted[(len(sorted)-1)/2], sorted[3*(len(sorted)-1)/4], v.High})
	}
	switch {
	case len(tops) < 2:
		return Grouping{}, fmt.Errorf("`by`: nearly all rows have one value of %q, so it makes no groups", v.Name)
	case len(tops) > mostGroups:
		return Grouping{}, fmt.Errorf("`by`: %q has %d labels, and the limit is %d; merge some", v.Name, len(tops), mostGroups)
	}

	grouping := Grouping{of: make([]int, len(v.Values))}
	start := 0
	for _, top := range tops {
		name := v.Label(top)
		if sorted[start] < top {
			name = bandEnd(v, sorted[start]) + " to " + bandEnd(v, top)
		}
		grouping.Names = append(grouping.Names, name)
		start = sort.Search(len(sorted), func(i int) bool { return sorted[i] > top })
	}
	if v.Gaps > 0 {
		grouping.Names = append(grouping.Names, "(missing)")
	}
	for row, value := range v.Values {
		grouping.of[row], _ = slices.BinarySearch(tops, value)
		if math.IsNaN(value) {
			grouping.of[row] = len(tops)
		}
	}
	return grouping, nil
}

// bandEnd spells a value briefly.
func bandEnd(v *scm.Variable, value float64) string {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64)
	if err != nil || value == math.Trunc(value) {
		return v.Label(value)
	}
	return v.Label(rounded)
}

// Groups estimates the effect in each group, by the likeliest plan.
func (a *Answer) Groups(ctx context.Context, q Question, grouping Grouping) (*estimate.GroupEffects, error) {
	asked, err := a.adjustment("by")
	if err != nil {
		return nil, err
	}
	return estimate.Groups(ctx, asked, asked.Steps[0], linalg.Pick(grouping.of, q.Subgroup.natural))
}

// RowEffects estimates the effect for each of the table's rows, by the likeliest plan. It is NaN for one left out.
func (a *Answer) RowEffects(ctx context.Context, q Question) (*estimate.Benefits, error) {
	asked, err := a.adjustment("row_effects")
	if err != nil {
		return nil, err
	}
	benefits, err := estimate.RowEffects(ctx, asked, asked.Steps[0])
	if err != nil {
		return nil, err
	}
	none := estimate.Interval{Estimate: math.NaN(), Low: math.NaN(), High: math.NaN()}
	rows := slices.Repeat([]estimate.Interval{none}, q.Table.Rows())
	for i, row := range q.Subgroup.natural {
		rows[row] = benefits.Rows[i]
	}
	benefits.Rows = rows
	return benefits, nil
}

// adjustment returns what the likeliest plan asked of the estimator, for a setting that asks more of the same.
func (a *Answer) adjustment(setting string) (estimate.Question, error) {
	if len(a.Plans) == 0 || a.Plans[0].adjustment == nil {
		return estimate.Question{}, fmt.Errorf("`%s` needs an effect that is estimated by adjustment, and this one is not", setting)
	}
	asked := *a.Plans[0].adjustment
	if len(asked.Steps) > 1 {
		return asked, fmt.Errorf("`%s` is about one contrast; choose it with `from` and `to`", setting)
	}
	return asked, nil
}

// Sensitivity tells how strong a hidden cause would have to be to remove the largest contrast. It is nil
// unless the answer rests on having measured the confounders.
func (a *Answer) Sensitivity(ctx context.Context) (*estimate.Sensitivity, error) {
	if a.Strategy != graph.Adjustment || a.Plans[0].adjustment == nil {
		return nil, nil
	}
	lead := a.Plans[0]
	return lead.Found.Sensitivity(ctx, lead.adjustment.Steps[a.Largest()])
}
