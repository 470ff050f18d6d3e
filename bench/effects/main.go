// Effects measures, on simulated causal models, how often the intervals of `etio effect` cover the
// true effect and how often `etio explain` finds a planted root cause.
//
//	go run ./bench/effects [-models 300] [-variables 10] [-rows 500] [MEASURE:PRIOR…]
//
// MEASURE is true or discovered, for coverage with that graph, or explain.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/sim"
)

// trial holds what one model showed, by the name of the figure.
type trial map[string]float64

type measure func(ctx context.Context, c *sim.Case, rng *rand.Rand) (trial, error)

func main() {
	var size sim.Size
	models := flag.Int("models", 300, "simulated models for each figure")
	seed := flag.Uint64("seed", 1, "the first model's seed")
	flag.IntVar(&size.Variables, "variables", 10, "columns of a table")
	flag.IntVar(&size.Rows, "rows", 500, "rows of a table")
	flag.Parse()
	jobs := flag.Args()
	if len(jobs) == 0 {
		for _, name := range []string{"true", "discovered", "explain"} {
			jobs = append(jobs, name+":linear", name+":nonlinear")
		}
	}
	for _, job := range jobs {
		if err := run(job, size, *models, *seed); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", job, err)
			os.Exit(1)
		}
	}
}

func loadPrior(name string) (*sim.Prior, error) {
	mixes := map[string]string{"linear": "linear-gauss, linear-nongauss", "nonlinear": "gp-gauss, nn-mixed, pnl-mixed, hetero-gauss"}
	if mix, known := mixes[name]; known {
		return sim.Parse(fmt.Appendf(nil, "{format: 1, mix: [%s]}", mix))
	}
	return sim.Load(name)
}

func run(job string, size sim.Size, models int, seed uint64) error {
	name, priorName, _ := strings.Cut(job, ":")
	take, known := map[string]measure{"true": coverage(true), "discovered": coverage(false), "explain": rootCause}[name]
	if !known {
		return fmt.Errorf("unknown measure %q", name)
	}
	prior, err := loadPrior(priorName)
	if err != nil {
		return err
	}
	ctx, trials := context.Background(), make([]trial, models)
	err = parallel.For(ctx, models, func(i int) error {
		// A model that offers no such question gives way to another.
		for attempt := seed + uint64(i); trials[i] == nil; attempt += 1 << 32 {
			c, err := prior.Draw(attempt, size)
			if err == nil {
				trials[i], err = take(ctx, c, rand.New(rand.NewPCG(attempt, 1)))
			}
			if err != nil {
				return fmt.Errorf("seed %d: %w", attempt, err)
			}
		}
		return nil
	})
	if err == nil {
		report(job, trials)
	}
	return err
}

// drawPair returns a variable and one of its descendants, or false if the graph has no edge.
func drawPair(c *sim.Case, rng *rand.Rand) (cause, outcome int, found bool) {
	var pairs [][2]int
	for cause := range c.Truth.Variables {
		for outcome, reached := range c.Truth.Descendants(cause) {
			if reached {
				pairs = append(pairs, [2]int{cause, outcome})
			}
		}
	}
	if len(pairs) == 0 {
		return 0, 0, false
	}
	pair := pairs[rng.IntN(len(pairs))]
	return pair[0], pair[1], true
}
