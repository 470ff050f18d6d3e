package cli

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/base/atomicfile"
)

func effectCommand() *cobra.Command {
	var (
		q          question
		request    api.EffectRequest
		rowEffects string
	)
	cmd := &cobra.Command{
		Use:   "effect TABLE --cause X --outcome Y",
		Short: "Estimate how far changing X moves Y, and how sure that is",
		Long: `Estimate how far setting X moves the mean of Y, with a 95% interval and a dose-response curve.

Say what makes it causal: --randomized, the confounders (--adjust or --adjust-all), an --instrument, a
panel (--unit and --time), or a --graph, from which Etio works out what to adjust for. With none of these
it discovers the graph, and averages over those that the data allows. TABLE may be a saved model.`,
		Example: `  etio effect trial.csv --cause arm --outcome status=cured --randomized
  etio effect cohort.csv --cause quit --outcome gain --adjust age,sex,smoking --on treated
  etio effect wages.csv --cause school --outcome wage --instrument near_college --adjust age,region
  etio effect states.csv --cause law --outcome deaths --unit state --time year
  etio effect sales.csv --cause ads --outcome sales --time week --horizon 8
  etio effect table.csv --graph graph.dot --cause dose --from 0 --to 10 --outcome pressure
  etio effect titanic.csv --cause pclass --outcome survived --outcome-last --where sex=female`,
	}
	registerQuestion(cmd, &request)
	cmd.Flags().StringVar(&rowEffects, "row-effects", "", "write each row's expected effect to this CSV `file`")
	requireFlags(cmd, "cause", "outcome")
	return q.attach(cmd, []string{"text", "json", "csv"}, func(source api.ModelSource) error {
		if rowEffects == "-" || rowEffects != "" && filepath.Clean(rowEffects) == filepath.Clean(q.output.path) {
			return wrongCall(errors.New("--row-effects needs a file of its own"))
		}
		request.ModelSource, request.Options.RowEffects = source, rowEffects != ""
		answer, err := ask(cmd, (*api.Client).Effect, request)
		if err != nil {
			return err
		}
		printWarnings(cmd, answer.Envelope.Warnings)
		if rowEffects != "" {
			if err := atomicfile.Write(rowEffects, answer.WriteRowEffects); err != nil {
				return err
			}
		}
		return writeAnswer(cmd, &q.output, q.format, answer, func(w io.Writer) error {
			if q.format == "csv" {
				return writeContrasts(w, answer.Effect)
			}
			_, err := io.WriteString(w, effectText(answer, request.Where))
			return err
		})
	})
}

// registerQuestion adds the flags that ask for an effect.
func registerQuestion(cmd *cobra.Command, request *api.EffectRequest) {
	flags := cmd.Flags()
	flags.StringVar(&request.Options.Cause, "cause", "", "the `column` to change")
	flags.StringVar(&request.Outcome, "outcome", "", "the `column` to watch; NAME=LEVEL for the probability of a level")
	flags.Func("from", "the cause's first `value` (default: its lower quartile, or commonest level)", setText(&request.From))
	flags.Func("to", "the cause's second `value` (default: its upper quartile, or each other level)", setText(&request.To))
	flags.Func("where", "average over the rows that meet this `condition`, such as sex=female or 'age>=40'; repeats", func(text string) error {
		request.Where = append(request.Where, text)
		if !strings.ContainsAny(text, "=<>") {
			return errors.New("want NAME=VALUE, or a comparison by != < <= > >=")
		}
		return nil
	})
	flags.BoolVar(&request.Options.OutcomeLast, "outcome-last", false, "state that the outcome causes nothing in the table")
	flags.Func("horizon", "with --time: follow the response for `N` steps (default 10)", setSteps(&request.Options.Horizon))
	registerDesign(flags, &request.Options)
	flags.StringVar(&request.Options.By, "by", "", "also give the effect in each group, or quartile band, of this `column`")
	cmd.MarkFlagsRequiredTogether("from", "to")
	cmd.MarkFlagsMutuallyExclusive("adjust", "adjust-all")
}

// registerDesign adds the flags that say what identifies the effect, and how to estimate it.
func registerDesign(flags *pflag.FlagSet, options *etio.EffectOptions) {
	flags.Func("adjust", "these `columns` come before the cause and hold its confounders", addColumns(&options.Adjust))
	flags.Func("instrument", "this `column` moves the cause, and the outcome only through it, given --adjust", addColumns(&options.Instrument))
	flags.BoolVar(&options.AdjustAll, "adjust-all", false, "all other columns come before the cause and hold its confounders")
	flags.BoolVar(&options.Randomized, "randomized", false, "the cause was assigned at random")
	flags.BoolVar(&options.Randomized, "randomised", false, "")
	_ = flags.MarkHidden("randomised") // fails only for a flag that does not exist
	flags.Func("on", "`whose` effect: all (default), treated, untreated or overlap",
		oneOf(&options.On, "population", "all", "treated", "untreated", "overlap"))
	flags.Func("estimator", "`name`: auto (default), robust, linear or model",
		oneOf(&options.Estimator, "estimator", "auto", "robust", "linear", "model"))
}

func addColumns(into *[]string) func(string) error {
	return func(text string) error {
		if strings.TrimSpace(text) == "" {
			return errors.New("want the names of columns, separated by commas")
		}
		*into = append(*into, splitList(text)...)
		return nil
	}
}

func setText(into **string) func(string) error {
	return func(text string) error {
		*into = &text
		return nil
	}
}

func writeContrasts(w io.Writer, effect *etio.Effect) error {
	if len(effect.Response) > 0 {
		return writeResponseCSV(w, effect)
	}
	var rows [][]etio.Value
	for _, c := range effect.Contrasts {
		rows = append(rows, []etio.Value{
			{Label: effect.Cause}, {Label: effect.Outcome}, c.From, c.To,
			{Number: c.Estimate}, boundCell(c.Low), boundCell(c.High), {Number: effect.PathProbability},
		})
	}
	return writeValues(w, []string{"cause", "outcome", "from", "to", "estimate", "low", "high", "path_probability"}, rows)
}
