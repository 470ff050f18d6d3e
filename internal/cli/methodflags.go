package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/research/shard"
)

// methodFlags say how a graph is discovered.
type methodFlags struct{ options etio.DiscoverOptions }

func (f *methodFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("method", "`name`: pairnet (default), csiva, lingam, cam, nogam or grandag",
		oneOf(&f.options.Method, "method", etio.MethodNames()...))
	flags.Func("effort", "`level`: normal (default), or high to average over many more searches",
		oneOf(&f.options.Effort, "effort", "normal", "high"))
	flags.StringVar(&f.options.Weights, "weights", "", "use the network in this `file`")
	flags.BoolVar(&f.options.UseNames, "use-names", false, "let the columns' names count as evidence of direction")
	flags.StringVar(&f.options.NameWeights, "name-weights", "", "judge names with the model in this `file`")
	flags.Func("lags", "with --time: try lags of up to `N` steps (default: the data chooses)", setSteps(&f.options.Lags))
	flags.Float64Var(&f.options.Threshold, "threshold", 0.5, "report a pair whose two directions together pass this probability")
	flags.Uint64Var(&f.options.Seed, "seed", 0, "the seed of anything random")
}

func setSteps(into *int) func(string) error {
	return func(value string) error {
		steps, err := strconv.Atoi(value)
		if err != nil || steps < 1 {
			return errors.New("want a whole number from 1 up")
		}
		*into = steps
		return nil
	}
}

func oneOf(into *string, what string, choices ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(choices, value) {
			return suggest.Unknown(what, value, choices)
		}
		*into = value
		return nil
	}
}

func (f *methodFlags) check() error {
	if !(f.options.Threshold > 0 && f.options.Threshold < 1) {
		return wrongCall(errors.New("--threshold must lie between 0 and 1"))
	}
	return nil
}

// key stands for all about the method that a stored result depends on.
func (f *methodFlags) key() string {
	return fmt.Sprintf("%s %+v %s", version(), f.options, shard.DigestFiles(f.options.Weights, f.options.NameWeights))
}
