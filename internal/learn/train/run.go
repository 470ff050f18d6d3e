package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/num/kernel"
)

// maxFailing is the number of steps in a row without a finite gradient that end a run.
const maxFailing = 50

// Options are the circumstances of a run.
type Options struct {
	// Output is the weight file. The checkpoint and the loss log lie beside it.
	Output string
	// Init holds a weight file to start from; nil starts from the seed.
	Init []byte
	// Restart ignores a checkpoint.
	Restart bool
	// Group is nil for a single process. Of several, only the first writes files and reports progress.
	Group Group
	// Progress, if set, is called after every step.
	Progress func(Status)
	// Notify, if set, hears of the labelled tables before the first step.
	Notify func(message string)
}

// ending says why the loop stopped.
type ending int

const (
	failed ending = iota
	finished
	stoppedEarly
	outOfTime
)

// Status is where a run stands. Its times include the calls that it resumes.
type Status struct {
	Step, Steps int
	// ResumedAt is the step of the checkpoint that this call took up.
	ResumedAt int
	// Skipped counts the steps whose gradient was not finite, and so changed nothing.
	Skipped int
	// Loss is a recent mean. ValidationLoss is that of the weights at ValidatedStep, which is 0 before the first.
	Loss, ValidationLoss float64
	ValidatedStep        int
	Parameters           int
	Elapsed, CPU         time.Duration
	// Preparing is the part of CPU that went into simulating and preparing examples.
	Preparing time.Duration
	// StoppedEarly and OutOfTime say why a run ended before its last step.
	StoppedEarly, OutOfTime bool
}

// run is one call of Run.
type run[E any] struct {
	*state
	recipe    *Recipe
	options   Options
	task      Task[E]
	leads     bool
	params    *nn.Params
	optimizer *optimizer
	threads   *threads
	// average and best are weights, nil unless the recipe asks for an average or for early stopping.
	average, best []float32
	// message is the gradient, then the loss, the wish to stop and the wish to drop this step, which the group sums in one go.
	message []float32

	pool    *pool[E]
	crew    *crew[E]
	heldOut []draw[E]
	log     *lossLog

	// settled is free while all that is saved belongs to one finished step.
	settled sync.Mutex

	weighed            bool
	resumedAt          int
	started, lastSaved time.Time
	clockedAt          time.Time
	clockedCPU         time.Duration
}

// Trainer is Run for one architecture, whatever its type of example.
type Trainer func(ctx context.Context, recipe *Recipe, options Options) (Status, error)

// TrainerOf returns the Trainer of the tasks that newTask makes.
func TrainerOf[E any, T Task[E]](newTask func(*Recipe) (T, error)) Trainer {
	return func(ctx context.Context, recipe *Recipe, options Options) (Status, error) {
		task, err := newTask(recipe)
		if err != nil {
			return Status{}, err
		}
		return Run[E](ctx, task, recipe, options)
	}
}

// Run trains the task as the recipe says, taking up from the output's checkpoint if there is one.
// It saves its work before it returns, and at once when the context is cancelled.
func Run[E any](ctx context.Context, task Task[E], recipe *Recipe, options Options) (Status, error) {
	r, err := start(ctx, task, recipe, options)
	if err != nil {
		return Status{}, err
	}
	defer r.close()
	defer r.saveOnCancel(ctx)()
	r.crew.abandoned = ctx.Err
	end, err := r.loop(ctx)
	weights, step := r.chosenWeights()
	validatedStep, validationLoss := r.ValidatedStep, r.ValidationLoss
	if err == nil && end != outOfTime && recipe.Validation.Examples > 0 {
		weights, step, validationLoss, err = r.finalWeights(ctx)
		validatedStep = step
	}
	if err == nil || r.Step > r.resumedAt && r.threads.failure() == nil {
		err = errors.Join(err, r.save(weights, step))
	}
	status := r.status()
	status.StoppedEarly, status.OutOfTime = end == stoppedEarly, end == outOfTime && err == nil
	status.ValidatedStep, status.ValidationLoss = validatedStep, validationLoss
	return status, err
}

func start[E any](ctx context.Context, task Task[E], recipe *Recipe, options Options) (*run[E], error) {
	if options.Group == nil {
		options.Group = alone{}
	}
	cases, err := openCases(recipe)
	if err != nil {
		return nil, err
	}
	labelled, err := openLabelled(ctx, task, recipe, options)
	if err != nil {
		return nil, err
	}
	now, params := time.Now(), task.Params()
	if err := usage.CheckMemory("training this network", vectorBytes(recipe, len(params.Data)), "use a smaller one, or fewer shards"); err != nil {
		return nil, err
	}
	rank, _ := options.Group.Rank()
	r := &run[E]{
		recipe: recipe, options: options, task: task, leads: rank == 0,
		params: params, threads: newThreads(min(runtime.GOMAXPROCS(0), recipe.Shards)), message: make([]float32, len(params.Data)+3),
		pool:    newPool(supplier[E]{task, cases, options.Group, recipe.Seed, trainingCases, labelled}, recipe),
		started: now, lastSaved: now, clockedAt: now, clockedCPU: usage.Now().CPU,
	}
	r.optimizer, r.crew = newOptimizer(params, recipe.Optimizer, r.threads), newCrew(task, recipe.Shards, r.threads)
	r.settled.Lock()
	if recipe.EMA > 0 {
		r.average = make([]float32, len(params.Data))
	}
	if recipe.Validation.Patience > 0 {
		r.best = make([]float32, len(params.Data))
	}
	if err := r.restore(cases); err != nil {
		r.close()
		return nil, err
	}
	if r.leads && options.Notify != nil {
		labelled.report(options.Notify)
	}
	return r, nil
}

