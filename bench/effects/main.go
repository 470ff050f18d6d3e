// Effects measures the effect estimator against known answers.
//
//	go run ./bench/effects coverage [-tables 1000] [SCENARIO…]   intervals, on simulated tables
//	go run ./bench/effects cases [-rows] FOLDER…                 errors, on sets of cases such as effects/ihdp
//	go run ./bench/effects scale                                 time, on a million rows and on many labels
//
// peers.R runs `cases` beside grf and BART.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	commands := map[string]func(context.Context, []string) error{"coverage": coverage, "cases": cases, "scale": scale}
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("the first argument is coverage, cases or scale")
	}
	return commands[args[0]](ctx, args[1:])
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
