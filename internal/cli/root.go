// Package cli is the command line: flags in, text out, one file a command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/setting"
)

// Exit codes.
const (
	exitBadInput    = 1
	exitWrongCall   = 2
	exitInterrupted = 130
)

// commands lists them in the order of the help.
func commands() []*cobra.Command {
	return []*cobra.Command{
		discoverCommand(),
		effectCommand(),
		serveCommand(),
		reportCommand(),
		checkCommand(),
		compareCommand(),
		explainCommand(),
		fitCommand(),
		sampleCommand(),
		counterfactualCommand(),
		noiseCommand(),
		embedCommand(),
		drawCommand(),
		simulateCommand(),
		trainCommand(),
		evalCommand(),
		studyCommand(),
		listCommand(),
	}
}

// Run carries out one call of the program and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return run(ctx, commands(), args, stdin, stdout, stderr)
}

func run(ctx context.Context, subcommands []*cobra.Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// Cobra checks flags and arguments before this hook, so any earlier error is a wrong call.
	started := false
	root := &cobra.Command{
		Use:           "etio",
		Short:         "Etio finds which columns of a table cause which, and answers what-if questions.",
		Example:       "  etio discover table.csv",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups(), protectInputs(cmd, args))
			started = err == nil
			return err
		},
	}
	registerClient(root)
	arrangeHelp(root, subcommands)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(ctx)
	isWrongCall := !started || errors.As(err, new(*api.RequestError))
	code := exitBadInput
	if isWrongCall {
		code = exitWrongCall
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "etio: interrupted")
		return exitInterrupted
	case languageOf(cmd) != "":
		writeFailure(cmd, err, isWrongCall)
	case isWrongCall:
		fmt.Fprintf(stderr, "etio: %s (see `%s --help`)\n", setting.AsFlags(err.Error()), cmd.CommandPath())
	default:
		fmt.Fprintf(stderr, "etio: %s\n", setting.AsFlags(err.Error()))
	}
	return code
}

// wrongCall marks err, which may be nil, as a mistake in the command line.
func wrongCall(err error) error {
	if err == nil {
		return nil
	}
	return &api.RequestError{Err: err}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
