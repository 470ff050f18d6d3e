package estimate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// Sensitivity says how strong a hidden confounder would have to be to change an answer. Strength is
// the share of the variance that it explains, of what the covariates leave of the cause and of the outcome.
type Sensitivity struct {
	// RobustnessValue is the least strength, in both, that could take the estimate to zero, and
	// IntervalValue the least that could take an end of its interval there: 0 if it holds zero already.
	RobustnessValue, IntervalValue float64
	// Benchmarks has the strongest covariates, at most three, the strongest first.
	Benchmarks []Benchmark
}

// Benchmark is the answer under a hidden confounder as strong as one covariate.
type Benchmark struct {
	Covariate string
	// OfCause and OfOutcome are that confounder's strengths, at most 0.99.
	OfCause, OfOutcome float64
	// Interval is moved toward zero, or past it, by the most bias that the confounder could cause.
	Interval
}

// Sensitivity bounds the bias from a hidden confounder by S·√(R²y·R²a/(1−R²a)), where S² is the
// variance of the outcome's residuals times the mean square of the weights that the estimate gives them
// (Cinelli and Hazlett 2020; for any such weights Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis 2022).
// The step is one of the question's.
func (a *Answer) Sensitivity(ctx context.Context, step Step) (*Sensitivity, error) {
	const mostBenchmarks = 3
	if a.model == nil {
		return nil, errors.New("sensitivity to a hidden cause is for effects that are found by adjusting")
	}
	f := a.model.fit()
	st := f.study
	at := slices.Index(st.question.Steps, step)
	if at < 0 {
		return nil, errors.New("sensitivity is for one of the contrasts that were asked for")
	}
	from, to, err := meansOver(ctx, a.model, scope{anyGroup, st.question.On, step})
	if err != nil {
		return nil, err
	}
	effect, scale := a.Contrasts[at].Interval, f.biasScale(combine(1, to, -1, from))
	result := &Sensitivity{
		RobustnessValue: robustnessValue(math.Abs(effect.Estimate), scale),
		IntervalValue:   robustnessValue(max(effect.Low, -effect.High, 0), scale),
	}

	dose, mass := a.model.sides(step)
	strengths, err := st.strengths(ctx, dose, where(mass, st.outcome))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(strengths, func(a, b Benchmark) int {
		return cmp.Or(cmp.Compare(b.biasFactor(), a.biasFactor()), cmp.Compare(b.OfOutcome, a.OfOutcome), cmp.Compare(a.Covariate, b.Covariate))
	})
	for _, b := range strengths[:min(len(strengths), mostBenchmarks)] {
		bias := math.Copysign(scale*b.biasFactor(), effect.Estimate)
		b.Interval = st.bounded(Interval{effect.Estimate - bias, effect.SE, effect.Low - bias, effect.High - bias, effect.DF}, -1)
		result.Benchmarks = append(result.Benchmarks, b)
	}
	return result, nil
}

func (b Benchmark) biasFactor() float64 { return math.Sqrt(b.OfOutcome * b.OfCause / (1 - b.OfCause)) }

// biasScale returns S, over the rows asked about. For least squares it is the classical standard error
// times the root of the residual degrees of freedom.
func (f *workingFit) biasScale(e *linearEstimate) float64 {
	var squares float64
	for row, weight := range f.weight {
		if weight > 0 {
			squares += e.shares[row] * e.shares[row] / weight
		}
	}
	asked := where(f.study.askedMass(anyGroup), f.study.outcome)
	if floats.Sum(asked) == 0 {
		asked = f.weight
	}
	mean, spread := moments(f.residuals, asked)
	return math.Sqrt((mean*mean + spread*spread) * floats.Sum(asked) * squares)
}

// robustnessValue solves S·r/√(1−r) = distance for r.
func robustnessValue(distance, scale float64) float64 {
	if distance == 0 {
		return 0
	}
	return 2 / (1 + math.Sqrt(1+4*square(scale/distance)))
}

