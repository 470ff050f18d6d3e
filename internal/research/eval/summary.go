package eval

import "math"

// Summary averages the scores of a set of cases.
type Summary struct {
	Name       string   `json:"name"`
	Cases      int      `json:"cases"`
	DirectedF1 float64  `json:"directed_f1"`
	HalvedF1   float64  `json:"halved_f1"`
	SkeletonF1 float64  `json:"skeleton_f1"`
	SHD        float64  `json:"shd"`
	AUROC      *float64 `json:"auroc,omitempty"`
	// LagF1 covers the series whose true lags are known, and counts a link only at its own.
	LagF1 *float64 `json:"lag_f1,omitempty"`
	// CalibrationError is the expected calibration error over all the set's edges with p > 0.05.
	CalibrationError float64      `json:"calibration_error"`
	Seconds          float64      `json:"seconds"` // a case
	Pairs            *PairSummary `json:"pairs,omitempty"`
}

// PairSummary covers the set's cause–effect pairs, with a direction forced on each.
type PairSummary struct {
	Count            int     `json:"count"`
	Accuracy         float64 `json:"accuracy"`
	WeightedAccuracy float64 `json:"weighted_accuracy"`
	// Confidence and Decided are weighted means too.
	Confidence float64 `json:"confidence"`
	Decided    float64 `json:"decided"`
}

// Weighted is a score with the weight that its case has as a pair.
type Weighted struct {
	Score
	Weight float64
}

// Summarise averages a set's scores.
func Summarise(name string, scores []Weighted) Summary {
	summary := Summary{Name: name, Cases: len(scores), Pairs: summarisePairs(scores)}
	var bins [calibrationBins]Bin
	var ranked, aurocs, lagged, lagF1s float64
	for _, s := range scores {
		summary.DirectedF1 += s.DirectedF1
		summary.HalvedF1 += s.HalvedF1
		summary.SkeletonF1 += s.SkeletonF1
		summary.SHD += s.SHD
		summary.Seconds += s.Seconds
		if s.AUROC != nil {
			ranked, aurocs = ranked+1, aurocs+*s.AUROC
		}
		if s.LagF1 != nil {
			lagged, lagF1s = lagged+1, lagF1s+*s.LagF1
		}
		for i, bin := range s.Calibration {
			bins[i] = Bin{bins[i].Count + bin.Count, bins[i].Probability + bin.Probability, bins[i].True + bin.True}
		}
	}
	for _, sum := range []*float64{&summary.DirectedF1, &summary.HalvedF1, &summary.SkeletonF1, &summary.SHD, &summary.Seconds} {
		*sum /= float64(max(1, len(scores)))
	}
	if ranked > 0 {
		summary.AUROC = new(aurocs / ranked)
	}
	if lagged > 0 {
		summary.LagF1 = new(lagF1s / lagged)
	}
	var claims, gap float64
	for _, bin := range bins {
		claims, gap = claims+bin.Count, gap+math.Abs(bin.Probability-bin.True)
	}
	summary.CalibrationError = gap / max(1, claims)
	return summary
}

func summarisePairs(scores []Weighted) *PairSummary {
	var p PairSummary
	total := 0.0
	for _, s := range scores {
		if s.Pair == nil {
			continue
		}
		p.Count++
		p.Accuracy += s.Pair.Correct
		p.WeightedAccuracy += s.Weight * s.Pair.Correct
		p.Confidence += s.Weight * s.Pair.Confidence
		if s.Pair.Decided {
			p.Decided += s.Weight
		}
		total += s.Weight
	}
	if total == 0 {
		return nil
	}
	return &PairSummary{p.Count, p.Accuracy / float64(p.Count), p.WeightedAccuracy / total, p.Confidence / total, p.Decided / total}
}
