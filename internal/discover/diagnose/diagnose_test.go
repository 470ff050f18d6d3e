package diagnose

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/table"
)

// independent makes columns a, b, c… of standard normal values.
func independent(columns, rows int, seed uint64) *table.Table {
	random := rand.New(rand.NewPCG(seed, 1))
	t := &table.Table{}
	for j := range columns {
		name := fmt.Sprint("v", j)
		if j < 26 {
			name = string(rune('a' + j))
		}
		values := make([]float64, rows)
		for row := range values {
			values[row] = random.NormFloat64()
		}
		t.Columns = append(t.Columns, table.Column{Name: name, Values: values})
	}
	return t
}

type cells func(column int) float64

func derive(t *table.Table, name string, formula func(row int, at cells) float64) {
	values := make([]float64, t.Rows())
	for row := range values {
		values[row] = formula(row, func(column int) float64 { return t.Columns[column].Values[row] })
	}
	t.Columns = append(t.Columns, table.Column{Name: name, Values: values})
}

func round(value, scale float64) float64 { return math.Round(value*scale) / scale }

func unless(missing bool, value float64) float64 {
	if missing {
		return math.NaN()
	}
	return value
}

// summarise gives the warnings as "code:columns" and the names set aside, all sorted.
func summarise(t *testing.T, data *table.Table) (warnings, aside string) {
	t.Helper()
	report, err := Table(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	var found, left []string
	for _, warning := range report.Warnings {
		found = append(found, warning.Code+":"+strings.Join(slices.Sorted(slices.Values(warning.Columns)), ","))
	}
	for j, column := range data.Columns {
		if !slices.Contains(report.Keep, j) {
			left = append(left, column.Name)
		}
	}
	slices.Sort(found)
	slices.Sort(left)
	return strings.Join(found, " "), strings.Join(left, ",")
}

func TestFindingsAreRightInAnyOrderAndUnit(t *testing.T) {
	noise := independent(1, 300, 99).Columns[0].Values
	type formulas map[string]func(row int, at cells) float64
	for _, c := range []struct {
		name            string
		added           formulas
		warnings, aside string
	}{
		{"clean", nil, "", ""},
		{"constant", formulas{"k": func(int, cells) float64 { return 7 }}, "constant-column:k", "k"},
		{"all missing", formulas{"k": func(int, cells) float64 { return math.NaN() }}, "constant-column:k missing-values:k", "k"},
		{"nearly constant", formulas{"k": func(row int, _ cells) float64 { return float64(min(row, 2)) }}, "nearly-constant-column:k", ""},
		{"copy", formulas{"a2": func(_ int, at cells) float64 { return at(0) }}, "copied-column:a,a2", "a2"},
		{"other unit", formulas{"a2": func(_ int, at cells) float64 { return 32 - 1.8*at(0) }}, "copied-column:a,a2", "a2"},
		{"rounded copy", formulas{"A": func(_ int, at cells) float64 { return round(2.54*at(0), 100) }}, "copied-column:A,a", "A"},
		{"noisy copy", formulas{"a2": func(row int, at cells) float64 { return at(0) + 1e-3*noise[row] }}, "near-copy:a,a2", ""},
		{"strong edge", formulas{"y": func(row int, at cells) float64 { return at(0) + 0.1*noise[row] }}, "", ""},
		{"copy with gaps", formulas{"A": func(row int, at cells) float64 { return unless(row%3 == 0, at(0)) }}, "copied-column:A,a missing-values:A", "A"},
		{"copies with different gaps", formulas{
			"x": func(row int, _ cells) float64 { return unless(row%3 == 0, noise[row]) },
			"y": func(row int, _ cells) float64 { return unless(row%3 == 1, noise[row]) },
		}, "missing-values:x,y near-copy:x,y", ""},
		{"total", formulas{"total": func(_ int, at cells) float64 { return round(at(0)+at(1)+0.2*at(3), 100) }}, "determined-column:a,b,d,total", ""},
		{"ratio", formulas{
			"height": func(_ int, at cells) float64 { return 1.7 + 0.1*math.Sin(9*at(0)) },
			"mass":   func(_ int, at cells) float64 { return 70 + 20*math.Sin(9*at(1)) },
			"bmi": func(_ int, at cells) float64 {
				return round((70+20*math.Sin(9*at(1)))/math.Pow(1.7+0.1*math.Sin(9*at(0)), 2), 10)
			},
		}, "determined-column:bmi,height,mass", ""},
		{"never together", formulas{
			"x": func(row int, _ cells) float64 { return unless(row%2 == 0, noise[row]) },
			"y": func(row int, _ cells) float64 { return unless(row%2 == 1, noise[row]) },
		}, "missing-values:x,y never-observed-together:x,y", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range uint64(8) {
				data := independent(5, 300, seed)
				for name, formula := range c.added {
					derive(data, name, formula)
				}
				slices.SortFunc(data.Columns, func(a, b table.Column) int { return strings.Compare(a.Name, b.Name) })
				random := rand.New(rand.NewPCG(seed, 2))
				random.Shuffle(len(data.Columns), func(i, j int) { data.Columns[i], data.Columns[j] = data.Columns[j], data.Columns[i] })
				order := random.Perm(data.Rows())
				for j, column := range data.Columns {
					scale, values := []float64{1, 1e-9, 1e9, 3.7e200}[random.IntN(4)], slices.Clone(column.Values)
					for row := range values {
						data.Columns[j].Values[row] = scale * values[order[row]]
					}
				}
				if warnings, aside := summarise(t, data); warnings != c.warnings || aside != c.aside {
					t.Fatalf("seed %d: got %q and set aside %q, want %q and %q", seed, warnings, aside, c.warnings, c.aside)
				}
			}
		})
	}
}

