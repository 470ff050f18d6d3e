package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/words"
)

func formatChange(value float64) string {
	if value > 0 {
		return "+" + formatNumber(value)
	}
	return formatNumber(value)
}

func formatEffect(interval etio.Interval) string {
	return fmt.Sprintf("%s\t%s to %s", formatChange(interval.Estimate), formatNumber(interval.Low), formatNumber(interval.High))
}

func effectText(answer *api.Effect, where []string) string {
	effect := answer.Effect
	var text strings.Builder
	cause, outcome := words.Printable(effect.Cause), formatOutcome(effect.Outcome, effect.OutcomeLevel)
	fmt.Fprintf(&text, "Effect of %s on %s (%s, %d rows", cause, outcome, graphSource(answer.Discovered), effect.Rows)
	if len(where) > 0 {
		fmt.Fprintf(&text, " with %s", words.Printable(strings.Join(where, " and ")))
	}
	text.WriteString(")\n\n")
	if effect.PathProbability == 0 && !answer.Discovered {
		fmt.Fprintf(&text, "No effect, because there is no path from %s to %s in the supplied graph.\n", cause, words.Printable(effect.Outcome))
		return text.String()
	}

	grid := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "%s\tchange in %s\t95%% interval\n", cause, outcome)
	for _, contrast := range effect.Contrasts {
		fmt.Fprintf(grid, "%s -> %s\t%s\n", formatValue(contrast.From), formatValue(contrast.To), formatEffect(contrast.Interval))
		if contrast.IfPath != nil && effect.PathProbability < 0.975 {
			fmt.Fprintf(grid, "  if a path leads there\t%s\n", formatEffect(*contrast.IfPath))
		}
		if contrast.IfCauseFirst != nil && effect.PathProbability < 0.975 {
			fmt.Fprintf(grid, "  if %s comes before %s\t%s\n", cause, words.Printable(effect.Outcome), formatEffect(*contrast.IfCauseFirst))
		}
	}
	grid.Flush()
	if answer.Discovered || effect.PathProbability < 1 {
		writePathDoubt(&text, effect)
	}
	if effect.PathProbability > 0 {
		writeEffectDetail(&text, effect)
	}
	return text.String()
}

func writePathDoubt(text *strings.Builder, effect *etio.Effect) {
	fmt.Fprintf(text, "\nProbability of a causal path from %s to %s: %s\n",
		words.Printable(effect.Cause), words.Printable(effect.Outcome), formatProbability(effect.PathProbability))
	if effect.PathProbability < 0.5 && effect.Contrasts[0].IfCauseFirst != nil {
		text.WriteString("Discovery can miss or reverse an edge. If you know the order, say so with --outcome-last, --require or --knowledge.\n")
	}
	if len(effect.PivotalEdges) > 0 {
		text.WriteString("\nThe answer turns on:\n")
		grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(grid, "  edge\tprobability\twith it\twithout")
		for _, edge := range effect.PivotalEdges {
			fmt.Fprintf(grid, "  %s -> %s\t%s\t%s\t%s\n", words.Printable(edge.From), words.Printable(edge.To),
				formatProbability(edge.Probability), formatChange(edge.With), formatChange(edge.Without))
		}
		grid.Flush()
	}
}

func writeEffectDetail(text *strings.Builder, effect *etio.Effect) {
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "\nPaths:\n  path\tcarries\tprobability")
	for _, path := range effect.Paths {
		names := make([]string, len(path.Variables))
		for i, name := range path.Variables {
			names[i] = words.Printable(name)
		}
		fmt.Fprintf(grid, "  %s\t%s\t%s\n", strings.Join(names, " -> "), formatChange(path.Effect), formatProbability(path.Probability))
	}
	fmt.Fprintf(grid, "\nDose-response:\n  %s\t%s\t95%% interval\n", words.Printable(effect.Cause), formatOutcome(effect.Outcome, effect.OutcomeLevel))
	for _, point := range effect.Curve {
		fmt.Fprintf(grid, "  %s\t%s\t%s to %s\n", formatValue(point.Value), formatNumber(point.Estimate), formatNumber(point.Low), formatNumber(point.High))
	}
	grid.Flush()
}
