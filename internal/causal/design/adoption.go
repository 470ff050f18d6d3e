package design

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/series"
)

// Adoption describes a policy that units take up and keep.
type Adoption struct {
	// Step holds the cause's value before and after.
	Step estimate.Step
	// Events is the event study, by rising period, in the units of [Answer].Slope.
	Events []Event
	// TrendsP is the p-value of parallel trends before adoption, or NaN if no earlier periods test them.
	TrendsP float64
	// Adopters counts the units whose effect was estimated, Cohorts the times at which they adopted,
	// and Never the units that did not adopt.
	Adopters, Cohorts, Never int
}

// Event is the effect so many periods after adoption. At a negative period it is a placebo: the effect
// that would have been found there, had the policy been thought to begin then.
type Event struct {
	Period int
	estimate.Interval
}

const never = math.MaxInt

// policy is a cause of two values that only ever changes one way.
type policy struct {
	step estimate.Step
	// adopted holds the period in which each of the axis's units is first seen with the policy, or never.
	adopted []int
}

// findPolicy takes rows sorted by unit and time. It returns nil if the cause is of another sort.
func findPolicy(cause []float64, rows []int, axis *series.Axis) *policy {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return math.IsNaN(cause[row]) })
	var p *policy
	for i := 1; i < len(rows); i++ {
		step := estimate.Step{From: cause[rows[i-1]], To: cause[rows[i]]}
		switch {
		case axis.Unit[rows[i-1]] != axis.Unit[rows[i]] || step.From == step.To:
		case p == nil:
			p = &policy{step: step, adopted: slices.Repeat([]int{never}, len(axis.Units))}
		case step != p.step:
			return nil
		}
	}
	if p == nil {
		return nil
	}
	for _, row := range rows {
		unit := axis.Unit[row]
		switch cause[row] {
		case p.step.From:
		case p.step.To:
			p.adopted[unit] = min(p.adopted[unit], axis.Step[row])
		default:
			return nil
		}
	}
	return p
}

// cell names one comparison: the units that adopted in one period, followed from a base period to another.
type cell struct{ cohort, base, period int }

func (c cell) event() int { return c.period - c.cohort }

// change pairs two of the sample's rows that belong to one unit.
type change struct{ from, to int }

// panel is a sample arranged for comparing changes.
type panel struct {
	*sample
	// unit and period are each row's place on the axis, and inPeriod lists each period's rows by unit.
	unit, period []int
	inPeriod     [][]int
	// adopters holds the changes of the units that adopt, each from its latest row without the policy.
	adopters map[cell][]change
	terms    [][]float64
	// compared marks the rows with the policy that found a comparison, and extrapolated counts those
	// of them whose comparison lacked a label or a value of the covariates.
	compared     []bool
	extrapolated int
	// clusterWeight is scratch space, all zero between comparisons.
	clusterWeight []float64
}

func (s *sample) newPanel() (*panel, error) {
	p := &panel{
		sample: s, inPeriod: make([][]int, s.axis.Steps), adopters: map[cell][]change{},
		compared: make([]bool, len(s.rows)), clusterWeight: make([]float64, s.clusters.count),
	}
	base := -1
	for i, row := range s.rows {
		unit, period := s.axis.Unit[row], s.axis.Step[row]
		p.unit, p.period = append(p.unit, unit), append(p.period, period)
		p.inPeriod[period] = append(p.inPeriod[period], i)
		cohort := s.policy.adopted[unit]
		if cohort != never && base >= 0 && p.unit[base] == unit {
			c := cell{cohort, p.period[base], period}
			p.adopters[c] = append(p.adopters[c], change{base, i})
		}
		if period < cohort {
			base = i
		}
	}
	return p, p.setTerms()
}

// notYetTreated returns the same changes in the units of other cohorts that are still without the policy.
func (p *panel) notYetTreated(c cell) []change {
	earlier := p.inPeriod[c.base]
	changes := make([]change, 0, len(earlier))
	for _, row := range p.inPeriod[c.period] {
		unit := p.unit[row]
		for len(earlier) > 0 && p.unit[earlier[0]] < unit {
			earlier = earlier[1:]
		}
		adopted := p.policy.adopted[unit]
		if len(earlier) > 0 && p.unit[earlier[0]] == unit && adopted > c.period && adopted != c.cohort {
			changes = append(changes, change{earlier[0], row})
		}
	}
	return changes
}

