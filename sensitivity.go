package etio

import (
	"context"

	"github.com/etio/etio/internal/causal/effect"
)

// Sensitivity tells how strong a hidden common cause would have to be to remove the largest contrast. Its
// strength is the share that it explains of what the adjusted columns leave of the cause, and of the outcome.
type Sensitivity struct {
	// RobustnessValue is the least strength, in both, that could take the estimate to zero, and IntervalValue
	// the least that could take an end of its interval there: 0 if it holds zero already.
	RobustnessValue float64 `json:"robustness_value"`
	IntervalValue   float64 `json:"interval_value"`
	// Benchmarks are the strongest of the adjusted columns, strongest first.
	Benchmarks []Benchmark `json:"benchmarks"`
}

// Benchmark is the effect if a hidden cause as strong as one adjusted column did its worst.
type Benchmark struct {
	Variable  string  `json:"variable"`
	OfCause   float64 `json:"of_cause"`
	OfOutcome float64 `json:"of_outcome"`
	Interval
}

func addSensitivity(ctx context.Context, answer *Effect, found *effect.Answer) error {
	s, err := found.Sensitivity(ctx)
	if s == nil || err != nil {
		return err
	}
	answer.Sensitivity = &Sensitivity{s.RobustnessValue, s.IntervalValue, []Benchmark{}}
	for _, b := range s.Benchmarks {
		answer.Sensitivity.Benchmarks = append(answer.Sensitivity.Benchmarks, Benchmark{b.Covariate, b.OfCause, b.OfOutcome, publicInterval(b.Interval)})
	}
	return nil
}
