package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/etio/etio/table"
)

// Shares of a column's variance that a straight line through another may leave unexplained.
const (
	nearCopyShare = 1e-3
	// Rounding that is coarser than this is a measurement's error in its own right.
	exactCopyShare = 2.5e-5
)

// minJointRows is the fewest rows on which two columns can be seen to agree.
const minJointRows = 10

func (e *examination) checkCopies(ctx context.Context) error {
	e.setAsideRelabelled()
	s := newScreen(e.where(func(p *profile) bool { return !p.aside && p.isNumeric() }), e.rows)
	all := make([]int, len(s.columns))
	for j := range all {
		all[j] = j
	}
	for _, near := range s.groups(ctx, all, nearCopyShare) {
		for _, tight := range s.groups(ctx, near, exactCopyShare) {
			e.setAsideRescaled(ctx, s.profiles(tight))
		}
		kept := slices.DeleteFunc(s.profiles(near), func(p *profile) bool { return p.aside })
		if len(kept) < 2 {
			continue
		}
		e.warn("near-copy", kept, "%s are almost copies of each other, so the data can hardly tell which of them an edge belongs to", listNames(kept))
		first := slices.MinFunc(kept, byPreference)
		for _, column := range kept {
			column.shadowed = column != first
		}
	}
	return ctx.Err()
}

