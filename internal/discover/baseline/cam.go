package baseline

import (
	"context"
	"math"

	"github.com/etio/etio/internal/num/linalg"
)

// cam (Bühlmann, Peters and Ernest 2014) assumes that each variable is a sum of nonlinear functions
// of its parents and Gaussian noise. It adds the edge that raises the likelihood most until none
// can be added, and then prunes.
func cam(ctx context.Context, p problem) ([][]int, error) {
	model, size := newAdditive(p), len(p.columns)
	candidates, err := model.neighbours(ctx, allowedParents(p.allowed))
	if err != nil {
		return nil, err
	}
	parents, gains, built, scratch := make([][]int, size), make([][]float64, size), noPaths(size), new(linalg.Matrix)
	rescore := func(child int) {
		now, _ := model.unexplained(scratch, child, parents[child])
		gains[child] = make([]float64, len(candidates[child]))
		for i, candidate := range candidates[child] {
			if !built[child][candidate] {
				then, _ := model.unexplained(scratch, child, append(parents[child], candidate))
				gains[child][i] = math.Log(now / then)
			}
		}
	}
	for child := range size {
		rescore(child)
	}
	for ctx.Err() == nil {
		child, place, best := -1, 0, math.Inf(-1)
		for to := range size {
			for i, from := range candidates[to] {
				if !built[to][from] && gains[to][i] > best {
					child, place, best = to, i, gains[to][i]
				}
			}
		}
		if child < 0 {
			return model.prune(ctx, parents)
		}
		parent := candidates[child][place]
		parents[child], candidates[child] = append(parents[child], parent), without(candidates[child], place)
		built.add(parent, child)
		rescore(child)
	}
	return nil, ctx.Err()
}
