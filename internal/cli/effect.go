package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/etio/etio"
)

type effectFlags struct {
	question
	options           etio.EffectOptions
	outcome, from, to string
	where             []string
}

func effectCommand() *cobra.Command {
	var f effectFlags
	cmd := &cobra.Command{
		Use:   "effect TABLE --cause X --outcome Y",
		Short: "Estimate how far changing X moves Y, and how sure that is",
		Long: `Estimate how far setting X moves the mean of Y, with a 95% interval, a dose-response curve and the
paths that carry the effect. Without --graph the answer averages over the graphs that the data allows.
TABLE may be a saved model.`,
		Example: `  etio effect table.csv --cause price --outcome sales
  etio effect table.csv --graph graph.dot --cause dose --from 0 --to 10 --outcome status=cured
  etio effect titanic.csv --cause pclass --outcome survived --outcome-last --where sex=female`,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Cause, "cause", "", "the `column` to change")
	flags.StringVar(&f.outcome, "outcome", "", "the `column` to watch; NAME=LEVEL for the probability of a level")
	flags.StringVar(&f.from, "from", "", "the cause's first `value` (default: its lower quartile, or commonest level)")
	flags.StringVar(&f.to, "to", "", "the cause's second `value` (default: its upper quartile, or each other level)")
	flags.Func("where", "average over the rows that meet this `condition`, such as sex=female or 'age>=40'; repeats", func(text string) error {
		if f.where = append(f.where, text); !strings.ContainsAny(text, "=<>") {
			return errors.New("want NAME=VALUE, or a comparison by != < <= > >=")
		}
		return nil
	})
	flags.BoolVar(&f.options.OutcomeLast, "outcome-last", false, "state that the outcome causes nothing in the table")
	requireFlags(cmd, "cause", "outcome")
	cmd.MarkFlagsRequiredTogether("from", "to")
	return f.attach(cmd, []string{"text", "json", "csv"}, func(model *etio.Model) error {
		if err := f.parse(model, flags.Changed("from")); err != nil {
			return err
		}
		effect, err := model.Effect(cmd.Context(), f.options)
		if err != nil {
			return err
		}
		printWarnings(cmd, effect.Warnings)
		return f.output.write(cmd, func(w io.Writer) error { return f.write(w, model, effect) })
	})
}

func (f *effectFlags) parse(model *etio.Model, contrasted bool) (err error) {
	f.options.Seed = f.seed()
	if f.options.Outcome, err = model.ParseOutcome(f.outcome); err != nil {
		return fmt.Errorf("--outcome: %w", err)
	}
	if f.options.Where, err = parseEach("--where", f.where, model.ParseFilter); err != nil || !contrasted {
		return err
	}
	from, err := model.ParseValue(f.options.Cause, f.from)
	if err != nil {
		return err
	}
	to, err := model.ParseValue(f.options.Cause, f.to)
	f.options.From, f.options.To = &from, &to
	return err
}

func (f *effectFlags) write(w io.Writer, model *etio.Model, effect *etio.Effect) error {
	switch f.format {
	case "json":
		return writeJSON(w, struct {
			envelope
			Discovered bool `json:"discovered"`
			*etio.Effect
		}{newEnvelope(effect.Warnings), model.Discovered(), effect})
	case "csv":
		var rows [][]etio.Value
		for _, c := range effect.Contrasts {
			rows = append(rows, []etio.Value{
				{Label: effect.Cause}, {Label: effect.Outcome}, c.From, c.To,
				{Number: c.Estimate}, {Number: c.Low}, {Number: c.High}, {Number: effect.PathProbability},
			})
		}
		return writeValues(w, []string{"cause", "outcome", "from", "to", "estimate", "low", "high", "path_probability"}, rows)
	}
	_, err := io.WriteString(w, effectText(model, effect, f.where))
	return err
}
