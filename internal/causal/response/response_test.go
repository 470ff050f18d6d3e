package response

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// seriesOf lays the columns out as that many units of equal length.
func seriesOf(units int, columns ...[]float64) *table.Table {
	t := &table.Table{Design: table.Design{Time: &table.Column{Name: "t"}}}
	if units > 1 {
		t.Design.Unit = &table.Column{Name: "unit"}
	}
	for j, values := range columns {
		t.Columns = append(t.Columns, table.Column{Name: string(rune('a' + j)), Values: values})
	}
	length := t.Rows() / units
	for row := range t.Rows() {
		t.Design.Time.Values = append(t.Design.Time.Values, float64(row%length))
		if units > 1 {
			t.Design.Unit.Values = append(t.Design.Unit.Values, float64(row/length))
		}
	}
	return t
}

// confounded returns x, y and z, where z's past moves both x and y, and x moves y a step later.
func confounded(random *rand.Rand, units, length int) [][]float64 {
	columns := make([][]float64, 3)
	for range units {
		var x, y, z float64
		level := 3 * random.NormFloat64()
		for step := -30; step < length; step++ {
			x, y, z = 0.5*x+0.6*z+random.NormFloat64(), 0.6*y+0.5*x+0.8*z+random.NormFloat64(), 0.7*z+random.NormFloat64()
			for j, value := range []float64{x + level, y + level, z} {
				if step >= 0 {
					columns[j] = append(columns[j], value)
				}
			}
		}
	}
	return columns
}

func TestProjectionsCoverTheResponse(t *testing.T) {
	want := []float64{0, 0.5, 0.55, 0.455}
	for name, size := range map[string][2]int{"one series": {1, 250}, "short panel": {25, 24}} {
		covered, count, width := 0.0, 0.0, 0.0
		for seed := range uint64(40) {
			data := seriesOf(size[0], confounded(rand.New(rand.NewPCG(seed, 1)), size[0], size[1])...)
			answer, err := Estimate(t.Context(), Question{Table: data, Outcome: 1, To: 1, Horizon: 3, Orders: []Order{{Probability: 1}}}, nil)
			if err != nil {
				t.Fatal(err)
			}
			for step, point := range answer.Response {
				count, width = count+1, width+point.High-point.Low
				if point.Low <= want[step] && want[step] <= point.High {
					covered++
				}
			}
		}
		if covered/count < 0.9 || width/count > 0.55 {
			t.Errorf("%s: %.2f covered, with a mean width of %.2f", name, covered/count, width/count)
		}
	}
}

func TestInterruptedSeriesCoverTheShift(t *testing.T) {
	const shift, cases = -4, 40
	covered, excludesZero := 0, 0
	for seed := range uint64(cases) {
		random := rand.New(rand.NewPCG(seed, 2))
		law, y, noise := make([]float64, 144), make([]float64, 144), 0.0
		for step := range y {
			noise = 0.5*noise + random.NormFloat64()
			law[step] = float64(step / 100)
			y[step] = 0.05*float64(step) + 3*math.Sin(math.Pi*float64(step)/6) + shift*law[step] + noise
		}
		data := seriesOf(1, law, y)
		data.Columns[0].Kind = table.Binary
		once, err := FindSwitch(data, 0)
		if err != nil || once == nil {
			t.Fatal(once, err)
		}
		answer, err := Estimate(t.Context(), Question{Table: data, Outcome: 1, To: 1, Horizon: 1, Orders: []Order{{Probability: 1}}}, once)
		if err != nil {
			t.Fatal(err)
		}
		if answer.Overall.Low <= shift && shift <= answer.Overall.High {
			covered++
		}
		if answer.Overall.High < 0 {
			excludesZero++
		}
	}
	if covered < 36 || excludesZero < 36 {
		t.Errorf("of %d intervals, %d cover the shift and %d exclude zero", cases, covered, excludesZero)
	}
}

// The reference is statsmodels' least squares under the same AR(1) noise:
//
//	GLS([1, 3, 2, 7, 9, 8], [[1, 0], [1, 0], [1, 0], [1, 1], [1, 1], [1, 1]], sigma=0.5**abs(s - s.T) / 0.75).fit().params
//
// with s = [[0, 1, 2, 3, 5, 6]].
func TestWhiteningIsGeneralisedLeastSquares(t *testing.T) {
	in := &interruption{since: []int{-3, -2, -1, 0, 2, 3}, course: 1, columns: [][]float64{{1, 1, 1, 1, 1, 1}, {0, 0, 0, 1, 1, 1}, {1, 3, 2, 7, 9, 8}}}
	gram, _ := in.whiten(noise{memory: 0.5})
	got := in.fit(gram, 0).coefficients
	if math.Abs(got[0]-2.07608696) > 1e-6 || math.Abs(got[1]-5.65217391) > 1e-6 {
		t.Error(got)
	}
}

func TestARemovedTrendGivesBackItsShareOfTheResponse(t *testing.T) {
	// Beyond its mean the outcome's trend has 10 coefficients in 200 rows.
	outcome := series.Prepared{Spent: 11}
	p := projection{Question: Question{Outcome: 1}, grid: &series.Grid{Slots: make([]int, 200), Units: 1}, prepared: []series.Prepared{{Spent: 1}, outcome}}
	slopes := []slope{{}, {estimate: 1.5, se: 0.1}, {estimate: 0.5, se: 0.1}, {estimate: 2, se: 0.2}}
	p.allowForBaselines(slopes)
	for h, want := range []slope{{}, {estimate: 1.6, se: 0.1 * math.Sqrt2}, {estimate: 0.6, se: 0.1 * math.Sqrt2}, {estimate: 2.2, se: 0.2 * math.Sqrt2}} {
		if math.Abs(slopes[h].estimate-want.estimate)+math.Abs(slopes[h].se-want.se) > 1e-12 {
			t.Errorf("step %d: %+v, want %+v", h, slopes[h], want)
		}
	}
}
