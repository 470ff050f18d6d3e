package estimate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/internal/num/stack"
)

// leastChance keeps every propensity invertible.
const leastChance = 1e-6

// fitChances learns the propensities of few arms, each against the rest.
func (m *armsModel) fitChances(ctx context.Context) error {
	st := m.study
	if m.many() || st.question.Randomized || st.covariates.none() {
		return nil
	}
	m.chances = make([][]float64, m.arms.count)
	total := make([]float64, st.rows())
	for arm := m.arms.count - 1; arm >= 0; arm-- {
		var chances []float64
		var err error
		if arm == 0 && m.arms.count == 2 {
			chances = difference(constant(st.rows(), 1), total)
		} else {
			chances, err = st.chance(ctx, inputs{features: st.covariates.features}, st.covariates.absorbed, m.arms.indicator(arm))
		}
		if err != nil {
			return err
		}
		for row, chance := range chances {
			chances[row] = max(chance, leastChance)
		}
		m.chances[arm] = chances
		floats.Add(total, chances)
	}
	for _, chances := range m.chances {
		floats.Div(chances, total)
	}
	return nil
}

// chancesOf returns the propensities of some arms.
func (m *armsModel) chancesOf(ctx context.Context, arms ...int) ([][]float64, error) {
	if m.chances != nil {
		return linalg.Pick(m.chances, arms), nil
	}
	chances := make([][]float64, len(arms))
	for i, arm := range arms {
		var err error
		chances[i], err = m.chancesAmongMany(ctx, arm)
		if err != nil {
			return nil, err
		}
	}
	return chances, nil
}

// chancesAmongMany returns the propensities of one of many arms by a logistic regression on its rows
// and a sample of the others, so that all the arms together cost as much as one fit to the table. An arm
// too small for that, like any arm of a trial, has the same chance in every row.
func (m *armsModel) chancesAmongMany(ctx context.Context, arm int) ([]float64, error) {
	const fewestRows, othersPerRow = 50, 4
	st, share := m.study, m.shares[arm]
	if st.question.Randomized || len(st.covariates.features) == 0 || share*floats.Sum(st.mass) < fewestRows {
		return constant(st.rows(), share), nil
	}
	rng, kept := seeds.Stream(st.seed, 2, arm), min(othersPerRow*share/(1-share), 1)
	rows := slices.DeleteFunc(linalg.Sequence(st.rows()), func(row int) bool { return m.arms.of[row] != arm && rng.Float64() >= kept })
	target := m.arms.indicator(arm)
	features := strongest(st.covariates.features, target, st.mass)
	chances, err := stack.Logistic(ctx, pickRows(features, rows), linalg.Pick(target, rows), linalg.Pick(st.mass, rows), features)
	for row, sampled := range chances {
		chances[row] = max(kept*sampled/(kept*sampled+1-sampled), leastChance)
	}
	return chances, err
}
