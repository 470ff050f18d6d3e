package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio"
)

func writeResponse(text *strings.Builder, effect *etio.Effect) {
	if len(effect.Response) == 0 {
		return
	}
	first := effect.Contrasts[0]
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(grid, "\nResponse to %s -> %s:\n  step\tchange in %s\t95%% interval\n",
		formatValue(first.From), formatValue(first.To), formatOutcome(effect.Outcome, effect.OutcomeLevel))
	for _, point := range effect.Response {
		fmt.Fprintf(grid, "  %d\t%s\n", point.Step, formatEffect(point.Interval))
	}
	grid.Flush()
}

// overSteps tells, for a heading, what the contrast makes of the steps.
func overSteps(effect *etio.Effect) string {
	switch effect.Identification.Strategy {
	case "lagged":
		return fmt.Sprintf(", summed over steps 0 to %d", len(effect.Response)-1)
	case "interrupted-series":
		return ", mean since the switch"
	}
	return ""
}

func writeResponseCSV(w io.Writer, effect *etio.Effect) error {
	var rows [][]etio.Value
	first := effect.Contrasts[0]
	for _, point := range effect.Response {
		rows = append(rows, []etio.Value{
			{Label: effect.Cause}, {Label: effect.Outcome}, first.From, first.To,
			{Number: float64(point.Step)}, {Number: point.Estimate}, {Number: point.Low}, {Number: point.High},
		})
	}
	return writeValues(w, []string{"cause", "outcome", "from", "to", "step", "estimate", "low", "high"}, rows)
}
