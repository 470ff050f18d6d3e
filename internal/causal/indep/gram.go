package indep

import (
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/usage"
	"github.com/etio/etio/internal/num/linalg"
)

// gram holds the correlations of all the variables' features. It gives a rough test, by partial
// correlation with additive curves, whose cost does not depend on the rows: cheap enough to judge
// hundreds of graphs, but too easily misled to accuse one.
type gram struct {
	correlation *linalg.Matrix
	first       []int // variable v has the features first[v] up to first[v+1]
	rows        float64
}

func checkGramFits(d *data) error {
	features := 0.0
	for _, v := range d.variables {
		features += float64(len(v.features))
	}
	job := fmt.Sprintf("a check of %d columns", len(d.variables)-len(d.batch))
	return usage.CheckMemory(job, 8*features*(features+2*float64(d.rows)), "choose fewer columns with `columns` or `exclude`")
}

func newGram(d *data) *gram {
	g := &gram{first: []int{0}, rows: float64(d.rows)}
	var features [][]float64
	for _, v := range d.variables {
		features = append(features, v.features...)
		g.first = append(g.first, len(features))
	}
	design := linalg.New(d.rows, len(features))
	for f, feature := range features {
		feature = centred(feature)
		scale := 1 / math.Sqrt(max(linalg.Dot(feature, feature), 1e-300))
		for row, value := range feature {
			design.Row(row)[f] = value * scale
		}
	}
	g.correlation = linalg.New(len(features), len(features)).AddGram(design, 1).Mirror()
	return g
}

// scores returns, for each of the others, the largest z² among the partial correlations of its
// features with the variable's.
func (g *gram) scores(variable int, given, others []int) []float64 {
	const ridge = 1e-3
	// Gram–Schmidt on the given features: part[k][f] is feature f's coordinate along the k-th of them.
	var parts [][]float64
	left := slices.Repeat([]float64{1 + ridge}, g.correlation.Rows)
	residual := func(row []float64, f int) []float64 {
		row = append(row[:0], g.correlation.Row(f)...)
		for _, part := range parts {
			linalg.AddScaled(row, part, -part[f])
		}
		return row
	}
	for _, v := range given {
		for f := g.first[v]; f < g.first[v+1]; f++ {
			part, scale := residual(nil, f), 1/math.Sqrt(max(left[f], ridge))
			for k := range part {
				part[k] *= scale
				left[k] -= part[k] * part[k]
			}
			parts = append(parts, part)
		}
	}
	freedom := max(g.rows-float64(len(parts))-1, 0)
	var row []float64
	largest := make([]float64, len(left))
	for f := g.first[variable]; f < g.first[variable+1]; f++ {
		row = residual(row, f)
		scale := freedom / max(left[f], ridge)
		for k, covariance := range row {
			largest[k] = max(largest[k], scale*covariance*covariance)
		}
	}
	scores := make([]float64, len(others))
	for i, w := range others {
		for k := g.first[w]; k < g.first[w+1]; k++ {
			scores[i] = max(scores[i], largest[k]/max(left[k], ridge))
		}
	}
	return scores
}
