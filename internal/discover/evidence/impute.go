package evidence

import (
	"math/rand/v2"
	"slices"

	"github.com/etio/etio/internal/num/linalg"
)

const (
	imputeRounds     = 3
	imputePredictors = 8
	donorReach       = 4 // a donor is among this many observed rows on either side
)

// fillAtRandom gives each missing cell one of the column's observed values.
func (c *column) fillAtRandom(random *rand.Rand) {
	if c.observed == nil {
		return
	}
	var known []float64
	for row, x := range c.values {
		if c.observed.has(row) {
			known = append(known, x)
		}
	}
	if known == nil { // a subsample can miss a rare column altogether
		known = []float64{0}
	}
	for row := range c.values {
		if !c.observed.has(row) {
			c.values[row] = known[random.IntN(len(known))]
		}
	}
}

// impute redraws the missing cells by chained equations with predictive mean matching. Unlike a
// mean, a drawn value keeps conditional independences, which are what the searches look for.
func (s *sample) impute(work workforce) error {
	if !slices.ContainsFunc(s.columns, func(c *column) bool { return c.observed != nil }) {
		return nil
	}
	regression := newRegression(s, normal)
	random := rand.New(rand.NewPCG(0, 0))
	for range imputeRounds {
		survey, err := s.survey(work)
		if err != nil {
			return err
		}
		predictors := make([][]int, len(s.columns))
		if err := work.each("filling gaps", len(s.columns), func(_, target int) error {
			if s.columns[target].observed != nil {
				pool, c := survey.pool(target)
				predictors[target] = s.blanket(c, target, pool, blanketModel, 0, imputePredictors)
			}
			return nil
		}); err != nil {
			return err
		}
		for target, c := range s.columns {
			if len(predictors[target]) > 0 {
				c.matchDonors(regression.predict(target, predictors[target], c.observed), random)
				c.expand(&s.rankScores)
			}
		}
	}
	return nil
}

// matchDonors gives each missing cell the value of an observed row with a like prediction.
func (c *column) matchDonors(prediction []float64, random *rand.Rand) {
	order := orderOfPredictions(prediction)
	var donors []float64
	for _, row := range order {
		if c.observed.has(int(row)) {
			donors = append(donors, c.values[row])
		}
	}
	if donors == nil {
		return
	}
	passed := 0
	for _, row := range order {
		if c.observed.has(int(row)) {
			passed++
			continue
		}
		low, high := max(0, passed-donorReach), min(len(donors), passed+donorReach)
		c.values[row] = donors[low+random.IntN(high-low)]
	}
}

// orderOfPredictions sorts the rows by standardised prediction, and those that only rounding tells apart
// by row. That rounding follows a row's own value, so it would put like donors side by side.
func orderOfPredictions(prediction []float64) []int32 {
	const rounding = 1e-4
	order, start := linalg.Order(prediction), 0
	for end := 1; end <= len(order); end++ {
		if end == len(order) || prediction[order[end]]-prediction[order[end-1]] > rounding {
			slices.Sort(order[start:end])
			start = end
		}
	}
	return order
}
