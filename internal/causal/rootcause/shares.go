package rootcause

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/seeds"
)

// Interval is an estimate with its 95% interval.
type Interval struct{ Estimate, Low, High float64 }

// node is a signal at or above the outcome.
type node struct {
	*mechanism
	signal  *signal
	column  int
	parents []int // earlier nodes
}

// system is the outcome's ancestors in causal order, and last the outcome.
type system struct {
	nodes   []node
	blocks  []block
	columns int
}

func (s *system) fit(ctx context.Context) error {
	return parallel.For(ctx, len(s.nodes), func(i int) (err error) {
		var parents []*signal
		for _, parent := range s.nodes[i].parents {
			parents = append(parents, s.nodes[parent].signal)
		}
		s.nodes[i].mechanism, err = fitMechanism(ctx, s.nodes[i].signal, parents, s.blocks)
		return err
	})
}

// shares returns each column's part of the change in the outcome's mean, or nil where the data cannot say.
func (s *system) shares(ctx context.Context, seed uint64) ([]*Interval, error) {
	// The mean of a linear system needs no noise. Any other is simulated, several times over for the estimate.
	rows, layouts := 1, 1
	if slices.ContainsFunc(s.nodes, func(n node) bool { return n.isCurved() }) {
		rows, layouts = 500, 12
	}
	runs := make([][]float64, len(s.blocks)+layouts)
	err := parallel.For(ctx, len(runs), func(run int) error {
		runs[run] = s.contributions(min(run, len(s.blocks)), rows, seed, max(0, run-len(s.blocks)))
		floats.Scale(1/floats.Sum(runs[run]), runs[run])
		return nil
	})
	if err != nil {
		return nil, err
	}

	shares, tangled := make([]*Interval, s.columns), s.tangled()
	for column := range shares {
		values := make([]float64, len(runs))
		for run := range runs {
			values[run] = runs[run][column]
		}
		simulated := values[len(s.blocks):]
		estimate, simulationVariance := stat.PopMeanVariance(simulated, nil)
		margin := jackknifeMargin(values[:len(s.blocks)], s.blocks, max(0, simulationVariance)/float64(max(1, layouts-1)))
		// An interval that spans twice the whole change says nothing. The test is false for NaN too.
		if margin < 1 && math.Abs(estimate) < math.Inf(1) && !tangled[column] {
			estimate += 0 // no negative zero
			shares[column] = &Interval{estimate, estimate - margin, estimate + margin}
		}
	}
	return shares, nil
}

// tangled marks the columns at or above a tangled mechanism.
func (s *system) tangled() []bool {
	columns := make([]bool, s.columns)
	for _, n := range slices.Backward(s.nodes) {
		if n.tangled || columns[n.column] {
			columns[n.column] = true
			for _, parent := range n.parents {
				columns[s.nodes[parent].column] = true
			}
		}
	}
	return columns
}

// contributions moves all mechanisms at once from the first window's to the second's, and credits each
// with ∫ E[∂outcome/∂node · ∂node/∂blend] d(blend): the Aumann–Shapley value. In a linear system that
// is the Shapley value over mechanisms of Budhathoki et al. (2021), at the cost of a few passes in
// place of one for each subset. Noises are independent, and move between equal quantiles.
func (s *system) contributions(fit, rows int, seed uint64, layout int) []float64 {
	const points = 5
	var blends, weights [points]float64
	quad.Legendre{}.FixedLocations(blends[:], weights[:], 0, 1)

	type state struct {
		before, after     []float64
		ranks             []int
		inputs, slopes    []float64
		value, difference float64
	}
	states := make([]state, len(s.nodes))
	for i, n := range s.nodes {
		states[i] = state{
			before: n.noiseQuantiles(0, fit, rows), after: n.noiseQuantiles(1, fit, rows), ranks: seeds.Stream(seed, layout, i).Perm(rows),
			inputs: make([]float64, len(n.parents)), slopes: make([]float64, len(n.parents)),
		}
	}
	contributions, influence := make([]float64, s.columns), make([]float64, len(s.nodes))
	for step := range points * rows {
		blend, weight, row := blends[step%points], weights[step%points]/float64(rows), step/points
		for i := range s.nodes {
			n, own := &s.nodes[i], &states[i]
			for k, parent := range n.parents {
				own.inputs[k] = (states[parent].value - n.centres[k]) / n.scales[k]
			}
			value, difference := n.predict(n.coefficients[fit], blend, own.inputs, own.slopes)
			before, after := own.before[own.ranks[row]], own.after[own.ranks[row]]
			own.value, own.difference = value+before+blend*(after-before), difference+after-before
		}
		clear(influence)
		influence[len(s.nodes)-1] = 1
		for i := len(s.nodes) - 1; i >= 0; i-- {
			n := &s.nodes[i]
			contributions[n.column] += weight * influence[i] * states[i].difference
			for k, parent := range n.parents {
				influence[parent] += influence[i] * states[i].slopes[k] / n.scales[k]
			}
		}
	}
	return contributions
}

// jackknifeMargin returns half of a 95% interval from an estimate's values without each block, and a
// further variance. Each window of g blocks adds (g − 1)/g · Σ(value − mean)², with g − 1 degrees of
// freedom, which Satterthwaite's rule pools. A window of one row gives NaN.
func jackknifeMargin(values []float64, blocks []block, variance float64) float64 {
	split := slices.IndexFunc(blocks, func(b block) bool { return b.after })
	var unsureness float64
	for _, window := range [][]float64{values[:split], values[split:]} {
		freedom := float64(len(window) - 1)
		own := stat.Variance(window, nil) * freedom * freedom / (freedom + 1)
		variance, unsureness = variance+own, unsureness+own*own/freedom
	}
	if !(unsureness > 0) || math.IsInf(unsureness, 0) {
		return distuv.UnitNormal.Quantile(0.975) * math.Sqrt(variance)
	}
	const likeNormal = 1000
	return distuv.StudentsT{Sigma: math.Sqrt(variance), Nu: min(likeNormal, variance*variance/unsureness)}.Quantile(0.975)
}

// isClearShift reports whether the 95% interval for the difference of the windows' means leaves out 0.
func isClearShift(s *signal, blocks []block) bool {
	sums := [2]float64{floats.Sum(s.filled[:s.split]), floats.Sum(s.filled[s.split:])}
	rows := [2]float64{float64(s.split), float64(len(s.filled) - s.split)}
	means := make([]float64, len(blocks))
	for i, b := range blocks {
		window := 0
		if b.after {
			window = 1
		}
		means[i] = (sums[window] - floats.Sum(s.filled[b.first:b.end])) / (rows[window] - float64(b.end-b.first))
	}
	return math.Abs(sums[1]/rows[1]-sums[0]/rows[0]) > jackknifeMargin(means, blocks, 0)
}
