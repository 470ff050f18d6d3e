package estimate

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// linearEstimate is an estimate with the parts of its error.
type linearEstimate struct {
	value float64
	// shares weigh the rows' residuals.
	shares []float64
	// population holds each row's term from its being one of those averaged over.
	population []float64
	// open holds the errors that coefficients one prior deviation in size would leave, and unmet the
	// squared weight that no label's rows could supply.
	open  []float64
	unmet float64
	// gap is a richer model's estimate less this one, and gapTerms holds the rows' terms in its error.
	gap      float64
	gapTerms []float64
	// loadings multiply the coefficients of a front door's first regression.
	loadings []float64
}

// combine returns a·x + b·y.
func combine(a float64, x *linearEstimate, b float64, y *linearEstimate) *linearEstimate {
	sum := func(u, v []float64) []float64 {
		result := make([]float64, len(u))
		linalg.AddScaled(result, u, a)
		linalg.AddScaled(result, v, b)
		return result
	}
	return &linearEstimate{
		value: a*x.value + b*y.value, shares: sum(x.shares, y.shares), population: sum(x.population, y.population),
		open: sum(x.open, y.open), unmet: a*a*x.unmet + b*b*y.unmet, loadings: sum(x.loadings, y.loadings),
		gap: a*x.gap + b*y.gap, gapTerms: sum(x.gapTerms, y.gapTerms),
	}
}

// variance is that of an estimate, with the degrees of freedom of its own estimate.
type variance struct{ value, df float64 }

// plus adds an independent part (Satterthwaite 1946).
func (v variance) plus(other variance) variance {
	sum := v.value + other.value
	if sum == 0 {
		return v
	}
	return variance{sum, 1 / (square(v.value/sum)/v.df + square(other.value/sum)/other.df)}
}

func (v variance) around(estimate float64) Interval {
	return NewInterval(estimate, math.Sqrt(v.value), v.df)
}

// mostLeverage is that beyond which a residual says nothing of its own noise.
const mostLeverage = 0.99

var errNoRowsLeft = errors.New("the cause and the covariates fit every row exactly, which leaves none to measure the noise: adjust for fewer columns")

// influence holds the independent terms of an estimate's error.
type influence struct {
	// terms has an entry per row or cluster, for copies equal observations.
	terms, copies []float64
	// unseen is the variance from the rows whose residuals cannot show it.
	unseen float64
	// designDF is the degrees of freedom if the noise is normal and of one size.
	designDF float64
}

// variance is the sum of the squared influence values. A variance that rests on few large terms,
// as with a rare outcome or few clusters, gets few degrees of freedom.
func (f *workingFit) variance(e *linearEstimate) variance {
	in := f.influence(e)
	var squares, fourths, units float64
	for i, term := range in.terms {
		own := square(term/f.study.spread) / in.copies[i]
		squares += own
		fourths += own * own / in.copies[i]
		units += in.copies[i] * oneIf(term != 0)
	}
	v := variance{squares*f.study.spread*f.study.spread + in.unseen, in.designDF}
	scatter := fourths - squares*squares/units
	if !f.study.question.Linear && scatter > 0 {
		v.df = min(v.df, 2*squares*squares/scatter)
	}
	v.df = max(v.df, 1)
	v.value += f.shapeDoubt(e)
	undetermined := f.undetermined(e)
	if undetermined > 1e-6*v.value {
		v = v.plus(variance{undetermined, asNormal})
	}
	return v
}

// shapeDoubt allows for the shape of a dose's effect being too plain. The squared gap to a richer
// shape, less its own variance, estimates the squared bias if that shape is right, which is given even odds.
func (f *workingFit) shapeDoubt(e *linearEstimate) float64 {
	if len(e.gapTerms) == 0 {
		return 0
	}
	return max(e.gap*e.gap-f.study.sumOfSquares(e.gapTerms, f.study.units), 0) / 2
}

// undetermined is the variance from what the data leave to the priors.
func (f *workingFit) undetermined(e *linearEstimate) float64 {
	return floats.Dot(e.open, e.open) + e.unmet*square(widePrior*f.study.spread)
}

func (f *workingFit) influence(e *linearEstimate) influence {
	switch {
	case f.study.question.Linear:
		return f.textbookInfluence(e)
	case f.study.units != nil:
		return f.clusterInfluence(e)
	}
	return f.rowInfluence(e)
}

