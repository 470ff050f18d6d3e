package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/research/eval"
	"github.com/etio/etio/internal/research/shard"
)

type evalFlags struct {
	options    eval.Options
	method     methodFlags
	output     outputFlags
	shard      shardFlag
	results    string
	each       bool
	validation bool
}

func evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval FOLDER…",
		Short: "Score a method on cases with known answers",
		Long: `Score a method on cases with known answers. A case is a folder with data.csv and truth.csv, and the
cases that share a parent folder are one set. The method sees the columns shuffled and renamed.

A case with a forbidden.csv is partly labelled: only the directions of its links are scored, and all
such cases under a FOLDER are one set.`,
		Example: `  etio simulate gp-gauss -o cases --tables 20 && etio eval cases
  etio eval cases --method lingam --format json
  etio eval real-tables --validation
  etio eval cases --results scores --shard 1/4`,
		Args: cobra.MinimumNArgs(1),
		RunE: flags.run,
	}
	flags.output.register(cmd, "text", "json")
	flags.method.register(cmd)
	flags.shard.register(cmd)
	cmd.Flags().StringVar(&flags.results, "results", "", "keep each case's score in this `folder`, for reruns and shards")
	cmd.Flags().BoolVar(&flags.each, "each", false, "report every case as a set of its own")
	cmd.Flags().BoolVar(&flags.validation, "validation", false, "score only the partly labelled families that training holds out")
	cmd.Flags().Float64Var(&flags.options.RemoveCells, "remove-cells", 0, "blank this `share` of the cells at random")
	cmd.Flags().BoolVar(&flags.options.IgnoreExperiments, "ignore-experiments", false, "hide the columns intervened and condition from the method")
	cmd.Flags().StringVar(&flags.options.Time, "time", "", "the cases are series, ordered by this `column` (default: t, where truth.csv has lags)")
	cmd.Flags().StringVar(&flags.options.Unit, "unit", "", "with --time: the `column` that tells whose series each row belongs to")
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, folders []string) error {
	format, err := f.output.chosenFormat()
	if err := errors.Join(err, f.method.check()); err != nil {
		return err
	}
	if !(f.options.RemoveCells >= 0 && f.options.RemoveCells < 1) {
		return wrongCall(errors.New("--remove-cells is a share from 0 to below 1"))
	}
	f.options.Discover = f.method.options

	var cases []eval.Case
	for _, folder := range folders {
		found, err := eval.Find(folder)
		if err != nil {
			return err
		}
		cases = append(cases, found...)
	}
	if f.validation {
		cases = slices.DeleteFunc(cases, func(c eval.Case) bool { return c.Partial == nil || !c.Partial.Validation() })
		if len(cases) == 0 {
			return errors.New("--validation found no case: it takes one in five families of those with a forbidden.csv")
		}
	}
	key := fmt.Sprint(f.method.key(), f.options.RemoveCells, f.options.IgnoreExperiments, f.options.Time, "/", f.options.Unit)
	jobs := make([]shard.Job[eval.Score], len(cases))
	for i, c := range cases {
		jobs[i] = shard.Job[eval.Score]{Name: c.Folder, Run: func(ctx context.Context) (eval.Score, error) { return eval.Run(ctx, c, f.options) }}
		if f.results != "" {
			jobs[i].Key = key + c.Digest()
		}
	}
	outcomes, err := runBatch(cmd, &f.shard, f.results, "--results FOLDER", jobs)
	if err != nil {
		return err
	}
	if answer := f.summarise(cases, outcomes); shard.Pending(outcomes) == 0 && len(answer.Sets)+len(answer.Orders) > 0 {
		if err := f.output.write(cmd, func(w io.Writer) error { return answer.write(w, format) }); err != nil {
			return err
		}
	}
	return reportBatch(cmd, "cases", outcomes)
}

type evalAnswer struct {
	api.Envelope
	Sets []eval.Summary `json:"sets"`
	All  eval.Summary   `json:"all"`
	// Orders covers the partly labelled cases, which Sets and All leave out.
	Orders []eval.OrderSummary `json:"orders,omitempty"`
}

