package cli

import (
	"cmp"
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

func explainCommand() *cobra.Command {
	var (
		q       question
		request api.ExplainRequest
	)
	cmd := &cobra.Command{
		Use:   "explain TABLE --outcome Y",
		Short: "Tell what made these rows unusual",
		Long: `Tell what made rows unusual: the share of the outcome's distance from its mean that is owed to each
upstream column's own noise. By default it takes the five rows with the oddest outcome. The answer for
several rows opens with their summary.
TABLE may be a saved model.`,
		Example: `  etio explain table.csv --outcome latency
  etio explain table.csv --graph graph.dot --outcome latency --row 17
  etio explain model.etio --outcome latency --rows incident.csv --format json`,
	}
	cmd.Flags().StringVar(&request.Outcome, "outcome", "", "the `column` to explain; NAME=LEVEL for a level")
	cmd.Flags().StringVar(&request.RowsPath, "rows", "", "explain the rows in this `file`, which has the table's columns")
	cmd.Flags().IntSliceVar(&request.Pick, "row", nil, "explain the row with this `number`, counting from 1 below the header; repeats")
	requireFlags(cmd, "outcome")
	return q.attach(cmd, []string{"text", "json", "csv"}, func(source api.ModelSource) error {
		request.ModelSource = source
		answer, err := ask(cmd, (*api.Client).Explain, request)
		if err != nil {
			return err
		}
		printWarnings(cmd, answer.Envelope.Warnings)
		return writeAnswer(cmd, &q.output, q.format, answer, func(w io.Writer) error { return writeExplanation(w, q.format, answer, len(request.Pick) > 0) })
	})
}

func writeExplanation(w io.Writer, format string, answer *api.Explanation, picked bool) error {
	if format == "csv" {
		var rows [][]etio.Value
		for _, row := range answer.Rows {
			for _, c := range row.Causes {
				rows = append(rows, []etio.Value{
					{Number: float64(row.Row)}, {Label: c.Variable}, {Number: c.Share}, {Number: c.Contribution}, {Number: float64(c.Rank)},
				})
			}
		}
		return writeValues(w, []string{"row", "variable", "share", "contribution", "rank"}, rows)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "What moved %s (%s)\n", formatOutcome(answer.Outcome, answer.OutcomeLevel), graphSource(answer.Discovered))
	if answer.Summary != nil {
		fmt.Fprintf(&text, "\nOver all %d rows: a mean of %s against a usual %s\n",
			answer.Summary.RowCount, formatNumber(answer.Summary.Observed), formatNumber(answer.Summary.Usual))
		writeCauses(&text, answer.Summary.Causes)
	}
	const mostShown = 5
	rows := answer.Rows
	if !picked && len(rows) > mostShown {
		rows = slices.SortedStableFunc(slices.Values(rows), func(a, b etio.ExplainedRow) int {
			return cmp.Compare(math.Abs(b.Observed-b.Usual), math.Abs(a.Observed-a.Usual))
		})[:mostShown]
		fmt.Fprintf(&text, "\nThe %d oddest rows follow. --row picks others, and --format json or csv gives all.\n", mostShown)
	}
	for _, row := range rows {
		writeExplainedRow(&text, row)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func writeExplainedRow(text *strings.Builder, row etio.ExplainedRow) {
	const unusual = 2
	fmt.Fprintf(text, "\nRow %d: %s against a usual %s ", row.Row, formatNumber(row.Observed), formatNumber(row.Usual))
	switch {
	case len(row.Unseen) > 0:
		fmt.Fprintf(text, "(with values never seen in %s)\n", listNames(row.Unseen))
	case math.Abs(row.Deviations) < unusual:
		fmt.Fprintf(text, "(%+.1f standard deviations, which is not unusual)\n", row.Deviations)
	default:
		fmt.Fprintf(text, "(%+.1f standard deviations)\n", row.Deviations)
	}
	writeCauses(text, row.Causes)
}

func writeCauses(text *strings.Builder, causes []etio.Cause) {
	const leastShown = 0.02
	grid, hidden := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(grid, "  rank\town noise of\tshare\tmoved it by")
	for i, cause := range causes {
		if i > 0 && math.Abs(cause.Share) < leastShown {
			hidden++
			continue
		}
		rank := fmt.Sprint(cause.Rank)
		if cause.Tied {
			rank += " (tie)"
		}
		fmt.Fprintf(grid, "  %s\t%s\t%.0f%%\t%s\n", rank, words.Printable(cause.Variable), 100*cause.Share, formatChange(cause.Contribution))
	}
	grid.Flush()
	if hidden > 0 {
		fmt.Fprintf(text, "  and %d more under %.0f%% each\n", hidden, 100*leastShown)
	}
}