func (r *run[E]) close() {
	r.threads.stop()
	if r.log != nil {
		r.log.file.Close()
	}
}

func (r *run[E]) loop(ctx context.Context) (ending, error) {
	for stop := false; ; {
		if err := r.review(ctx); err != nil {
			return failed, err
		}
		switch {
		case r.best != nil && r.Stale >= r.recipe.Validation.Patience:
			return stoppedEarly, nil
		case r.Step == r.recipe.Steps:
			return finished, nil
		case stop:
			return outOfTime, ctx.Err()
		case r.Failing >= maxFailing:
			return failed, fmt.Errorf("the gradient has not been finite since step %d; lower the learning rate, or look at the prior's tables", r.Step-r.Failing+1)
		case time.Since(r.lastSaved) >= r.recipe.CheckpointEvery:
			if err := r.save(r.chosenWeights()); err != nil {
				return failed, err
			}
		}
		var err error
		if stop, err = r.step(ctx); err != nil {
			return failed, err
		}
		if r.leads && r.options.Progress != nil {
			r.options.Progress(r.status())
		}
	}
}

// step trains on one batch, and tells whether any process of the group wants to stop.
func (r *run[E]) step(ctx context.Context) (stop bool, err error) {
	batch, complete := r.pool.take(r.Step)
	for !complete {
		before := usage.Now().CPU
		if err := r.meanwhile(func() error { return r.refill(ctx) }); err != nil {
			return false, err
		}
		r.PreparingSeconds += (usage.Now().CPU - before).Seconds()
		batch, complete = r.pool.take(r.Step)
	}

	gradient, tail := r.message[:len(r.params.Data)], r.message[len(r.params.Data):]
	err = r.meanwhile(func() error {
		tail[0], tail[1], tail[2] = float32(r.crew.run(batch, r.pool.owns, r.params.Data, gradient)), 0, 0
		if budget := r.recipe.TimeBudget; budget > 0 && time.Since(r.started) >= budget {
			tail[1] = 1
		}
		if ctx.Err() != nil {
			tail[2] = 1
		}
		return r.sum(r.message)
	})
	if err != nil || tail[2] > 0 {
		return true, err
	}
	r.update(gradient, float64(tail[0]))
	return tail[1] > 0, r.threads.failure()
}

// sum adds up over the group what the threads have computed, unless one of them failed.
func (r *run[E]) sum(values []float32) error {
	if err := r.threads.failure(); err != nil {
		return err
	}
	return r.options.Group.Sum(values)
}

func (r *run[E]) update(gradient []float32, loss float64) {
	norm := math.NaN()
	if finite(loss) {
		norm = r.optimizer.step(r.Updates, gradient, r.rate(r.Step))
	}
	r.Step++
	if !finite(norm) {
		r.Failing++
		return
	}
	r.Updates, r.Failing = r.Updates+1, 0
	r.Window = window{r.Window.Steps + 1, r.Window.Loss + loss, r.Window.Norm + norm}
	if r.average != nil {
		// Corrected as Adam's moments are, so that the initial weights have no part in the average.
		share := float32((1 - r.recipe.EMA) / (1 - math.Pow(r.recipe.EMA, float64(r.Updates))))
		kernel.Scale(r.average, 1-share, r.average)
		kernel.Axpy(r.average, share, r.params.Data)
		copy(r.average, r.params.Data[:r.params.Frozen]) // which rounding would move
	}
}

func (r *run[E]) rate(step int) float64 {
	return r.recipe.Optimizer.Rate * r.recipe.Schedule.factor(step, r.recipe.Steps)
}

// review validates and logs, when the last step calls for it.
func (r *run[E]) review(ctx context.Context) error {
	validationLoss := math.NaN()
	if v := r.recipe.Validation; v.Examples > 0 && r.Step%v.Every == 0 && r.Step > r.ValidatedStep {
		if err := r.validate(ctx); err != nil {
			return err
		}
		validationLoss = r.ValidationLoss
	}
	due := r.Step%r.recipe.LogEvery == 0 || r.Step == r.recipe.Steps || finite(validationLoss)
	if !due || r.Window.Steps == 0 {
		return nil
	}
	steps := float64(r.Window.Steps)
	norm := r.Window.Norm / steps
	r.Loss, r.Window = r.Window.Loss/steps, window{}
	if !r.leads {
		return nil
	}
	r.clock()
	return r.log.add(r.Step, r.rate(r.Step-1), r.Loss, norm, validationLoss, r.Seconds)
}

// clock brings the state's times up to date.
func (r *run[E]) clock() {
	now, cpu := time.Now(), usage.Now().CPU
	r.Seconds += now.Sub(r.clockedAt).Seconds()
	r.CPUSeconds += (cpu - r.clockedCPU).Seconds()
	r.clockedAt, r.clockedCPU = now, cpu
}

func (r *run[E]) status() Status {
	r.clock()
	duration := func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
	loss := r.Loss
	if r.Step < r.recipe.LogEvery && r.Window.Steps > 0 {
		loss = r.Window.Loss / float64(r.Window.Steps)
	}
	return Status{
		Step: r.Step, Steps: r.recipe.Steps, ResumedAt: r.resumedAt, Skipped: r.Step - r.Updates,
		Loss: loss, ValidationLoss: r.ValidationLoss, ValidatedStep: r.ValidatedStep, Parameters: r.params.Count(),
		Elapsed: duration(r.Seconds), CPU: duration(r.CPUSeconds), Preparing: duration(r.PreparingSeconds),
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
