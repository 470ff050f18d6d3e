// Package stack predicts a target by a blend of learners, each row from a fit to other rows.
//
// The learners are shrunk linear and additive regressions, with a logit or log link where that suits
// the target, and adaptive splines with interactions. Their weights minimise the held-out squared
// error (Breiman 1996; van der Laan, Polley and Hubbard 2007), and boosted trees then take up what the
// blend has left, for as long as the held-out error falls.
package stack

import (
	"context"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/trees"
)

// Data is a target with its inputs. Every value is finite, and there is at least one row.
type Data struct {
	// X[feature][row] is scaled to about unit spread.
	X [][]float64
	Y []float64
	// Weight says how many observations each row is worth.
	Weight []float64
	// Fold numbers each row's fold, from 0 to Folds−1. There are at least two.
	Fold  []int
	Folds int
	// The first Causes features are never shrunk or left out. If Arms is set they are 0/1 indicators of
	// all arms but the first, and each arm gets learners of its own beside the shared ones.
	Causes int
	Arms   bool
	Seed   uint64
}

// model is a fit to all folds but one.
type model interface {
	// predict sets out to the mean at each row of x.
	predict(out []float64, x [][]float64)
}

// Stack holds a fit for each fold, made without that fold's rows.
type Stack struct {
	arms    arms
	link    link
	low     float64
	high    float64
	models  [][]model   // [learner][fold]
	weights [][]float64 // [arm][learner]
	forests []trees.Forest
}

// Fit fits the learners and their blend.
func Fit(ctx context.Context, data Data) (*Stack, error) {
	p := newProblem(data)
	s := &Stack{arms: p.arms, link: p.link, low: slices.Min(p.y), high: slices.Max(p.y)}
	if s.link == identity {
		// An arm's mean may lie beyond all that was seen, though not far.
		margin := (s.high - s.low) / 2
		s.low, s.high = s.low-margin, s.high+margin
	}
	p.features = trees.Bin(p.x, max(16, len(p.y)/16))

	learners := p.learners()
	s.models = make([][]model, len(learners))
	heldOut := make([][]float64, len(learners))
	err := parallel.For(ctx, len(learners), func(l int) error {
		var err error
		s.models[l], err = learners[l](ctx)
		if err != nil {
			return err
		}
		heldOut[l] = make([]float64, len(p.y))
		for fold, fit := range s.models[l] {
			start, end := p.bounds[fold], p.bounds[fold+1]
			s.predictOne(fit, heldOut[l][start:end], window(p.x, start, end))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.weights = p.blend(heldOut)
	s.forests, err = p.boost(ctx, s)
	return s, err
}

// blockRows is how many rows are predicted at a time, so that their features stay in cache.
const blockRows = 512

// Predict returns the mean at each of the rows of x, by the fit that left out the fold.
func (s *Stack) Predict(fold int, x [][]float64, rows int) []float64 {
	out := make([]float64, rows)
	one := make([]float64, min(rows, blockRows))
	for start := 0; start < rows; start += blockRows {
		end := min(start+blockRows, rows)
		s.predictBlock(fold, out[start:end], one[:end-start], window(x, start, end))
	}
	return out
}

func (s *Stack) predictBlock(fold int, out, one []float64, x [][]float64) {
	for l, fits := range s.models {
		used := slices.ContainsFunc(s.weights, func(weights []float64) bool { return weights[l] > 0 })
		if !used {
			continue
		}
		s.predictOne(fits[fold], one, x)
		for row, value := range one {
			out[row] += s.weights[s.arms.of(x, row)][l] * value
		}
	}
	if s.forests == nil {
		return
	}
	for row, mean := range out {
		out[row] = s.link.score(mean)
	}
	s.forests[fold].Add(out, x)
	for row, score := range out {
		out[row] = s.link.mean(score)
	}
}

func (s *Stack) predictOne(fit model, out []float64, x [][]float64) {
	fit.predict(out, x)
	for row, value := range out {
		out[row] = min(max(value, s.low), s.high)
	}
}

// arms is the number of leading features that indicate arms.
type arms int

func (a arms) of(x [][]float64, row int) int {
	for j := range int(a) {
		if x[j][row] != 0 {
			return j + 1
		}
	}
	return 0
}

func window(x [][]float64, start, end int) [][]float64 {
	part := make([][]float64, len(x))
	for j, values := range x {
		part[j] = values[start:end]
	}
	return part
}

func pickRows(x [][]float64, rows []int) [][]float64 {
	part := make([][]float64, len(x))
	for j, values := range x {
		part[j] = linalg.Pick(values, rows)
	}
	return part
}
