package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/num/linalg"
)

// MostGroups is the largest number of groups that [Groups] compares.
const MostGroups = 100

// GroupEffects is the answer of [Groups].
type GroupEffects struct {
	Groups []Group
	// P is the chance of differences this large if the effect is the same in all the groups that have
	// an estimate. It is NaN if fewer than two do.
	P float64
}

// Group is the effect in one group of rows.
type Group struct {
	Rows int
	// Interval is nil if the group's own rows cannot give an estimate.
	Interval *Interval
	// Poor says why not, or else why the estimate rests on poor overlap. It is usually empty.
	Poor string
}

// Groups estimates the effect of a step in each group, and tests whether it differs between them.
// groups numbers each row's group from 0, or is −1. Like a covariate, it must come before the cause.
// The question's own steps and doses are ignored.
func Groups(ctx context.Context, question Question, step Step, groups []int) (*GroupEffects, error) {
	if len(groups) != len(question.Outcome) || len(groups) == 0 || slices.Min(groups) < -1 {
		return nil, errors.New("every row needs the number of a group, or −1")
	}
	count := slices.Max(groups) + 1
	if count > MostGroups {
		message := fmt.Sprintf("%d groups are more than the %d whose effects can be compared", count, MostGroups)
		return nil, &fault.LimitError{Unit: "groups", Limit: MostGroups, Needed: float64(count), Message: message}
	}
	question.Steps, question.Doses = []Step{step}, nil
	st, err := newStudy(question, groups, nil)
	if err != nil {
		return nil, err
	}
	m, err := st.fitModel(ctx)
	if err != nil {
		return nil, err
	}
	result := &GroupEffects{Groups: make([]Group, count)}
	var estimates []Interval
	var influences []influence
	for g := range result.Groups {
		var change *linearEstimate
		result.Groups[g], change, err = st.groupEffect(ctx, m, scope{g + 1, question.On, step})
		if err != nil {
			return nil, err
		}
		if change != nil {
			estimates, influences = append(estimates, *result.Groups[g].Interval), append(influences, m.fit().influence(change))
		}
	}
	result.P = sameEffect(estimates, influences)
	return result, nil
}

// groupEffect returns no estimate where the group has none of its own.
func (st *study) groupEffect(ctx context.Context, m model, who scope) (Group, *linearEstimate, error) {
	asked := st.askedMass(who.group)
	group, known := Group{Rows: int(math.Round(st.observations(asked)))}, where(asked, st.outcome)
	switch {
	case st.observations(known) < fewestObservations || math.IsNaN(m.unadjusted(who.step, st.outcome, known)):
		group.Poor = fmt.Sprintf("it has too few rows with an outcome on each side of the contrast in %q", st.question.Cause.Name)
	case st.inOneCluster(known):
		group.Poor = "all its rows are in one cluster"
	}
	if group.Poor != "" {
		return group, nil, nil
	}
	from, to, err := meansOver(ctx, m, who)
	if err != nil {
		return group, nil, err
	}
	change, contrast := combine(1, to, -1, from), st.contrast(m, who, from, to, m.fit().variance)
	support, err := m.support(ctx, who, change)
	group.Interval, group.Poor = &contrast.Interval, support.Poor
	return group, change, err
}

// sameEffect is the Wald test that correlated estimates have one mean, referred to Welch's (1951) F
// distribution, which allows for their variances being estimates too.
func sameEffect(estimates []Interval, influences []influence) float64 {
	count := len(estimates)
	if count < 2 {
		return math.NaN()
	}
	// Scaled to the correlations, which have the same size in any units.
	spreads := each(count, func(g int) float64 { return estimates[g].SE })
	least := 1e-6*slices.Max(spreads) + 1e-100
	scales := each(count, func(g int) float64 { return 1 / max(spreads[g], least) })
	correlations := linalg.New(count, count)
	for g, own := range influences {
		perCopy := floats.DivTo(make([]float64, len(own.terms)), own.terms, own.copies)
		for h := g + 1; h < count; h++ {
			correlations.Row(g)[h] = linalg.Dot(perCopy, influences[h].terms) * scales[g] * scales[h]
		}
		correlations.Row(g)[g] = 1 + 1e-6
	}
	_, ok := correlations.Cholesky()
	if !ok {
		return math.NaN()
	}
	scaled := each(count, func(g int) float64 { return (estimates[g].Estimate - estimates[0].Estimate) * scales[g] })
	toward := correlations.Solve(scales)
	floats.AddScaled(scaled, -floats.Dot(toward, scaled)/floats.Dot(toward, scales), scales)
	wald := floats.Dot(scaled, correlations.Solve(scaled))

	var doubt float64
	for g, estimate := range estimates {
		doubt += square(1-scales[g]*scales[g]/floats.Dot(scales, scales)) / estimate.DF
	}
	k := float64(count)
	statistic := wald / (k - 1) / (1 + 2*(k-2)*doubt/(k*k-1))
	return distuv.F{D1: k - 1, D2: min((k*k-1)/(3*doubt), asNormal)}.Survival(max(statistic, 0))
}
