package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
)

// listedFindings is how many findings the text answer shows.
const listedFindings = 10

func checkCommand() *cobra.Command {
	var (
		input   sourceFlags
		output  outputFlags
		request api.CheckRequest
	)
	cmd := &cobra.Command{
		Use:   "check TABLE --graph FILE",
		Short: "Test whether the data contradicts a graph",
		Long: `Test the independences that a graph implies, and compare the graph with shuffled ones.
The verdict is consistent, contradicted or uninformative; the exit code is 0 for all three.`,
		Example: "  etio check table.csv --graph mine.dot",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := output.chosenFormat()
			if err != nil {
				return err
			}
			request.Source = input.source(args[0])
			answer, err := ask(cmd, (*api.Client).Check, request)
			if err != nil {
				return err
			}
			printWarnings(cmd, answer.Envelope.Warnings)
			return writeAnswer(cmd, &output, format, answer, func(w io.Writer) error {
				_, err := io.WriteString(w, checkText(answer.CheckResult))
				return err
			})
		},
	}
	registerGraph(cmd, &request.GraphSource)
	input.register(cmd)
	output.register(cmd, "text", "json")
	cmd.Flags().Uint64Var(&request.Seed, "seed", 0, "the `number` that picks the shuffled graphs")
	return cmd
}

func checkText(result *etio.CheckResult) string {
	var text strings.Builder
	switch {
	case result.Verdict == etio.Contradicted:
		fmt.Fprintf(&text, "The graph is contradicted: the data rejects %d of the %d independences that it implies.\n", len(result.Findings), result.Tests)
	case result.Verdict == etio.Consistent:
		fmt.Fprintf(&text, "The graph is consistent with the data, which rejects none of the independences that it implies (%d tested).\n", result.Tests)
	case result.Tests == 0:
		return "The check is uninformative: the graph implies no independence that this table can test.\n"
	default:
		fmt.Fprintf(&text, "The check is uninformative: the data rejects none of the graph's independences (%d tested), but lets other graphs pass too.\n", result.Tests)
	}
	if result.Shuffles > 0 {
		fmt.Fprintf(&text, "It fits better than %d of %d graphs made by shuffling its names.\n", result.Shuffles-result.ShufflesAsGood, result.Shuffles)
	}
	if result.Verdict == etio.Consistent {
		text.WriteString("This is no proof: graphs with some edges turned, or with more edges, can pass as well.\n")
	}
	if len(result.Findings) == 0 {
		return text.String()
	}
	text.WriteString("\nWorst first:\n")
	for i, finding := range result.Findings[:min(len(result.Findings), listedFindings)] {
		fmt.Fprintf(&text, "%3d. %s (correlation %.2f, %s)\n", i+1, finding.Message, finding.Correlation, formatP(finding.PValue))
	}
	if more := len(result.Findings) - listedFindings; more > 0 {
		fmt.Fprintf(&text, "     and %d more, listed by --format json\n", more)
	}
	text.WriteString("\nEach points to a missing edge, an edge the wrong way round, or a hidden common cause. One fault can cause several.\n")
	return text.String()
}
