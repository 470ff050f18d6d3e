package evidence

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRoundingDoesNotChooseTheDonors(t *testing.T) {
	const rows, gaps = 2000, 500
	random := rand.New(rand.NewPCG(1, 2))
	c, prediction := &column{values: make([]float64, rows)}, make([]float64, rows)
	for row := range rows {
		if row%(rows/gaps) == 0 {
			c.observed = c.observed.without(row, rows)
		} else {
			c.values[row] = float64(random.IntN(2))
		}
		// All rows are alike, but for an error that follows their value.
		prediction[row] = 1e-7 * c.values[row]
	}
	c.matchDonors(prediction, random)
	ones := 0.0
	for row, value := range c.values {
		if !c.observed.has(row) {
			ones += value / gaps
		}
	}
	if math.Abs(ones-0.5) > 0.08 {
		t.Errorf("%.2f of the gaps got a 1, from donors of which half have one", ones)
	}
}
