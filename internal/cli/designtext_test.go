package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestEffectPrintsItsDesign(t *testing.T) {
	lines := []string{"firm,year,coin,policy,y"}
	for row := range 120 {
		firm, year, policy := row/4, row%4, 0
		if firm%2 == 0 && year >= 2 {
			policy = 1
		}
		lines = append(lines, fmt.Sprintf("f%d,%d,%d,%d,%d", firm, 2020+year, row%7%2, policy, 3*policy+row*row%5))
	}
	path := fileWith(t, "firms.csv", strings.Join(lines, "\n"))
	for flags, want := range map[string][]string{
		"--unit firm --time year":        {"Design: group-time difference-in-differences", "Assumes: ", "periods since adoption", "parallel trends"},
		"--instrument coin":              {"unbounded", "First stage: F = ", "Whose effect: "},
		"--instrument coin --format csv": {",,,1\n"},
	} {
		got := outputOf(t, append([]string{"effect", path, "--cause", "policy", "--outcome", "y"}, strings.Fields(flags)...)...)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: no %q in\n%s", flags, part, got)
			}
		}
	}
}
