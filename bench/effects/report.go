package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// report prints each figure's mean with its standard error, and its median.
func report(job string, trials []trial) {
	figures := map[string][]float64{}
	for _, t := range trials {
		for name, value := range t {
			figures[name] = append(figures[name], value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		values := slices.Sorted(slices.Values(figures[name]))
		mean, deviation := stat.MeanStdDev(values, nil)
		fmt.Printf("%-24s %-34s mean %.3f ± %.3f  median %.3f  (%d models)\n",
			job, name, mean, deviation/math.Sqrt(float64(len(values))), values[len(values)/2], len(values))
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
