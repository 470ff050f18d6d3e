package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/report"
)

const mostReportPoints = 5000

type reportFlags struct {
	model    modelFlags
	output   outputFlags
	options  report.Options
	question api.EffectRequest
	// ofQuestion names the flags that mean nothing without a cause and an outcome.
	ofQuestion []string
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report TABLE -o report.html",
		Short: "Put the graph, the mechanisms and what-if curves on one web page",
		Long: `Put the graph, the mechanisms and what-if curves on one self-contained web page.
With --cause and --outcome it leads with that effect, and takes the flags of etio effect.
The page holds a sample of the table's rows for its scatter plots; --points 0 leaves them out.`,
		Example: `  etio report table.csv -o report.html
  etio report cohort.csv --cause quit --outcome gain --adjust age,sex -o report.html
  etio report table.csv --graph mine.dot --title 'Trial 7' -o report.html`,
		Args: cobra.ExactArgs(1),
		RunE: flags.run,
	}
	registerQuestion(cmd, &flags.question)
	cmd.MarkFlagsRequiredTogether("cause", "outcome")
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags.ofQuestion = append(flags.ofQuestion, flag.Name) })
	flags.output.register(cmd, "html")
	flags.model.register(cmd)
	cmd.Flags().StringVar(&flags.options.Title, "title", "", "the page's heading (default: the table's file name)")
	cmd.Flags().IntVar(&flags.options.Points, "points", 600, "how many of the table's `rows` the scatter plots show")
	return cmd
}

func (f *reportFlags) check(cmd *cobra.Command) error {
	if _, err := f.output.chosenFormat(); err != nil {
		return err
	}
	if f.options.Points < 0 || f.options.Points > mostReportPoints {
		return wrongCall(errors.New("--points must lie between 0 and 5000"))
	}
	for _, name := range f.ofQuestion {
		if cmd.Flags().Changed(name) && !cmd.Flags().Changed("cause") {
			return wrongCall(fmt.Errorf("--%s is about an effect; add --cause and --outcome", name))
		}
	}
	return nil
}

func (f *reportFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	source, err := f.model.source(cmd, args[0])
	if err != nil {
		return err
	}
	options := f.options
	options.Source, options.Version = source, version()
	if cmd.Flags().Changed("cause") {
		options.Question = &f.question
		source.Reading.Keep = append(f.question.Named(), source.Reading.Keep...)
	}
	source.Accept = report.CheckWidth
	model, err := ask(cmd, (*api.Client).Model, source)
	if err != nil {
		return err
	}
	if options.Title == "" {
		options.Title = filepath.Base(args[0])
		if args[0] == "-" {
			options.Title = "Table"
		}
	}
	progress := newProgress(cmd)
	options.Progress = progress.update
	page, err := report.Build(cmd.Context(), model, options)
	progress.finish()
	if err != nil {
		return err
	}
	printWarnings(cmd, page.AllWarnings())
	return f.output.write(cmd, page.Write)
}
