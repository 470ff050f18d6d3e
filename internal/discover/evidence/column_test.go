package evidence

import (
	"math/rand/v2"
	"testing"
)

func TestOneWildCellDoesNotHideALine(t *testing.T) {
	const rows = 1000
	random, scores := rand.New(rand.NewPCG(1, 2)), newRankScores(rows)
	clean, spoilt := &column{}, &column{}
	for range rows {
		x := random.NormFloat64()
		clean.values, spoilt.values = append(clean.values, x), append(spoilt.values, x)
	}
	spoilt.values[7] = 100 // the correlation of the raw values is then 0.3
	for _, c := range []*column{clean, spoilt} {
		for f := range c.basis {
			c.basis[f] = make([]float32, rows)
		}
		c.expand(&scores)
	}
	if r := meanProduct(clean.basis[value], spoilt.basis[value]); r < 0.95 {
		t.Errorf("the correlation is %.2f", r)
	}
}
