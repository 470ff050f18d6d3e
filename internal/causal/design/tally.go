package design

import (
	"math"

	"github.com/etio/etio/internal/causal/estimate"
)

// alone is the share of a mean's weight at which a cluster has it to itself, and so leaves no residual.
const alone = 1 - 1e-9

// tally adds up comparisons, by cluster, into a mean over the adopters' rows.
type tally struct {
	// sum is that of weight × effect.
	sum      float64
	clusters []contribution
}

// contribution is a cluster's part in a tally, as an adopter and as a control.
type contribution struct {
	treated, treatedWeight float64
	// correctedControl is control with each cell's residuals scaled up by the cluster's leverage there.
	control, correctedControl, controlWeight float64
	// loneWeight is the weight of the cells in which the cluster was the only control.
	loneWeight float64
}

func newTally(clusters int) *tally { return &tally{clusters: make([]contribution, clusters)} }

func (t *tally) weight() float64 {
	total := 0.0
	for _, c := range t.clusters {
		total += c.treatedWeight
	}
	return total
}

func (t *tally) add(other *tally) {
	t.sum += other.sum
	for g, c := range other.clusters {
		own := &t.clusters[g]
		own.treated += c.treated
		own.treatedWeight += c.treatedWeight
		own.control += c.control
		own.correctedControl += c.correctedControl
		own.controlWeight += c.controlWeight
		own.loneWeight += c.loneWeight
	}
}

// summary is a tally's mean, with what its intervals need.
type summary struct {
	mean     float64
	clusters int
	// variance is the sum of the clusters' squared influences, and correctedVariance the same allowing
	// for their leverage.
	variance, correctedVariance float64
	// noise is the variance of one cluster's mean error, on df degrees of freedom, which are 0 if no
	// residual shows it. unseen is the sum of the squared shares of the clusters that leave none.
	noise, df, unseen float64
}

// side describes how the adopters' or the controls' weight is shared among clusters.
type side struct{ squares, fourths float64 }

func (s *side) add(share float64) {
	s.squares += share * share
	s.fourths += share * share * share * share
}

// doubt is this side's term in the Welch–Satterthwaite formula: its variance squared, over one less
// than its effective number of clusters.
func (s side) doubt() float64 {
	if s.fourths == 0 {
		return 0
	}
	return s.squares * s.squares / max(1, s.squares*s.squares/s.fourths-1)
}

func (t *tally) summarize() summary {
	total := t.weight()
	s := summary{mean: t.sum / total, clusters: len(t.clusters)}
	var adopters, controls side
	for _, c := range t.clusters {
		share, treated := c.treatedWeight/total, (c.treated-s.mean*c.treatedWeight)/total
		influence := treated - c.control/total
		s.variance += influence * influence
		if share > alone {
			s.unseen++
		} else {
			adopters.add(share)
			treated /= math.Sqrt(1 - share)
		}
		control, lone := c.correctedControl/total, c.loneWeight/total
		controls.add(c.controlWeight / total)
		s.correctedVariance += (treated - control) * (treated - control)
		s.noise += treated*treated + control*control
		s.unseen += lone * lone
	}
	seen := adopters.squares + controls.squares
	if seen > 0 {
		s.noise /= seen
		s.df = min(seen*seen/(adopters.doubt()+controls.doubt()), float64(s.clusters-1))
	}
	return s
}

// textbook has the standard error of the R package did, and G − 1 degrees of freedom for G clusters.
func (s summary) textbook() estimate.Interval {
	return estimate.NewInterval(s.mean, math.Sqrt(s.variance), float64(s.clusters-1))
}

// corrected holds with few adopters or controls. A cluster that is alone on its side is taken to be as
// noisy as the others (Conley and Taber 2011), or, if both are alone, as those of the fallback.
func (s summary) corrected(fallback summary) estimate.Interval {
	if s.df == 0 {
		s.noise, s.df = fallback.noise, 1
	}
	return estimate.NewInterval(s.mean, math.Sqrt(s.correctedVariance+s.noise*s.unseen), s.df)
}
