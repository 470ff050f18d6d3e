package indep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// clustersOf numbers the clusters of the given rows from 0, or returns nil if the rows are independent.
// A row that its weight had drawn twice is a cluster too.
func clustersOf(design table.Design, rows []int) []int {
	column := worth.Clusters(design)
	if column == nil && design.Weights == nil {
		return nil
	}
	numbers, cluster := map[int]int{}, make([]int, len(rows))
	for i, label := range rows {
		if column != nil {
			label = int(column.Values[label])
		}
		if _, seen := numbers[label]; !seen {
			numbers[label] = len(numbers)
		}
		cluster[i] = numbers[label]
	}
	return cluster
}

// clustered corrects the positive z of Σ a·b for dependence within clusters. The variance comes from the
// clusters' own sums (Liang and Zeger 1986), and is never taken for less than that of independent rows.
// The result is the normal deviate with the tail that Student's t has at one less than the effective number
// of clusters.
func clustered(z float64, a, b []float64, cluster []int) float64 {
	sums := make([]float64, slices.Max(cluster)+1)
	sizes := make([]float64, len(sums))
	var total, squares, rows float64
	for i, y := range b {
		if !math.IsNaN(y) {
			product := a[i] * y
			sums[cluster[i]] += product
			sizes[cluster[i]]++
			total, squares, rows = total+product, squares+product*product, rows+1
		}
	}
	var variance, concentration float64
	for g, sum := range sums {
		share := sizes[g] / rows
		if share == 1 {
			return 0
		}
		variance += (sum - share*total) * (sum - share*total) / (1 - share)
		concentration += share * share
	}
	z *= math.Sqrt(min(1, squares/variance))
	tail := distuv.StudentsT{Sigma: 1, Nu: max(1, 1/concentration-1)}.CDF(-z)
	return min(z, -distuv.UnitNormal.Quantile(tail))
}
