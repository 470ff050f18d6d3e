package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/table"
)

// knownCase is a folder with data.csv, question.json, truth.json and perhaps rows.csv.
type knownCase struct {
	Cause, Outcome string
	Adjust         []string
	ATE, ATT       *float64

	folder   string
	question estimate.Question
}

// cases prints a line for each case of each set, and the set's means.
func cases(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("cases", flag.ExitOnError)
	treated := flags.Bool("treated", false, "ask for the effect on the treated")
	randomized := flags.Bool("randomized", false, "the cases are trials")
	rows := flags.Bool("rows", false, "score each row's effect too")
	labels := flags.String("labels", "", "a column that holds labels, though some are numbers")
	if err := flags.Parse(args); err != nil {
		return err
	}
	for _, set := range flags.Args() {
		questions, err := filepath.Glob(filepath.Join(set, "*", "question.json"))
		if err != nil || len(questions) == 0 {
			return fmt.Errorf("%s has no cases", set)
		}
		var means []figure
		for _, path := range questions {
			c, err := readCase(ctx, filepath.Dir(path), *labels)
			if err != nil {
				return err
			}
			c.question.Randomized = *randomized
			figures, err := c.score(ctx, *treated, *rows)
			if err != nil {
				return fmt.Errorf("%s: %w", c.folder, err)
			}
			printFigures(filepath.Base(c.folder), figures)
			means = append(means, make([]figure, len(figures)-len(means))...)
			for k, own := range figures {
				means[k] = figure{own.name, means[k].value + own.value/float64(len(questions))}
			}
		}
		printFigures("mean", means)
	}
	return nil
}

func printFigures(name string, figures []figure) {
	fmt.Printf("%-8s", name)
	for _, f := range figures {
		fmt.Printf("  %s %-7.4g", f.name, f.value)
	}
	fmt.Println()
}

func readCase(ctx context.Context, folder, labels string) (*knownCase, error) {
	c := &knownCase{folder: folder}
	for _, name := range []string{"question.json", "truth.json"} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, c); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(folder, name), err)
		}
	}
	var options table.Options
	if slices.Contains(c.Adjust, labels) {
		options.Types = map[string]table.Kind{labels: table.Categorical}
	}
	t, err := table.ReadFile(ctx, filepath.Join(folder, "data.csv"), options)
	if err != nil {
		return nil, err
	}
	c.question.Steps = []estimate.Step{{From: 0, To: 1}}
	for i := range t.Columns {
		column := &t.Columns[i]
		switch {
		case column.Name == c.Cause:
			c.question.Cause = column
		case column.Name == c.Outcome:
			c.question.Outcome = column.Values
		case slices.Contains(c.Adjust, column.Name):
			c.question.Covariates = append(c.question.Covariates, column)
		}
	}
	return c, nil
}

func (c *knownCase) score(ctx context.Context, treated, rows bool) ([]figure, error) {
	truth := c.ATE
	if treated {
		truth, c.question.On = c.ATT, estimate.Treated
	}
	if truth == nil {
		return nil, errors.New("the effect asked for is not in truth.json")
	}
	start := usage.Now().CPU
	answer, err := estimate.Effect(ctx, c.question)
	if err != nil {
		return nil, err
	}
	effect := answer.Contrasts[0]
	figures := []figure{
		{"truth", *truth}, {"estimate", effect.Estimate}, {"low", effect.Low}, {"high", effect.High},
		{"error", math.Abs(effect.Estimate - *truth)}, {"covered", covers(effect.Interval, *truth)},
		{"poor", oneIf(answer.Support.Poor != "")}, {"cpu", (usage.Now().CPU - start).Seconds()},
	}
	if !rows {
		return figures, nil
	}
	ofRows, err := c.scoreRows(ctx)
	return append(figures, ofRows...), err
}

// scoreRows gives the root mean squared error of the rows' effects, and the share that their intervals cover.
func (c *knownCase) scoreRows(ctx context.Context) ([]figure, error) {
	known, err := table.ReadFile(ctx, filepath.Join(c.folder, "rows.csv"), table.Options{Columns: []string{"effect"}})
	if err != nil {
		return nil, err
	}
	benefits, err := estimate.RowEffects(ctx, c.question, c.question.Steps[0])
	if err != nil {
		return nil, err
	}
	var squares, covered float64
	for row, truth := range known.Columns[0].Values {
		miss := benefits.Rows[row].Estimate - truth
		squares += miss * miss
		covered += covers(benefits.Rows[row], truth)
	}
	count := float64(known.Rows())
	differ := benefits.Check != nil && benefits.Check.P < 0.05
	return []figure{{"pehe", math.Sqrt(squares / count)}, {"rows-covered", covered / count}, {"rows-differ", oneIf(differ)}}, nil
}
