package evidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

func TestTraitsAreFiniteAndLeaveTheFirstVersionAlone(t *testing.T) {
	prior, err := sim.Load("measurements")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(60) {
		c, err := prior.Draw(seed, sim.Size{Variables: 2 + int(seed%5), Rows: 20 + 2*int(seed)})
		if err != nil {
			t.Fatal(err)
		}
		first, err := Compute(t.Context(), c.Table, Options{Version: FirstVersion})
		if err != nil {
			t.Fatal(err)
		}
		second, err := Compute(t.Context(), c.Table, Options{Version: TraitsVersion, Workers: 3})
		if err != nil {
			t.Fatal(err)
		}
		if first.NodeTraits != nil || !slices.Equal(first.NodeFeatures, second.NodeFeatures) || !slices.Equal(first.PairFeatures, second.PairFeatures) {
			t.Fatalf("seed %d: the versions differ in more than the traits", seed)
		}
		traits := slices.Concat(second.NodeTraits, second.PairTraits)
		if bad := slices.IndexFunc(traits, func(x float32) bool { return !(x > -12 && x < 12) }); bad >= 0 {
			t.Fatalf("seed %d: trait %d is %v", seed, bad, traits[bad])
		}
	}
}

func TestHowAColumnWasRecordedIgnoresItsUnitsAndSign(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func(row int) float64{
		"a count":      func(int) float64 { return math.Floor(4 * random.ExpFloat64()) },
		"a design":     func(row int) float64 { return float64(row % 5) },
		"a continuum":  func(int) float64 { return random.NormFloat64() },
		"yes, no, gap": func(int) float64 { return []float64{0, 0, 1, math.NaN()}[random.IntN(4)] },
	} {
		values, converted := make([]float64, 300), make([]float64, 300)
		for row := range values {
			values[row] = draw(row)
			converted[row] = 32 - 1.8*values[row]
		}
		var got, want features
		newRecorded(values).describe(&want, false)
		newRecorded(converted).describe(&got, false)
		for i := range want {
			// The steps between levels are compared in one direction, which moves a continuum's a little.
			if math.Abs(float64(got[i]-want[i])) > 0.02 {
				t.Errorf("%s: trait %d is %v, and %v in other units", name, i, want[i], got[i])
			}
		}
	}
}

func TestTiesTellNestedColumnsFromCrossedOnes(t *testing.T) {
	var school, district, year []float64
	for row := range 120 {
		school, district, year = append(school, float64(row/10)), append(district, float64(row/40)), append(year, float64(row%10))
	}
	// The first number is ten times Cohen's κ for two rows agreeing in the effect, given that they do in the cause.
	agreement := func(cause, effect []float64) float32 {
		var row features
		describeTies(&row, newRecorded(cause), newRecorded(effect), make([]float64, len(cause)))
		return row[0] / 10
	}
	// Rows of one district share a school 9 times in 39, and any two rows 9 times in 119.
	for name, c := range map[string]struct{ got, want float32 }{
		"a school's district":  {agreement(school, district), 1},
		"a district's schools": {agreement(district, school), (9.0/39 - 9.0/119) / (1 - 9.0/119)},
		"a school's years":     {agreement(school, year), -11.0 / 108},
	} {
		if math.Abs(float64(c.got-c.want)) > 0.002 {
			t.Errorf("%s: κ is %v, want %v", name, c.got, c.want)
		}
	}
}

func TestOnlyPairsWithoutStraightOrCurvedAssociationAreUnrelated(t *testing.T) {
	data := &table.Table{Columns: make([]table.Column, 3)}
	for row := range 400 {
		x, other := float64(row%20)-9.5, float64(row/20)
		for i, value := range []float64{x, x * x, other} {
			data.Columns[i].Values = append(data.Columns[i].Values, value)
		}
	}
	e, err := Compute(t.Context(), data, Options{Version: TraitsVersion})
	if err != nil {
		t.Fatal(err)
	}
	for p, got := range e.Unrelated {
		from, to := e.Columns[e.From[p]], e.Columns[e.To[p]]
		if want := from == 2 || to == 2; got != want {
			t.Errorf("columns %d and %d: unrelated is %v", from, to, got)
		}
	}
}
