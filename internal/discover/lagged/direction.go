package lagged

import (
	"context"
	"math"
	"slices"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
)

// surest bounds the log-odds that the past gives a direction.
const surest = 4

// askThePast weighs the direction of each link within a step by what the innovations no longer show.
func (s *system) askThePast(ctx context.Context, p [][]float64) error {
	var pairs [][2]int
	for i, a := range s.used {
		for _, b := range s.used[:i] {
			if p[a][b]+p[b][a] > 0.2 {
				pairs = append(pairs, [2]int{a, b})
			}
		}
	}
	return parallel.For(ctx, len(pairs), func(k int) error {
		a, b := pairs[k][0], pairs[k][1]
		linked, evidence := p[a][b]+p[b][a], 0.0
		hasLabels := s.isLabel(a) || s.isLabel(b)
		if hasLabels || !s.webbed {
			forward, reverse := s.try(a, b), s.try(b, a)
			evidence = forward.beats(reverse) - reverse.beats(forward)
			if hasLabels {
				// Labels kept their past, which may be all that links them.
				linked *= min(1, math.Exp(max(forward.gain, reverse.gain)))
			}
		}
		if evidence == 0 && !hasLabels {
			evidence = lead(s.present[a].features[0], s.present[b].features[0])
		}
		favoured := p[a][b] * math.Exp(evidence)
		share := favoured / (favoured + p[b][a])
		p[a][b], p[b][a] = linked*share, linked*(1-share)
		return nil
	})
}

// A trial tells what comes of putting one column's present value into another's equations.
type trial struct {
	// gain is the rise in their log posterior.
	gain float64
	// hadPast and needsPast tell whether they hold some of that column's past, before and after.
	hadPast, needsPast bool
}

func (s *system) try(cause, effect int) trial {
	var result trial
	present := term{past: past{s.present[cause], 0}}
	isPast := func(t term) bool { return t.source.column == cause && t.lag > 0 }
	for _, e := range s.equations[effect] {
		given := e.given(present)
		result.gain += given.gainOver(e, present)
		result.hadPast = result.hadPast || slices.ContainsFunc(e.terms(), isPast)
		result.needsPast = result.needsPast || slices.ContainsFunc(given.terms(), isPast)
	}
	return result
}

// beats returns the log-odds for a trial's direction, or 0. Given its true cause, an effect's equation can do
// without that cause's past, while the other way round each needs the other's. Anything less clear than that,
// as when time is coarser than the process, is no guide.
func (t trial) beats(reverse trial) float64 {
	const twoTerms = 10 // about their price
	odds := t.gain - reverse.gain
	if odds <= 0 || t.needsPast || !t.hadPast && odds < twoTerms {
		return 0
	}
	return min(odds, surest)
}

// lead returns the log-odds that a causes b rather than the reverse, if one clearly moves first, and else 0.
// It tests whether the cross-covariance at lag 1 differs from that at lag −1, which independent measurement
// errors cannot bring about. One filter whitens both series, so that it shifts neither.
func lead(a, b []float64) float64 {
	const clear = 3.5 // standard errors
	last := len(a) - 1
	memory := (linalg.Dot(a[1:], a[:last]) + linalg.Dot(b[1:], b[:last])) / (linalg.Dot(a, a) + linalg.Dot(b, b))
	whiten := func(x []float64) []float64 {
		white := slices.Clone(x)
		linalg.AddScaled(white, series.Filled(series.Shift(x, 1)), -memory)
		return white
	}
	a, b = whiten(a), whiten(b)
	var sum, squares float64
	for slot := range last {
		difference := a[slot]*b[slot+1] - b[slot]*a[slot+1]
		sum += difference
		squares += difference * difference
	}
	z := sum / math.Sqrt(squares) * math.Copysign(1, linalg.Dot(a, b))
	if !(math.Abs(z) > clear) {
		return 0
	}
	return math.Copysign(min(math.Abs(z)-2, surest), z)
}

// dropRelayed withdraws the lagged links that a chain of links within a step parallels. A process that is faster
// than the step does not end with it, so what runs down such a chain arrives partly a step later.
func dropRelayed(links map[link]support, instant [][]float64) {
	const withdrawn = 0.2
	reaches := make([][]bool, len(instant))
	for from := range instant {
		reaches[from] = make([]bool, len(instant))
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for to := range instant {
				if mayCause(instant, queue[0], to) && !reaches[from][to] {
					reaches[from][to], queue = true, append(queue, to)
				}
			}
		}
	}
	for l, found := range links {
		if reaches[l.from][l.to] && !mayCause(instant, l.from, l.to) {
			links[l] = support{withdrawn * found.probability, found.sign}
		}
	}
}

// mayCause reports whether a pair is linked within a step, and not decided the other way.
func mayCause(instant [][]float64, from, to int) bool {
	linked := instant[from][to] + instant[to][from]
	return linked > 0.5 && instant[from][to] > 0.2*linked
}
