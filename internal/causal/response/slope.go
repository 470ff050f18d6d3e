package response

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
)

// A slope is the coefficient of the cause in one regression.
type slope struct {
	estimate, se, df float64
	rows             int
}

// regress fits the target on the cause, the controls and a constant for each unit, over the rows that have them all.
// The residuals of rows up to overlap steps apart share their shocks.
func (p *projection) regress(target, cause []float64, controls [][]float64, overlap int) (slope, error) {
	columns := slices.Concat([][]float64{target, cause}, controls)
	var rows []int // indexes into the grid's Slots
	for i, slot := range p.grid.Slots {
		if !slices.ContainsFunc(columns, func(values []float64) bool { return math.IsNaN(values[slot]) }) {
			rows = append(rows, i)
		}
	}
	needed := len(controls) + p.grid.Units + leastRows
	if len(rows) < needed {
		return slope{}, p.axis.TooShort(len(rows), needed)
	}
	whole, ok := p.fit(columns, rows)
	if !ok {
		return slope{}, p.errDetermined()
	}
	s := slope{estimate: whole.estimate, rows: len(rows)}
	s.se, s.df = p.standardError(whole, rows, overlap)
	if p.grid.Units == 1 {
		return s, nil
	}
	// A constant for each unit biases the slope by a multiple of 1/length. Halving the series doubles that, which
	// shows how much it is (the split-panel jackknife; Dhaene and Jochmans 2015).
	early, late := p.halves(rows)
	first, firstOK := p.fit(columns, early)
	second, secondOK := p.fit(columns, late)
	if firstOK && secondOK && min(len(early), len(late)) >= needed+p.grid.Units {
		bias := (first.estimate+second.estimate)/2 - whole.estimate
		s.estimate -= bias
		s.se = math.Hypot(s.se, bias/2)
	}
	return s, nil
}

func (p *projection) halves(rows []int) (early, late []int) {
	for start := 0; start < len(rows); {
		end := start
		for end < len(rows) && p.grid.Unit[rows[end]] == p.grid.Unit[rows[start]] {
			end++
		}
		early, late = append(early, rows[start:(start+end)/2]...), append(late, rows[(start+end)/2:end]...)
		start = end
	}
	return early, late
}

// A fitted regression holds, for each row, what the controls leave of the cause, and the residual.
type fitted struct {
	estimate           float64
	surprise, residual []float64
	coefficients       int
}

// fit regresses the first of the columns on the others. It fails if the second is a function of those after it.
func (p *projection) fit(columns [][]float64, rows []int) (fitted, bool) {
	unit := linalg.Pick(p.grid.Unit, rows)
	within := func(values []float64) []float64 {
		picked := linalg.Pick(values, linalg.Pick(p.grid.Slots, rows))
		sums, counts := make([]float64, p.grid.Units), make([]float64, p.grid.Units)
		for i, value := range picked {
			sums[unit[i]] += value
			counts[unit[i]]++
		}
		for i := range picked {
			picked[i] -= sums[unit[i]] / counts[unit[i]]
		}
		return picked
	}
	var span series.Span
	for _, control := range columns[2:] {
		span.Add(within(control))
	}
	f := fitted{residual: within(columns[0]), surprise: within(columns[1]), coefficients: len(span) + p.grid.Units + 1}
	before := linalg.Dot(f.surprise, f.surprise)
	span.Remove(f.residual)
	span.Remove(f.surprise)
	size := linalg.Dot(f.surprise, f.surprise)
	if !(size > 1e-8*before) {
		return f, false
	}
	f.estimate = linalg.Dot(f.surprise, f.residual) / size
	linalg.AddScaled(f.residual, f.surprise, -f.estimate)
	return f, true
}

// standardError takes the larger of two sandwich variances. With enough lags the rows' scores are uncorrelated
// (Montiel Olea and Plagborg-Møller 2021), which gives the first. The second allows for too few lags, and for shocks
// that the units share: Newey and West's, on the scores' sums at each step. The degrees of freedom count the steps
// that carry the cause's surprises (Satterthwaite).
func (p *projection) standardError(f fitted, rows []int, overlap int) (se, df float64) {
	size := linalg.Dot(f.surprise, f.surprise)
	steps := slices.Compact(slices.Sorted(slices.Values(linalg.Pick(p.grid.Step, rows))))
	scores, weights := make([]float64, len(steps)), make([]float64, len(steps))
	independent := 0.0
	for i, row := range rows {
		share := f.surprise[i] * f.surprise[i] / size
		score := f.surprise[i] * f.residual[i] / math.Sqrt(max(1-share, 1e-6))
		at, _ := slices.BinarySearch(steps, p.grid.Step[row])
		independent += score * score
		scores[at] += score
		weights[at] += share
	}
	serial := linalg.Dot(scores, scores)
	for at, step := range steps {
		for later := at + 1; later < len(steps) && steps[later]-step <= overlap; later++ {
			serial += 2 * (1 - float64(steps[later]-step)/float64(overlap+1)) * scores[at] * scores[later]
		}
	}
	spent := p.prepared[p.Outcome].Spent + p.prepared[p.Cause].Spent - 2*p.grid.Units
	freedom := max(leastRows/2, float64(len(rows)-f.coefficients-max(0, spent/2)))
	variance := max(independent, serial) * float64(len(rows)) / freedom
	// A handful of surprises fit their own residuals, so the usual variance is a floor.
	df = min(freedom, 1/linalg.Dot(weights, weights))
	if df < 10 {
		variance = max(variance, size*linalg.Dot(f.residual, f.residual)/freedom)
	}
	return math.Sqrt(variance) / size, max(df, 2)
}
