package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio/internal/base/words"
)

// writeSeries tells how the series was read, and lists the edges across steps and within one.
func (d discovered) writeSeries(text *strings.Builder) {
	g, design := d.Graph, d.table.Design
	fmt.Fprintf(text, "  time: %s, in steps of %s; lags up to %d\n", words.Printable(design.Time.Name), d.Series.Step, g.Lags)
	if design.Unit != nil {
		fmt.Fprintf(text, "  unit: %s, %d series, each less its own mean\n", words.Printable(design.Unit.Name), d.Series.Units)
	}
	d.writeTransforms(text)

	if len(g.Lagged) == 0 {
		text.WriteString("\nNo edge across steps is likely enough to report.\n")
	} else {
		text.WriteString("\n")
		grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(grid, "edge\tlag\tprobability\tnote")
		for e, edge := range g.Lagged {
			fmt.Fprintf(grid, "%s -> %s\t%d\t%s\t%s\n", words.Printable(g.Variables[edge.From]), words.Printable(g.Variables[edge.To]),
				edge.Lag, formatProbability(edge.Probability), d.trend(edge.From, edge.To, d.Series.LaggedSigns[e]))
		}
		grid.Flush()
		text.WriteString("\nA lag counts the steps from cause to effect. Each column's own past is allowed for, and not listed.\n")
	}
	if len(g.Edges) == 0 {
		text.WriteString("No edge within a step is likely enough to report.\n")
		return
	}
	text.WriteString("\nWithin a step (lag 0):")
	d.writeEdges(text)
}

func (d discovered) writeTransforms(text *strings.Builder) {
	var steps []string
	columns := map[string][]string{}
	for j, transform := range d.Series.Transforms {
		for _, step := range transform.Steps() {
			if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
			columns[step] = append(columns[step], d.Graph.Variables[j])
		}
	}
	for _, step := range steps {
		fmt.Fprintf(text, "  %s: %s\n", step, listNames(columns[step]))
	}
}
