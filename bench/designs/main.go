// Designs measures, on simulated studies, how often the intervals of instruments and panels cover the
// true effect, and what discovery and the check make of clustered and weighted rows.
//
//	go run ./bench/designs [-tables 1000] [-only PATTERN] coverage
//	go run ./bench/designs [-tables 100] [-only PATTERN] rows
//	go run ./bench/designs dependent FOLDER
//
// The last counts false warnings of dependent rows on a folder of labelled real tables.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

// trial draws one table, and returns its figures in the order of the measure's heading.
type trial struct {
	name string
	run  func(context.Context, *rand.Rand) ([]float64, error)
}

func main() {
	tables := flag.Int("tables", 1000, "simulated tables for each line")
	only := flag.String("only", "", "run the lines whose names match this pattern")
	seed := flag.Uint64("seed", 1, "the seed of all tables")
	flag.Parse()
	if err := run(flag.Arg(0), *only, *tables, *seed); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(measure, only string, tables int, seed uint64) error {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	var trials []trial
	switch measure {
	case "coverage":
		fmt.Println(coverageHeading)
		trials = coverageTrials()
	case "rows":
		fmt.Println(rowsHeading)
		trials = rowsTrials()
	case "dependent":
		return falseAlarms(context.Background(), flag.Arg(1))
	default:
		return fmt.Errorf("name a measure, coverage, rows or dependent, not %q", measure)
	}
	for _, t := range trials {
		if !pattern.MatchString(t.name) {
			continue
		}
		figures := make([][]float64, tables)
		err := parallel.For(context.Background(), tables, func(i int) (err error) {
			figures[i], err = t.run(context.Background(), seeds.Stream(seed, i))
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		printMeans(t.name, figures)
	}
	return nil
}

// printMeans writes a line of a Markdown table, with a blank for a figure that does not apply.
func printMeans(name string, figures [][]float64) {
	fmt.Printf("| %s |", name)
	for column := range figures[0] {
		mean := 0.0
		for _, one := range figures {
			mean += one[column] / float64(len(figures))
		}
		if math.IsNaN(mean) {
			fmt.Print(" |")
		} else {
			fmt.Printf(" %.3f |", mean)
		}
	}
	fmt.Println()
}

func yes(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// sheet collects a table's cells by the names of their columns.
type sheet map[string][]float64

func (s sheet) add(cells map[string]float64) {
	for name, value := range cells {
		s[name] = append(s[name], value)
	}
}

func (s sheet) numbers(name string) *table.Column { return &table.Column{Name: name, Values: s[name]} }

func (s sheet) labels(name string) *table.Column {
	column := &table.Column{Name: name, Kind: table.Categorical, Values: s[name]}
	for level := range int(slices.Max(s[name])) + 1 {
		column.Levels = append(column.Levels, strconv.Itoa(level))
	}
	return column
}
