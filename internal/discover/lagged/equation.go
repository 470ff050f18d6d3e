package lagged

import (
	"maps"
	"math"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

// An equation explains one series by an additive function of a few past values, chosen by their posterior
// odds under Zellner's g-prior. Each round screens all the terms against the residuals, and then weighs a
// small pool of them exactly.
type equation struct {
	*system
	column int
	// response is by slot, with NaN for no value.
	response []float64
	// forced terms are always in the equation, in whatever form suits.
	forced []term
	// chosen holds the terms of the equation, and pool those and the ones that came nearest.
	chosen map[term]int
	pool   []term

	// slots holds the rows of the regression.
	slots []int
	// gram holds the products of the constant, the pool's features and the response, in that order.
	gram   *linalg.Matrix
	offset []int
	// residual is by slot, and 0 outside slots. slopes holds each chosen term's first coefficient.
	residual []float64
	slopes   map[term]float64
	scratch  linalg.Matrix
}

const (
	mostRounds = 8
	mostTerms  = 30
	// leastRows is the fewest rows of a regression.
	leastRows = 20
)

func (s *system) newEquation(column int, response []float64) *equation {
	e := &equation{system: s, column: column, response: response, chosen: map[term]int{}}
	for _, own := range s.sources {
		if own.column == column {
			e.force(term{past: past{own, 1}})
		}
	}
	return e
}

func (e *equation) copy() *equation {
	copied := *e
	copied.chosen, copied.scratch = maps.Clone(e.chosen), linalg.Matrix{}
	return &copied
}

// given returns the equation with other columns' present values forced in. What it may then need besides is what
// their own equations hold.
func (e *equation) given(causes ...term) *equation {
	var theirs []term
	for _, cause := range causes {
		for _, other := range e.equations[cause.source.column] {
			theirs = append(theirs, slices.DeleteFunc(other.terms(), func(t term) bool { return !e.allows(t) })...)
		}
	}
	given := e.copy()
	given.force(causes...)
	for range mostRounds {
		if !given.round(slices.Concat(theirs, given.neighbours())) {
			break
		}
	}
	return given
}

func (e *equation) allows(t term) bool {
	return !slices.ContainsFunc(t.ends(), func(end past) bool {
		return end.source.column != hidden && e.constraints.Forbidden(end.source.column, e.column)
	})
}

func (e *equation) force(terms ...term) {
	e.forced = slices.Concat(e.forced, terms)
	for _, t := range terms {
		if !slices.Contains(e.pool, t) {
			e.pool = append(slices.Clip(e.pool), t)
		}
		e.chosen[t] = t.forms()[0]
	}
}

// search finds the terms, starting from those that the equation has.
func (e *equation) search() {
	if e.residual == nil {
		e.gather(nil)
		e.fit()
	}
	for range mostRounds {
		if !e.round(e.screen()) {
			return
		}
	}
}

// round weighs some candidates against the chosen terms.
func (e *equation) round(candidates []term) (changed bool) {
	e.gather(candidates)
	changed = e.climb()
	e.fit()
	return changed
}

// terms lists the chosen terms in the order of the pool.
func (e *equation) terms() []term {
	return slices.DeleteFunc(slices.Clone(e.pool), func(t term) bool { return e.chosen[t] == 0 })
}

// gather makes a pool of the chosen terms and some more, and computes its Gram matrix.
func (e *equation) gather(more []term) {
	e.pool = e.terms()
	for _, t := range more {
		if !slices.Contains(e.pool, t) {
			e.pool = append(e.pool, t)
		}
	}
	e.chooseRows()
	e.offset = []int{1}
	for i, t := range e.pool {
		e.offset = append(e.offset, e.offset[i]+t.width())
	}
	size := e.offset[len(e.pool)] + 1
	e.gram = linalg.New(size, size)
	var block linalg.Matrix
	for slots := range slices.Chunk(e.slots, 128) {
		block.Reset(len(slots), size)
		for r, slot := range slots {
			row := block.Row(r)
			row[0], row[size-1] = 1, e.response[slot]
			for i, t := range e.pool {
				t.at(slot, row[e.offset[i]:e.offset[i+1]])
			}
		}
		e.gram.AddGram(&block, 1)
	}
	e.gram.Mirror()
}

// chooseRows takes the rows that have the response and every chosen term. A term that is only on trial counts
// as its mean where it is missing, and so does a chosen one that would leave too few rows.
func (e *equation) chooseRows() {
	e.slots = slices.DeleteFunc(slices.Clone(e.grid.Slots), func(slot int) bool { return math.IsNaN(e.response[slot]) })
	least := max(leastRows, len(e.slots)/4)
	for _, t := range e.terms() {
		for _, end := range t.ends() {
			kept := slices.DeleteFunc(slices.Clone(e.slots), func(slot int) bool { return !end.observed(slot) })
			if len(kept) >= least {
				e.slots = kept
			}
		}
	}
}

// factor returns the Cholesky factor of the Gram matrix of a choice, which has a width for each term of the pool.
func (e *equation) factor(widths []int) *linalg.Matrix {
	picked := []int{0}
	for i, width := range widths {
		for k := range width {
			picked = append(picked, e.offset[i]+k)
		}
	}
	picked = append(picked, e.gram.Rows-1)
	factor := e.scratch.Reset(len(picked), len(picked))
	for i, from := range picked {
		row, source := factor.Row(i), e.gram.Row(from)
		for j := i; j < len(picked); j++ {
			row[j] = source[picked[j]]
		}
		row[i] += 1e-8 * (1 + row[i])
	}
	factor.Cholesky()
	return factor
}

// score returns the log posterior of a choice, up to a constant. A term of k features costs (k/2)·ln(1 + n·τ/k),
// where τ is the variance that a real term is expected to explain, relative to the noise.
func (e *equation) score(widths []int) float64 {
	factor := e.factor(widths)
	size := factor.Rows - 1
	rows := e.rows()
	// The second term is what chance gains beyond χ² when the rows are few for the coefficients.
	k := float64(size)
	score := -rows*math.Log(factor.Row(size)[size]) - k*k/max(1, rows-k)
	for i, width := range widths {
		if width > 0 {
			score += e.logPrior(e.pool[i]) - cost(width, rows)
		}
	}
	return score
}

// rows returns how many rows the regression counts for.
func (e *equation) rows() float64 { return min(float64(len(e.slots))*e.worth, e.enough) }

func cost(width int, rows float64) float64 {
	const explained = 0.5
	k := float64(width)
	return k / 2 * math.Log1p(rows*explained/k)
}

// logPrior expects about one cause a column, at a lag whose chance falls as 1/lag², and a column's own past besides.
func (e *equation) logPrior(t term) float64 {
	if slices.Contains(e.forced, t) {
		return 0
	}
	odds := 0.0
	for _, end := range t.ends() {
		odds -= 2 * math.Log(float64(max(1, end.lag)))
		switch {
		case end.source.column == e.column, end.source.column == hidden:
			odds += math.Ln2
		case end.source.level:
			// The t statistic of an unrelated walk's level has heavy tails (Phillips 1986).
			odds -= math.Log(float64(len(e.used))) + 3
		default:
			odds -= math.Log(2 * float64(max(len(e.used), 4)))
		}
	}
	if t.times.source != nil {
		odds -= 3
	}
	return odds
}

func (e *equation) widths() []int {
	widths := make([]int, len(e.pool))
	for i, t := range e.pool {
		widths[i] = e.chosen[t]
	}
	return widths
}

// climb adds, drops, reshapes and exchanges terms of the pool while that raises the score.
func (e *equation) climb() (changed bool) {
	widths := e.widths()
	best := e.score(widths)
	for {
		var next []int
		consider := func(trial []int) {
			score := e.score(trial)
			if score > best+1e-6 {
				best, next = score, slices.Clone(trial)
			}
		}
		e.eachChange(widths, consider)
		if next == nil {
			e.eachExchange(widths, func(_, _ int, trial []int) { consider(trial) })
		}
		if next == nil {
			return changed
		}
		widths, changed = next, true
		clear(e.chosen)
		for i, width := range widths {
			if width > 0 {
				e.chosen[e.pool[i]] = width
			}
		}
	}
}

func (e *equation) eachChange(widths []int, visit func(trial []int)) {
	trial := slices.Clone(widths)
	for i, t := range e.pool {
		if widths[i] == 0 && len(e.chosen) >= mostTerms {
			continue
		}
		for _, width := range append([]int{0}, t.forms()...) {
			if width != widths[i] && (width > 0 || !slices.Contains(e.forced, t)) {
				trial[i] = width
				visit(trial)
			}
		}
		trial[i] = widths[i]
	}
}

func (e *equation) eachExchange(widths []int, visit func(out, in int, trial []int)) {
	trial := slices.Clone(widths)
	for out, leaving := range e.pool {
		if widths[out] == 0 || slices.Contains(e.forced, leaving) {
			continue
		}
		trial[out] = 0
		for in, entering := range e.pool {
			if widths[in] == 0 {
				trial[in] = max(entering.forms()[0], min(widths[out], entering.width()))
				visit(out, in, trial)
				trial[in] = 0
			}
		}
		trial[out] = widths[out]
	}
}

// fit sets the residuals and slopes of the chosen terms.
func (e *equation) fit() {
	widths := e.widths()
	factor := e.factor(widths)
	size := factor.Rows - 1
	coefficients := make([]float64, size)
	for i := size - 1; i >= 0; i-- {
		row := factor.Row(i)
		coefficients[i] = (row[size] - linalg.Dot(coefficients[i+1:], row[i+1:])) / row[i]
	}
	e.residual, e.slopes = make([]float64, len(e.response)), map[term]float64{}
	for _, slot := range e.slots {
		e.residual[slot] = e.response[slot] - coefficients[0]
	}
	coefficients = coefficients[1:]
	for i, t := range e.pool {
		if widths[i] == 0 {
			continue
		}
		features := make([]float64, widths[i])
		for _, slot := range e.slots {
			t.at(slot, features)
			for k, feature := range features {
				e.residual[slot] -= coefficients[k] * feature
			}
		}
		// Only a term that is mostly its straight line has a sign.
		if t.times.source == nil && 2*coefficients[0]*coefficients[0] >= linalg.Dot(coefficients[:widths[i]], coefficients) {
			e.slopes[t] = coefficients[0]
		}
		coefficients = coefficients[widths[i]:]
	}
}

// innovations returns the residuals by slot, with NaN outside the regression's rows.
func (e *equation) innovations() []float64 {
	innovations := e.grid.Blank()
	for _, slot := range e.slots {
		innovations[slot] = e.residual[slot]
	}
	return innovations
}
