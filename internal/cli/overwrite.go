package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/atomicfile"
)

// The flags, of any command, that name files.
var (
	inputFileFlags  = []string{"graph", "knowledge", "name-weights", "noise", "rows", "weights"}
	outputFileFlags = []string{"output", "row-effects"}
)

// protectInputs refuses an output that is one of the files that the command reads, also by way of standard input.
func protectInputs(cmd *cobra.Command, args []string) error {
	inputs := slices.Concat(args, flagValues(cmd, inputFileFlags))
	for _, output := range flagValues(cmd, outputFileFlags) {
		for _, input := range inputs {
			if output != "-" && (atomicfile.Replaces(output, input) || input == "-" && isStandardInput(cmd, output)) {
				return fmt.Errorf("the output would overwrite its own input, %s; name another file", output)
			}
		}
	}
	return nil
}

func flagValues(cmd *cobra.Command, names []string) []string {
	var values []string
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			values = append(values, flag.Value.String())
		}
	}
	return values
}

func isStandardInput(cmd *cobra.Command, path string) bool {
	stdin, isFile := cmd.InOrStdin().(*os.File)
	if !isFile {
		return false
	}
	source, sourceErr := stdin.Stat()
	target, targetErr := os.Stat(path)
	return sourceErr == nil && targetErr == nil && target.Mode().IsRegular() && os.SameFile(source, target)
}
