package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// outcome is what one call of the program gave.
type outcome struct {
	code           int
	stdout, stderr string
}

// callCommand runs one command as the program would; args start with the command's name.
func callCommand(t *testing.T, command *cobra.Command, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), []*cobra.Command{command}, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func TestWrongCallsExitWithTwo(t *testing.T) {
	for _, args := range [][]string{{"absent"}, {"probe", "--absent"}, {"probe", "extra"}, {"probe", "--format", "xml"}, {"probe", "-o", "out.xml"}} {
		var output outputFlags
		probe := &cobra.Command{Use: "probe", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			_, err := output.chosenFormat()
			return err
		}}
		output.register(probe, "text", "json")
		if got := callCommand(t, probe, "", args...); got.code != exitWrongCall || !strings.Contains(got.stderr, "--help") {
			t.Errorf("%v: %+v", args, got)
		}
	}
}
