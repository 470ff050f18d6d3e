package evidence

import (
	"math"

	"github.com/etio/etio/internal/num/kernel"
)

// interaction tells how much of an effect's residual one cause explains in products with other columns.
// Each number is a z-score.
type interaction struct {
	withParents float32 // all the effect's parents together
	// The rest are over the columns that do not descend from the effect.
	withAll, withBest float32
}

// productTests holds, for each effect, a sum of squared z-scores and their number.
type productTests struct{ squares, terms []float32 }

func newProductTests(size int) productTests {
	return productTests{make([]float32, size), make([]float32, size)}
}

// add counts a pair's products for the effects that the mask lets through.
func (t productTests) add(squares []float32, terms float32, effects []float32) {
	kernel.MulAdd(t.squares, squares, effects)
	kernel.Axpy(t.terms, terms, effects)
}

func (t productTests) zScore(effect int) float32 {
	return zScore(t.squares[effect], t.terms[effect])
}

func zScore(squares, terms float32) float32 {
	return (squares - terms) / float32(math.Sqrt(2*float64(max(1, terms))))
}

// partnerMasks returns, for each column, the effects for which it may be in a product at all, those
// of them that it does not descend from, and those of which it is also a parent.
func (c *productScreen) partnerMasks(regression int) (allowed, earlier, parent []mask) {
	r, size := c.regressions[regression], len(c.sample.columns)
	for range size {
		allowed, earlier, parent = append(allowed, make(mask, size)), append(earlier, make(mask, size)), append(parent, make(mask, size))
	}
	for effect, f := range r.base {
		if dot(f.residual, f.residual) == 0 {
			continue
		}
		for other := range size {
			if other == effect || c.sample.forbidden(other, effect) {
				continue
			}
			allowed[other][effect] = 1
			if !r.hasEdge(effect, other) && !c.downstream[regression][effect][other] {
				earlier[other][effect] = 1
			}
		}
		for _, other := range r.parents[effect] {
			parent[other][effect] = earlier[other][effect]
		}
	}
	return allowed, earlier, parent
}

// summarise returns a regression's interactions, indexed by cause·columns + effect.
func (c *productScreen) summarise(regression int) []interaction {
	size := len(c.sample.columns)
	allowed, earlier, parent := c.partnerMasks(regression)
	perRow, squares := make([]float32, size), make([]float32, size)
	for effect, f := range c.regressions[regression].base {
		perRow[effect] = float32(1 / f.count)
	}
	summary := make([]interaction, size*size)
	for cause := range size {
		withParents, withAll, found := newProductTests(size), newProductTests(size), summary[cause*size:][:size]
		for other := range size {
			if other == cause {
				continue
			}
			a, b := max(cause, other), min(cause, other)
			sums, terms := c.sumsOf(a, b).Block(0, regression*size, c.perPair(), size), c.terms[pairIndex(a, b)]
			clear(squares)
			for k := range sums.Rows {
				kernel.MulAdd(squares, sums.Row(k), sums.Row(k))
			}
			kernel.Mul(squares, squares, perRow)
			withAll.add(squares, terms, earlier[other])
			withParents.add(squares, terms, parent[other])
			kernel.Mul(squares, squares, earlier[other])
			kernel.ScaleShift(squares, zScore(terms+1, terms), squares, zScore(0, terms))
			for effect, z := range squares {
				if z > found[effect].withBest {
					found[effect].withBest = z
				}
			}
		}
		for effect, counts := range allowed[cause] {
			found[effect] = interaction{counts * withParents.zScore(effect), counts * withAll.zScore(effect), counts * found[effect].withBest}
		}
	}
	return summary
}

// describeInteractions gives what the products showed before any was taken up, and in the last round.
func (r *refinement) describeInteractions(row *features, from, to int) {
	for _, round := range [...]int{0, len(r.interactions) - 1} {
		var found interaction
		if r.interactions != nil {
			found = r.interactions[round][from*len(r.parents)+to]
		}
		row.add(float64(found.withParents)/2, float64(found.withAll)/2, float64(found.withBest)/3)
	}
}
