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
	// residuals has a column for each regression and each of the table's columns.
	residuals kernel.Matrix
	// tests[i][triple] is what the products explain in regression i.
	tests [][]productTest
	// downstream[i][a][b] tells whether regression i has a path of two or more edges from a to b.
	downstream [][][]bool
}

// productTest is a sum of squared z-scores, and their number.
type productTest struct{ squares, terms float32 }

func (c *productScreen) triple(a, b, target int) int {
	return (max(a, b)*(max(a, b)-1)/2+min(a, b))*len(c.sample.columns) + target
}

// screenProducts returns the joints with products that are not yet on offer, and has the regressions
// keep a summary of all that it saw.
func (s *sample) screenProducts(work workforce, refined []*refinement) ([]joint, error) {
	size := len(s.columns)
	c := productScreen{sample: s, functions: productFunctions(size)}
	if c.functions == nil {
		return nil, nil
	}
	var stacked []float32
	for _, r := range refined {
		if r.counting {
			continue
		}
		c.regressions, c.downstream = append(c.regressions, r), append(c.downstream, r.indirectPaths())
		c.tests = append(c.tests, make([]productTest, size*size*(size-1)/2))
		for _, base := range r.base {
			stacked = append(stacked, base.residual...)
		}
	}
	c.residuals = kernel.Dense(s.rows, len(c.regressions)*size, make([]float32, len(stacked)))
	kernel.Transpose(c.residuals, kernel.Dense(c.residuals.Cols, s.rows, stacked))

	found, scratch := make([][]joint, size), make([][]float32, work.workers)
	if err := work.each("screening products", size, func(worker, a int) error {
		if scratch[worker] == nil {
			scratch[worker] = make([]float32, termsAtOnce*(s.rows+c.residuals.Cols))
		}
		found[a] = c.withEarlier(a, scratch[worker])
		return nil
	}); err != nil {
		return nil, err
	}
	for i, r := range c.regressions {
		r.interactions = append(r.interactions, c.summarise(i))
	}
	return slices.Concat(found...), nil
}

// withEarlier returns the joints that column a makes with the columns before it.
func (c *productScreen) withEarlier(a int, scratch []float32) []joint {
	s, each, width := c.sample, len(c.functions)*len(c.functions), c.residuals.Cols
	vectors := kernel.Dense(termsAtOnce, s.rows, scratch[:termsAtOnce*s.rows])
	sums := kernel.Dense(termsAtOnce, width, scratch[termsAtOnce*s.rows:])
	var joints []joint
	terms := make([]product, 0, termsAtOnce)
	for b := range a {
		for _, f := range c.functions {
			for _, g := range c.functions {
				kernel.Mul(vectors.Row(len(terms)), s.columns[a].basis[f], s.columns[b].basis[g])
				mask(nil).standardise(vectors.Row(len(terms)), 1e-4)
				terms = append(terms, product{a, f, b, g})
			}
		}
		if len(terms) < termsAtOnce && b < a-1 {
			continue
		}
		kernel.MatMul(sums.Block(0, 0, len(terms), width), vectors.Block(0, 0, len(terms), s.rows), c.residuals, kernel.Overwrite)
		for first := 0; first < len(terms); first += each {
			joints = c.appendJoints(joints, terms[first:first+each], sums.Block(first, 0, each, width))
		}
		terms = terms[:0]
	}
	return joints
}

// appendJoints tests two columns' products on every target, and takes a joint from the regression that
// it promises most. Row k of sums holds the inner products of term k with the residuals.
func (c *productScreen) appendJoints(joints []joint, terms []product, sums kernel.Matrix) []joint {
	s, a, b, price := c.sample, terms[0].a, terms[0].b, c.sample.termPrice()
	for target, child := range s.columns {
		if target == a || target == b || s.forbidden(a, target) || s.forbidden(b, target) {
			continue
		}
		var best joint
		for i, r := range c.regressions {
			j, test := joint{a: a, b: b, target: target}, &c.tests[i][c.triple(a, b, target)]
			for k, term := range terms {
				sum := float64(sums.Data[k*sums.Stride+i*len(s.columns)+target])
				if sum == 0 {
					continue // a column has too few levels for the function
				}
				squared := sum * sum / r.base[target].count
				test.squares, test.terms = test.squares+float32(squared), test.terms+1
				if squared/2 > price && !slices.Contains(child.products, term) {
					j.gain, j.products = j.gain+squared/2-price, append(j.products, term)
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
		if best.gain > leastJointGain {
			joints = append(joints, best)
		}
	}
	return joints
}
