package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/research/study"
)

func studyCommand() *cobra.Command {
	var (
		options study.Options
		part    shardFlag
	)
	cmd := &cobra.Command{
		Use:   "study [EXPERIMENT…] -o FOLDER",
		Short: "Rerun the papers' experiments, or your own",
		Long: `Rerun the papers' experiments, or your own. EXPERIMENT is a built-in name (see etio list) or a YAML
file; without one, all that are built in are run.

FOLDER gets a CSV file and a chart per experiment. It also keeps the trained networks and the finished
work, so the same command resumes, and experiments share their networks.`,
		Example: `  etio study figure-02 -o study --scale quick
  etio study -o study --data data`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if options.Output == "" || options.Output == "-" {
				return wrongCall(errors.New("name the output folder with -o"))
			}
			if options.Shard, err = part.chosen(); err != nil {
				return err
			}
			started, progress := time.Now(), newProgress(cmd)
			options.Experiments, options.Progress, options.Version = args, progress.update, version()
			report, err := study.Run(cmd.Context(), options)
			progress.finish()
			if err != nil {
				return err
			}
			printStudy(cmd.OutOrStdout(), report, time.Since(started))
			if len(report.LeftOut) > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: left out for want of real tables (see --data): %s\n", strings.Join(report.LeftOut, ", "))
			}
			for _, failure := range report.Failures {
				fmt.Fprintf(cmd.ErrOrStderr(), "failed: %v\n", failure)
			}
			if len(report.Failures) > 0 {
				return fmt.Errorf("%d of %d pieces of work failed, and their bars are missing; the same command tries them again", len(report.Failures), report.Total)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "the `folder` for the results")
	flags.StringVar(&options.Scale, "scale", "laptop", "the `size`: quick, laptop, paper, or a YAML file")
	flags.StringVar(&options.Data, "data", "", "the `folder` of real tables with known graphs")
	flags.Uint64Var(&options.Seed, "seed", 0, "the seed of the training and the test tables")
	part.register(cmd)
	return cmd
}

func printStudy(w io.Writer, report study.Report, elapsed time.Duration) {
	fmt.Fprintf(w, "Did %d of %d pieces of work in %v", report.Ran, report.Total, elapsed.Round(time.Second))
	if used := usage.Now(); used.PeakBytes > 0 {
		fmt.Fprintf(w, " (%v of CPU time, %d MB at the peak)", used.CPU.Round(time.Second), used.PeakBytes/1e6)
	}
	fmt.Fprintln(w, ".")
	if report.Pending > 0 {
		fmt.Fprintf(w, "Other shards still have %d to do. The last to end writes the results.\n", report.Pending)
		return
	}
	for _, figure := range report.Figures {
		fmt.Fprintln(w, figure)
	}
	fmt.Fprintln(w, report.Results)
}