func (f *evalFlags) summarise(cases []eval.Case, outcomes []shard.Outcome[eval.Score]) evalAnswer {
	var names, partialNames []string
	var all []eval.Weighted
	sets, partialSets := map[string][]eval.Weighted{}, map[string][]eval.Score{}
	for i, c := range cases {
		if outcomes[i].Pending || outcomes[i].Err != nil {
			continue
		}
		name, score := c.Set, eval.Weighted{Score: outcomes[i].Result, Weight: c.Weight}
		if f.each {
			name = c.Folder
		}
		if score.Order != nil {
			if partialSets[name] == nil {
				partialNames = append(partialNames, name)
			}
			partialSets[name] = append(partialSets[name], score.Score)
			continue
		}
		if sets[name] == nil {
			names = append(names, name)
		}
		sets[name], all = append(sets[name], score), append(all, score)
	}
	answer := evalAnswer{Envelope: new(api.Client).Envelope(nil), Sets: []eval.Summary{}, All: eval.Summarise("all cases", all)}
	for _, name := range names {
		answer.Sets = append(answer.Sets, eval.Summarise(name, sets[name]))
	}
	for _, name := range partialNames {
		answer.Orders = append(answer.Orders, eval.SummariseOrders(name, partialSets[name]))
	}
	return answer
}

func (a evalAnswer) write(w io.Writer, format string) error {
	if format == "json" {
		return api.WriteJSON(w, a)
	}
	grid := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if len(a.Sets) > 0 {
		a.writeGraphScores(grid)
	}
	if len(a.Sets) > 0 && len(a.Orders) > 0 {
		fmt.Fprintln(grid)
	}
	if len(a.Orders) > 0 {
		a.writeOrderScores(grid)
	}
	return grid.Flush()
}

func (a evalAnswer) writeGraphScores(grid io.Writer) {
	rows := a.Sets
	if len(rows) > 1 {
		rows = append(rows, a.All)
	}
	fmt.Fprintln(grid, "set\tcases\tdirected F1\thalved F1\tskeleton F1\tSHD\tAUROC\tcalibration error\tseconds")
	for _, s := range rows {
		fmt.Fprintf(grid, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.2f\t%s\t%.3f\t%.3f\n",
			s.Name, s.Cases, s.DirectedF1, s.HalvedF1, s.SkeletonF1, s.SHD, formatScore(s.AUROC), s.CalibrationError, s.Seconds)
	}
	if a.All.LagF1 != nil {
		fmt.Fprintln(grid, "\nset\tF1 at the exact lag")
	}
	for _, s := range a.Sets {
		if s.LagF1 != nil {
			fmt.Fprintf(grid, "%s\t%.3f\n", s.Name, *s.LagF1)
		}
	}
	if a.All.Pairs != nil {
		fmt.Fprintln(grid, "\nset\tpairs\taccuracy\tweighted accuracy\tconfidence\tdecided")
	}
	for _, s := range a.Sets {
		if p := s.Pairs; p != nil {
			fmt.Fprintf(grid, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n", s.Name, p.Count, p.Accuracy, p.WeightedAccuracy, p.Confidence, p.Decided)
		}
	}
}

func (a evalAnswer) writeOrderScores(grid io.Writer) {
	fmt.Fprintln(grid, "set\tcases\tright\tindependent rows\tyes/no effect\tdecided\tof those, right\tconfidence\tlinks\tidle links\thidden on unrelated\tseconds")
	for _, s := range a.Orders {
		fmt.Fprintf(grid, "%s\t%d\t", s.Name, s.Cases)
		for _, score := range []*float64{s.Right, s.RightIndependent, s.RightBinaryEffect, s.Decided, s.DecidedRight, s.Confidence} {
			fmt.Fprintf(grid, "%s\t", formatScore(score))
		}
		fmt.Fprintf(grid, "%.1f\t%s\t%s\t%.3f\n", s.Links, formatScore(s.IdleLinks), formatScore(s.HiddenOnUnrelated), s.Seconds)
	}
}

func formatScore(score *float64) string {
	if score == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f", *score)
}
