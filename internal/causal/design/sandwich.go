package design

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/causal/estimate"
)

// sandwich gives the variance of Σ w·z·e, for a regressor z and residuals e that may be uneven, and
// dependent within clusters: it is Σ scale·score², where a score is one cluster's part of the sum.
type sandwich struct {
	scale []float64
	df    float64
}

// textbookSandwich is CR1, with G − 1 degrees of freedom for G clusters. For lone rows it is HC1.
func (s *sample) textbookSandwich(parameters int) (sandwich, error) {
	clusters, freedom := floats.Sum(s.copies), s.observations-float64(parameters)
	if freedom < 1 {
		return sandwich{}, fmt.Errorf("too few rows: %.0f can be used, and there are %d coefficients to fit", s.observations, parameters)
	}
	v := sandwich{scale: make([]float64, s.clusters.count), df: min(clusters-1, freedom)}
	for g, copies := range s.copies {
		v.scale[g] = clusters / (clusters - 1) * (s.observations - 1) / freedom / copies
	}
	return v, nil
}

// corrected allows for clusters that hold much of z's variation, and so pull the fit toward
// themselves. Each score's square is divided by 1 − h, with h its cluster's share of Σ w·z² (CR2 of Bell
// and McCaffrey 2002, in the regression on z alone). The degrees of freedom are one less than
// Satterthwaite's effective number of clusters, (Σ v)² / Σ v², with v a score's variance under even noise.
func (s *sample) corrected(textbook sandwich, z []float64) sandwich {
	weighted := s.weighted(z)
	leverage := s.clusters.sums(weighted, z)
	spread := s.clusters.sums(weighted, floats.MulTo(make([]float64, len(z)), s.samplingWeight, z))
	floats.Scale(1/floats.Sum(leverage), leverage)
	floats.Scale(1/floats.Sum(spread), spread)
	v := sandwich{scale: make([]float64, s.clusters.count)}
	concentration := 0.0
	for g, copies := range s.copies {
		v.scale[g] = textbook.scale[g] / max(1-leverage[g]/copies, 1e-9)
		concentration += spread[g] * spread[g] / copies
	}
	v.df = max(1, min(textbook.df, 1/concentration-1))
	return v
}

// covariance takes two sums' scores.
func (v sandwich) covariance(a, b []float64) float64 { return weightedDot(v.scale, a, b) }

func (s *sample) weighted(z []float64) []float64 {
	return floats.MulTo(make([]float64, len(z)), s.weight, z)
}

// scores returns each cluster's Σ w·z·(y − slope·x).
func (s *sample) scores(z, y []float64, slope float64, x []float64) []float64 {
	return s.clusters.sums(s.weighted(z), floats.AddScaledTo(make([]float64, len(y)), y, -slope, x))
}

// choose returns the interval that the question asks for, and warns if that is a textbook one which
// few clusters make much too narrow.
func (s *sample) choose(textbook, corrected estimate.Interval) estimate.Interval {
	const muchWider = 1.5
	if !s.Linear {
		return corrected
	}
	ratio := (corrected.High - corrected.Low) / (textbook.High - textbook.Low)
	if s.clustered && ratio > muchWider {
		s.warn("few-clusters", s.Cause, "the answer rests on few clusters, so the textbook interval is too narrow; without `estimator=linear` it allows for that")
	}
	return textbook
}
