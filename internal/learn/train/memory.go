package train

import (
	"context"
	"fmt"
	"runtime"

	"github.com/etio/etio/internal/base/usage"
)

// vectorBytes returns the size of the weights, their moments and averages, and the gradients.
func vectorBytes(recipe *Recipe, weights int) float64 {
	const besideShards = 6
	return 4 * float64(weights) * float64(besideShards+min(recipe.Shards, recipe.Batch))
}

// refill prepares examples. The first time it weighs them, and refuses a pool that would not fit.
func (r *run[E]) refill(ctx context.Context) error {
	if r.weighed {
		_, err := r.pool.refill(ctx, r.Step)
		return err
	}
	r.weighed = true
	before := liveBytes()
	prepared, err := r.pool.refill(ctx, r.Step)
	if err != nil {
		return err
	}
	drawn := float64(r.recipe.Steps-r.Step) * float64(r.recipe.Batch)
	held := min(float64(len(r.pool.ring)), drawn) + float64(r.recipe.Validation.Examples)
	need := before + held*(liveBytes()-before)/float64(prepared)
	return usage.CheckMemory(fmt.Sprintf("training with %.0f examples at hand", held), need, "lower pool.size, validation.examples or the size of the tables")
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only unlinks what a sync.Pool holds
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
