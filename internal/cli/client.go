package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/internal/base/suggest"
)

// The Python and R packages call the commands with the hidden flag --client. Messages then name that
// language's arguments, an error is JSON on standard output, and standard error holds only progress.

const clientFlag = "client"

func registerClient(root *cobra.Command) {
	root.PersistentFlags().String(clientFlag, "", "")
	_ = root.PersistentFlags().MarkHidden(clientFlag) // fails only for a flag that does not exist
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if languageOf(cmd) == "" {
			return err
		}
		return argumentError(cmd, err)
	})
}

// languageOf returns "python", "r", or "" for a person at the command line.
func languageOf(cmd *cobra.Command) string {
	flag := cmd.Root().PersistentFlags().Lookup(clientFlag)
	if flag == nil {
		return ""
	}
	return flag.Value.String()
}

// speller returns what rewrites the settings in a message for the caller.
func speller(cmd *cobra.Command) func(string) string {
	switch languageOf(cmd) {
	case "python":
		return setting.AsPython
	case "r":
		return setting.AsR
	default:
		return setting.AsFlags
	}
}

// argumentError words a flag's error without speaking of flags.
func argumentError(cmd *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	switch {
	case isInvalid:
		return fmt.Errorf("--%s cannot be %q: %w", invalid.GetFlag().Name, invalid.GetValue(), invalid.Unwrap())
	case isUnknown:
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, setting.Name(flag.Name)) })
		return suggest.Unknown("argument", setting.Name(unknown.GetSpecifiedName()), known)
	}
	return err
}

// cobraGroup matches cobra's complaints of flags that go together, or do not.
var cobraGroup = regexp.MustCompile(`^if any flags in the group \[(\S+) (\S+)\] are set (they must all|none)`)

func withoutCobra(message string) string {
	found := cobraGroup.FindStringSubmatch(message)
	switch {
	case found == nil:
		return message
	case found[3] == "none":
		return fmt.Sprintf("give --%s or --%s, not both", found[1], found[2])
	default:
		return fmt.Sprintf("give both --%s and --%s, or neither", found[1], found[2])
	}
}

// writeFailure tells a package what went wrong.
func writeFailure(cmd *cobra.Command, err error, wrongCall bool) {
	type failure struct {
		// Kind is "argument", "limit" or "input".
		Kind    string `json:"kind"`
		Message string `json:"message"`
	}
	found := failure{"input", speller(cmd)(withoutCobra(err.Error()))}
	switch {
	case wrongCall:
		found.Kind = "argument"
	case errors.As(err, new(*fault.LimitError)):
		found.Kind = "limit"
	}
	_ = api.WriteJSON(cmd.OutOrStdout(), map[string]failure{"error": found}) // the exit code tells of failure all the same
}
