package table_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/etio/etio/table"
)

func TestKindsAndSetAsidesInAnyRowOrder(t *testing.T) {
	cycle := func(labels ...string) func(int) string { return func(i int) string { return labels[i%len(labels)] } }
	format := func(format string, value func(i int) int) func(int) string {
		return func(i int) string { return fmt.Sprintf(format, value(i)) }
	}
	same, scrambled := func(i int) int { return i + 1 }, func(i int) int { return i*i*7919%100_003 + 11 }
	for _, c := range []struct {
		name string
		cell func(i int) string
		want string
	}{
		{"mass", format("%d.25", same), "continuous"},
		{"id", format("%d.25", same), "continuous"},
		{"id", format("%d000000000", scrambled), "continuous"},
		{"dose", format("%d", same), "continuous"},
		{"year", format("%d", func(i int) int { return 1900 + i }), "continuous"},
		{"age", format("%d", func(i int) int { return 18 + i/5 }), "continuous"},
		{"income", format("%d", scrambled), "continuous"},
		{"price index", format("%d", scrambled), "continuous"},
		{"rain", cycle("0", "0", "0", "0", "200000000", "6400000000"), "continuous"},
		{"visits", cycle("0", "0", "1", "2", "3", "4", "7", "12"), "count"},
		{"smoker", cycle("1", "2"), "binary"},
		{"smoker", cycle("yes", "No", "NO "), "binary [NO yes]"},
		{"rating", cycle("1", "2", "3", "4", "5"), "ordinal"},
		{"risk", cycle("high", "low", "medium"), "ordinal [low medium high]"},
		{"colour", cycle("red", "Green", "blue"), "categorical [blue Green red]"},
		{"band", cycle("10-19", "20-29", "30-39"), "ordinal [10-19 20-29 30-39]"},
		{"id", format("%d", same), "counter"},
		{"Row No.", format("%d", func(i int) int { return i + 500 }), "counter"},
		{"Unnamed: 0", format("%d", func(i int) int { return i }), "counter"},
		{"PatientId", format("%d", scrambled), "identifier"},
		{"zip", format("%06d", scrambled), "identifier"},
		{"code", format("A-%d", scrambled), "identifier"},
		{"seat", func(i int) string { return fmt.Sprint(i/6+1, string(rune('A'+i%6))) }, "identifier"},
		{"remark", format("it took %d days to arrive", same), "text"},
		{"day", format("2024-01-%02dT10:00:00Z", func(i int) int { return i%3 + 1 }), "date"},
		{"day", format("%d.01.2024", func(i int) int { return i%28 + 1 }), "date"},
		{"day", format("Jan %d 2024", func(i int) int { return i%28 + 1 }), "date"},
		{"start_date", format("202401%02d", func(i int) int { return i%28 + 1 }), "date"},
		{"nothing", cycle("NA", ""), "empty"},
	} {
		for seed := range uint64(3) {
			order := rand.New(rand.NewPCG(seed, 0)).Perm(120)
			text := c.name + ",y\n" + rows(len(order), func(i int) string {
				if seed > 0 {
					i = order[i]
				}
				return c.cell(i) + ",0.5"
			})
			got := read(t, text, table.Options{})
			kind := strings.TrimSuffix(fmt.Sprint(got.Columns[0].Kind, got.Columns[0].Levels), " []")
			if len(got.SetAside) > 0 {
				kind = got.SetAside[0].Reason
				if _, err := got.Index(c.name); err == nil || !strings.Contains(err.Error(), "set aside") || got.Warnings[0].Columns[0] != c.name {
					t.Errorf("%s: got %v and %v", c.name, err, got.Warnings)
				}
				if kept := read(t, text, table.Options{Keep: []string{c.name, "absent"}}); len(kept.Columns) != 2 && kind != "empty" {
					t.Errorf("%s was not kept", c.name)
				}
			}
			if kind != c.want {
				t.Errorf("%s (%s, …), order %d: got %s, want %s", c.name, c.cell(0), seed, kind, c.want)
			}
		}
	}
}

func TestHandBuiltTablesAreChecked(t *testing.T) {
	for want, spoil := range map[string]func(*table.Table){
		"no columns":                             func(t *table.Table) { t.Columns = nil },
		"column 2 has no name":                   func(t *table.Table) { t.Columns[1].Name = "" },
		`two columns are named`:                  func(t *table.Table) { t.Columns[1].Name = "x" },
		`"y" has 2 rows but "x"`:                 func(t *table.Table) { t.Columns[1].Values = []float64{1, 2} },
		"row 2, column \"x\": the value is inf":  func(t *table.Table) { t.Columns[0].Values[1] = math.Inf(1) },
		"row 3, column \"y\": 2 is not an index": func(t *table.Table) { t.Columns[1].Kind, t.Columns[1].Levels = table.Categorical, []string{"a", "b"} },
		"without levels":                         func(t *table.Table) { t.Columns[1].Kind = table.Categorical },
		"two levels are labelled":                func(t *table.Table) { t.Columns[1].Kind, t.Columns[1].Levels = table.Ordinal, []string{"a", "a", "b"} },
		"intervention marks for 1":               func(t *table.Table) { t.Columns[0].Intervened = []bool{true} },
		"condition 1 is not":                     func(t *table.Table) { t.Condition, t.Conditions = []int{0, 0, 1}, []string{"a"} },
		"too few rows":                           func(*table.Table) {},
	} {
		built, err := table.New([]string{"x", "y"}, [][]float64{{0.5, 1, 2}, {0, 1, 2}})
		if err != nil {
			t.Fatal(err)
		}
		spoil(built)
		if err := built.CheckUsable(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	narrow := read(t, "id,x,k\n"+rows(20, func(i int) string { return fmt.Sprintf("%d,0.%d,1", i, i) }), table.Options{})
	if err := narrow.CheckUsable(); err == nil || !strings.Contains(err.Error(), `"k" (constant), "id" (counter)`) {
		t.Errorf("got %v", err)
	}
}

func TestKindIsTextInJSON(t *testing.T) {
	text, err := json.Marshal([]table.Kind{table.Count, table.Categorical})
	var back []table.Kind
	if err != nil || string(text) != `["count","categorical"]` || json.Unmarshal(text, &back) != nil || back[1] != table.Categorical {
		t.Errorf("got %s, %v, %v", text, back, err)
	}
}
