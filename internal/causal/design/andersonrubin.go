package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/num/linalg"
)

// moment is a statistic, outcome − β·cause, whose mean is zero at the true slope β however weak the
// instrument. Its variance there is yy − 2β·yd + β²·dd.
type moment struct {
	outcome, cause float64
	yy, yd, dd     float64
}

func (m moment) variance(slope float64) float64 { return m.yy - 2*slope*m.yd + slope*slope*m.dd }

func (m moment) wald(df float64) estimate.Interval {
	slope := m.outcome / m.cause
	return estimate.NewInterval(slope, math.Sqrt(max(m.variance(slope), 0))/math.Abs(m.cause), df)
}

// singleMoment is the coefficient of z in the regression of y − β·d on it (Anderson and Rubin 1949).
func (s *sample) singleMoment(v sandwich, z, cause, outcome []float64) moment {
	size := weightedDot(s.weight, z, z)
	m := moment{outcome: weightedDot(s.weight, z, outcome), cause: weightedDot(s.weight, z, cause)}
	y, d := s.scores(z, outcome, m.outcome/size, z), s.scores(z, cause, m.cause/size, z)
	m.yy, m.yd, m.dd = v.covariance(y, y), v.covariance(y, d), v.covariance(d, d)
	return m
}

// jackknifeMoment makes one instrument of several orthonormal ones: the first stage as fitted without
// the row's own cluster, whose errors would bias it (Angrist, Imbens and Krueger 1999). With a and e a
// cluster's sums of w·z·d and w·z·(y − β·d), the moment is Σ a_g·e_h over pairs g ≠ h. Its variance is
//
//	Σ_h (Σ_{g≠h} a_g·e_h)² + Σ_{g≠h} (a_g·e_h)(a_h·e_g),
//
// where the second sum matters if the instruments are weak (Chao and others 2012).
func (s *sample) jackknifeMoment(ctx context.Context, v sandwich, instruments [][]float64, cause, outcome []float64) (moment, error) {
	// a[k] and b[k] hold instrument k's sums with the cause and the outcome, for one copy of each cluster.
	var a, b [][]float64
	y, d := make([]float64, s.clusters.count), make([]float64, s.clusters.count)
	ownY, ownD := make([]float64, s.clusters.count), make([]float64, s.clusters.count)
	for k, z := range instruments {
		weighted := s.weighted(z)
		a, b = append(a, s.clusters.sums(weighted, cause)), append(b, s.clusters.sums(weighted, outcome))
		total := floats.Sum(a[k])
		floats.Div(a[k], s.copies)
		floats.Div(b[k], s.copies)
		for g, copies := range s.copies {
			y[g] += copies * (total - a[k][g]) * b[k][g]
			d[g] += copies * (total - a[k][g]) * a[k][g]
			ownY[g] += a[k][g] * b[k][g]
			ownD[g] += a[k][g] * a[k][g]
		}
	}
	m := moment{outcome: floats.Sum(y), cause: floats.Sum(d), yy: v.covariance(y, y), yd: v.covariance(y, d), dd: v.covariance(d, d)}

	// Over all pairs the second sum is the trace of (Σ a·eᵀ)², from which those with g = h are taken.
	whole := m
	whole.yy -= weightedDot(s.copies, ownY, ownY)
	whole.yd -= weightedDot(s.copies, ownY, ownD)
	whole.dd -= weightedDot(s.copies, ownD, ownD)
	withOutcome, withCause := linalg.New(len(a), len(a)), linalg.New(len(a), len(a))
	counted := make([]float64, s.clusters.count)
	for k := range a {
		if err := ctx.Err(); err != nil {
			return moment{}, err
		}
		floats.MulTo(counted, s.copies, a[k])
		for l := range a {
			withOutcome.Row(k)[l], withCause.Row(k)[l] = linalg.Dot(counted, b[l]), linalg.Dot(counted, a[l])
		}
	}
	whole.yy += linalg.Dot(withOutcome.Data, withOutcome.Transposed().Data)
	whole.yd += linalg.Dot(withOutcome.Data, withCause.Data)
	whole.dd += linalg.Dot(withCause.Data, withCause.Data)
	if whole.dd < 0 || whole.yy*whole.dd < whole.yd*whole.yd {
		return m, nil // the second sum is noisy, and may not make a variance negative
	}
	return whole, nil
}

// invert returns the estimate with the bounds of the slopes that the moment does not reject at 5%. Those
// solve a quadratic inequality, so they are an interval, the whole line, or two rays with a gap between.
func (m moment) invert(wald estimate.Interval) (set estimate.Interval, gap *[2]float64) {
	critical := math.Pow(estimate.NewInterval(0, 1, wald.DF).High, 2)
	// a·β² − 2b·β + c ≤ 0
	a, b, c := m.cause*m.cause-critical*m.dd, m.cause*m.outcome-critical*m.yd, m.outcome*m.outcome-critical*m.yy
	discriminant := b*b - a*c
	root := math.Sqrt(max(discriminant, 0))
	set = wald
	if a > 0 {
		set.Low, set.High = min((b-root)/a, wald.Estimate), max((b+root)/a, wald.Estimate)
		return set, nil
	}
	set.Low, set.High = math.Inf(-1), math.Inf(1)
	if a == 0 || discriminant <= 0 {
		return set, nil
	}
	gap = &[2]float64{(b + root) / a, (b - root) / a}
	if gap[0] < wald.Estimate && wald.Estimate < gap[1] {
		return set, nil
	}
	return set, gap
}
