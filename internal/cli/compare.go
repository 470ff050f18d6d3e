package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/words"
)

func compareCommand() *cobra.Command {
	var (
		request api.CompareRequest
		input   sourceFlags
		method  methodFlags
		output  outputFlags
	)
	cmd := &cobra.Command{
		Use:   "compare BEFORE AFTER",
		Short: "Tell what changed between two windows, and where it started",
		Long: `Tell what changed between two windows of rows, and where it started. A column that moved only as its
causes did is not blamed. With --outcome, the change in its mean is divided among the columns.
BEFORE needs five rows, and AFTER one. Either may be - for standard input.`,
		Example: `  etio compare normal.csv incident.csv
  etio compare normal.csv incident.csv --graph calls.dot --outcome latency
  etio compare march.xlsx april.xlsx --outcome status=failed --format json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, paths []string) error {
			format, err := output.chosenFormat()
			if err := errors.Join(err, method.check()); err != nil {
				return err
			}
			request.Source, request.AfterPath, request.Discover = input.source(paths[0]), paths[1], method.options
			answer, err := ask(cmd, (*api.Client).Compare, request)
			if err != nil {
				return err
			}
			printWarnings(cmd, answer.Warnings)
			return writeAnswer(cmd, &output, format, answer, func(w io.Writer) error {
				if format == "csv" {
					return writeChanges(w, answer)
				}
				_, err := io.WriteString(w, comparisonText(answer))
				return err
			})
		},
	}
	cmd.Flags().StringVar(&request.Outcome, "outcome", "", "the `column` whose change is to be explained; NAME=LEVEL for a level")
	registerGraph(cmd, &request.GraphSource)
	output.register(cmd, "text", "json", "csv")
	method.register(cmd)
	input.register(cmd)
	return cmd
}

// writeChanges writes the causes and then the outcome as CSV, with empty cells for unknown shares and for no level.
func writeChanges(w io.Writer, answer *api.Comparison) error {
	changes := answer.Causes
	if answer.Own != nil {
		changes = append(slices.Clip(changes), *answer.Own)
	}
	var rows [][]etio.Value
	for _, c := range changes {
		row := []etio.Value{{Label: c.Variable}, {Number: math.NaN()}, {Label: fmt.Sprint(c.Changed)}}
		if c.Level != nil {
			row[1].Label = c.Level.String()
		}
		for _, number := range []*float64{&c.Score, c.Share, c.Low, c.High, &c.Before, &c.After} {
			if number == nil {
				number = new(math.NaN())
			}
			row = append(row, etio.Value{Number: *number})
		}
		rows = append(rows, row)
	}
	return writeValues(w, []string{"variable", "level", "changed", "score", "share", "low", "high", "before", "after"}, rows)
}

func comparisonText(answer *api.Comparison) string {
	var text strings.Builder
	suspects := slices.DeleteFunc(slices.Clone(answer.Causes), func(c etio.Change) bool { return !c.Reaches })
	switch {
	case !answer.Changed && answer.Own != nil:
		fmt.Fprintf(&text, "Nothing that bears on %s changed beyond what the first window makes usual.\n", words.Printable(answer.Outcome))
	case !answer.Changed:
		text.WriteString("Nothing changed beyond what the first window makes usual.\n")
	default:
		fmt.Fprintf(&text, "The change likeliest began in: %s\n", listNames(likeliestOrigins(suspects, answer.Own)))
	}
	source := "each column judged alone"
	if answer.GraphUsed {
		source = graphSource(answer.Discovered)
	}
	fmt.Fprintf(&text, "Rows: %d before, %d after (%s)\n", answer.RowsBefore, answer.RowsAfter, source)
	if answer.Own != nil {
		fmt.Fprintf(&text, "%s went from %s to %s.\n", formatOutcome(answer.Outcome, answer.Own.Level), formatNumber(answer.Own.Before), formatNumber(answer.Own.After))
	}
	if answer.Changed {
		writeSuspects(&text, suspects, answer.Own)
	}
	var elsewhere []string
	for _, c := range answer.Causes {
		if c.Changed && !c.Reaches {
			elsewhere = append(elsewhere, c.Variable)
		}
	}
	if elsewhere != nil {
		fmt.Fprintf(&text, "Changed, but cannot have moved %s: %s\n", words.Printable(answer.Outcome), listNames(elsewhere))
	}
	return text.String()
}

// likeliestOrigins names up to three columns. If no mechanism stands out on its own, they are those of highest score.
func likeliestOrigins(suspects []etio.Change, own *etio.Change) []string {
	const most = 3
	if own != nil && own.Changed {
		itself := *own
		itself.Variable += " itself"
		at := slices.IndexFunc(suspects, func(c etio.Change) bool { return own.Share != nil && c.Score < own.Score })
		if at < 0 {
			at = len(suspects)
		}
		suspects = slices.Insert(slices.Clone(suspects), at, itself)
	}
	anyChanged := slices.ContainsFunc(suspects, func(c etio.Change) bool { return c.Changed })
	var names []string
	for i, c := range suspects {
		if len(names) < most && (c.Changed || i == 0 || !anyChanged) {
			names = append(names, c.Variable)
		}
	}
	if names == nil {
		return []string{own.Variable + " itself"}
	}
	return names
}

func writeSuspects(text *strings.Builder, suspects []etio.Change, own *etio.Change) {
	const mostShown = 10
	shown := suspects[:min(len(suspects), mostShown)]
	hasShare := func(c etio.Change) bool { return c.Share != nil }
	withShares := own != nil && (hasShare(*own) || slices.ContainsFunc(shown, hasShare))

	text.WriteString("\n")
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	heading := "rank\tcolumn\tchanged\tscore\tbefore\tafter"
	if withShares {
		heading += "\tshare\t95% interval"
	}
	fmt.Fprintln(grid, heading)
	writeRow := func(rank string, c etio.Change) {
		changed := "no"
		if c.Changed {
			changed = "yes"
		}
		fmt.Fprintf(grid, "%s\t%s\t%s\t%.2f\t%s\t%s", rank, formatOutcome(c.Variable, c.Level), changed, c.Score, formatNumber(c.Before), formatNumber(c.After))
		switch {
		case c.Share != nil:
			fmt.Fprintf(grid, "\t%s\t%s to %s", formatShare(*c.Share), formatShare(*c.Low), formatShare(*c.High))
		case withShares:
			fmt.Fprint(grid, "\tunknown\t")
		}
		fmt.Fprintln(grid)
	}
	for i, c := range shown {
		writeRow(fmt.Sprint(i+1), c)
	}
	if own != nil {
		writeRow("own", *own)
	}
	grid.Flush()
	if len(suspects) > len(shown) {
		fmt.Fprintf(text, "and %d more, which --format json lists\n", len(suspects)-len(shown))
	}
	text.WriteString("\n\"changed\" means beyond the usual, and beyond what the column's causes in the graph explain.\n")
	if own != nil && !withShares {
		text.WriteString("No shares: they need a graph, a clear change in the outcome's mean, and enough rows to tell its causes apart.\n")
	}
}

func formatShare(share float64) string { return fmt.Sprintf("%d%%", int(math.Round(100*share))) }
