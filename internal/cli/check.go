package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
)

// listedFindings is how many findings the text answer shows.
const listedFindings = 10

func checkCommand() *cobra.Command {
	var (
		input     tableFlags
		supplied  graphFlag
		knowledge knowledgeFlags
		output    outputFlags
		options   etio.CheckOptions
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
			g, err := supplied.load()
			if err != nil {
				return err
			}
			if g == nil {
				return wrongCall(errors.New("--graph must name the file with the graph to check"))
			}
			t, err := input.read(cmd, args[0], g.Variables...)
			if err != nil {
				return err
			}
			if options.Knowledge, err = knowledge.load(t.Names(), input.leftOut(t)...); err != nil {
				return err
			}
			result, err := etio.Check(cmd.Context(), t, g, options)
			if err != nil {
				return err
			}
			printWarnings(cmd, result.Warnings)
			return output.write(cmd, func(w io.Writer) error {
				if format == "json" {
					return writeJSON(w, struct {
						envelope
						*etio.CheckResult
					}{newEnvelope(result.Warnings), result})
				}
				_, err := io.WriteString(w, checkText(result))
				return err
			})
		},
	}
	supplied.register(cmd)
	input.register(cmd)
	knowledge.register(cmd)
	output.register(cmd, "text", "json")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "the `number` that picks the shuffled graphs")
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
		p := "p < 0.0001"
		if finding.PValue >= 0.0001 {
			p = fmt.Sprintf("p = %.2g", finding.PValue)
		}
		fmt.Fprintf(&text, "%3d. %s (correlation %.2f, %s)\n", i+1, finding.Message, finding.Correlation, p)
	}
	if more := len(result.Findings) - listedFindings; more > 0 {
		fmt.Fprintf(&text, "     and %d more, listed by --format json\n", more)
	}
	text.WriteString("\nEach points to a missing edge, an edge the wrong way round, or a hidden common cause. One fault can cause several.\n")
	return text.String()
}