// differenceInDifferences averages group-time effects over the treated unit-periods (Callaway and
// Sant'Anna 2021). Each is an adopter's change since it was last seen without the policy, less the change
// of the units that are not yet treated. Treated units never serve as controls, which is what biases fixed
// effects when the effect grows. It assumes parallel trends and no anticipation.
func (s *sample) differenceInDifferences(ctx context.Context) (*Answer, error) {
	p, err := s.newPanel()
	if err != nil {
		return nil, err
	}
	byEvent := map[int][]cell{}
	for _, c := range slices.SortedFunc(maps.Keys(p.adopters), func(a, b cell) int { return cmp.Or(a.cohort-b.cohort, a.base-b.base) }) {
		byEvent[c.event()] = append(byEvent[c.event()], c)
	}
	after, before, current := newTally(s.clusters.count), newTally(s.clusters.count), newTally(s.clusters.count)
	summaries, cohorts := map[int]summary{}, map[int]bool{}
	// The later periods go first, so that the placebos can keep to the cohorts that have an effect.
	for _, event := range slices.Backward(slices.Sorted(maps.Keys(byEvent))) {
		clear(current.clusters)
		current.sum = 0
		for _, c := range byEvent[event] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if (event >= 0 || cohorts[c.cohort]) && p.compare(c, current) {
				cohorts[c.cohort] = true
			}
		}
		if current.weight() == 0 {
			continue
		}
		summaries[event] = current.summarize()
		if event >= 0 {
			after.add(current)
		} else {
			before.add(current)
		}
	}
	if after.weight() == 0 {
		return nil, p.noComparison()
	}
	overall := after.summarize()
	if overall.df == 0 {
		return nil, fmt.Errorf("only one cluster with %q is compared with one without, and an interval needs more", s.Cause.Name)
	}

	adoption := &Adoption{Step: s.policy.step, Cohorts: len(cohorts), TrendsP: math.NaN()}
	perUnit := math.Copysign(1/span(s.cause), s.policy.step.To-s.policy.step.From)
	var placebos []estimate.Interval
	for _, event := range slices.Sorted(maps.Keys(summaries)) {
		interval := summaries[event].corrected(overall)
		if event < 0 {
			placebos = append(placebos, interval)
		}
		if s.Linear {
			interval = summaries[event].textbook()
		}
		adoption.Events = append(adoption.Events, Event{event, Scaled(interval, perUnit)})
	}
	if placebos != nil {
		p.testTrends(adoption, before.summarize().corrected(overall), placebos)
	}
	p.countUnits(adoption)
	return &Answer{
		Strategy: DifferenceInDifferences, Adoption: adoption, Rows: p.comparedObservations(),
		Slope:      Scaled(s.choose(overall.textbook(), overall.corrected(overall)), perUnit),
		Method:     "group-time difference-in-differences, against the units not yet treated",
		Population: fmt.Sprintf("the %s that adopted %q, over the periods in which they had it", counted(adoption.Adopters, "unit"), s.Cause.Name),
		Assumption: fmt.Sprintf("without %q, the adopters' %q would have moved in parallel with that of the units not yet treated%s; and it did not move in anticipation",
			s.Cause.Name, s.Outcome.Name, s.givenCovariates()),
	}, nil
}

func (p *panel) comparedObservations() int {
	total := 0.0
	for i, row := range p.rows {
		if p.compared[i] {
			total += amount(p.Design.Frequency, row)
		}
	}
	return int(total)
}

func (p *panel) noComparison() error {
	if len(p.Covariates) > 0 {
		return fmt.Errorf("too few units are still without %q when others adopt it, to compare them at equal values of the adjusted columns", p.Cause.Name)
	}
	return fmt.Errorf("no unit is still without %q when another adopts it, so a panel cannot tell its effect from that of %q", p.Cause.Name, p.Design.Time.Name)
}

// testTrends spends half of the test's level on a steady drift, the mean of all placebos, and half on
// any single one of them (Bonferroni). A joint Wald test rejects far too often when cohorts are small.
func (p *panel) testTrends(adoption *Adoption, drift estimate.Interval, placebos []estimate.Interval) {
	const level = 0.05
	// A placebo of rounding error alone, in a table without noise, is no evidence.
	negligible := 1e-10 * span(p.outcome)
	pValue := func(i estimate.Interval) float64 {
		return 2 * distuv.StudentsT{Sigma: 1, Nu: i.DF}.Survival(math.Abs(i.Estimate)/(i.SE+negligible))
	}
	adoption.TrendsP = pValue(drift)
	if len(placebos) > 1 {
		for _, placebo := range placebos {
			adoption.TrendsP = min(adoption.TrendsP, float64(len(placebos))*pValue(placebo))
		}
		adoption.TrendsP = min(1, 2*adoption.TrendsP)
	}
	if adoption.TrendsP < level {
		p.warn("diverging-trends", p.Outcome, "before they adopted %q, the adopters' %q already moved apart from the other units' (p = %.2g), "+
			"so the estimate may hold that as well as the effect", p.Cause.Name, p.Outcome.Name, adoption.TrendsP)
	}
}

// countUnits fills in the counts, and warns of the treated rows that the estimate does not cover.
func (p *panel) countUnits(adoption *Adoption) {
	const mostNamed = 3
	var always []string
	var treated, unmatched int
	for first, last := 0, 0; first < len(p.rows); first = last {
		unit := p.unit[first]
		for last < len(p.rows) && p.unit[last] == unit {
			last++
		}
		adopted := p.policy.adopted[unit]
		switch {
		case adopted == never:
			adoption.Never++
			continue
		case adopted <= p.period[first]:
			always = append(always, fmt.Sprintf("%q", p.axis.Units[unit]))
			continue
		case slices.Contains(p.compared[first:last], true):
			adoption.Adopters++
		}
		for row := first; row < last; row++ {
			if p.period[row] < adopted {
				continue
			}
			treated++
			if !p.compared[row] {
				unmatched++
			}
		}
	}
	if always != nil {
		named := strings.Join(always[:min(len(always), mostNamed)], ", ")
		if len(always) > mostNamed {
			named += ", …"
		}
		p.warn("always-treated", p.Design.Unit, "the estimate leaves out %s never seen without %q (%s)", counted(len(always), "unit"), p.Cause.Name, named)
	}
	if unmatched > 0 {
		p.warn("rows-unused", p.Cause, "the estimate leaves out %d of the adopters' %d rows with %q, since too few units were still without it to compare them with", unmatched, treated, p.Cause.Name)
	}
	if p.extrapolated > 0 {
		p.warn("poor-overlap", p.Cause, "%d of the adopters' %d rows with %q are compared with units that lack some of the adopters' labels or values of the adjusted columns",
			p.extrapolated, treated, p.Cause.Name)
	}
}