// strengths measures each covariate by what regressions lose without it: that of the cause on the
// covariates, and that of the outcome on both. Except for the linear estimator they are additive in splines.
func (st *study) strengths(ctx context.Context, dose, weight []float64) ([]Benchmark, error) {
	terms, owners := st.additiveTerms(weight)
	ofCause, err := st.partialShares(ctx, terms, owners, dose, weight)
	if err != nil {
		return nil, err
	}
	ofOutcome, err := st.partialShares(ctx, append(terms, regressor{values: dose}), owners, st.outcome, weight)
	if err != nil {
		return nil, err
	}
	var strengths []Benchmark
	for _, column := range st.question.Covariates {
		cause, varies := ofCause[column]
		if !varies {
			continue
		}
		// Cinelli and Hazlett's bounds for a confounder that is independent of the covariates, with k = 1.
		const most = 0.99
		hidden := min(cause/(1-cause), most)
		outcome := ofOutcome[column] / (1 - ofOutcome[column]) * (1 + hidden) / (1 - hidden)
		strengths = append(strengths, Benchmark{Covariate: column.Name, OfCause: hidden, OfOutcome: min(outcome, most)})
	}
	return strengths, nil
}

// additiveTerms returns regressors, with the covariate that each belongs to.
func (st *study) additiveTerms(weight []float64) (terms []regressor, owners []*table.Column) {
	const splineColumns, rowsPerTerm, mostCurved = 3, 10, 200
	c := st.covariates
	curved := !st.question.Linear && len(c.features) <= mostCurved && st.observations(weight) >= float64(rowsPerTerm*splineColumns*len(c.features))
	for j, feature := range c.features {
		columns := [][]float64{feature}
		if curved && c.origins[j].graded {
			st.freeColumns()
			columns = newSpline(feature, weight, newDistribution(feature, weight).quantileKnots(splineColumns)).columns(feature)
		}
		for _, column := range columns {
			terms, owners = append(terms, regressor{values: column}), append(owners, c.origins[j].column)
		}
	}
	return terms, owners
}

// partialShares returns each covariate's partial R² with the target. Except for the linear estimator,
// that is less what as many idle terms would explain, lest a covariate look strong for its many labels.
func (st *study) partialShares(ctx context.Context, terms []regressor, owners []*table.Column, target, weight []float64) (map[*table.Column]float64, error) {
	target = centred(target, weight)
	absorbed := st.covariates.absorbed
	full, err := st.regress(ctx, terms, absorbed, weight, 0)
	if err != nil {
		return nil, err
	}
	coefficients, residuals := full.solve(target)
	squares := linalg.Dot(product(residuals, weight), residuals) + freePenalty*linalg.Dot(product(target, weight), target)
	spare := st.observations(weight) - linalg.Dot(full.leverages(), st.count)
	shares := map[*table.Column]float64{}
	note := func(column *table.Column, gain float64, size int) {
		kept := squares / (squares + gain)
		if !st.question.Linear {
			kept *= 1 + float64(size)/max(spare, 1)
		}
		shares[column] = min(max(orZero(1-kept), 0), 1-freePenalty)
	}

	inverse := new(linalg.Matrix).GramOfLower(full.whitener)
	for start, end := 0, 0; start < len(owners); start = end {
		for end < len(owners) && owners[end] == owners[start] {
			end++
		}
		note(owners[start], linalg.Dot(coefficients[start:end], solveBlock(inverse, coefficients, start, end)), end-start)
	}
	for k, l := range absorbed {
		without, err := st.regress(ctx, terms, slices.Delete(slices.Clone(absorbed), k, k+1), weight, 0)
		if err != nil {
			return nil, err
		}
		_, residuals := without.solve(target)
		note(l.column, linalg.Dot(product(residuals, weight), residuals)-squares, l.count-1)
	}
	return shares, nil
}