func TestTotalIsNamedAsTheDeterminedColumn(t *testing.T) {
	data := independent(40, 200, 1)
	derive(data, "Σ", func(_ int, at cells) float64 { return at(3) + at(30) + at(39) })
	report, _ := Table(t.Context(), data)
	if len(report.Warnings) != 1 || !strings.HasPrefix(report.Warnings[0].Message, `"Σ" is determined by "d", "v30" and "v39"`) {
		t.Errorf("got %v", report.Warnings)
	}
}

func TestRelabelledCategoriesAreCopies(t *testing.T) {
	data := independent(2, 90, 1)
	derive(data, "town", func(row int, _ cells) float64 { return float64(row % 3) })
	derive(data, "town code", func(row int, _ cells) float64 { return float64((row + 1) % 3) })
	derive(data, "shift", func(row int, _ cells) float64 { return float64(row / 30) })
	for j := 2; j < 5; j++ {
		data.Columns[j].Kind, data.Columns[j].Levels = table.Categorical, []string{"p", "q", "r"}
	}
	if warnings, aside := summarise(t, data); warnings != "copied-column:town,town code" || aside != "town code" {
		t.Errorf("got %q and set aside %q", warnings, aside)
	}
}

func TestDuplicateRowsAreReportedUnlessChanceExplainsThem(t *testing.T) {
	data := independent(3, 200, 1)
	for _, column := range data.Columns {
		copy(column.Values[:3], column.Values[100:])
	}
	report, _ := Table(t.Context(), data)
	if len(report.Warnings) != 1 || !strings.HasPrefix(report.Warnings[0].Message, "3 of the 200 rows repeat") {
		t.Errorf("got %v", report.Warnings)
	}
	for _, column := range data.Columns {
		for row, value := range column.Values {
			column.Values[row] = math.Round(value)
		}
	}
	if warnings, _ := summarise(t, data); warnings != "" {
		t.Errorf("coarse columns: got %q", warnings)
	}
}

func TestWideTablesRaiseNoFalseAlarm(t *testing.T) {
	for _, rows := range []int{20, 59, 60, 70, 80} {
		want := ""
		if rows < 60 {
			want = "few-rows:"
		}
		if warnings, aside := summarise(t, independent(60, rows, 1)); warnings != want || aside != "" {
			t.Errorf("%d rows: got %q and set aside %q", rows, warnings, aside)
		}
	}
}

func TestCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Table(ctx, independent(3, 30, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTable(b *testing.B) {
	for _, size := range [][2]int{{50, 1000}, {1000, 1000}, {20, 1_000_000}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			data := independent(size[0], size[1], 1)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Table(b.Context(), data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
