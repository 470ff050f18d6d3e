package stack

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
)

// ridgeModel predicts shift + scale · link.mean(terms · coefficients).
type ridgeModel struct {
	basis        *basis
	link         link
	shift, scale float64
	coefficients []float64
}

func (m *ridgeModel) predict(out []float64, x [][]float64) {
	terms := make([]float64, m.basis.size)
	for row := range out {
		m.basis.expand(terms, x, row)
		out[row] = m.shift + m.scale*m.link.mean(linalg.Dot(terms, m.coefficients))
	}
}

// ridgeFit is a regression under way, on a target in units of its own size.
type ridgeFit struct {
	*problem
	ridgeModel
	target  []float64
	terms   *linalg.Matrix // with a spare column for the working target
	block   linalg.Matrix
	scratch workspace
}

// ridge regresses the target on the basis, with prior variances that each fold learns for itself.
// With a link, the fit to all rows gives the point at which the loss is linearised, and each fold
// takes one Newton step from there (Rad and Maleki 2020).
func (p *problem) ridge(ctx context.Context, b *basis, link link) ([]model, error) {
	f := &ridgeFit{problem: p, ridgeModel: ridgeModel{basis: b, link: link, scale: 1}}
	mean, deviation := stat.PopMeanStdDev(p.y, p.weight)
	switch link {
	case logarithm:
		f.scale = mean
	case identity:
		f.shift = mean
		if deviation > 0 {
			f.scale = deviation
		}
	}
	for _, y := range p.y {
		f.target = append(f.target, (y-f.shift)/f.scale)
	}
	f.terms = linalg.New(len(p.y), b.size+1)
	for row := range p.y {
		b.expand(f.terms.Row(row), p.x, row)
	}

	scores, err := f.converge(ctx)
	if err != nil {
		return nil, err
	}
	grams := make([]*linalg.Matrix, p.folds())
	for fold := range grams {
		grams[fold] = f.gram(scores, p.bounds[fold], p.bounds[fold+1])
	}
	models := make([]model, p.folds())
	var training linalg.Matrix
	for fold := range models {
		training.Reset(b.size+1, b.size+1)
		for other, gram := range grams {
			if other != fold {
				floats.Add(training.Data, gram.Data)
			}
		}
		observations := floats.Sum(p.weight) - floats.Sum(p.weight[p.bounds[fold]:p.bounds[fold+1]])
		fit := f.ridgeModel
		fit.coefficients = newShrinkage(b, link, &f.scratch).fit(&training, observations, 5)
		models[fold] = &fit
	}
	return models, ctx.Err()
}

// converge returns the scores of the fit to all rows, by Newton steps that are halved until they help.
func (f *ridgeFit) converge(ctx context.Context) ([]float64, error) {
	const mostSteps, mostHalvings, tolerance = 10, 6, 3e-3
	link, scores := f.ridgeModel.link, make([]float64, len(f.y))
	if link == identity {
		return scores, nil
	}
	floats.AddConst(link.score(stat.Mean(f.target, f.weight)), scores)
	prior, loss := newShrinkage(f.basis, link, &f.scratch), f.loss(scores)
	for range mostSteps {
		coefficients := prior.fit(f.gram(scores, 0, len(scores)), floats.Sum(f.weight), 1)
		next := f.terms.Times(append(coefficients, 0))
		nextLoss := f.loss(next)
		for halvings := 0; nextLoss > loss*(1+10*tolerance) && halvings < mostHalvings; halvings++ {
			floats.Add(next, scores)
			floats.Scale(0.5, next)
			nextLoss = f.loss(next)
		}
		settled := math.Abs(nextLoss-loss) <= tolerance*loss
		scores, loss = next, nextLoss
		if settled || ctx.Err() != nil {
			break
		}
	}
	return scores, ctx.Err()
}

func (f *ridgeFit) loss(scores []float64) float64 {
	var sum float64
	for row, score := range scores {
		sum += f.weight[row] * f.ridgeModel.link.loss(f.target[row], score)
	}
	return sum
}

// gram returns the weighted inner products of the terms and the working target, over a run of rows.
func (f *ridgeFit) gram(scores []float64, start, end int) *linalg.Matrix {
	const rows = 128
	size := f.basis.size
	gram := linalg.New(size+1, size+1)
	for ; start < end; start += rows {
		f.block.Reset(min(rows, end-start), size+1)
		for i := range f.block.Rows {
			row := start + i
			weight, residual := f.ridgeModel.link.linearise(f.target[row], scores[row])
			root := math.Sqrt(weight * f.weight[row])
			linalg.AddScaled(f.block.Row(i), f.terms.Row(row), root)
			f.block.Row(i)[size] = root * (scores[row] + residual)
		}
		gram.AddGram(&f.block, 1)
	}
	return gram.Mirror()
}

// Logistic fits a shrunk logistic regression to a target of 0 and 1, without folds, and returns its
// chances at the rows of at. There is at least one feature.
func Logistic(ctx context.Context, x [][]float64, y, weight []float64, at [][]float64) ([]float64, error) {
	// The one fold is empty, so that its model is fitted to all the rows, which lie in the next.
	p := &problem{x: x, y: y, weight: weight, bounds: []int{0, 0, len(y)}, link: logit}
	models, err := p.ridge(ctx, p.linearBasis(), logit)
	if err != nil {
		return nil, err
	}
	chances := make([]float64, len(at[0]))
	models[0].predict(chances, at)
	return chances, nil
}
