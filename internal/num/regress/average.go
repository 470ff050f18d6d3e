package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

// discount corrects the network's evidence for its having read the rows that it is scored on. Against
// a curved rival the difference is also tempered, as a blend of the two then predicts better than either.
func discount(evidence float64, rivals []float64, bestRival Family) float64 {
	const optimism, blend = 4, 4
	rival := floats.LogSumExp(rivals)
	if bestRival == Linear {
		return evidence - optimism
	}
	return rival + (evidence-optimism-rival)/blend
}

// weigh returns each solution's share of the average and the ln of its probability, and the ln of the evidence.
func (f *fitting) weigh() (weights, logWeights []float64, total float64) {
	for _, s := range f.solutions {
		logWeights = append(logWeights, s.logEvidence)
	}
	last := len(logWeights) - 1
	if last > 0 && f.solutions[last].family == Learned {
		logWeights[last] = discount(logWeights[last], logWeights[:last], f.solutions[floats.MaxIdx(logWeights[:last])].family)
	}
	total = floats.LogSumExp(logWeights)
	floats.AddConst(-total, logWeights)
	weights = slices.Clone(logWeights)
	for i := range weights {
		weights[i] = math.Exp(weights[i])
		if weights[i] < 0.03 {
			weights[i] = 0 // a slight part would cost as much to run as the main one
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights, logWeights, total
}

// average fills r with the solutions weighed by evidence, and returns the rows' fitted means, without
// the shifts of batches.
func (f *fitting) average(r *Regression) (fitted []float64) {
	weights, logWeights, total := f.weigh()
	r.LogEvidence = total - float64(f.rows)*math.Log(r.Output.Scale)
	r.Parts, r.Nuisance = nil, make([]float64, len(f.Nuisance))
	r.HeldOut, r.Leverages = make([]float64, f.rows), make([]float64, f.rows)
	fitted = r.Output.undo(f.y)
	shifts := make([]float64, len(f.solutions[0].shifts))
	for i, s := range f.solutions {
		if weights[i] == 0 {
			continue
		}
		posterior, unit := s.posterior(s.weights, nil, 0), weights[i]*r.Output.Scale
		r.Parts = append(r.Parts, Part{Family: s.family, Weight: weights[i], Basis: s.basis, Coefficients: posterior.coefficients(s.weights)[0]})
		residuals, leverages := s.heldOut(f.y, f.precision)
		linalg.AddScaled(r.HeldOut, residuals, unit)
		linalg.AddScaled(r.Nuisance, s.weights[posterior.kept:], unit)
		linalg.AddScaled(shifts, s.shifts, unit)
		linalg.AddScaled(r.Leverages, leverages, weights[i])
		for row, residual := range residuals {
			fitted[row] -= unit * residual * (1 - leverages[row])
		}
	}
	for k, column := range f.Nuisance {
		linalg.AddScaled(fitted, column, -r.Nuisance[k])
	}
	if f.labels != nil {
		r.Shifts = f.labels.split(shifts)
	}
	for k, set := range f.Labels {
		if set.Batch {
			floats.Sub(fitted, linalg.Pick(r.Shifts[k], set.Of))
		}
	}
	if f.Posterior {
		r.candidates = f.candidates(logWeights)
	}
	return fitted
}

// candidates returns the solutions as Draw needs them.
func (f *fitting) candidates(logWeights []float64) []candidate {
	const neverDrawn = -7 * temperature
	var candidates []candidate
	for i, s := range f.solutions {
		var c candidate
		switch {
		case f.Format1:
			c = candidate{family: s.family, basis: s.basis, posterior: s.posterior(s.weights, []*linalg.Matrix{s.factor}, math.Sqrt(s.noise))}
		case logWeights[i] > neverDrawn:
			c = s.sandwich(f.y)
		default:
			continue
		}
		c.logWeight = logWeights[i]
		candidates = append(candidates, c)
	}
	return candidates
}
