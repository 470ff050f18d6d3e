package regress

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Spread is the scale of a regression's noise as a function of its inputs, relative to the average
// over the fitted rows.
type Spread struct {
	// LogScale takes the inputs and then the regression's mean.
	LogScale *Regression
	// The logarithm is held to the range seen in the fit, and Shift is then taken from it.
	Low, High, Shift float64
}

// At returns the scale at each row, given the regression's mean there.
func (s *Spread) At(x [][]float64, mean []float64) []float64 {
	scales := s.LogScale.Predict(append(slices.Clip(x), mean), len(mean))
	for i, logScale := range scales {
		scales[i] = math.Exp(max(s.Low, min(s.High, logScale)) - s.Shift)
	}
	return scales
}

// fitSpread returns nil unless the sizes of the held-out residuals clearly follow the inputs.
// Otherwise it also returns the scale of each row.
func fitSpread(ctx context.Context, x [][]float64, mean, heldOut, leverages []float64, outputScale float64) (*Spread, []float64, error) {
	const leastRows, leastGain = 40, 6
	rows := len(mean)
	// A fit that spends so many parameters errs most where it is roughest, which is not the noise's doing.
	if rows < leastRows || stat.Mean(leverages, nil) > 0.2 {
		return nil, nil, nil
	}
	sizes, logSizes := make([]float64, rows), make([]float64, rows)
	for i, residual := range heldOut {
		// Without this factor, the fit's own error at unusual inputs would pass for noise.
		sizes[i] = math.Abs(residual) * math.Sqrt(1-leverages[i])
	}
	typical := stat.Mean(sizes, nil)
	if typical <= 1e-9*outputScale {
		return nil, nil, nil
	}
	for i := range sizes {
		sizes[i] /= typical
		logSizes[i] = math.Log(sizes[i] + 0.1)
	}
	// Rows with equal inputs differ in their means by rounding, which would give their outputs away.
	for i := range mean {
		mean[i] = math.Round(mean[i]/outputScale*1e9) / 1e9 * outputScale
	}
	inputs := append(slices.Clip(x), mean)
	if !anyTrend(inputs, logSizes) {
		return nil, nil, nil
	}
	options := Options{Family: Linear | Additive, Quick: true}
	first, err := Fit(ctx, inputs, logSizes, options)
	if err != nil {
		return nil, nil, err
	}
	constant, err := Fit(ctx, nil, logSizes, options)
	if err != nil || first.LogEvidence < constant.LogEvidence+leastGain {
		return nil, nil, err
	}

	// One scoring step for the mean absolute error removes the bias of the logarithm's offset.
	logScales, ratios := first.Predict(inputs, rows), make([]float64, rows)
	for i := range ratios {
		ratios[i] = min(sizes[i]/math.Exp(logScales[i]), 6)
	}
	meanRatio := stat.Mean(ratios, nil)
	floats.AddScaled(logScales, 1/meanRatio, ratios)
	second, err := Fit(ctx, inputs, logScales, options)
	if err != nil {
		return nil, nil, err
	}
	second.HeldOut, second.Leverages = nil, nil
	spread := &Spread{LogScale: second}
	logScales = spread.LogScale.Predict(inputs, rows)
	spread.Low, spread.High = floats.Min(logScales), floats.Max(logScales)
	spread.Shift = floats.LogSumExp(logScales) - math.Log(float64(rows))
	for i := range logScales {
		logScales[i] = math.Exp(logScales[i] - spread.Shift)
	}
	return spread, logScales, nil
}

// anyTrend is a cheap screen: whether y correlates with some input or with its distance from the mean.
func anyTrend(x [][]float64, y []float64) bool {
	const leastScore = 3
	for _, column := range x {
		values := Standardize(column).ApplyAll(column)
		for range 2 {
			if math.Abs(stat.Correlation(values, y, nil))*math.Sqrt(float64(len(y))) > leastScore {
				return true
			}
			for i := range values {
				values[i] = math.Abs(values[i])
			}
		}
	}
	return false
}