// textbookInfluence gives the HC1 variance, or with clusters CR1, as Stata and statsmodels do.
func (f *workingFit) textbookInfluence(e *linearEstimate) influence {
	st := f.study
	rows := st.observations(f.weight)
	spare := rows - math.Round(f.parameters)
	in := influence{terms: f.rowTerms(e), copies: st.count, designDF: spare}
	inflation := rows / spare
	if st.units != nil {
		clusters := float64(floats.Count(func(weight float64) bool { return weight > 0 }, st.units.sums(f.weight)))
		in = influence{terms: st.units.sums(in.terms), copies: constant(st.units.count, 1), designDF: clusters - 1}
		inflation = clusters / (clusters - 1) * (rows - 1) / spare
	}
	floats.Scale(math.Sqrt(inflation), in.terms)
	return in
}

func (f *workingFit) rowTerms(e *linearEstimate) []float64 {
	terms := product(e.shares, f.residuals)
	floats.Add(terms, e.population)
	return terms
}

// rowInfluence widens each residual by what its own row took out of it (HC2: MacKinnon and White 1985).
func (f *workingFit) rowInfluence(e *linearEstimate) influence {
	in := influence{terms: make([]float64, len(e.shares)), copies: f.study.count}
	var tally designTally
	for row, share := range e.shares {
		in.terms[row] = e.population[row] + tally.add(share*f.residuals[row], share*share/in.copies[row], f.leverage[row], in.copies[row])
	}
	in.unseen, in.designDF = tally.result(f)
	return in
}

// clusterInfluence widens each cluster's sum by its leverage in the direction of its shares, which is
// Bell and McCaffrey's (2002) correction where that direction is an eigenvector, as in a cluster trial.
func (f *workingFit) clusterInfluence(e *linearEstimate) influence {
	units := f.study.units
	in := influence{terms: units.sums(e.population), copies: constant(units.count, 1)}
	// Labels within the clusters take nothing from the clusters' sums.
	var crossing []int
	var sums [][]float64
	for k, set := range f.sets {
		if !set.within(units) {
			crossing, sums = append(crossing, k), append(sums, make([]float64, set.count))
		}
	}
	var tally designTally
	for unit, rows := range units.members() {
		var sum, size, norm float64
		for _, row := range rows {
			if f.weight[row] > 0 {
				own := square(e.shares[row])
				sum, size, norm = sum+e.shares[row]*f.residuals[row], size+own/f.study.count[row], norm+own/f.weight[row]
			}
		}
		if norm == 0 {
			continue
		}
		explained := f.explained(rows, e.shares)
		for i, k := range crossing {
			explained += f.explainedByLabels(k, rows, e.shares, sums[i])
		}
		in.terms[unit] += tally.add(sum, size, explained/norm, 1)
	}
	in.unseen, in.designDF = tally.result(f)
	in.designDF = min(in.designDF, float64(units.count-1))
	return in
}

// explainedByLabels is explained for one set of labels. sums is all zero before and after.
func (f *workingFit) explainedByLabels(set int, rows []int, shares, sums []float64) (explained float64) {
	of := f.sets[set].of
	for _, row := range rows {
		sums[of[row]] += shares[row]
	}
	for _, row := range rows {
		if sums[of[row]] != 0 {
			explained += sums[of[row]] * sums[of[row]] / f.totals[set][of[row]]
			sums[of[row]] = 0
		}
	}
	return explained
}

// designTally gathers Satterthwaite's degrees of freedom from the sizes of the independent terms.
type designTally struct{ seen, squares, unseen float64 }

// add takes a weighted sum of residuals and the sum of its squared weights, and returns the former widened.
func (t *designTally) add(sum, size, leverage, copies float64) float64 {
	if leverage > mostLeverage {
		t.unseen += size
		return 0
	}
	t.seen += size
	t.squares += size * size / (copies * (1 - leverage))
	return sum / math.Sqrt(1-leverage)
}

func (t *designTally) result(f *workingFit) (unseen, df float64) {
	spare := f.study.observations(f.weight) - f.parameters
	if t.squares == 0 {
		return t.unseen * f.noise, spare
	}
	return t.unseen * f.noise, min(square(t.seen+t.unseen)/t.squares, spare)
}
