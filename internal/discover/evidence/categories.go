package evidence

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// scoreCategories replaces the arbitrary codes of each categorical column by the scores of its
// levels that the other columns predict best (optimal scaling). From then on it is like any column
// of a few values, whose polynomials span the contrasts between its levels.
func (s *sample) scoreCategories(work workforce) error {
	scored := make([][]float64, len(s.columns))
	if err := work.each("scoring categories", len(s.columns), func(_, i int) error {
		if s.columns[i].categorical {
			scored[i] = s.optimalScores(s.columns[i])
		}
		return nil
	}); err != nil {
		return err
	}
	for i, values := range scored {
		if values != nil {
			s.columns[i].values = values
			s.columns[i].expand(&s.rankScores)
		}
	}
	return nil
}

// levels numbers the distinct values by first appearance, which the canonical order makes a matter
// of content, and counts each.
func (c *column) levels() (levelOf []int, counts []float64) {
	numbers := map[float64]int{}
	levelOf = make([]int, len(c.values))
	for row, code := range c.values {
		level, seen := numbers[code]
		if !seen {
			level, numbers[code], counts = len(counts), len(counts), append(counts, 0)
		}
		levelOf[row] = level
		counts[level]++
	}
	return levelOf, counts
}

// predictors returns functions of the column that do not depend on how its levels are coded.
func (c *column) predictors() [][]float32 {
	if !c.categorical {
		return c.basis[normal : p2+1]
	}
	levelOf, counts := c.levels()
	indicators := make([][]float32, min(len(counts), fewLevels))
	for level := range indicators {
		indicators[level] = make([]float32, len(levelOf))
		for row, own := range levelOf {
			if own == level {
				indicators[level][row] = 1
			}
		}
		mask(nil).standardise(indicators[level], 1e-7)
	}
	return indicators
}

func (s *sample) optimalScores(c *column) []float64 {
	levelOf, counts := c.levels()
	freedom := float64(len(counts) - 1)

	// A contrast holds a predictor's z-score in each level. Only clear ones count: the sum of many
	// that are noise would make the column seem to depend on all of them.
	var contrasts [][]float64
	for _, other := range s.columns {
		if other == c {
			continue
		}
		for _, predictor := range other.predictors() {
			contrast := make([]float64, len(counts))
			for row, level := range levelOf {
				contrast[level] += float64(predictor[row])
			}
			for level, count := range counts {
				contrast[level] /= math.Sqrt(count)
			}
			if floats.Dot(contrast, contrast) > freedom+4*math.Sqrt(2*freedom) {
				contrasts = append(contrasts, contrast)
			}
		}
	}

	// Power iteration towards the contrasts' leading direction. The start, which remains if there is
	// no contrast, keeps the levels apart.
	direction := make([]float64, len(counts))
	for level, count := range counts {
		direction[level] = float64(level+1) * math.Sqrt(count)
	}
	next := make([]float64, len(counts))
	for range 12 {
		floats.ScaleTo(next, 1/floats.Norm(direction, 2), direction)
		copy(direction, next)
		for _, contrast := range contrasts {
			floats.AddScaled(direction, floats.Dot(contrast, next), contrast)
		}
	}
	floats.Scale(1/floats.Norm(direction, 2), direction)
	scores := make([]float64, len(levelOf))
	for row, level := range levelOf {
		// The small term keeps levels apart that the others cannot tell apart.
		scores[row] = direction[level]/math.Sqrt(counts[level]) + 1e-7*float64(level)
	}
	return scores
}
