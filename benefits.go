package etio

import (
	"context"
	"fmt"
	"math"

	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// Group is the effect among the rows that have one label, or lie in one band, of [EffectOptions].By.
type Group struct {
	Name string `json:"group"`
	Rows int    `json:"row_count"`
	Interval
}

// Heterogeneity is a check of the rows' effects on rows that the learners had not seen.
type Heterogeneity struct {
	// Lowest and Highest are the effects found in the thirds that were predicted to have the lowest and the highest.
	Lowest  Interval `json:"lowest_third"`
	Highest Interval `json:"highest_third"`
	// P is the chance of so large a gap between them if the predictions tell nothing.
	P float64 `json:"p"`
}

func publicInterval(i estimate.Interval) Interval { return Interval{i.Estimate, i.Low, i.High} }

// addGroups estimates the effect in each group of a column.
func (p profile) addGroups(ctx context.Context, answer *Effect, q effect.Question, found *effect.Answer, by string) error {
	index, err := p.table.Index(by)
	if err != nil {
		return err
	}
	grouping, err := effect.GroupBy(&p.data.Variables[index])
	if err != nil {
		return err
	}
	effects, err := found.Groups(ctx, q, grouping)
	if err != nil {
		return err
	}
	var omitted, poor []string
	for i, group := range effects.Groups {
		name := grouping.Names[i]
		switch {
		case group.Rows == 0:
		case group.Interval == nil:
			omitted = append(omitted, fmt.Sprintf("%q (%s)", name, group.Poor))
		default:
			answer.Groups = append(answer.Groups, Group{name, group.Rows, publicInterval(*group.Interval)})
			if group.Poor != "" {
				poor = append(poor, name)
			}
		}
	}
	answer.By = by
	if !math.IsNaN(effects.P) {
		answer.HeterogeneityP = &effects.P
	}
	if omitted != nil {
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "small-subgroup", Columns: []string{by},
			Message: fmt.Sprintf("these groups of %q give no estimate, and are left out: %s", by, words.Some(omitted))})
	}
	if poor != nil {
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "poor-overlap", Columns: []string{by},
			Message: fmt.Sprintf("in the groups %s of %q, the answer rests on combinations that the table lacks", words.Quoted(poor), by)})
	}
	return nil
}

func addRowEffects(ctx context.Context, answer *Effect, q effect.Question, found *effect.Answer) error {
	benefits, err := found.RowEffects(ctx, q)
	if err != nil {
		return err
	}
	for row, interval := range benefits.Rows {
		if !math.IsNaN(interval.Estimate) {
			answer.RowEffects = append(answer.RowEffects, RowEffect{row + 1, publicInterval(interval)})
		}
	}
	check := benefits.Check
	if check != nil {
		answer.Heterogeneity = &Heterogeneity{publicInterval(check.Lowest), publicInterval(check.Highest), check.P}
	}
	if len(found.Plans[0].Adjust) == 0 {
		answer.Warnings = append(answer.Warnings, table.Warning{Code: "no-covariates",
			Message: "nothing was adjusted for, so all rows get the same effect; name the columns that it may depend on with `adjust`"})
	}
	return nil
}

// RowEffect is the expected effect for rows like one of the table's, given the columns adjusted for.
type RowEffect struct {
	// Row counts from 1.
	Row int `json:"row"`
	Interval
}
