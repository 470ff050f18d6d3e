// Explain measures, on simulated causal models, how often `etio explain` finds a planted root cause.
//
//	go run ./bench/explain [-models 300] [-variables 10] [-rows 500] [-seed 1]
package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/sim"
)

// trial holds what one model showed, by the name of the figure.
type trial map[string]float64

func main() {
	var size sim.Size
	models := flag.Int("models", 300, "simulated models for each figure")
	seed := flag.Uint64("seed", 1, "the first model's seed")
	flag.IntVar(&size.Variables, "variables", 10, "columns of a table")
	flag.IntVar(&size.Rows, "rows", 500, "rows of a table")
	flag.Parse()
	for _, mix := range []string{"linear-gauss, linear-nongauss", "gp-gauss, nn-mixed, pnl-mixed, hetero-gauss"} {
		if err := run(mix, size, *models, *seed); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", mix, err)
			os.Exit(1)
		}
	}
}

func run(mix string, size sim.Size, models int, seed uint64) error {
	prior, err := sim.Parse(fmt.Appendf(nil, "{format: 1, mix: [%s]}", mix))
	if err != nil {
		return err
	}
	ctx, trials := context.Background(), make([]trial, models)
	err = parallel.For(ctx, models, func(i int) error {
		// A model that offers no such question gives way to another.
		for attempt := seed + uint64(i); trials[i] == nil; attempt += 1 << 32 {
			c, err := prior.Draw(attempt, size)
			if err == nil {
				trials[i], err = rootCause(ctx, c, rand.New(rand.NewPCG(attempt, 1)))
			}
			if err != nil {
				return fmt.Errorf("seed %d: %w", attempt, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	means := trial{}
	for _, t := range trials {
		for figure, value := range t {
			means[figure] += value / float64(models)
		}
	}
	for _, figure := range slices.Sorted(maps.Keys(means)) {
		fmt.Printf("%-45s %-30s %.3f\n", mix, figure, means[figure])
	}
	return nil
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

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
