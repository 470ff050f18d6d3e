package evidence

import "math"

// widestFeature caps the number of columns as a feature, at about the most that training shows.
const widestFeature = 128

var columnQuantiles = [...]float64{0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1}

// describeColumn gives a column's kind, shape and range, and how well its parents explain it.
func (s *sample) describeColumn(row *features, index int, refined []*refinement) {
	c, rows := s.columns[index], float64(s.rows)
	row.add(2*math.Log(rows/500), 2*math.Log(float64(min(len(s.columns), widestFeature))/8))
	row.flag(c.source == Context)
	row.flag(c.categorical && c.distinct > 2)
	row.flag(c.distinct <= 2)
	row.flag(c.lumpy())
	row.add(20/float64(c.distinct), math.Log(rows/float64(c.distinct)), 10*c.commonest, 10*c.atLeast, 10*c.atGreatest,
		10*(1-c.observed.count(s.rows)/rows), 10*(1-c.natural.count(s.rows)/rows))

	x := c.basis[value]
	var third, fourth, absolute float64
	for _, v := range x {
		v := float64(v)
		third, fourth, absolute = third+v*v*v, fourth+v*v*v*v, absolute+math.Abs(v)
	}
	row.add(2*third/rows, fourth/rows-3, 20*(absolute/rows-0.8), 30*(meanProduct(x, c.basis[normal])-1))
	for _, q := range columnQuantiles {
		row.add(2 * (c.quantile(q) - (q-0.5)*3))
	}
	row.add(4*math.Log((c.width()+0.1)/5), 10*kernelNegentropy(x, nil, 0))
	row.add(c.spacingFeatures()...)

	for _, r := range refined {
		base := r.base[index]
		row.add(float64(len(r.parents[index])), 2*base.logVariance)
		if !r.counting {
			row.add(10*base.shaped().entropy, 20*base.bend, 40*base.scaleGain)
		}
	}
}

// quantile is in standardised units, as is width.
func (c *column) quantile(q float64) float64 {
	return float64(c.basis[value][rowAtQuantile(c.order, q)])
}

func (c *column) width() float64 { return c.quantile(1) - c.quantile(0) }

// spacingFeatures describes the gaps between quantiles: their mean log, which estimates the entropy;
// how rough they are, which shows modes; and how uneven the counts of the levels are, which tells a
// designed variable from a measured one.
func (c *column) spacingFeatures() []float64 {
	const gaps = 16
	var mean, roughness, previous float64
	for k := range gaps {
		gap := math.Log(c.quantile(float64(k+1)/gaps) - c.quantile(float64(k)/gaps) + 1e-3)
		if k > 0 {
			roughness += math.Abs(gap-previous) / gaps
		}
		mean, previous = mean+gap/gaps, gap
	}
	return []float64{4 * (mean + 1.5), 4 * roughness, 2 * math.Log(c.commonest*float64(c.distinct))}
}
