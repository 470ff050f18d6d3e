package evidence

import (
	"fmt"
	"testing"

	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

func draw(t testing.TB, prior string, seed uint64, size sim.Size) *sim.Case {
	t.Helper()
	p, err := sim.Load(prior)
	if err != nil {
		t.Fatal(err)
	}
	c, err := p.Draw(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func BenchmarkCompute(b *testing.B) {
	for _, c := range []struct {
		prior  string
		tables int
		size   sim.Size
	}{{"measurements", 200, sim.Size{Rows: 700}}, {"synthetic", 6, sim.Size{Variables: 50, Rows: 1000}}} {
		b.Run(fmt.Sprint(c.prior, c.size), func(b *testing.B) {
			var tables []*table.Table
			for seed := range uint64(c.tables) {
				tables = append(tables, draw(b, c.prior, seed, c.size).Table)
			}
			for i := 0; b.Loop(); i++ {
				if _, err := Compute(b.Context(), tables[i%len(tables)], Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
