package scm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// Region is a node of a tree that parts the rows by the shape of their noise.
type Region struct {
	// Rows whose feature is below the cut belong to the first part. A leaf has no parts.
	Feature int
	Cut     float64
	Parts   []Region
	// Residuals is the distribution of a leaf's noise.
	Residuals Quantiles
}

func (r *Region) leaf(features [][]float64, row int) *Region {
	for len(r.Parts) > 0 {
		if features[r.Feature][row] < r.Cut {
			r = &r.Parts[0]
		} else {
			r = &r.Parts[1]
		}
	}
	return r
}

func (r *Region) valid(features int) bool {
	if len(r.Parts) == 0 {
		return len(r.Residuals) > 0 && slices.IsSorted(r.Residuals)
	}
	return len(r.Parts) == 2 && r.Feature >= 0 && r.Feature < features && r.Parts[0].valid(features) && r.Parts[1].valid(features)
}

const (
	// The first split gives up additive noise, and so needs strong evidence unless that is in doubt already.
	strongSurprise, mildSurprise = 8, 3
	leastRegionRows              = 10
)

// planter grows a tree of regions.
type planter struct {
	features  [][]float64
	residuals []float64
	// xLogX[k] is k ln k.
	xLogX []float64
}

// growRegions splits the rows for as long as the residuals' distribution differs between the parts by
// more than chance allows.
func growRegions(ctx context.Context, features [][]float64, residuals []float64, rows []int, surprise float64) Region {
	p := planter{features, residuals, make([]float64, len(rows)+1)}
	for k := 1; k <= len(rows); k++ {
		p.xLogX[k] = float64(k) * math.Log(float64(k))
	}
	return p.grow(ctx, rows, surprise)
}

// grow splits only where the odds against chance, allowing for the cuts tried, pass e^surprise.
func (p *planter) grow(ctx context.Context, rows []int, surprise float64) Region {
	bins := min(8, 2+len(rows)/20)
	best, gain := p.bestCut(rows, bins)
	// The tail of χ² by Laurent and Massart (2000), loosened as neighbouring cuts are nearly one test.
	freedom, level := float64(bins-1), surprise+math.Log(float64(len(p.features)))
	if 2*gain < freedom+2*math.Sqrt(freedom*level)+2*level || ctx.Err() != nil {
		return Region{Residuals: smoothed(quantilesOf(linalg.Pick(p.residuals, rows)), -1, 1)}
	}
	var parts [2][]int
	for _, row := range rows {
		side := int(indicator(p.features[best.Feature][row] >= best.Cut))
		parts[side] = append(parts[side], row)
	}
	for _, part := range parts {
		best.Parts = append(best.Parts, p.grow(ctx, part, mildSurprise))
	}
	return best
}

// bestCut returns the cut that most raises the log-likelihood of the residuals' quantile bins.
func (p *planter) bestCut(rows []int, bins int) (best Region, gain float64) {
	leastRows := max(leastRegionRows, int(math.Sqrt(float64(len(p.xLogX)))/2))
	if len(rows) < 2*leastRows {
		return best, 0
	}
	sorted := quantilesOf(linalg.Pick(p.residuals, rows))
	edges, all := make([]float64, bins-1), make([]int, bins)
	for k := range edges {
		edges[k] = sorted.atShare(float64(k+1) / float64(bins))
	}
	type point struct {
		feature float64
		bin     int
	}
	binned, points := make([]int, len(rows)), make([]point, len(rows))
	for i, row := range rows {
		binned[i], _ = slices.BinarySearch(edges, p.residuals[row])
		all[binned[i]]++
	}
	for k, feature := range p.features {
		for i, row := range rows {
			points[i] = point{feature[row], binned[i]}
		}
		slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.feature, b.feature) })
		left, within := make([]int, bins), 0.0
		for i, at := range points[:len(points)-leastRows] {
			right := all[at.bin] - left[at.bin]
			within += p.xLogX[left[at.bin]+1] - p.xLogX[left[at.bin]] + p.xLogX[right-1] - p.xLogX[right]
			left[at.bin]++
			own := within + p.xLogX[len(rows)] - p.xLogX[i+1] - p.xLogX[len(rows)-i-1]
			cut := at.feature/2 + points[i+1].feature/2
			if i+1 >= leastRows && own > gain+1e-9 && at.feature < cut {
				best, gain = Region{Feature: k, Cut: cut}, own
			}
		}
	}
	return best, gain
}
