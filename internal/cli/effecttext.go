package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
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
	return fmt.Sprintf("%s\t%s", formatChange(interval.Estimate), formatBounds(interval))
}

func formatBounds(interval etio.Interval) string {
	if math.IsInf(interval.Low, 0) && math.IsInf(interval.High, 0) {
		return "unbounded"
	}
	return fmt.Sprintf("%s to %s", formatNumber(interval.Low), formatNumber(interval.High))
}

func effectText(answer *api.Effect, where []string) string {
	var text strings.Builder
	effect := answer.Effect
	writeHeading(&text, answer, where)
	if answer.FromGraph && !answer.Discovered && effect.PathProbability == 0 {
		fmt.Fprintf(&text, "No effect, because there is no path from %s to %s in the supplied graph.\n", words.Printable(effect.Cause), words.Printable(effect.Outcome))
		return text.String()
	}
	writeContrastTable(&text, effect)
	writeIdentification(&text, effect)
	writeResponse(&text, effect)
	if answer.Discovered && len(effect.Response) == 0 || effect.PathProbability < 1 {
		writePathDoubt(&text, effect)
	}
	writeGroups(&text, effect)
	writeHeterogeneity(&text, effect)
	writePaths(&text, effect)
	writeCurve(&text, effect)
	return text.String()
}

func writeHeading(text *strings.Builder, answer *api.Effect, where []string) {
	cause, outcome := words.Printable(answer.Cause), formatOutcome(answer.Outcome, answer.OutcomeLevel)
	id := answer.Identification
	if id.Strategy == "none" {
		fmt.Fprintf(text, "Not identified, so this is no causal effect: %s. To identify it, %s.\n\n", id.Reason, id.Remedy)
		fmt.Fprintf(text, "Association of %s with %s (", cause, outcome)
	} else {
		fmt.Fprintf(text, "Effect of %s on %s (", cause, outcome)
	}
	if answer.FromGraph {
		fmt.Fprintf(text, "%s, ", graphSource(answer.Discovered))
	}
	whose := map[string]string{"treated": "treated rows", "untreated": "untreated rows", "overlap": "rows weighted by their overlap"}
	fmt.Fprintf(text, "%d %s", answer.Rows, cmp.Or(whose[answer.On], "rows"))
	if len(where) > 0 {
		fmt.Fprintf(text, " with %s", words.Printable(strings.Join(where, " and ")))
	}
	text.WriteString(")\n\n")
}

func writeContrastTable(text *strings.Builder, effect *etio.Effect) {
	cause := words.Printable(effect.Cause)
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "%s\tchange in %s\t95%% interval\n", cause, formatOutcome(effect.Outcome, effect.OutcomeLevel)+overSteps(effect))
	for _, contrast := range effect.Contrasts {
		fmt.Fprintf(grid, "%s -> %s\t%s\n", formatValue(contrast.From), formatValue(contrast.To), formatEffect(contrast.Interval))
		if contrast.Ratio != nil {
			fmt.Fprintf(grid, "  as a risk ratio\t%s\t%s\n", formatNumber(contrast.Ratio.Estimate), formatBounds(*contrast.Ratio))
		}
		if contrast.IfPath != nil && effect.PathProbability < 0.975 && effect.PathProbability >= 0.025 {
			fmt.Fprintf(grid, "  if a path leads there\t%s\n", formatEffect(*contrast.IfPath))
		}
		if contrast.IfCauseFirst != nil && effect.PathProbability < 0.975 {
			fmt.Fprintf(grid, "  if %s comes before %s\t%s\n", cause, words.Printable(effect.Outcome), formatEffect(*contrast.IfCauseFirst))
		}
		if contrast.Unadjusted != nil {
			fmt.Fprintf(grid, "  plain comparison\t%s\n", formatChange(*contrast.Unadjusted))
		}
	}
	grid.Flush()
}

func writeIdentification(text *strings.Builder, effect *etio.Effect) {
	id := effect.Identification
	if effect.Estimator == "model" {
		return
	}
	if effect.Study != nil {
		writeStudy(text, effect)
		return
	}
	fmt.Fprintf(text, "\nAdjusted for: %s\n", cmp.Or(listNames(id.Adjusted), "nothing"))
	if id.Strategy != "none" {
		fmt.Fprintf(text, "Why: %s.\n", id.Reason)
	}
	if effect.Overlap != nil && len(id.Adjusted) > 0 {
		fmt.Fprintf(text, "Overlap: the rows count as %.0f evenly weighted ones.\n", effect.Overlap.EffectiveSampleSize)
	}
	if len(effect.Balance) > 0 {
		worst := slices.MaxFunc(effect.Balance, func(a, b etio.Balance) int { return cmp.Compare(math.Abs(a.Before), math.Abs(b.Before)) })
		left := slices.MaxFunc(effect.Balance, func(a, b etio.Balance) int { return cmp.Compare(math.Abs(a.After), math.Abs(b.After)) })
		fmt.Fprintf(text, "Balance: the largest imbalance was %.2f (%s), and after adjustment is %.2f (%s).\n",
			math.Abs(worst.Before), words.Printable(worst.Variable), math.Abs(left.After), words.Printable(left.Variable))
	}
	writeSensitivity(text, effect)
	if len(id.Alternatives) == 0 {
		return
	}
	text.WriteString("\nThe likely graphs differ on what to adjust for, and the answer averages over them:\n")
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "  probability\testimate\tadjusted for")
	for _, other := range id.Alternatives {
		fmt.Fprintf(grid, "  %s\t%s\t%s\n", formatProbability(other.Probability), formatChange(other.Estimate), cmp.Or(listNames(other.Adjusted), "nothing"))
	}
	grid.Flush()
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

func writePaths(text *strings.Builder, effect *etio.Effect) {
	if len(effect.Paths) == 0 {
		return
	}
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "\nPaths:\n  path\tcarries\tprobability")
	for _, path := range effect.Paths {
		names := make([]string, len(path.Variables))
		for i, name := range path.Variables {
			names[i] = words.Printable(name)
		}
		fmt.Fprintf(grid, "  %s\t%s\t%s\n", strings.Join(names, " -> "), formatChange(path.Effect), formatProbability(path.Probability))
	}
	grid.Flush()
}

func writeCurve(text *strings.Builder, effect *etio.Effect) {
	if len(effect.Curve) == 0 || effect.PathProbability == 0 {
		return
	}
	shape := ""
	if effect.DoseModel != "" {
		shape = " (" + effect.DoseModel + ")"
	}
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "\nDose-response%s:\n  %s\t%s\t95%% interval\n", shape, words.Printable(effect.Cause), formatOutcome(effect.Outcome, effect.OutcomeLevel))
	for _, point := range effect.Curve {
		fmt.Fprintf(grid, "  %s\t%s\t%s\n", formatValue(point.Value), formatNumber(point.Estimate), formatBounds(point.Interval))
	}
	grid.Flush()
}
