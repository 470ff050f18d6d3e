// Package study runs experiments that are written down as data, and draws their results.
//
// Reading the experiment files gives figures, whose bars point to pieces of work. Work that several
// bars need, such as training one network, is done once, and its scores are kept in the output
// folder. That is what lets a study resume, and run in shards.
package study

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/etio/etio/internal/research/shard"
)

// Options say what to run. Only Output is required.
type Options struct {
	// Version is the program's. Scores that another version stored are made again.
	Version string
	// Experiments are built-in names or YAML files; none means all that are built in.
	Experiments []string
	// Output is the folder for the results, the trained networks and the finished work.
	Output string
	// Scale is quick, laptop (the default), paper or a YAML file.
	Scale string
	// Data is the folder of real tables. Without it, a study of all experiments leaves out those
	// that need it.
	Data  string
	Seed  uint64
	Shard shard.Shard
	// Progress, if set, is told what is going on and how many pieces of work are over.
	Progress func(activity string, done, total int)
}

// Report says how a study ended.
type Report struct {
	// Figures lists the charts written. While Pending is above zero there are none.
	Figures []string
	// Results is the CSV file with every bar.
	Results string
	// Ran counts the pieces of work that this call did, Total all of them, and Pending those that
	// other shards still owe.
	Ran, Total, Pending int
	// LeftOut lists the experiments that needed Data.
	LeftOut []string
	// Failures holds an error for each piece of work that failed. Its bars are missing.
	Failures []error
}

// Run checks every experiment, does the work that is not done yet, and writes the results.
func Run(ctx context.Context, options Options) (Report, error) {
	plan, err := newPlan(options)
	if err != nil {
		return Report{}, err
	}
	outcomes, err := plan.do(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Total: len(outcomes), Pending: shard.Pending(outcomes), LeftOut: plan.leftOut}
	scores := map[work]map[string]score{}
	for i, outcome := range outcomes {
		scores[plan.works[i]] = outcome.Result
		if outcome.Ran {
			report.Ran++
		}
		if outcome.Err != nil {
			report.Failures = append(report.Failures, fmt.Errorf("%s: %w", plan.works[i].label(), outcome.Err))
		}
	}
	if report.Pending > 0 {
		return report, nil
	}
	for _, figure := range plan.figures {
		figure.fill(scores)
		base := filepath.Join(options.Output, figure.name)
		if err := errors.Join(writeCSV(base+".csv", figure), writeChart(base+".svg", figure)); err != nil {
			return report, err
		}
		report.Figures = append(report.Figures, base+".svg")
	}
	report.Results = filepath.Join(options.Output, resultsName+".csv")
	return report, writeCSV(report.Results, plan.figures...)
}

// do runs the work one piece at a time, since each uses all cores.
func (p *plan) do(ctx context.Context) ([]shard.Outcome[map[string]score], error) {
	done, total := 0, 0
	jobs := make([]shard.Job[map[string]score], len(p.works))
	for i, w := range p.works {
		if p.options.Shard.Holds(i) {
			total++
		}
		tell := func(activity string) {
			if p.options.Progress != nil {
				p.options.Progress(strings.TrimSuffix(w.label()+", "+activity, ", "), done, total)
			}
		}
		jobs[i] = shard.Job[map[string]score]{Name: p.names[w], Key: p.options.Version + " " + w.key(), Run: func(ctx context.Context) (map[string]score, error) {
			tell("")
			return w.run(ctx, tell)
		}}
	}
	return shard.Run(ctx, jobs, shard.Options{
		Shard:    p.options.Shard,
		Folder:   filepath.Join(p.options.Output, "work"),
		Progress: func(_ string, finished, _ int) { done = finished },
	})
}
