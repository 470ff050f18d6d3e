package evidence

import (
	"slices"

	"github.com/etio/etio/internal/num/kernel"
)

// termsAtOnce is a multiple of the number of products of two columns, however many functions there are.
const termsAtOnce = 36

// product is a term of a regression: function f of column a times function g of column b.
type product struct{ a, f, b, g int }

// productFunctions returns the functions to multiply. They are fewer for more columns, since the cost is cubic.
func productFunctions(columns int) []int {
	switch {
	case columns < 3 || columns > 150:
		return nil
	case columns > 50:
		return []int{p1}
	case columns > 30:
		return []int{p1, p2}
	}
	return []int{p1, p2, p3}
}

// productScreen correlates the products of every two columns with the residuals of all.
type productScreen struct {
	sample      *sample
	functions   []int
	regressions []*refinement
	// sums has a row for each product. Its columns, one for each regression and target, hold inner
	// products with the residuals of the fits that were seen.
	sums kernel.Matrix
	seen []*fit
	// terms counts, for each pair, the products that are not all zero for want of levels.
	terms []float32
	// downstream[i][a][b] tells whether regression i has a path of two or more edges from a to b.
	downstream [][][]bool
}

// newProductScreen returns nil for a table with too few or too many columns.
func (s *sample) newProductScreen(refined []*refinement) *productScreen {
	size := len(s.columns)
	c := &productScreen{sample: s, functions: productFunctions(size)}
	if c.functions == nil {
		return nil
	}
	c.regressions = slices.DeleteFunc(slices.Clone(refined), func(r *refinement) bool { return r.counting })
	c.seen, c.terms = make([]*fit, len(c.regressions)*size), make([]float32, pairIndex(size, 0))
	products := len(c.terms) * c.perPair()
	c.sums = kernel.Dense(products, len(c.seen), make([]float32, products*len(c.seen)))
	return c
}

// pairIndex numbers the pairs b < a.
func pairIndex(a, b int) int { return a*(a-1)/2 + b }

func (c *productScreen) perPair() int { return len(c.functions) * len(c.functions) }

func (c *productScreen) product(a, b, k int) product {
	return product{a, c.functions[k/len(c.functions)], b, c.functions[k%len(c.functions)]}
}

// sumsOf returns the rows of a pair's products.
func (c *productScreen) sumsOf(a, b int) kernel.Matrix {
	return c.sums.Block(pairIndex(a, b)*c.perPair(), 0, c.perPair(), c.sums.Cols)
}

// run returns the joints with products that are not yet on offer, and has the regressions keep a summary
// of all that it saw.
func (c *productScreen) run(work workforce) ([]joint, error) {
	s, size := c.sample, len(c.sample.columns)
	renewed, residuals := c.renewedResiduals()
	c.downstream = c.downstream[:0]
	for _, r := range c.regressions {
		c.downstream = append(c.downstream, r.indirectPaths())
	}
	bars := make([]float32, len(c.seen))
	for column, f := range c.seen {
		bars[column] = float32(1.99 * s.termPrice() * f.count)
	}
	found, scratch := make([][]joint, size), make([][]float32, work.workers)
	if err := work.each("screening products", size, func(worker, a int) error {
		if scratch[worker] == nil {
			scratch[worker] = make([]float32, termsAtOnce*(aligned(s.rows)+residuals.Cols))
		}
		c.correlate(a, renewed, residuals, scratch[worker])
		for b := range a {
			found[a] = c.appendJoints(found[a], a, b, bars)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return slices.Concat(found...), work.each("screening products", len(c.regressions), func(_, i int) error {
		c.regressions[i].interactions = append(c.regressions[i].interactions, c.summarise(i))
		return nil
	})
}

// renewedResiduals returns the columns of sums whose fits have changed, and a column of residuals for each.
func (c *productScreen) renewedResiduals() (renewed []int, residuals kernel.Matrix) {
	rows, size := c.sample.rows, len(c.sample.columns)
	stacked := make([]float32, 0, len(c.seen)*rows)
	for column := range c.seen {
		if f := c.regressions[column/size].base[column%size]; f != c.seen[column] {
			c.seen[column], renewed, stacked = f, append(renewed, column), append(stacked, f.residual...)
		}
	}
	residuals = kernel.Dense(rows, len(renewed), make([]float32, len(stacked)))
	if len(renewed) > 0 {
		kernel.Transpose(residuals, kernel.Dense(len(renewed), rows, stacked))
	}
	return renewed, residuals
}

// correlate renews the sums of the products of column a with the columns before it.
func (c *productScreen) correlate(a int, renewed []int, residuals kernel.Matrix, scratch []float32) {
	s, each := c.sample, c.perPair()
	for first := 0; first < a*each && len(renewed) > 0; first += termsAtOnce {
		count := min(termsAtOnce, a*each-first)
		vectors := kernel.Matrix{Rows: count, Cols: s.rows, Stride: aligned(s.rows), Data: scratch}
		sums := kernel.Dense(count, len(renewed), scratch[termsAtOnce*vectors.Stride:][:count*len(renewed)])
		clear(c.terms[pairIndex(a, first/each):][:count/each])
		for k := range count {
			const floor = 1e-4
			term := c.product(a, (first+k)/each, k%each)
			kernel.Mul(vectors.Row(k), s.columns[a].basis[term.f], s.columns[term.b].basis[term.g])
			if mask(nil).standardise(vectors.Row(k), floor) >= floor {
				c.terms[pairIndex(a, term.b)]++
			}
		}
		kernel.MatMul(sums, vectors, residuals, kernel.Overwrite)
		for k := range count {
			stored := c.sums.Row(pairIndex(a, 0)*each + first + k)
			for at, sum := range sums.Row(k) {
				stored[renewed[at]] = sum
			}
		}
	}
}

// appendJoints tests two columns' products on the targets for which some squared sum passes its bar.
func (c *productScreen) appendJoints(joints []joint, a, b int, bars []float32) []joint {
	s, sums := c.sample, c.sumsOf(a, b)
	var targets []int
	for k := range sums.Rows {
		for column, sum := range sums.Row(k) {
			if sum*sum > bars[column] {
				targets = append(targets, column%len(s.columns))
			}
		}
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		if target == a || target == b || s.forbidden(a, target) || s.forbidden(b, target) {
			continue
		}
		if best := c.bestJoint(a, b, target); best.gain > leastJointGain {
			joints = append(joints, best)
		}
	}
	return joints
}

// bestJoint takes the joint from the regression that it promises most.
func (c *productScreen) bestJoint(a, b, target int) (best joint) {
	s, sums, price := c.sample, c.sumsOf(a, b), c.sample.termPrice()
	for i, r := range c.regressions {
		j := joint{a: a, b: b, target: target}
		for k := range sums.Rows {
			sum, term := float64(sums.Row(k)[i*len(s.columns)+target]), c.product(a, b, k)
			if gain := sum * sum / r.base[target].count / 2; gain > price && !slices.Contains(s.columns[target].products, term) {
				j.gain, j.products = j.gain+gain-price, append(j.products, term)
			}
		}
		if j.gain <= best.gain || c.downstream[i][target][a] || c.downstream[i][target][b] {
			continue
		}
		for _, cause := range [...]int{a, b} {
			j.backward = j.backward || r.hasEdge(target, cause)
			if !r.hasEdge(cause, target) {
				j.gain -= price
			}
		}
		if j.gain > best.gain {
			best = j
		}
	}
	return best
}
