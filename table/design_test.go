package table_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

func showDesign(d table.Design) string {
	shown := &table.Table{}
	for _, column := range []*table.Column{d.Cluster, d.Unit, d.Time, d.Weights, d.Frequency} {
		if column != nil {
			shown.Columns = append(shown.Columns, *column)
		}
	}
	return show(shown)
}

func TestDesignColumnsAreNoVariables(t *testing.T) {
	got := read(t, "id;date;w;n;x;y\n10;3/1/2020;0,5;2;1;2\n9;1/2/2020;1,5;0;2;3\na;3/1/2020;0;1;3;5\nA;2/1/2020;2;3;4;4\n",
		table.Options{Cluster: "id", Unit: "id", Time: "date", RowWeights: "w", Frequency: "n"})
	const want = "id=<10> <9> <a> <A>; id=<10> <9> <a> <A>; date=<3/1/2020> <1/2/2020> <3/1/2020> <2/1/2020>; w=0.5 1.5 0 2; n=2 0 1 3"
	if showDesign(got.Design) != want || show(got) != "x=1 2 3 4; y=2 3 5 4" || len(got.Warnings) > 0 {
		t.Errorf("got %s and %s, with %v", showDesign(got.Design), show(got), got.Warnings)
	}
	if _, err := got.Index("w"); err == nil || !strings.Contains(err.Error(), "`row_weights`") {
		t.Errorf("looking up the weights: %v", err)
	}
	expanded, err := got.Expand()
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := expanded.WriteCSV(&written); err != nil {
		t.Fatal(err)
	}
	if want := "x,y,id,date,w\n" + strings.Repeat("1,2,10,3/1/2020,0.5\n", 2) + "3,5,a,3/1/2020,0\n" + strings.Repeat("4,4,A,2/1/2020,2\n", 3); written.String() != want {
		t.Errorf("expanded to\n%s", written.String())
	}
	if showDesign(got.Design) != want {
		t.Error("Expand changed its table")
	}
}

func TestTimeIsNumbersOrLabelsAsWritten(t *testing.T) {
	for cells, want := range map[string]string{
		"2001 1999.5":     "t=2001 1999.5",
		"01 02":           "t=1 2",
		"2020Q1 2019q4":   "t=<2020Q1> <2019q4>",
		"03.2020 10.2020": "t=<03.2020> <10.2020>",
	} {
		first, second, _ := strings.Cut(cells, " ")
		got := read(t, fmt.Sprintf("t,x\n%s,1\n%s,2\n", first, second), table.Options{Time: "t"})
		if showDesign(got.Design) != want {
			t.Errorf("got %s, want %s", showDesign(got.Design), want)
		}
	}
}

func TestClustersAreUnlimited(t *testing.T) {
	var text strings.Builder
	text.WriteString("g,x\n")
	for row := range 10_000 {
		fmt.Fprintf(&text, "%d,%d.5\n", 9007199254740993+row/2, row)
	}
	if got := len(read(t, text.String(), table.Options{Cluster: "g"}).Design.Cluster.Levels); got != 5000 {
		t.Errorf("%d clusters, want 5000", got)
	}
}

func TestBadDesigns(t *testing.T) {
	for _, test := range []struct {
		cells   string
		options table.Options
		want    string
	}{
		{"a,", table.Options{Cluster: "d"}, `line 3, column "d": the cell is missing`},
		{"a,NA", table.Options{Unit: "d"}, "`not_missing=\"NA\"`"},
		{"1,", table.Options{Time: "d"}, `line 3, column "d": the cell is missing`},
		{"a,a", table.Options{Cluster: "d"}, "at least two"},
		{"1,-2", table.Options{RowWeights: "d"}, `line 3, column "d": a weight cannot be negative`},
		{"1,inf", table.Options{RowWeights: "d"}, "infinite"},
		{"1,two", table.Options{RowWeights: "d"}, "not a number"},
		{"0,0", table.Options{RowWeights: "d"}, "zero in every row"},
		{"1,2.5", table.Options{Frequency: "d"}, "not a whole number"},
		{"1,2", table.Options{Frequency: "d", RowWeights: "d"}, "both `row_weights` and `frequency`"},
		{"1,2", table.Options{Time: "dd"}, "`time`: unknown column"},
	} {
		first, second, _ := strings.Cut(test.cells, ",")
		_, err := table.Read(t.Context(), strings.NewReader(fmt.Sprintf("x,d\n1,%s\n2,%s\n", first, second)), test.options)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.cells, err, test.want)
		}
	}
}

func TestDesignBuiltInGoIsChecked(t *testing.T) {
	got, err := table.New([]string{"x", "y"}, [][]float64{{0, 1, 1}, {0, 0, 1}})
	if err != nil {
		t.Fatal(err)
	}
	got.Design.Frequency = &table.Column{Name: "n", Values: []float64{10, 5, 5}}
	if err := got.CheckUsable(); err != nil {
		t.Errorf("20 observations: %v", err)
	}
	got.Design.Frequency.Values[1] = -1
	if bad, ok := errors.AsType[*table.CellError](got.CheckUsable()); !ok || bad.Row != 1 || bad.Column != "n" {
		t.Errorf("a negative frequency: %v", got.CheckUsable())
	}
	got.Design.Frequency.Values[1] = 1e12
	if _, err := got.Expand(); !errors.As(err, new(*fault.LimitError)) {
		t.Errorf("a huge frequency: %v", err)
	}
	got.Design.Frequency.Values = []float64{30}
	if got.CheckUsable() == nil {
		t.Error("a short design column passed")
	}
}
