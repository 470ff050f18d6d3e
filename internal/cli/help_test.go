package cli

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpShowsEveryFlagOnceAndTheCommonCaseFirst(t *testing.T) {
	_, others, _ := strings.Cut(outputOf(t, "--help"), "Additional Commands:")
	for _, command := range commands() {
		if strings.Contains(others, "\n  "+command.Name()+" ") {
			t.Errorf("%s is under no heading", command.Name())
		}
		help := outputOf(t, command.Name(), "--help")
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			count := strings.Count(help, "\n      --"+flag.Name+" ") + strings.Count(help, "\n  -"+flag.Shorthand+", --"+flag.Name+" ")
			if !flag.Hidden && count != 1 {
				t.Errorf("the help of %s lists --%s %d times", command.Name(), flag.Name, count)
			}
		})
	}
	if help := outputOf(t, "effect", "--help"); !strings.Contains(help, "\nThe question:\n      --cause ") {
		t.Error(help)
	}
}
