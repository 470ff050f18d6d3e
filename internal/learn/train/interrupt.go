package train

import (
	"context"
	"sync"
)

// saveOnCancel saves the last finished step the moment that ctx is cancelled, from another goroutine:
// mpirun kills its ranks about a second after SIGTERM, and a step may take longer. Until the function
// returned is called, the run lets go of r.settled only in meanwhile.
func (r *run[E]) saveOnCancel(ctx context.Context) (release func()) {
	released := false
	save := sync.OnceFunc(func() {
		r.settled.Lock()
		defer r.settled.Unlock()
		if !released && r.Step > r.resumedAt {
			_ = r.save(r.chosenWeights()) // Run saves again, and tells of a failure
		}
	})
	stop := context.AfterFunc(ctx, save)
	r.options.Group = savingFirst{r.options.Group, ctx.Err, save}
	r.pool.group = r.options.Group
	return func() {
		stop()
		released = true
		r.settled.Unlock()
	}
}

// meanwhile runs slow work that changes nothing that is saved, and lets a save go ahead during it.
func (r *run[E]) meanwhile(work func() error) error {
	r.settled.Unlock()
	defer r.settled.Lock()
	return work()
}

// savingFirst keeps the other processes waiting until a cancelled one has saved. They leave after the
// next sum, and once one has left, the launcher kills the rest.
type savingFirst struct {
	Group
	cancelled func() error
	save      func()
}

func (g savingFirst) Sum(values []float32) error {
	if g.cancelled() != nil {
		g.save()
	}
	return g.Group.Sum(values)
}
