package worth

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/table"
)

// clustered draws three unrelated columns, so much of whose variance lies between the clusters.
func clustered(random *rand.Rand, clusters, size int, between float64) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}}}
	t.Design.Cluster = &table.Column{Name: "school", Kind: table.Categorical}
	for g := range clusters {
		t.Design.Cluster.Levels = append(t.Design.Cluster.Levels, strconv.Itoa(g))
		t.Design.Cluster.Values = append(t.Design.Cluster.Values, slices.Repeat([]float64{float64(g)}, size)...)
		for c := range t.Columns {
			shared := math.Sqrt(between) * random.NormFloat64()
			for range size {
				t.Columns[c].Values = append(t.Columns[c].Values, shared+math.Sqrt(1-between)*random.NormFloat64())
			}
		}
	}
	return t
}

func views(t *testing.T, data *table.Table) *Views {
	t.Helper()
	v, err := NewViews(t.Context(), data, 0)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Among n independent rows, n times the squared correlation of unrelated columns is 1 on average.
func TestViewsPassForIndependentRows(t *testing.T) {
	const tables = 300
	statistic := func(data *table.Table) float64 {
		return float64(data.Rows()) * math.Pow(stat.Correlation(data.Columns[0].Values, data.Columns[1].Values, nil), 2) / tables
	}
	var all, whole, within float64
	for seed := range uint64(tables) {
		data := clustered(rand.New(rand.NewPCG(seed, 1)), 40, 15, 0.6)
		v := views(t, data)
		all, whole, within = all+statistic(data), whole+statistic(v.Whole), within+statistic(v.Within)
	}
	if all < 4 || whole > 1.4 || within > 1.4 {
		t.Errorf("the design effects are %.2f for all rows, %.2f for the draw, and %.2f within clusters", all, whole, within)
	}
}

func TestIdleClustersCostNoRows(t *testing.T) {
	data := clustered(rand.New(rand.NewPCG(1, 2)), 40, 15, 0)
	v := views(t, data)
	if !reflect.DeepEqual(v.Whole.Columns, data.Columns) || v.Within != nil || v.Warnings != nil {
		t.Errorf("got %d rows and %v", v.Whole.Rows(), v.Warnings)
	}
}

func TestRowsThatDriftWithinAClusterAreThinnedToo(t *testing.T) {
	data := clustered(rand.New(rand.NewPCG(1, 2)), 50, 40, 0)
	for _, column := range data.Columns {
		for row := range column.Values {
			if row%40 > 0 {
				column.Values[row] += column.Values[row-1]
			}
		}
	}
	v := views(t, data)
	if v.Whole.Rows() > 150 || v.Within != nil && v.Within.Rows() > 250 {
		t.Errorf("of 50 random walks, got %v", v.Warnings)
	}
}

func weighted(rows int) *table.Table {
	random := rand.New(rand.NewPCG(3, 4))
	data := clustered(random, 1, rows, 0)
	data.Design = table.Design{Weights: &table.Column{Name: "w"}}
	for _, a := range data.Columns[0].Values {
		data.Design.Weights.Values = append(data.Design.Weights.Values, math.Exp(a/2))
	}
	return data
}

// Weights of exp(a/2) move a standard normal's mean to a half.
func TestDrawStandsForTheWeightedTable(t *testing.T) {
	data := weighted(8000)
	rows := Draw(data, 0)
	mean, distinct := stat.Mean(linalg.Pick(data.Columns[0].Values, rows), nil), len(slices.Compact(slices.Clone(rows)))
	if math.Abs(mean-0.5) > 0.04 || len(rows) < 4000 || 10*distinct < 9*len(rows) {
		t.Errorf("got %d rows, %d of them distinct, with the mean %v", len(rows), distinct, mean)
	}
	data.Design.Weights.Values = slices.Repeat([]float64{0.1}, 8000)
	if !slices.Equal(Draw(data, 0), linalg.Sequence(8000)) {
		t.Error("equal weights should draw every row once")
	}
}

func TestDrawIgnoresTheOrderOfRowsAndColumns(t *testing.T) {
	data := weighted(500)
	order := rand.New(rand.NewPCG(5, 6)).Perm(500)
	shuffled := data.Select(order)
	slices.Reverse(shuffled.Columns)
	if got := slices.Sorted(slices.Values(linalg.Pick(order, Draw(shuffled, 0)))); !slices.Equal(got, Draw(data, 0)) {
		t.Error("the draws differ")
	}
}

func TestDrawWithEveryLevel(t *testing.T) {
	data := weighted(500)
	data.Columns[1] = table.Column{Name: "b", Kind: table.Binary, Values: make([]float64, 500)}
	data.Columns[1].Values[7], data.Design.Weights.Values[7] = 1, 1e-9
	if slices.Contains(Draw(data, 0), 7) || !slices.Contains(DrawWithEveryLevel(data, 0), 7) {
		t.Error("only the second draw should have the rare row")
	}
}

func TestHugeFrequenciesAreScaledDown(t *testing.T) {
	data := &table.Table{
		Columns: []table.Column{{Name: "a", Values: []float64{0, 1}}, {Name: "b", Values: []float64{1, 0}}},
		Design:  table.Design{Frequency: &table.Column{Name: "people", Values: []float64{3e9, 1e9}}},
	}
	got, err := Observations(data)
	if err != nil || got.Rows() != 1_000_000 || stat.Mean(got.Columns[0].Values, nil) != 0.25 || len(got.Warnings) != 1 {
		t.Errorf("got %v", err)
	}
}
