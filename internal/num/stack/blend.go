package stack

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/internal/num/trees"
)

// blend returns each arm's weights for the learners, given their held-out predictions. The arms share
// one set unless their own are clearly better, since differences between them pass for effects.
func (p *problem) blend(heldOut [][]float64) [][]float64 {
	count := len(heldOut)
	pooled, byArm := linalg.New(count, count), make([]*linalg.Matrix, p.arms+1)
	for arm := range byArm {
		byArm[arm] = linalg.New(count, count)
	}
	misses := make([]float64, count)
	for row, y := range p.y {
		for l := range misses {
			misses[l] = heldOut[l][row] - y
		}
		products := byArm[p.arms.of(p.x, row)]
		for l, miss := range misses {
			linalg.AddScaled(products.Row(l), misses, p.weight[row]*miss)
		}
	}
	own, ownLoss := make([][]float64, len(byArm)), 0.0
	for arm, products := range byArm {
		floats.Add(pooled.Data, products.Data)
		own[arm] = leastOnSimplex(products)
		ownLoss += linalg.Dot(own[arm], products.Times(own[arm]))
	}
	shared := leastOnSimplex(pooled)
	sharedLoss := linalg.Dot(shared, pooled.Times(shared))
	akaike := 2 * float64(int(p.arms)*(count-1)) * sharedLoss / floats.Sum(p.weight)
	if sharedLoss-ownLoss <= akaike {
		for arm := range own {
			own[arm] = shared
		}
	}
	return own
}

// leastOnSimplex minimises wᵀ·m·w over weights of at least zero that sum to one, by moving weight
// between two of them at a time.
func leastOnSimplex(m *linalg.Matrix) []float64 {
	const sweeps = 30
	weights := make([]float64, m.Rows)
	weights[0] = 1
	for range sweeps {
		for i := range weights {
			for j := range i {
				curvature := m.Row(i)[i] + m.Row(j)[j] - 2*m.Row(i)[j]
				if curvature <= 1e-12*m.Row(j)[j] {
					continue
				}
				move := (linalg.Dot(m.Row(j), weights) - linalg.Dot(m.Row(i), weights)) / curvature
				move = min(max(move, -weights[i]), weights[j])
				weights[i] += move
				weights[j] -= move
			}
		}
	}
	return weights
}

// boosting is the growth of one fold's forest.
type boosting struct {
	*trees.Booster
	scores []float64
	slopes []trees.Slope
}

// boost grows each fold's trees from the blend, in step, and keeps as many as give the least held-out
// loss. It returns nil if they gain no more than chance would give.
func (p *problem) boost(ctx context.Context, blended *Stack) ([]trees.Forest, error) {
	const stride, mostTrees = 4, 400
	if len(p.x) == 0 {
		return nil, nil
	}
	folds, losses := make([]boosting, p.folds()), make([]float64, p.folds())
	err := parallel.For(ctx, len(folds), func(fold int) error {
		folds[fold] = p.startBoosting(fold, blended)
		losses[fold] = p.heldOutLoss(fold, folds[fold].scores)
		return nil
	})
	first := floats.Sum(losses)
	best, kept := first, 0
	for grown := stride; err == nil && grown <= mostTrees && grown <= kept+kept/4+2*stride; grown += stride {
		err = parallel.For(ctx, len(folds), func(fold int) error {
			p.growTrees(fold, folds[fold], stride)
			losses[fold] = p.heldOutLoss(fold, folds[fold].scores)
			return nil
		})
		if floats.Sum(losses) < best {
			best, kept = floats.Sum(losses), grown
		}
	}
	if err != nil || first-best <= 2*first/floats.Sum(p.weight) {
		return nil, err
	}
	forests := make([]trees.Forest, len(folds))
	for fold := range forests {
		forests[fold] = folds[fold].Forest[:kept]
	}
	return forests, nil
}

func (p *problem) startBoosting(fold int, blended *Stack) boosting {
	var rows []int32
	for _, row := range p.trainingRows(fold) {
		rows = append(rows, int32(row))
	}
	scores := blended.Predict(fold, p.x, len(p.y))
	for row, mean := range scores {
		scores[row] = p.link.score(mean)
	}
	return boosting{trees.NewBooster(p.features, rows, seeds.Stream(p.seed, fold)), scores, make([]trees.Slope, len(p.y))}
}

func (p *problem) growTrees(fold int, b boosting, count int) {
	for range count {
		var curvature float64
		for row, y := range p.y {
			weight, residual := p.link.linearise(y, b.scores[row])
			weight *= p.weight[row]
			b.slopes[row] = trees.Slope{Descent: weight * residual, Curvature: weight}
			curvature += weight
		}
		b.Grow(b.scores, b.slopes, math.Max(curvature/floats.Sum(p.weight), 0.1))
	}
	start, end := p.bounds[fold], p.bounds[fold+1]
	b.Forest[len(b.Forest)-count:].Add(b.scores[start:end], window(p.x, start, end))
}

func (p *problem) heldOutLoss(fold int, scores []float64) float64 {
	var sum float64
	for row := p.bounds[fold]; row < p.bounds[fold+1]; row++ {
		sum += p.weight[row] * p.link.loss(p.y[row], scores[row])
	}
	return sum
}
