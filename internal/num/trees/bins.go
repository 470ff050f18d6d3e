// Package trees boosts regression trees on histograms (Friedman 2001; Ke et al. 2017).
//
// Inputs are given as x[feature][row] and must be finite.
package trees

import (
	"slices"
	"sort"
)

// MostBins is the largest number of bins that a feature can have.
const MostBins = 256

// Feature is an input cut into bins of about equal size.
type Feature struct {
	// Cuts lie between the bins, in rising order: a value above Cuts[b] is beyond bin b.
	Cuts []float64
	// Centres holds the mean value of each bin, and Bins the bin of each row.
	Centres []float64
	Bins    []uint8
}

// Bin cuts each input into at most limit bins. An input with no more values than that keeps them apart.
func Bin(x [][]float64, limit int) []Feature {
	features := make([]Feature, len(x))
	for j, values := range x {
		features[j] = bin(values, min(limit, MostBins))
	}
	return features
}

func bin(values []float64, limit int) Feature {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	few := len(slices.Compact(slices.Clone(sorted))) <= limit

	var feature Feature
	start, sum := 0, 0.0
	for i, value := range sorted {
		sum += value
		size, last := i+1-start, i+1 == len(sorted)
		full := few || size*(limit-len(feature.Cuts)) >= len(sorted)-start
		if !last && (!full || sorted[i+1] == value) {
			continue
		}
		feature.Centres = append(feature.Centres, sum/float64(size))
		if !last {
			feature.Cuts = append(feature.Cuts, (value+sorted[i+1])/2)
		}
		start, sum = i+1, 0
	}
	feature.Bins = make([]uint8, len(values))
	for row, value := range values {
		feature.Bins[row] = uint8(sort.SearchFloat64s(feature.Cuts, value))
	}
	return feature
}
