package evidence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/table"
)

func TestPartialCorrelationsSeeThroughTheShiftsOfManyConditions(t *testing.T) {
	const rows, conditions = 4000, 10
	random := rand.New(rand.NewPCG(1, 2))
	data := &table.Table{Columns: []table.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}}, Conditions: make([]string, conditions)}
	for row := range rows {
		condition, x := row%conditions, 0.0
		data.Condition, data.Conditions[condition] = append(data.Condition, condition), string(rune('A'+condition))
		for i := range data.Columns {
			x += random.NormFloat64() // a → b → c
			data.Columns[i].Values = append(data.Columns[i].Values, x+3*math.Sin(float64(condition*(i+1))))
		}
	}
	s, err := newSample(alone(t), data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := s.covariance(alone(t))
	if err != nil {
		t.Fatal(err)
	}
	want := map[[2]int]float64{{0, 1}: 0.5, {1, 2}: math.Sqrt(0.5), {0, 2}: 0}
	p := s.partials(c)
	for i, a := range s.columns {
		for j, b := range s.columns {
			if want, listed := want[[2]int{a.source, b.source}]; listed && math.Abs(p.correlation(value, i, j)-want) > 0.04 {
				t.Errorf("columns %d and %d: %.2f, want %.2f", a.source, b.source, p.correlation(value, i, j), want)
			}
		}
	}
}
