package evidence

import "math"

// The numbers of traits, which version 2 adds. They are the features that tell most about real tables:
// how the columns were recorded, and plain correlations, which no search can vary.
const (
	NodeTraitWidth = 64
	PairTraitWidth = 32
)

func (s *sample) describeTraits(work workforce, e *Evidence, v *survey, partials *partials) error {
	e.NodeTraits = make([]float32, len(s.columns)*NodeTraitWidth)
	e.PairTraits = make([]float32, len(e.From)*PairTraitWidth)
	e.Unrelated = make([]bool, len(e.From))
	return work.each("describing traits", len(s.columns), func(_, i int) error {
		own, neighbours, c := s.columns[i], e.To[e.First[i]:e.First[i+1]], v.around(i)
		row, scratch := make(features, 0, NodeTraitWidth), make([]float64, len(own.recorded.level))
		own.recorded.describe(&row, own.categorical)
		row.flag(own.source == Context)
		row.flag(own.categorical && own.distinct > 2)
		row.flag(own.distinct <= 2)
		s.describeStanding(&row, v.standing(i), partials, i)
		var all triads
		for k, j := range neighbours {
			var pairRow features
			other, p := s.columns[j], e.First[i]+k
			describeTies(&pairRow, own.recorded, other.recorded, scratch)
			describeGaps(&pairRow, own, other)
			describeBounds(&pairRow, own, other)
			e.Unrelated[p] = s.describeAssociation(&pairRow, c, partials, i, j)
			found := c.triadsThrough(i, j, neighbours)
			found.describe(&pairRow, c.samples)
			all.add(found)
			pairRow.finish(e.PairTraits[p*PairTraitWidth:][:PairTraitWidth])
		}
		all.describe(&row, c.samples)
		row.finish(e.NodeTraits[i*NodeTraitWidth:][:NodeTraitWidth])
		return nil
	})
}

// correlation is that of two columns' normal scores.
func (c *covariance) correlation(a, b int) float64 {
	const most = 0.999
	return max(-most, min(most, float64(c.Row(c.index(a, normal))[c.index(b, normal)])))
}

// describeStanding tells how much the other columns say of one. Effects tend to be the more
// predictable (Reisach et al. 2023), and a randomised column is unrelated to most.
func (s *sample) describeStanding(row *features, t standing, partials *partials, i int) {
	unexplained := 0.0
	if precision := partials.precision[normal]; precision != nil {
		unexplained = math.Log(precision.Row(i)[i])
	}
	others := float64(len(s.columns) - 1)
	row.add(12*math.Sqrt(t.squares/others), 6*math.Sqrt(t.strongest), 6*t.related/others, 6*math.Sqrt(max(0, unexplained)), 6/others)
}

// describeAssociation gives the pair's dependence, straight and curved, and reports whether there is
// no sign of any: the correlation of the normal scores is within 1.64 standard errors of 0, and the χ²
// of all nine correlations of their polynomials within 2.
func (s *sample) describeAssociation(row *features, c *covariance, partials *partials, a, b int) (unrelated bool) {
	var squares, ofEffectScore, ofEffectSpread float64
	for f := normal; f <= p3; f++ {
		terms := c.Row(c.index(a, f))[c.index(b, normal):]
		score, spread, skew := float64(terms[0]*terms[0]), float64(terms[1]*terms[1]), float64(terms[2]*terms[2])
		squares, ofEffectScore, ofEffectSpread = squares+score+spread+skew, ofEffectScore+score, ofEffectSpread+spread
	}
	r, freedom := math.Abs(c.correlation(a, b)), float64(max(1, s.columns[a].dimensions*s.columns[b].dimensions))
	straight, curved := r*math.Sqrt(c.samples), (squares*c.samples-freedom)/math.Sqrt(2*freedom)
	partial := math.Abs(partials.correlation(normal, a, b))
	row.add(8*r, straight/2, curved/3, math.Log(squares*c.samples/freedom+0.01), 12*math.Sqrt(max(0, ofEffectScore-r*r)+1e-4),
		12*math.Sqrt(ofEffectSpread), 8*partial, 12*(partial-r))
	return straight < 1.64 && curved < 2
}

// triads sums, over paths j – i – k, what holding i fixed does to the squared correlation of j and k.
// A common effect raises it, and a common cause or a step on a chain lowers it.
type triads struct{ raised, lowered, strongestRise, paths, closed float64 }

func (c *covariance) triadsThrough(i, j int, neighbours []int) triads {
	var t triads
	ij := c.correlation(i, j)
	for _, k := range neighbours {
		if k == j {
			continue
		}
		ik, jk := c.correlation(i, k), c.correlation(j, k)
		change := (jk-ij*ik)*(jk-ij*ik)/((1-ij*ij)*(1-ik*ik)) - jk*jk
		t.add(triads{max(0, change), max(0, -change), change, ij * ij * ik * ik, ij * ik * jk})
	}
	return t
}

func (t *triads) add(o triads) {
	*t = triads{t.raised + o.raised, t.lowered + o.lowered, max(t.strongestRise, o.strongestRise), t.paths + o.paths, t.closed + o.closed}
}

func (t triads) describe(row *features, rows float64) {
	floor := 0.1 / rows
	row.add(15*math.Sqrt(t.raised+floor), 10*math.Sqrt(t.lowered+floor), rows*t.strongestRise/4, 10*math.Sqrt(t.paths+floor),
		3*t.closed/(t.paths+floor), 4*(t.raised-t.lowered)/(t.raised+t.lowered+floor))
}
