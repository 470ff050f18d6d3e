package stack

import (
	"context"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/trees"
)

// problem is Data with its rows sorted by fold.
type problem struct {
	x         [][]float64
	y, weight []float64
	// Fold k has the rows from bounds[k] up to bounds[k+1].
	bounds   []int
	causes   int
	arms     arms
	link     link
	features []trees.Feature
	seed     uint64
}

// learner returns a model per fold.
type learner func(context.Context) ([]model, error)

func newProblem(data Data) *problem {
	p := &problem{causes: data.Causes, seed: data.Seed, bounds: []int{0}, link: logit}
	if data.Arms {
		p.arms = arms(data.Causes)
	}
	var order []int
	for fold := range data.Folds {
		for row, own := range data.Fold {
			if own == fold {
				order = append(order, row)
			}
		}
		p.bounds = append(p.bounds, len(order))
	}
	p.x, p.y, p.weight = pickRows(data.X, order), linalg.Pick(data.Y, order), linalg.Pick(data.Weight, order)
	if slices.ContainsFunc(p.y, func(y float64) bool { return y != 0 && y != 1 }) {
		p.link = identity
	}
	return p
}

func (p *problem) folds() int { return len(p.bounds) - 1 }

// trainingRows returns the rows outside a fold.
func (p *problem) trainingRows(fold int) []int {
	return slices.Delete(linalg.Sequence(len(p.y)), p.bounds[fold], p.bounds[fold+1])
}

// learners lists the learners that suit the problem, the plainest first.
func (p *problem) learners() []learner {
	links := []link{p.link}
	if p.link == identity && p.mostlyPositive() {
		links = append(links, logarithm)
	}
	var learners []learner
	for _, link := range links {
		learners = append(learners, func(ctx context.Context) ([]model, error) { return p.ridge(ctx, p.linearBasis(), link) })
	}
	if len(p.x) == 0 {
		return learners
	}
	learners = append(learners, func(ctx context.Context) ([]model, error) { return p.ridge(ctx, p.smoothBasis(), p.link) }, p.splines)
	parts := p.byArm()
	if parts == nil {
		return learners
	}
	for _, link := range links {
		learners = append(learners, func(ctx context.Context) ([]model, error) { return p.ridgeByArm(ctx, parts, link) })
	}
	return learners
}

// mostlyPositive reports whether only noise can have taken the target below zero.
func (p *problem) mostlyPositive() bool {
	var above, below float64
	for row, y := range p.y {
		above += p.weight[row] * max(y, 0)
		below += p.weight[row] * max(-y, 0)
	}
	return below < above/10
}

// byArm returns a problem per arm, or nil if there are no arms or one is too small to stand alone.
func (p *problem) byArm() []*problem {
	const fewestRows = 30
	if p.arms == 0 || len(p.x) == p.causes {
		return nil
	}
	parts := make([]*problem, p.arms+1)
	for arm := range parts {
		part := &problem{bounds: []int{0}, link: p.link}
		var rows []int
		for fold := range p.folds() {
			for row := p.bounds[fold]; row < p.bounds[fold+1]; row++ {
				if p.arms.of(p.x, row) == arm {
					rows = append(rows, row)
				}
			}
			part.bounds = append(part.bounds, len(rows))
		}
		if len(rows) < fewestRows {
			return nil
		}
		part.x, part.y, part.weight = pickRows(p.x[p.causes:], rows), linalg.Pick(p.y, rows), linalg.Pick(p.weight, rows)
		parts[arm] = part
	}
	return parts
}

// armModels has a model for each arm, on the features that follow the arms' indicators.
type armModels []model

func (p *problem) ridgeByArm(ctx context.Context, parts []*problem, link link) ([]model, error) {
	joined := make([]model, p.folds())
	fits := make([][]model, len(parts))
	for arm, part := range parts {
		own := link
		if link == logarithm && !part.mostlyPositive() {
			own = identity
		}
		var err error
		fits[arm], err = part.ridge(ctx, part.linearBasis(), own)
		if err != nil {
			return nil, err
		}
	}
	for fold := range joined {
		var models armModels
		for _, fit := range fits {
			models = append(models, fit[fold])
		}
		joined[fold] = models
	}
	return joined, nil
}

func (m armModels) predict(out []float64, x [][]float64) {
	indicators := arms(len(m) - 1)
	own := make([]float64, len(out))
	for arm, fit := range m {
		fit.predict(own, x[indicators:])
		for row, value := range own {
			if indicators.of(x, row) == arm {
				out[row] = value
			}
		}
	}
}
