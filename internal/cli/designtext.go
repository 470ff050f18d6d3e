package cli

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio"
)

// writeStudy names the design of an estimate by an instrument or from a panel, and what it rests on.
func writeStudy(text *strings.Builder, effect *etio.Effect) {
	id := effect.Identification
	fmt.Fprintf(text, "\nDesign: %s.\n", effect.Study.Method)
	if id.Strategy != "none" {
		fmt.Fprintf(text, "Why: %s.\n", id.Reason)
	}
	fmt.Fprintf(text, "Assumes: %s.\nWhose effect: %s.\n", id.Assumption, effect.Study.Population)
	if len(id.Adjusted) > 0 {
		fmt.Fprintf(text, "Adjusted for: %s\n", listNames(id.Adjusted))
	}
	if effect.Study.Clusters > 0 {
		fmt.Fprintf(text, "Clusters: %d\n", effect.Study.Clusters)
	}
	if effect.Instrument != nil {
		fmt.Fprintf(text, "First stage: F = %s, where below 10 is weak.\n", formatNumber(effect.Instrument.FirstStageF))
		writeUnbounded(text, effect)
	}
	writeEventStudy(text, effect)
}

func writeUnbounded(text *strings.Builder, effect *etio.Effect) {
	excluded := effect.Instrument.Excluded
	switch {
	case excluded != nil:
		fmt.Fprintf(text, "The data rules out only the effects from %s to %s.\n", formatNumber(excluded[0]), formatNumber(excluded[1]))
	case math.IsInf(effect.Contrasts[0].High, 0):
		text.WriteString("The data rules out no effect of any size.\n")
	}
}

func writeEventStudy(text *strings.Builder, effect *etio.Effect) {
	if len(effect.EventStudy) == 0 {
		return
	}
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "\nBy periods since adoption; those before it should show nothing:\n  period\teffect\t95% interval")
	for _, point := range effect.EventStudy {
		fmt.Fprintf(grid, "  %d\t%s\n", point.Period, formatEffect(point.Interval))
	}
	grid.Flush()
	if effect.Study.TrendsP == nil {
		text.WriteString("The earlier trends cannot be tested: that takes two periods before adoption.\n")
		return
	}
	fmt.Fprintf(text, "Test of parallel trends before adoption: p = %.2g\n", *effect.Study.TrendsP)
}

// boundCell leaves a missing bound's cell empty.
func boundCell(bound float64) etio.Value {
	if math.IsInf(bound, 0) {
		return etio.Value{Number: math.NaN()}
	}
	return etio.Value{Number: bound}
}
