package evidence

import "math"

// interaction tells how much of an effect's residual one cause explains in products with other columns.
// Each number is a z-score.
type interaction struct {
	withParents float32 // all the effect's parents together
	// The rest are over the columns that do not descend from the effect.
	withAll, withBest float32
}

func (t productTest) zScore() float32 {
	return (t.squares - t.terms) / float32(math.Sqrt(2*float64(max(1, t.terms))))
}

func (t *productTest) add(other productTest) {
	t.squares, t.terms = t.squares+other.squares, t.terms+other.terms
}

// summarise returns a regression's interactions, indexed by cause·columns + effect.
func (c *productScreen) summarise(regression int) []interaction {
	r, size := c.regressions[regression], len(c.sample.columns)
	summary := make([]interaction, size*size)
	for effect := range size {
		withParents, withAll := make([]productTest, size), make([]productTest, size)
		for other := range size {
			if other == effect || r.hasEdge(effect, other) || c.downstream[regression][effect][other] {
				continue
			}
			isParent := r.hasEdge(other, effect)
			for cause := range size {
				if cause == other {
					continue
				}
				test, found := c.tests[regression][c.triple(cause, other, effect)], &summary[cause*size+effect]
				found.withBest = max(found.withBest, test.zScore())
				withAll[cause].add(test)
				if isParent {
					withParents[cause].add(test)
				}
			}
		}
		for cause := range size {
			found := &summary[cause*size+effect]
			found.withParents, found.withAll = withParents[cause].zScore(), withAll[cause].zScore()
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
