package train

import (
	"context"
	"fmt"

	"github.com/etio/etio/internal/base/usage"
)

// current returns the weights that validation judges: the average, if the recipe keeps one.
func (r *run[E]) current() []float32 {
	if r.average != nil && r.Updates > 0 {
		return r.average
	}
	return r.params.Data
}

// chosenWeights returns the weights for the output, and their step. Early stopping keeps the best.
func (r *run[E]) chosenWeights() ([]float32, int) {
	if r.best != nil && r.BestStep > 0 {
		return r.best, r.BestStep
	}
	return r.current(), r.Step
}

// finalWeights is chosenWeights once the last step has been judged too. That verdict stays out of
// the state, which a longer run may take up.
func (r *run[E]) finalWeights(ctx context.Context) (weights []float32, step int, loss float64, err error) {
	if loss = r.ValidationLoss; r.ValidatedStep != r.Step {
		loss, err = r.heldOutLoss(ctx)
	}
	if r.best != nil && r.BestStep > 0 && (err != nil || r.BestLoss <= loss) {
		return r.best, r.BestStep, r.BestLoss, err
	}
	return r.current(), r.Step, loss, err
}

func (r *run[E]) validate(ctx context.Context) error {
	loss, err := r.heldOutLoss(ctx)
	if err != nil {
		return err
	}
	r.ValidatedStep, r.ValidationLoss = r.Step, loss
	if r.BestStep > 0 && loss >= r.BestLoss {
		r.Stale++
		return nil
	}
	r.BestStep, r.BestLoss, r.Stale = r.Step, loss, 0
	copy(r.best, r.current())
	return nil
}

func (r *run[E]) heldOutLoss(ctx context.Context) (float64, error) {
	if r.heldOut == nil {
		if err := r.prepareHeldOut(ctx); err != nil {
			return 0, err
		}
	}
	loss := make([]float32, 1)
	err := r.meanwhile(func() error {
		loss[0] = float32(r.crew.run(r.heldOut, r.pool.owns, r.current(), nil))
		return r.sum(loss)
	})
	if err != nil {
		return 0, err
	}
	if !finite(float64(loss[0])) {
		return 0, fmt.Errorf("the validation loss at step %d is not finite; lower the learning rate, or look at the prior's tables", r.Step)
	}
	return float64(loss[0]), nil
}

func (r *run[E]) prepareHeldOut(ctx context.Context) error {
	before := usage.Now().CPU
	supplier := r.pool.supplier
	supplier.stream = validationCases
	entries := make([]*entry[E], r.recipe.Validation.Examples)
	draws := make([]draw[E], len(entries))
	for number := range entries {
		entries[number] = &entry[E]{number: number}
		draws[number] = draw[E]{entries[number], derive(r.recipe.Seed, validationLosses, number, 0)}
	}
	if err := r.meanwhile(func() error { return supplier.prepare(ctx, entries) }); err != nil {
		return err
	}
	r.heldOut = draws
	r.PreparingSeconds += (usage.Now().CPU - before).Seconds()
	return nil
}
