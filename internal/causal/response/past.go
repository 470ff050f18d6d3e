package response

import (
	"math"
	"slices"

	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// farthest is the longest lag that is considered, and mostCandidates bounds the terms beyond lag 1.
const farthest, mostCandidates = 14, 800

// A candidate is a function of a column's value some steps back.
type candidate struct {
	values      []float64
	column, lag int
	curved      bool
}

// choosePast returns the earlier values to adjust for, and the longest lag among them. It takes those that foretell
// the cause and those that foretell the outcome, so that a confounder is missed only if it is weak on both sides
// (Belloni, Chernozhukov and Hansen 2014). Where rows are plenty and whole, it adds all columns up to that lag.
func (p *projection) choosePast(cause []float64, present [][]float64, before []int) (past [][]float64, lags int) {
	candidates := p.candidates(before)
	values, costs := make([][]float64, len(candidates)), make([]float64, len(candidates))
	for i, c := range candidates {
		values[i], costs[i] = c.values, 4+2*math.Log(float64(len(p.Table.Columns)))+2*math.Log(float64(max(1, c.lag)))
		if c.lag > 1 && p.grid.Units > 1 {
			// Taking out the units' means correlates all their steps by a few times 1/length.
			costs[i] += 30 * float64(p.grid.Units*p.grid.Units) / float64(len(p.grid.Slots))
		}
		if c.curved {
			costs[i] += 4
		}
	}
	chosen := slices.Concat(series.Select(cause, present, values, costs), series.Select(p.ahead(0), present, values, costs), series.Select(p.ahead(1), present, values, costs))
	lags = 1
	for _, i := range chosen {
		lags = max(lags, candidates[i].lag)
	}
	straight := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.curved || c.lag > lags })
	rows := len(p.grid.Slots)
	const rowsPerTerm = 15
	plenty := rowsPerTerm*len(straight) <= rows && 5*p.complete(straight) >= 4*rows
	for i, c := range candidates {
		own := (c.column == p.Cause || c.column == p.Outcome) && c.lag <= 1
		if slices.Contains(chosen, i) || !c.curved && (own || plenty && c.lag <= lags) {
			past = append(past, c.values)
		}
	}
	return past, lags
}

// complete counts the slots at which all the candidates have a value.
func (p *projection) complete(candidates []candidate) int {
	count := 0
	for _, slot := range p.grid.Slots {
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return math.IsNaN(c.values[slot]) }) {
			count++
		}
	}
	return count
}

// candidates lists each column's earlier values, curves of the latest ones and of the columns before the cause, and
// the last level of each random walk.
func (p *projection) candidates(before []int) []candidate {
	const curvedLags = 3
	var all []candidate
	for lag := 0; lag <= p.reach && (lag <= 1 || len(all) < mostCandidates); lag++ {
		for j, prepared := range p.prepared {
			column := &p.Table.Columns[j]
			if prepared.Determined || lag == 0 && !slices.Contains(before, j) {
				continue
			}
			earlier := series.Shift(prepared.Values, lag)
			for _, values := range terms(column, earlier) {
				if lag > 0 {
					all = append(all, candidate{values, j, lag, false})
				}
			}
			if lag == 1 && prepared.Level != nil {
				all = append(all, candidate{series.Shift(prepared.Level, 1), j, 1, false})
			}
			if lag <= curvedLags && column.Kind != table.Categorical && column.Kind != table.Binary {
				for _, values := range curves(earlier) {
					all = append(all, candidate{values, j, lag, true})
				}
			}
		}
	}
	return all
}

// curves returns a few bends of the values, which no wild one can rule.
func curves(values []float64) [][]float64 {
	z := slices.Clone(values)
	series.Standardise(z)
	bends := [][]float64{make([]float64, len(z)), make([]float64, len(z)), make([]float64, len(z))}
	for slot, value := range z {
		squashed := math.Tanh(value)
		bends[0][slot], bends[1][slot], bends[2][slot] = min(value*value, 16), squashed, squashed*squashed
	}
	return bends
}
