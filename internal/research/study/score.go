package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/base/parallel"
)

// score is a mean over tables with its 95% interval.
type score struct {
	Tables int     `json:"tables"`
	Mean   float64 `json:"mean"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	// StandardError is that of the mean, and 0 for a single table.
	StandardError float64 `json:"standard_error"`
	// Belief is the mean probability that a network gave the truth; nil where that has no meaning.
	Belief *float64 `json:"belief,omitempty"`
}

// summarise scores values, which are not negative. If all are 0 or 1 the interval is Wilson's,
// which stays honest when none or all are wrong; otherwise it is Student's.
func summarise(values []float64) score {
	n := float64(len(values))
	s := score{Tables: len(values), Mean: stat.Mean(values, nil)}
	if n > 1 {
		s.StandardError = stat.StdDev(values, nil) / math.Sqrt(n)
	}
	centre, radius := s.Mean, 0.0
	if !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 }) {
		z := distuv.UnitNormal.Quantile(0.975)
		centre = (n*s.Mean + z*z/2) / (n + z*z)
		radius = z * math.Sqrt(n*s.Mean*(1-s.Mean)+z*z/4) / (n + z*z)
	} else if n > 1 {
		radius = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * s.StandardError
	}
	s.Low, s.High = max(0, min(s.Mean, centre-radius)), max(s.Mean, centre+radius)
	return s
}

func scoreKey(series, task string) string { return series + "/" + task }

// repeat runs trial that many times, on all cores, and summarises each of the numbers that it returns.
func repeat(ctx context.Context, count int, trial func(index int) (map[string]float64, error)) (map[string]score, error) {
	results := make([]map[string]float64, count)
	err := parallel.For(ctx, count, func(index int) (err error) {
		if results[index], err = trial(index); err != nil {
			return fmt.Errorf("table %d: %w", index+1, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	scores := map[string]score{}
	for key := range results[0] {
		values := make([]float64, count)
		for index, result := range results {
			values[index] = result[key]
		}
		scores[key] = summarise(values)
	}
	return scores, nil
}
