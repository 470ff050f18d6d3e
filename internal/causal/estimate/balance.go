package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// imbalance measures a covariate by Σ shares·x / its standard deviation under some weights.
type imbalance struct{ before, after, weights []float64 }

// balance compares the arms' means, in the deviation of both arms weighted alike (Austin and Stuart
// 2015). The weights are the propensities' alone: the final regression then removes what is left.
func (m *armsModel) balance(ctx context.Context, who scope) ([]Balance, error) {
	st := m.study
	p, err := m.population(ctx, who)
	if err != nil {
		return nil, err
	}
	in := imbalance{make([]float64, st.rows()), make([]float64, st.rows()), make([]float64, st.rows())}
	for side, value := range []float64{who.step.From, who.step.To} {
		arm, sign := m.armOf[value], float64(2*side-1)
		plain := product(st.askedMass(who.group), m.arms.indicator(arm))
		weighted, _, err := m.inverseWeights(ctx, arm, p)
		if err != nil || floats.Sum(weighted) == 0 {
			return nil, err
		}
		floats.AddScaled(in.before, sign/floats.Sum(plain), plain)
		floats.AddScaled(in.weights, 1/floats.Sum(plain), plain)
		floats.AddScaled(in.after, sign/floats.Sum(weighted), weighted)
	}
	return st.measure(in), nil
}

// balance correlates each covariate with the dose, and with what the covariates leave of it.
func (m *doseModel) balance(_ context.Context, who scope) ([]Balance, error) {
	asked := m.study.askedMass(who.group)
	shares := func(values []float64) []float64 {
		result := product(centred(values, asked), asked)
		_, spread := moments(values, asked)
		floats.Scale(1/(floats.Sum(asked)*max(spread, 1e-3)), result)
		return result
	}
	return m.study.measure(imbalance{shares(m.dose), shares(m.unexpected), asked}), nil
}

// measure returns the balance of each covariate that varies, in the question's order.
func (st *study) measure(in imbalance) []Balance {
	found := map[*table.Column]Balance{}
	note := func(column *table.Column, level string, before, after, spread float64) {
		known, seen := found[column]
		if spread > 0 && (!seen || math.Abs(before/spread) > math.Abs(known.Before)*(1+1e-9)) {
			found[column] = Balance{column.Name, level, before / spread, after / spread}
		}
	}
	for j, feature := range st.covariates.features {
		_, spread := moments(feature, in.weights)
		from := st.covariates.origins[j]
		note(from.column, from.level, linalg.Dot(feature, in.before), linalg.Dot(feature, in.after), spread)
	}
	for _, l := range st.covariates.absorbed {
		before, after, shares := l.sums(in.before), l.sums(in.after), l.sums(in.weights)
		floats.Scale(1/floats.Sum(shares), shares)
		for label, share := range shares {
			note(l.column, l.names[label], before[label], after[label], math.Sqrt(share*(1-share)))
		}
	}
	var balance []Balance
	for _, column := range st.question.Covariates {
		entry, seen := found[column]
		if seen {
			balance = append(balance, entry)
		}
	}
	return balance
}
