package etio

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/learn/train"
)

// TrainOptions are the settings of [Train]. Only Output is required.
type TrainOptions struct {
	// Output is the weight file to write. The checkpoint is Output + ".checkpoint", and the loss
	// log Output + ".log.csv".
	Output string
	// Prior replaces the recipe's prior: a built-in name, a YAML file or a folder of cases.
	Prior string
	// Labelled is a folder of real tables with partly known causal orders, to mix with the prior's.
	Labelled string
	// Init names weights to start from, built in or a file.
	Init string
	// Steps, Seed and TimeBudget replace the recipe's, unless they are zero.
	Steps      int
	Seed       uint64
	TimeBudget time.Duration
	// Restart discards a checkpoint.
	Restart bool
	// Group makes this process one of several that share each batch. Nil trains alone.
	Group TrainGroup
	// Progress, if set, is called after every step.
	Progress func(TrainStatus)
	// Notify, if set, hears before the first step how many labelled tables are used, and why others are not.
	Notify func(message string)
}

// TrainGroup is the processes that train one network together, such as the ranks of an MPI job.
// They call [Train] with the same recipe and options, and the first writes the files.
type TrainGroup interface {
	// Rank returns this process's number, from 0, and how many there are.
	Rank() (rank, size int)
	// Sum replaces values with their sum over the processes.
	Sum(values []float32) error
}

// TrainStatus is where a training run stands. Its times include those of the calls that it resumes.
type TrainStatus struct {
	// Step is the number of steps done, of Steps.
	Step, Steps int
	// ResumedAt is the step of the checkpoint that this call took up, or 0.
	ResumedAt int
	// Skipped counts the steps that changed nothing because their gradient was not finite.
	Skipped int
	// Loss is a recent mean. ValidationLoss is that of the weights of ValidatedStep, which is 0
	// until there is one.
	Loss, ValidationLoss float64
	ValidatedStep        int
	Parameters           int
	// Preparing is the part of CPU that went into simulating and preparing examples.
	Elapsed, CPU, Preparing time.Duration
	// StoppedEarly means that the validation loss ceased to improve. OutOfTime means that the time
	// budget ended the call, and that another would go on.
	StoppedEarly, OutOfTime bool
}

// Train trains the network of a recipe, which is a built-in name, a YAML file or a checkpoint, and
// writes its weights. If the output has a checkpoint it resumes, to the very weights of an unbroken run.
// A cancelled call saves its work before it returns.
func Train(ctx context.Context, recipe string, options TrainOptions) (TrainStatus, error) {
	if options.Output == "" {
		return TrainStatus{}, errors.New("training needs an output file for the weights")
	}
	loaded, err := loadRecipe(recipe)
	if err != nil {
		return TrainStatus{}, err
	}
	if err := options.amend(loaded); err != nil {
		return TrainStatus{}, err
	}
	for _, input := range []string{recipe, options.Prior, options.Init} {
		if atomicfile.Replaces(options.Output, input) {
			return TrainStatus{}, fmt.Errorf("the output would overwrite %s; name another file", input)
		}
	}
	run := train.Options{Output: options.Output, Restart: options.Restart, Group: options.Group, Notify: options.Notify}
	if options.Init != "" {
		run.Init, err = openWeights(options.Init)
		if err != nil {
			return TrainStatus{}, err
		}
	}
	if options.Progress != nil {
		run.Progress = func(status train.Status) { options.Progress(TrainStatus(status)) }
	}
	status, err := trainArchitecture(ctx, loaded, run)
	return TrainStatus(status), err
}

func (o TrainOptions) amend(recipe *train.Recipe) error {
	if o.Steps < 0 || o.TimeBudget < 0 {
		return errors.New("the steps and the time budget must not be negative")
	}
	if o.Prior != "" {
		recipe.SetPrior(o.Prior)
	}
	if o.Labelled != "" {
		if err := recipe.SetLabelled(o.Labelled); err != nil {
			return err
		}
	}
	if o.Steps > 0 {
		recipe.Steps = o.Steps
	}
	if o.Seed > 0 {
		recipe.Seed = o.Seed
	}
	if o.TimeBudget > 0 {
		recipe.TimeBudget = o.TimeBudget
	}
	return nil
}

func loadRecipe(name string) (*train.Recipe, error) {
	text, folder, err := builtinOrFile("recipe", name, recipeFile)
	if err != nil {
		return nil, err
	}
	recipe, err := train.ParseRecipe(text, name)
	if err != nil {
		return nil, err
	}
	recipe.Folder = folder
	return recipe, nil
}
