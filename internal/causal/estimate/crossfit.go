package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/internal/num/stack"
)

// The learners see at most this much of a table. Every row and feature still enters the final regression.
const (
	mostLearnedRows     = 100_000
	mostLearnedCells    = 3_000_000
	mostLearnedFeatures = 200
)

// inputs are what a target is predicted from: columns that code the cause, if any, then features.
type inputs struct {
	cause, features [][]float64
	// arms says that the cause's columns are indicators.
	arms bool
}

func (in inputs) columns() [][]float64 { return slices.Concat(in.cause, in.features) }

// crossFit predicts each row by learners that did not see its fold (Chernozhukov et al. 2018).
type crossFit struct {
	sample   *sample
	stack    *stack.Stack
	features [][]float64
}

// crossFit learns the target from the rows of some weight.
func (s *sample) crossFit(ctx context.Context, in inputs, target, weight []float64) (*crossFit, error) {
	s.freeColumns()
	in.features = strongest(in.features, target, weight)
	rows := s.thinned(weight, min(mostLearnedRows, mostLearnedCells/(len(in.features)+1)))
	data := stack.Data{
		X: pickRows(in.columns(), rows), Y: linalg.Pick(target, rows), Weight: linalg.Pick(weight, rows),
		Fold: linalg.Pick(s.fold, rows), Folds: s.folds, Causes: len(in.cause), Arms: in.arms, Seed: s.seed,
	}
	floats.Scale(s.effectiveRows(weight)/floats.Sum(weight), data.Weight)
	fitted, err := stack.Fit(ctx, data)
	return &crossFit{s, fitted, in.features}, err
}

// thinned returns about most of the rows that have weight, or all if there are no more.
func (s *sample) thinned(weight []float64, most int) []int {
	rows := slices.DeleteFunc(linalg.Sequence(s.rows()), func(row int) bool { return weight[row] == 0 })
	rng, share := seeds.Stream(s.seed, 1), float64(most)/float64(len(rows))
	return slices.DeleteFunc(rows, func(int) bool { return rng.Float64() >= share })
}

// strongest returns the features that correlate most with the target, if there are too many to learn from.
func strongest(features [][]float64, target, weight []float64) [][]float64 {
	if len(features) <= mostLearnedFeatures {
		return features
	}
	deviations := product(centred(target, weight), weight)
	strengths := each(len(features), func(j int) float64 { return math.Abs(linalg.Dot(features[j], deviations)) })
	order := linalg.Sequence(len(features))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
	return linalg.Pick(features, order[:mostLearnedFeatures])
}

func pickRows(columns [][]float64, rows []int) [][]float64 {
	picked := make([][]float64, len(columns))
	for j, column := range columns {
		picked[j] = linalg.Pick(column, rows)
	}
	return picked
}

// predict returns each row's held-out prediction, given the cause's columns.
func (c *crossFit) predict(ctx context.Context, cause [][]float64) ([]float64, error) {
	const batch = 4096
	columns, means := slices.Concat(cause, c.features), make([]float64, c.sample.rows())
	err := parallel.For(ctx, (len(means)+batch-1)/batch, func(b int) error {
		byFold := make([][]int, c.sample.folds)
		for row := b * batch; row < min((b+1)*batch, len(means)); row++ {
			byFold[c.sample.fold[row]] = append(byFold[c.sample.fold[row]], row)
		}
		for fold, rows := range byFold {
			for i, mean := range c.stack.Predict(fold, pickRows(columns, rows), len(rows)) {
				means[rows[i]] = mean
			}
		}
		return nil
	})
	return means, err
}

// predictByAll returns every fold's prediction of every row.
func (c *crossFit) predictByAll(ctx context.Context, cause [][]float64) ([][]float64, error) {
	columns, means := slices.Concat(cause, c.features), make([][]float64, c.sample.folds)
	err := parallel.For(ctx, len(means), func(fold int) error {
		means[fold] = c.stack.Predict(fold, columns, c.sample.rows())
		return nil
	})
	return means, err
}

// foldNoise returns the part of each row's prediction by which its fold's fit differs from the others'
// in what the regression spans. Without it a linear learner's offset vanishes in the final regression,
// which is then least squares itself, whatever the folds. With many rows a term it is too small to matter.
func (c *crossFit) foldNoise(ctx context.Context, cause [][]float64, linear *regression) ([]float64, error) {
	const rowsPerTerm = 500
	noise := make([]float64, c.sample.rows())
	if len(noise) > rowsPerTerm*(len(linear.regressors)+1) {
		return noise, nil
	}
	means, err := c.predictByAll(ctx, cause)
	if err != nil {
		return nil, err
	}
	average := averageOf(means)
	for fold, own := range means {
		floats.Sub(own, average)
		_, beyond := linear.solve(own)
		for row := range noise {
			if c.sample.fold[row] == fold {
				noise[row] = own[row] - beyond[row]
			}
		}
	}
	return noise, nil
}

