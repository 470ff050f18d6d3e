package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/estimate/estimatetest"
	"github.com/etio/etio/internal/num/seeds"
)

// figure is something that one table showed.
type figure struct {
	name  string
	value float64
}

const relativeWidth = "width over theirs"

// study draws a table and measures the estimator on it.
type study struct {
	name    string
	measure func(context.Context, *rand.Rand) ([]figure, error)
}

func coverage(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("coverage", flag.ExitOnError)
	tables := flags.Int("tables", 1000, "tables for each line")
	seed := flags.Uint64("seed", 1, "seed of the tables")
	if err := flags.Parse(args); err != nil {
		return err
	}
	for _, s := range studies() {
		if flags.NArg() > 0 && !slices.Contains(flags.Args(), s.name) {
			continue
		}
		results, start := make([][]figure, *tables), usage.Now().CPU
		err := parallel.For(ctx, *tables, func(i int) error {
			var err error
			results[i], err = s.measure(ctx, seeds.Stream(*seed, i))
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf("%-22s", s.name)
		for k, first := range results[0] {
			values := estimatetest.Each(*tables, func(i int) float64 { return results[i][k].value })
			fmt.Printf("  %s %6.3f", first.name, stat.Mean(values, nil))
			if first.name == relativeWidth {
				slices.Sort(values)
				fmt.Printf(" (median %.3f)", values[len(values)/2])
			}
		}
		fmt.Printf("  %v a table\n", ((usage.Now().CPU - start) / time.Duration(*tables)).Round(time.Millisecond))
	}
	return nil
}

func studies() []study {
	var all []study
	causes := []struct {
		suffix string
		yesNo  bool
	}{{"/yes-no", true}, {"/number", false}}
	for _, scenario := range estimatetest.Scenarios {
		for _, cause := range causes {
			all = append(all, study{scenario.Name + cause.suffix, func(ctx context.Context, rng *rand.Rand) ([]figure, error) {
				return measureInterval(ctx, scenario.Draw(rng, cause.yesNo))
			}})
		}
	}
	for _, prior := range []string{"linear-gauss", "pnl-mixed"} {
		all = append(all, study{prior, func(ctx context.Context, rng *rand.Rand) ([]figure, error) {
			c, err := drawFromPrior(prior, rng)
			if err != nil {
				return nil, err
			}
			return measureInterval(ctx, c)
		}})
	}
	for _, cause := range causes {
		all = append(all, study{"same-effect" + cause.suffix, func(ctx context.Context, rng *rand.Rand) ([]figure, error) {
			return measureTests(ctx, rng, cause.yesNo)
		}})
	}
	return all
}

// measureInterval sets the estimator's interval beside that of least squares with robust errors.
func measureInterval(ctx context.Context, c estimatetest.Case) ([]figure, error) {
	robust, err := estimate.Effect(ctx, c.Question)
	if err != nil {
		return nil, err
	}
	// Least squares does not use the propensities, which only a question that is not randomised fits.
	c.Linear, c.Randomized = true, true
	linear, err := estimate.Effect(ctx, c.Question)
	if err != nil {
		return nil, err
	}
	own, textbook := robust.Contrasts[0], linear.Contrasts[0]
	return []figure{
		{"covered", covers(own.Interval, c.Truth)},
		{"by least squares", covers(textbook.Interval, c.Truth)},
		{relativeWidth, (own.High - own.Low) / (textbook.High - textbook.Low)},
		{"error in s.e.", (own.Estimate - c.Truth) / own.SE},
		{"poor overlap", oneIf(robust.Support.Poor != "")},
	}, nil
}

func covers(interval estimate.Interval, truth float64) float64 {
	return oneIf(interval.Low <= truth && truth <= interval.High)
}

// measureTests counts false findings of differences, at 5%, where every row has the same effect.
func measureTests(ctx context.Context, rng *rand.Rand, yesNo bool) ([]figure, error) {
	c, groups := estimatetest.SameEffect(rng, yesNo)
	byGroup, err := estimate.Groups(ctx, c.Question, c.Steps[0], groups)
	if err != nil {
		return nil, err
	}
	byRow, err := estimate.RowEffects(ctx, c.Question, c.Steps[0])
	if err != nil {
		return nil, err
	}
	covered := estimatetest.Each(len(byRow.Rows), func(row int) float64 { return covers(byRow.Rows[row], c.Truth) })
	return []figure{
		{"groups differ", oneIf(math.IsNaN(byGroup.P) || byGroup.P < 0.05)},
		{"rows differ", oneIf(byRow.Check != nil && byRow.Check.P < 0.05)},
		{"rows covered", stat.Mean(covered, nil)},
	}, nil
}
