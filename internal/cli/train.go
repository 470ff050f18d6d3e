package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/research/mpi"
)

func trainCommand() *cobra.Command {
	var options etio.TrainOptions
	cmd := &cobra.Command{
		Use:   "train RECIPE -o WEIGHTS",
		Short: "Train a network on simulated and labelled tables",
		Long: `Train a network on simulated tables. RECIPE is a built-in name, a YAML file or a checkpoint.
With --labelled, pairnet also learns from real tables whose causal order is partly known.

The weights are written at every checkpoint, with WEIGHTS.checkpoint and the loss log WEIGHTS.log.csv
beside them. After an interruption the same command resumes, to the weights of an unbroken run.`,
		Example: `  etio train pairnet -o my.safetensors --prior my-prior.yaml --init pairnet --steps 2000
  etio train pairnet -o my.safetensors --labelled my-tables --init pairnet --steps 500
  etio train my-recipe.yaml -o my.safetensors --time-budget 30m`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case options.Output == "" || options.Output == "-":
				return wrongCall(errors.New("name the weight file with -o"))
			case cmd.Flags().Changed("steps") && options.Steps < 1:
				return wrongCall(errors.New("--steps must be at least 1"))
			case cmd.Flags().Changed("time-budget") && options.TimeBudget <= 0:
				return wrongCall(errors.New("--time-budget must be above 0"))
			}
			return runTraining(cmd, args[0], options)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "the weight `file` to write")
	flags.StringVar(&options.Prior, "prior", "", "train on this `prior`: a built-in name, a YAML file or a folder of cases")
	flags.StringVar(&options.Labelled, "labelled", "", "mix in the real tables of this `folder`, each with data.csv and forbidden.csv")
	flags.StringVar(&options.Init, "init", "", "start from these `weights`: a built-in name or a file")
	flags.IntVar(&options.Steps, "steps", 0, "train for this many steps (default: the recipe's)")
	flags.Uint64Var(&options.Seed, "seed", 0, "a seed from 1 up (default: the recipe's)")
	flags.DurationVar(&options.TimeBudget, "time-budget", 0, "save and stop after this `time`, such as 30m")
	flags.BoolVar(&options.Restart, "restart", false, "discard the checkpoint and start over")
	return cmd
}

func runTraining(cmd *cobra.Command, recipe string, options etio.TrainOptions) error {
	world, err := mpi.Join()
	if err != nil {
		return err
	}
	options.Group = world
	options.Notify = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), words.Printable(setting.AsFlags(message))) }
	progress := newProgress(cmd)
	var shown time.Time
	options.Progress = func(status etio.TrainStatus) {
		if time.Since(shown) >= 100*time.Millisecond {
			shown = time.Now()
			progress.update("training, "+describeLosses(status), status.Step, status.Steps)
		}
	}
	status, err := etio.Train(cmd.Context(), recipe, options)
	progress.finish()
	if rank, _ := world.Rank(); rank == 0 {
		if err == nil {
			printTraining(cmd.OutOrStdout(), status, options.Output)
		} else if errors.Is(err, context.Canceled) && status.Step > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Saved step %d of %d. The same command resumes from there.\n", status.Step, status.Steps)
		}
	}
	if err == nil {
		world.Leave()
	}
	return err
}

func describeLosses(status etio.TrainStatus) string {
	if status.ValidatedStep == 0 {
		return fmt.Sprintf("loss %.4g", status.Loss)
	}
	return fmt.Sprintf("loss %.4g, validation loss %.4g", status.Loss, status.ValidationLoss)
}

func printTraining(w io.Writer, status etio.TrainStatus, output string) {
	if status.ResumedAt > 0 {
		fmt.Fprintf(w, "Resumed at step %d.\n", status.ResumedAt)
	}
	fmt.Fprintf(w, "Trained %d parameters for %d of %d steps: %s.\n", status.Parameters, status.Step, status.Steps, describeLosses(status))
	switch {
	case status.OutOfTime:
		fmt.Fprintln(w, "The time budget is spent. The same command goes on from here.")
	case status.StoppedEarly:
		fmt.Fprintf(w, "Stopped early: the validation loss was best at step %d, whose weights are kept.\n", status.ValidatedStep)
	case status.ValidatedStep > 0 && status.ValidatedStep < status.Step:
		fmt.Fprintf(w, "The validation loss was best at step %d, whose weights are kept.\n", status.ValidatedStep)
	}
	if status.Skipped > 0 {
		fmt.Fprintf(w, "%d steps were skipped because their gradient was not finite.\n", status.Skipped)
	}
	if status.CPU > 0 {
		const precision = 100 * time.Millisecond
		fmt.Fprintf(w, "Took %v, and %v of CPU time, %.0f%% of it to prepare examples.\n",
			status.Elapsed.Round(precision), status.CPU.Round(precision), 100*status.Preparing.Seconds()/status.CPU.Seconds())
	}
	fmt.Fprintf(w, "Weights: %s\nLoss log: %s\n", output, output+train.LogSuffix)
}
