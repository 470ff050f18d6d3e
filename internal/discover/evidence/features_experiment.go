package evidence

import "math"

const experimentFeatures = 12

// moments sums a pair (x, y) over some rows.
type moments struct{ count, x, y, xx, xy, yy float64 }

func (m *moments) merge(o moments) {
	*m = moments{m.count + o.count, m.x + o.x, m.y + o.y, m.xx + o.xx, m.xy + o.xy, m.yy + o.yy}
}

// centred returns the sums about the rows' own means.
func (m moments) centred() moments {
	n := max(1, m.count)
	return moments{m.count, 0, 0, max(0, m.xx-m.x*m.x/n), m.xy - m.x*m.y/n, max(0, m.yy-m.y*m.y/n)}
}

func (m moments) correlation() float64 { return m.xy / math.Sqrt((m.xx+1)*(m.yy+1)) }

// logResidual is the log of the variance of y about its line in x, for centred sums.
func (m moments) logResidual() float64 {
	return math.Log((max(0, m.yy-m.xy*m.xy/(m.xx+1e-6)) + 0.1) / (m.count + 0.1))
}

// describeExperiments tells how the pair, in normal scores, differs between conditions: whether the
// effect moves when the cause is manipulated, and whether its line in the cause stays the same. Rows
// in which the effect is manipulated count in the reverse pair.
func (g *groups) describeExperiments(row *features, cause, effect *column) {
	if g == nil {
		row.zeros(experimentFeatures)
		return
	}
	byGroup := make([]moments, len(g.firstRow))
	for r, group := range g.of {
		if effect.natural.has(r) {
			x, y := float64(cause.basis[normal][r]), float64(effect.basis[normal][r])
			byGroup[group].merge(moments{1, x, y, x * x, x * y, y * y})
		}
	}
	var pooled, within, control, untreated, treatedWithin moments
	var treated []moments
	separateFit := 0.0
	for group, m := range byGroup {
		pooled.merge(m)
		within.merge(m.centred())
		separateFit += m.count * m.centred().logResidual()
		if cause.natural.has(g.firstRow[group]) {
			untreated.merge(m)
		} else {
			treated = append(treated, m)
			treatedWithin.merge(m.centred())
		}
		if g.control[group] {
			control.merge(m)
		}
	}
	rows := max(1, pooled.count)
	row.add(10*within.correlation(), within.correlation()*math.Sqrt(rows)/2, 10*pooled.centred().correlation(),
		20*(pooled.centred().logResidual()-within.logResidual()), 20*(within.logResidual()-separateFit/rows))

	if control.count < 10 {
		control = untreated
	}
	if treatedWithin.count == 0 || control.count == 0 {
		row.zeros(experimentFeatures - 5)
		return
	}
	// Shifts are squared group by group, since an inhibitor and an activator would cancel.
	var causeShift, effectShift, together, significance float64
	for _, m := range treated {
		count := max(1, m.count)
		dx, dy, share := m.x/count-control.x/control.count, m.y/count-control.y/control.count, m.count/treatedWithin.count
		causeShift, effectShift, together = causeShift+share*dx*dx, effectShift+share*dy*dy, together+share*dx*dy
		significance += dy*dy*m.count*control.count/(m.count+control.count) - 1
	}
	baseline := control.centred()
	row.add(4*math.Sqrt(causeShift), 8*math.Sqrt(effectShift), 4*together, significance/4,
		10*treatedWithin.correlation(), 10*baseline.correlation(),
		4*math.Log((treatedWithin.yy+1)/(treatedWithin.count+1)*(baseline.count+1)/(baseline.yy+1)))
}
