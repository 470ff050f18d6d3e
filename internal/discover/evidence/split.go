package evidence

import "slices"

// isSplit reports whether a column's values fall into groups that lie very far apart, and that no
// discrete column accounts for. Beside such a gap the fits cannot see what varies within the groups.
func (s *sample) isSplit(c *column) bool {
	const bins, wide = 20, 50 // a gap of 50 typical bins is about 9 deviations of a Gaussian
	if c.lumpy() || c.categorical || s.rows < 5*bins {
		return false
	}
	at := func(rank int) float64 { return c.values[c.order[rank]] / 2 } // halved, so that no difference overflows
	widths := make([]float64, bins)
	for i := range widths {
		widths[i] = at((i+1)*(s.rows-1)/bins) - at(i*(s.rows-1)/bins)
	}
	widths = slices.DeleteFunc(widths, func(width float64) bool { return width == 0 })
	slices.Sort(widths)
	// Fewer rows than this beyond a gap are outliers, which the prior holds.
	least := max(8, s.rows/50)
	cut := least
	for rank := least; rank <= s.rows-least; rank++ {
		if at(rank)-at(rank-1) > at(cut)-at(cut-1) {
			cut = rank
		}
	}
	return at(cut)-at(cut-1) > wide*widths[len(widths)/2] &&
		!slices.ContainsFunc(s.columns, func(other *column) bool { return other.separates(c.order[:cut], c.order[cut:]) })
}

// separates reports whether c is discrete, and none of its levels is found in both sets of rows.
func (c *column) separates(some, others []int32) bool {
	if c.distinct > fewLevels {
		return false
	}
	var found [fewLevels]bool
	for _, row := range some {
		found[c.bins[row]] = true
	}
	return !slices.ContainsFunc(others, func(row int32) bool { return found[c.bins[row]] })
}
