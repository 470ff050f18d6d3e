package evidence

import (
	"math"
	"slices"
)

// tooManyCells is the score, per parent, of a table of counts too large for the rows to fill.
const tooManyCells = -1e6

// counting fits a column's bins by a table of counts for each combination of its parents' bins, with
// a Dirichlet(½) prior. It sees any kind of dependence, and is the right model for discrete networks.
type counting struct {
	sample *sample
	tables *countTables
	cell   []int32
	counts []int32
}

// countTables holds ln Γ(k/2) and k·ln k.
type countTables struct{ halfGamma, entropy []float64 }

func newCountTables(rows int) *countTables {
	t := &countTables{make([]float64, 2*rows+fewLevels+3), make([]float64, rows+1)}
	t.halfGamma[1] = math.Log(math.Pi) / 2
	for k := 3; k < len(t.halfGamma); k++ {
		t.halfGamma[k] = t.halfGamma[k-2] + math.Log(float64(k-2)/2)
	}
	for k := 1; k <= rows; k++ {
		t.entropy[k] = float64(k) * (t.halfGamma[2*k+2] - t.halfGamma[2*k])
	}
	return t
}

// fit leaves the count at zero if the table is too large. Its logVariance is twice the conditional entropy.
func (c *counting) fit(target int, parents []int, rows mask) *fit {
	child := c.sample.columns[target]
	levels, cells := child.binCount, child.binCount
	c.cell = slices.Grow(c.cell[:0], c.sample.rows)[:c.sample.rows]
	for row, bin := range child.bins {
		c.cell[row] = int32(bin)
	}
	for _, parent := range parents {
		bins, stride := c.sample.columns[parent].bins[:len(c.cell)], int32(cells)
		if cells *= c.sample.columns[parent].binCount; cells > c.sample.rows+100 {
			return &fit{score: tooManyCells * float64(len(parents))}
		}
		for row, bin := range bins {
			c.cell[row] += stride * int32(bin)
		}
	}
	c.counts = slices.Grow(c.counts[:0], cells)[:cells]
	clear(c.counts)
	for row, cell := range c.cell {
		if rows.has(row) {
			c.counts[cell]++
		}
	}

	f := &fit{rows: rows, score: -float64(len(parents))}
	gamma, entropy := c.tables.halfGamma, 0.0
	for counts := range slices.Chunk(c.counts, levels) {
		total := 0
		for _, count := range counts {
			total += int(count)
			f.score += gamma[2*count+1] - gamma[1]
			entropy -= c.tables.entropy[count]
		}
		f.score += gamma[levels] - gamma[2*total+levels]
		entropy += c.tables.entropy[total]
		f.count += float64(total)
		if total > 0 {
			f.terms += levels - 1
		}
	}
	f.logVariance = 2 * entropy / max(1, f.count)
	return f
}
