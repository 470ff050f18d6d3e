package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

const histogramBins = 20

// compareWant orders steps by how much support they lack.
func compareWant(a, b Support) int {
	return cmp.Or(
		cmp.Compare(oneIf(a.Poor != ""), oneIf(b.Poor != "")),
		cmp.Compare(a.Unsupported, b.Unsupported),
		cmp.Compare(b.EffectiveRows, a.EffectiveRows),
	)
}

// determined reports whether an estimate owes more of its doubt to the priors than to the noise.
func (f *workingFit) determined(contrast *linearEstimate) bool {
	const leastShare = 0.2
	undetermined := f.undetermined(contrast)
	return math.Sqrt(undetermined) > leastShare*f.study.spread && undetermined > f.variance(contrast).value/2
}

func (st *study) determinedReason() string {
	return fmt.Sprintf("the covariates all but determine %q, so the table has no like rows to compare", st.question.Cause.Name)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// support calls a row unsupported if its chance of one side of the step, against the other, is under a
// twentieth of what that side has in the whole table.
func (m *armsModel) support(ctx context.Context, who scope, contrast *linearEstimate) (Support, error) {
	const rare, mostUnsupported, fewestRows = 0.05, 0.1, 10
	st, s := m.study, Support{Step: who.step}
	arms := []int{m.armOf[who.step.From], m.armOf[who.step.To]}
	chances, err := m.chancesOf(ctx, arms...)
	if err != nil {
		return s, err
	}
	p, err := m.population(ctx, who)
	if err != nil {
		return s, err
	}
	odds := each(st.rows(), func(row int) float64 { return chances[1][row] / (chances[0][row] + chances[1][row]) })
	usual := m.shares[arms[1]] / (m.shares[arms[0]] + m.shares[arms[1]])
	for row, share := range p.shares {
		lacksFrom := who.on != Untreated && 1-odds[row] < rare*min(1-usual, 0.5)
		lacksTo := who.on != Treated && odds[row] < rare*min(usual, 0.5)
		s.Unsupported += share * oneIf(lacksFrom || lacksTo)
	}

	asked, cause := st.askedMass(who.group), st.question.Cause
	for _, arm := range arms {
		weights, _, err := m.inverseWeights(ctx, arm, p)
		if err != nil {
			return s, err
		}
		side := m.describe(arm, asked, odds)
		side.EffectiveRows = st.effectiveRows(weights)
		s.Arms = append(s.Arms, side)
		switch {
		case side.EffectiveRows == 0:
			s.Poor = fmt.Sprintf("no row asked about has an outcome with %q at %s", cause.Name, labelOf(cause, side.Value))
		case s.Poor == "" && side.EffectiveRows < min(fewestRows, float64(side.Rows)/3):
			s.Poor = fmt.Sprintf("once weighted, the %d rows with %q at %s count as only %.0f", side.Rows, cause.Name, labelOf(cause, side.Value), side.EffectiveRows)
		}
	}
	s.EffectiveRows = s.Arms[0].EffectiveRows + s.Arms[1].EffectiveRows
	switch {
	case s.Poor != "":
	case s.Unsupported > mostUnsupported:
		s.Poor = fmt.Sprintf("%s of the rows asked about have next to no chance of one of the two values of %q", percent(s.Unsupported), cause.Name)
	case m.determined(contrast):
		s.Poor = st.determinedReason()
	}
	return s, nil
}

func (m *armsModel) describe(arm int, asked, odds []float64) Arm {
	counts := make([]float64, histogramBins)
	for row, own := range m.arms.of {
		if own == arm && asked[row] > 0 {
			counts[min(int(odds[row]*histogramBins), histogramBins-1)] += m.study.count[row]
		}
	}
	side := Arm{Value: m.values[arm], Rows: int(math.Round(floats.Sum(counts)))}
	for _, count := range counts {
		side.Histogram = append(side.Histogram, int(math.Round(count)))
	}
	return side
}

// support calls a row unsupported if a side of the step is further from its expected dose than all but
// one in 200 doses are from theirs. Some such rows are usual, as the dose model bridges them.
func (m *doseModel) support(_ context.Context, who scope, contrast *linearEstimate) (Support, error) {
	const tail, mostUnsupported = 0.005, 0.9
	st, s := m.study, Support{Step: who.step}
	asked, name := st.askedMass(who.group), st.question.Cause.Name
	misses := newDistribution(m.unexpected, asked)
	least, most := misses.quantile(tail), misses.quantile(1-tail)
	from, to := m.scale.apply(who.step.From), m.scale.apply(who.step.To)
	for row, share := range m.population(who) {
		expected := m.dose[row] - m.unexpected[row]
		s.Unsupported += share * oneIf(min(from, to)-expected < least || max(from, to)-expected > most)
	}
	_, spread := moments(m.dose, asked)
	_, unexplained := moments(m.unexpected, asked)
	free := 0.0
	if spread > 0 {
		free = min(square(unexplained/spread), 1)
	}
	s.EffectiveRows = free * st.effectiveRows(product(m.weight, each(len(asked), func(row int) float64 { return oneIf(asked[row] > 0) })))

	doses := newDistribution(m.dose, asked)
	reach := (doses.quantile(1) - doses.quantile(0)) / 10
	switch {
	case min(from, to) < doses.quantile(0)-reach || max(from, to) > doses.quantile(1)+reach:
		s.Poor = fmt.Sprintf("the contrast reaches beyond the values that %q has in the rows asked about", name)
	case s.Unsupported > mostUnsupported && free < 0.5:
		s.Poor = fmt.Sprintf("the covariates explain %s of the variance of %q, so that %s of the rows asked about could hardly have had both values",
			percent(1-free), name, percent(s.Unsupported))
	case m.determined(contrast):
		s.Poor = st.determinedReason()
	}
	return s, nil
}
