package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/words"
)

const significant = 0.05

func writeGroups(text *strings.Builder, effect *etio.Effect) {
	if len(effect.Groups) == 0 {
		return
	}
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "\nBy group:\n  %s\trows\teffect\t95%% interval\n", words.Printable(effect.By))
	for _, group := range effect.Groups {
		fmt.Fprintf(grid, "  %s\t%d\t%s\n", words.Printable(group.Name), group.Rows, formatEffect(group.Interval))
	}
	grid.Flush()
	switch {
	case effect.HeterogeneityP == nil:
	case *effect.HeterogeneityP < significant:
		fmt.Fprintf(text, "The groups differ by more than chance would make them (%s).\n", formatP(*effect.HeterogeneityP))
	default:
		fmt.Fprintf(text, "Chance alone could make the groups differ this much (%s).\n", formatP(*effect.HeterogeneityP))
	}
}

func writeHeterogeneity(text *strings.Builder, effect *etio.Effect) {
	check := effect.Heterogeneity
	if effect.RowEffects == nil {
		return
	}
	if check == nil {
		text.WriteString("\nNo differences among the rows' effects were found that could be checked.\n")
		return
	}
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "\nThe rows' effects, checked on held-out rows:\n  predicted\tfound\t95%% interval\n  lowest third\t%s\n  highest third\t%s\n",
		formatEffect(check.Lowest), formatEffect(check.Highest))
	grid.Flush()
	verdict := "may be chance, so do not pick rows by them"
	if check.P < significant {
		verdict = "are real"
	}
	fmt.Fprintf(text, "The predicted differences %s (%s).\n", verdict, formatP(check.P))
}

func writeSensitivity(text *strings.Builder, effect *etio.Effect) {
	s := effect.Sensitivity
	if s == nil || s.IntervalValue == 0 {
		return // an effect that is in doubt already needs no hidden cause
	}
	fmt.Fprintf(text, "Hidden causes: to remove the effect, one would have to explain %s of what is still unexplained in both %s and %s.\n",
		formatStrength(s.RobustnessValue), words.Printable(effect.Cause), words.Printable(effect.Outcome))
	if len(s.Benchmarks) > 0 {
		strongest := s.Benchmarks[0]
		fmt.Fprintf(text, "  One like the strongest measured, %s, would explain %s and %s, and could leave %s (%s).\n", words.Printable(strongest.Variable),
			formatStrength(strongest.OfCause), formatStrength(strongest.OfOutcome), formatChange(strongest.Estimate), formatBounds(strongest.Interval))
	}
}

func formatStrength(share float64) string {
	if share < 0.1 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