func averageOf(columns [][]float64) []float64 {
	average := make([]float64, len(columns[0]))
	for _, column := range columns {
		linalg.AddScaled(average, column, 1/float64(len(columns)))
	}
	return average
}

// learned is a target's cross-fit beside absorbed labels.
type learned struct {
	*crossFit
	// linear regresses on the inputs and the labels.
	linear *regression
	// heldOut is each row's prediction without its labels' effects, and without noise, the fold noise.
	heldOut, noise []float64
}

// learn fits a target that may have gaps. The labels' effects are taken out of it first, unshrunk:
// beside a linear fit and then, if the learners found more than that, beside theirs.
func (s *sample) learn(ctx context.Context, in inputs, c *covariates, target, weight []float64) (*learned, error) {
	_, spread := moments(target, weight)
	target = each(len(target), func(row int) float64 { return orZero(target[row]) })
	regressors := c.linearTerms(c.mostFree(s, weight), spread)
	for _, column := range in.cause {
		regressors = append(regressors, regressor{column, widePrior * spread})
	}
	linear, err := s.regress(ctx, regressors, c.absorbed, weight, spread*spread/2)
	if err != nil {
		return nil, err
	}
	l := &learned{linear: linear}
	if len(c.absorbed) == 0 {
		return l, l.fit(ctx, s, in, target)
	}

	coefficients, residuals := linear.solve(target)
	within := slices.Clone(residuals)
	for j, r := range regressors {
		linalg.AddScaled(within, r.values, coefficients[j])
	}
	if err := l.fit(ctx, s, in, within); err != nil {
		return nil, err
	}
	within = difference(target, l.heldOut)
	linear.absorb(within)
	_, before := moments(residuals, weight)
	_, after := moments(within, weight)
	if after >= 0.99*before {
		return l, nil
	}
	floats.Add(within, l.heldOut)
	return l, l.fit(ctx, s, in, within)
}

func (l *learned) fit(ctx context.Context, s *sample, in inputs, target []float64) error {
	var err error
	l.crossFit, err = s.crossFit(ctx, in, target, l.linear.weight)
	if err != nil {
		return err
	}
	l.noise, err = l.foldNoise(ctx, in.cause, l.linear)
	if err != nil {
		return err
	}
	l.heldOut, err = l.at(ctx, in.cause)
	return err
}

// at returns each row's prediction at other columns of the cause.
func (l *learned) at(ctx context.Context, cause [][]float64) ([]float64, error) {
	means, err := l.predict(ctx, cause)
	floats.Sub(means, l.noise)
	return means, err
}

// residuals returns the target less its held-out prediction and the linear fit to what that leaves.
func (l *learned) residuals(target []float64) []float64 {
	_, residuals := l.linear.solve(each(len(target), func(row int) float64 { return orZero(target[row] - l.heldOut[row]) }))
	return residuals
}

// linearResiduals returns the target less its linear fit.
func (l *learned) linearResiduals(target []float64) []float64 {
	_, residuals := l.linear.solve(centred(target, l.linear.weight))
	return residuals
}

// chance returns each row's held-out probability that a target of 0 and 1 is 1.
func (s *sample) chance(ctx context.Context, in inputs, absorbed []*labels, target []float64) ([]float64, error) {
	in.features = slices.Concat(in.features, s.labelOdds(absorbed, target))
	fit, err := s.crossFit(ctx, in, target, s.mass)
	if err != nil {
		return nil, err
	}
	return fit.predict(ctx, in.cause)
}

// labelOdds returns a feature for each set of labels whose rates of a target of 0 and 1 differ: the
// log odds in the row's label, from the other folds. Unshrunk, a small label would give a chance of 0
// or 1, so it is drawn toward the overall rate by a beta prior fitted by moments (Kleinman 1973).
func (s *sample) labelOdds(absorbed []*labels, target []float64) [][]float64 {
	rate, _ := moments(target, s.mass)
	var features [][]float64
	for _, l := range absorbed {
		sizes, hits := l.sums(s.mass), l.sums(product(target, s.mass))
		var between float64
		for label, size := range sizes {
			between += square(hits[label]-rate*size) / size
		}
		total := floats.Sum(sizes)
		correlation := (between/(rate*(1-rate)) - float64(l.count-1)) / (total - floats.Dot(sizes, sizes)/total - float64(l.count-1))
		if !(correlation > 0) {
			continue
		}
		prior := max(1/correlation-1, 0.1)
		ownSizes, ownHits := make([]float64, l.count*s.folds), make([]float64, l.count*s.folds)
		for row, label := range l.of {
			ownSizes[label*s.folds+s.fold[row]] += s.mass[row]
			ownHits[label*s.folds+s.fold[row]] += s.mass[row] * target[row]
		}
		features = append(features, centred(each(s.rows(), func(row int) float64 {
			label, own := l.of[row], l.of[row]*s.folds+s.fold[row]
			size, hit := sizes[label]-ownSizes[own], hits[label]-ownHits[own]
			return math.Log((hit + prior*rate) / (size - hit + prior*(1-rate)))
		}), s.mass))
	}
	return features
}
