package evidence

import "math"

// contrast holds the fits of a column with and without one cause, beside its other parents. They are
// the same fit if the pair was not worth trying.
type contrast struct {
	from, to      int
	with, without *fit
}

func (c contrast) tried() bool { return c.with != c.without && c.with.count > 0 && c.without.count > 0 }

// gain is the log-likelihood, per row, that the cause adds as measured by part.
func (c contrast) gain(part func(*fit) float64) float64 {
	if !c.tried() {
		return 0
	}
	return part(c.with) - part(c.without)
}

func scorePerRow(f *fit) float64       { return f.score / f.count }
func gaussianPerRow(f *fit) float64    { return -f.logVariance / 2 }
func momentsPerRow(f *fit) float64     { return negentropyOfMoments(f.shaped().odd, f.shaped().even) }
func homogeneousPerRow(f *fit) float64 { return f.negentropy - f.logVariance/2 }
func densityPerRow(f *fit) float64 {
	return -f.logVariance/2 - f.shaped().entropy
}

func (r *refinement) contrast(f fitter, p pair, from, to int) contrast {
	c := contrast{from, to, r.base[to], r.base[to]}
	if !r.tries(p) || r.sample.columns[to].source == Context {
		return c
	}
	if complete := r.completeRows(from, to); complete != nil {
		c.with, c.without = f.fit(to, r.parentsToggling(from, to), complete), f.fit(to, r.parents[to], complete)
	} else {
		c.with = r.toggle(f, from, to)
	}
	if r.hasEdge(from, to) {
		c.with, c.without = c.without, c.with
	}
	return c
}

// discard ends the fits that served this contrast alone.
func (r *refinement) discard(c contrast) {
	for _, f := range [...]*fit{c.with, c.without} {
		if f != r.base[c.to] {
			f.discard()
		}
	}
}

// completeRows returns the rows in which the pair and all its parents were observed, since imputed
// cells blur the fine asymmetries that show a direction. It returns nil if that is all rows, or too few.
func (r *refinement) completeRows(from, to int) mask {
	s := r.sample
	own := s.columns[from].observed.and(s.columns[to].observed)
	all := own
	for _, end := range [...]int{from, to} {
		for _, parent := range r.parents[end] {
			all = all.and(s.columns[parent].observed)
		}
	}
	for _, rows := range [...]mask{all, own} {
		if rows == nil {
			break
		}
		if rows = rows.and(s.columns[to].natural); rows.count(s.rows) >= max(20, 0.25*float64(s.rows)) {
			return rows
		}
	}
	return nil
}

// describeContrast tells what the cause adds to the effect's fit, and how that compares with the reverse.
func (r *refinement) describeContrast(row *features, c, reverse contrast) {
	rows := c.with.count
	advantage := func(part func(*fit) float64) float64 { return c.gain(part) - reverse.gain(part) }
	row.flag(r.hasEdge(c.from, c.to))
	row.flag(c.tried())
	row.evidence(rows*c.gain(scorePerRow), rows)
	row.evidence(rows*advantage(scorePerRow), rows/2)
	row.add(rows*c.gain(gaussianPerRow)/3, c.gain(func(f *fit) float64 { return float64(f.terms) })/2, 2*c.with.logVariance)
	if r.counting {
		return
	}

	row.add(rows*advantage(gaussianPerRow)/3, rows*advantage(momentsPerRow)/3, rows*advantage(homogeneousPerRow)/3,
		40*advantage(densityPerRow))
	row.add(rows*c.gain(func(f *fit) float64 { return f.bend })/3,
		rows*c.gain(func(f *fit) float64 { return f.interaction })/3,
		rows*c.gain(func(f *fit) float64 { return f.scaleGain })/3)
	with, without := c.with.shaped(), c.without.shaped()
	row.add(40*c.with.scaleGain, 40*with.odd, 60*with.even, 10*with.entropy, 10*without.entropy, rows*c.with.negentropy/3)

	// In the right direction, the residual is independent of the cause and of the cause's own residual.
	// Each correlation enters as half its z-score.
	scale, cause := 1/(2*math.Sqrt(rows)), r.sample.columns[c.from]
	row.add(scale * dot(cause.basis[normal], without.functions[0]))
	for _, function := range with.functions {
		for _, f := range [...]int{p1, p2, p3, p4} {
			row.add(scale * dot(cause.basis[f], function))
		}
		for _, own := range reverse.without.shaped().functions {
			row.add(scale * dot(own, function))
		}
	}
}
