package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/report"
)

const mostReportPoints = 5000

func reportCommand() *cobra.Command {
	var (
		flags   modelFlags
		output  outputFlags
		options report.Options
	)
	cmd := &cobra.Command{
		Use:   "report TABLE -o report.html",
		Short: "Put the graph, the mechanisms and what-if curves on one web page",
		Long: `Put the graph, the mechanisms and what-if curves on one self-contained web page.
The page holds a sample of the table's rows for its scatter plots; --points 0 leaves them out.`,
		Example: `  etio report table.csv -o report.html
  etio report table.csv --graph mine.dot --title 'Trial 7' -o report.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := output.chosenFormat(); err != nil {
				return err
			}
			if options.Points < 0 || options.Points > mostReportPoints {
				return wrongCall(errors.New("--points must lie between 0 and 5000"))
			}
			source, err := flags.source(cmd, args[0])
			if err != nil {
				return err
			}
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
			options.Version, options.Progress = version(), progress.update
			options.Fit = source.FitOptions()
			page, err := report.Build(cmd.Context(), model, options)
			progress.finish()
			if err != nil {
				return err
			}
			printWarnings(cmd, page.Warnings)
			return output.write(cmd, page.Write)
		},
	}
	output.register(cmd, "html")
	flags.register(cmd)
	cmd.Flags().StringVar(&options.Title, "title", "", "the page's heading (default: the table's file name)")
	cmd.Flags().IntVar(&options.Points, "points", 600, "how many of the table's `rows` the scatter plots show")
	return cmd
}
