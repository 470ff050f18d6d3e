package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
)

// modelFlags are the flags of every command that fits a model, or reads a saved one in the table's place.
type modelFlags struct {
	input      sourceFlags
	method     methodFlags
	graph      api.GraphSource
	mechanisms string
	// settled names the flags whose values a saved model has already taken in.
	settled []string
}

func (f *modelFlags) register(cmd *cobra.Command) {
	own := &cobra.Command{}
	registerGraph(own, &f.graph)
	own.Flags().Func("mechanisms", "`name`: auto (default), condfip, condfip-plain or kernel",
		oneOf(&f.mechanisms, "mechanisms", etio.MechanismNames()...))
	f.method.register(own)
	f.input.register(own)
	own.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"seed", "missing", "not-missing"}, flag.Name) {
			f.settled = append(f.settled, flag.Name)
		}
	})
	cmd.Flags().AddFlagSet(own.Flags())
}

func (f *modelFlags) source(cmd *cobra.Command, path string) (api.ModelSource, error) {
	source := api.ModelSource{Source: f.input.source(path), GraphSource: f.graph, Discover: f.method.options, Mechanisms: f.mechanisms}
	for _, name := range f.settled {
		if cmd.Flags().Changed(name) {
			source.Stated = append(source.Stated, strings.ReplaceAll(name, "-", "_"))
		}
	}
	return source, f.method.check()
}

func registerDo(cmd *cobra.Command, into *[]string) {
	cmd.Flags().Func("do", "an `intervention`: x=2.5 sets, x+=1 shifts, x*=1.1 scales, kind=red sets a category; repeats", func(text string) error {
		if !strings.Contains(text, "=") {
			return errors.New("want NAME=VALUE, NAME+=SHIFT or NAME*=FACTOR")
		}
		*into = append(*into, text)
		return nil
	})
}