// byPreference puts first the copy that has more values, or failing that the plainer name.
func byPreference(a, b *profile) int {
	return cmp.Or(cmp.Compare(b.observed, a.observed), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
}

// setAsideCopies goes through columns in order of preference, and sets aside those that repeat an
// earlier one and add nothing to it.
func (e *examination) setAsideCopies(columns []*profile, repeats func(original, other *profile) bool) {
	for i, original := range columns {
		if original.aside {
			continue
		}
		var copies []*profile
		for _, other := range columns[i+1:] {
			if !other.aside && repeats(original, other) && covers(original, other) {
				other.aside, copies = true, append(copies, other)
			}
		}
		if len(copies) > 0 {
			e.warn("copied-column", append(copies, original), "%s %s of %q, so %s",
				listNames(copies), pick(len(copies), "is a copy", "are copies"), original.Name, e.consequence(len(copies)))
		}
	}
}

// covers reports whether other has no observed cell or intervention that original lacks.
func covers(original, other *profile) bool {
	for row, value := range other.Values {
		if !math.IsNaN(value) && math.IsNaN(original.Values[row]) ||
			other.Intervened != nil && other.Intervened[row] && (original.Intervened == nil || !original.Intervened[row]) {
			return false
		}
	}
	return true
}

// setAsideRelabelled deals with categorical columns that match another discrete column one to one.
func (e *examination) setAsideRelabelled() {
	if !slices.ContainsFunc(e.columns, func(p *profile) bool { return !p.isNumeric() }) {
		return
	}
	discrete := e.where(func(p *profile) bool { return !p.aside && p.Kind != table.Continuous })
	slices.SortFunc(discrete, byPreference)
	e.setAsideCopies(discrete, func(a, b *profile) bool {
		return (!a.isNumeric() || !b.isNumeric()) && matchOneToOne(a.Values, b.Values)
	})
}

func matchOneToOne(a, b []float64) bool {
	pairs, joint := make([][2]float64, 0, 16), 0
	for row, x := range a {
		y := b[row]
		if math.IsNaN(x) || math.IsNaN(y) {
			continue
		}
		joint++
		at := slices.IndexFunc(pairs, func(pair [2]float64) bool { return pair[0] == x || pair[1] == y })
		if at < 0 {
			pairs = append(pairs, [2]float64{x, y})
		} else if pairs[at] != [2]float64{x, y} {
			return false
		}
	}
	// Columns whose values all differ match one to one whatever they hold.
	return len(pairs) > 1 && joint >= max(minJointRows, 2*len(pairs))
}

// setAsideRescaled deals with columns that lie on a line with another, to within their rounding.
func (e *examination) setAsideRescaled(ctx context.Context, group []*profile) {
	precisions := make(map[*profile]precision, len(group))
	for _, column := range group {
		if ctx.Err() != nil {
			return
		}
		precisions[column] = measurePrecision(column)
	}
	slices.SortFunc(group, func(a, b *profile) int {
		return cmp.Or(cmp.Compare(b.observed, a.observed), cmp.Compare(precisions[b].distinct, precisions[a].distinct), byPreference(a, b))
	})
	e.setAsideCopies(group, func(a, b *profile) bool {
		m := jointMoments(a, b)
		if ctx.Err() != nil || !m.within(exactCopyShare) {
			return false
		}
		slope, intercept := m.line()
		// The line is itself fitted to rounded values, hence the margin.
		const margin = 1.5
		bound := margin * (precisions[b].error + math.Abs(slope)*precisions[a].error)
		for row := range a.Values {
			if math.Abs(b.scaled(row)-intercept-slope*a.scaled(row)) > bound {
				return false
			}
		}
		return true
	})
}

// moments are the sums behind a correlation.
type moments struct{ n, x, y, xx, yy, xy float64 }

// add ignores a pair with a missing value.
func (m *moments) add(x, y float64) {
	if !math.IsNaN(x + y) {
		m.n, m.x, m.y, m.xx, m.yy, m.xy = m.n+1, m.x+x, m.y+y, m.xx+x*x, m.yy+y*y, m.xy+x*y
	}
}

func (m *moments) centred() (xx, yy, xy float64) {
	return m.xx - m.x*m.x/m.n, m.yy - m.y*m.y/m.n, m.xy - m.x*m.y/m.n
}

// flat is the sum of squares below which scaled values do not vary.
const flat = 1e-11

// within reports whether both vary and 1 − r² is at most share.
func (m *moments) within(share float64) bool {
	xx, yy, xy := m.centred()
	return m.n >= minJointRows && xx > flat*m.n && yy > flat*m.n && xy*xy >= (1-share)*xx*yy
}

func (m *moments) line() (slope, intercept float64) {
	xx, _, xy := m.centred()
	return xy / xx, (m.y - xy/xx*m.x) / m.n
}

func jointMoments(a, b *profile) moments {
	var m moments
	for row := range a.Values {
		m.add(a.scaled(row), b.scaled(row))
	}
	return m
}

// screen finds the pairs of columns that lie on a line, dismissing nearly all after a dozen rows.
type screen struct {
	columns []*profile
	probes  [][]float64 // each column's scaled values in the same scattered rows
}

func newScreen(columns []*profile, rows int) *screen {
	const probeRows = 192
	s, scattered := &screen{columns: columns}, scatter(rows, probeRows)
	values := make([]float64, 0, len(columns)*len(scattered))
	for _, column := range columns {
		for _, row := range scattered {
			values = append(values, column.scaled(row))
		}
		s.probes = append(s.probes, values[len(values)-len(scattered):])
	}
	return s
}

func (s *screen) profiles(indices []int) []*profile {
	profiles := make([]*profile, len(indices))
	for i, j := range indices {
		profiles[i] = s.columns[j]
	}
	return profiles
}

func (s *screen) onLine(i, j int, share float64) bool {
	a, b := s.columns[i], s.columns[j]
	// With its extremes, even a column that is nearly all zeros varies from the start.
	var m moments
	m.add(-1, b.scaled(a.lowRow))
	m.add(1, b.scaled(a.highRow))
	next, slack := 12.0, 30.0
	for k, x := range s.probes[i] {
		if m.add(x, s.probes[j][k]); m.n < next {
			continue
		}
		if xx, _, _ := m.centred(); xx > flat*m.n && !m.within(slack*share) {
			return false
		}
		next, slack = 3*next, max(slack/3, 3)
	}
	m = jointMoments(a, b)
	return m.within(share)
}

// groups returns the connected groups of two or more among the given columns.
func (s *screen) groups(ctx context.Context, columns []int, share float64) [][]int {
	var groups [][]int
	for rest := slices.Clone(columns); len(rest) > 0; {
		group := []int{rest[0]}
		rest = rest[1:]
		for k := 0; k < len(group) && ctx.Err() == nil; k++ {
			rest = slices.DeleteFunc(rest, func(j int) bool {
				joins := s.onLine(group[k], j, share)
				if joins {
					group = append(group, j)
				}
				return joins
			})
		}
		if len(group) > 1 {
			slices.Sort(group)
			groups = append(groups, group)
		}
	}
	return groups
}
