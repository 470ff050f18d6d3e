//go:build !etio_lean

package table_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/etio/etio/table"
)

var awkwardTexts = []string{"=1+1", "'=1+1", "@x", "-", "+a", "a,b", "a;b", `say "hi"`, `"`, "two\nlines", "größe", "日本", "a b c", "#1", "tab\there", `back\`, "it's", "a|b", "None"}

// drawTable gives a table with awkward names and labels, any finite numbers, and gaps.
func drawTable(t *rapid.T) *table.Table {
	texts := func(low, high int) []string {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(awkwardTexts), low, high, rapid.ID).Draw(t, "texts")
	}
	drawn, count := &table.Table{}, rapid.IntRange(1, 25).Draw(t, "rows")
	for _, name := range texts(1, 5) {
		column := table.Column{Name: name}
		value := rapid.OneOf(rapid.Float64(), rapid.Map(rapid.IntRange(-9999, 9999), func(i int) float64 { return float64(i) / 1000 }))
		if rapid.Bool().Draw(t, "labelled") {
			column.Kind, column.Levels = table.Categorical, texts(1, 4)
			value = rapid.Map(rapid.IntRange(0, len(column.Levels)-1), func(i int) float64 { return float64(i) })
		}
		column.Values = rapid.SliceOfN(rapid.OneOf(value, value, value, rapid.Just(math.NaN())), count, count).Draw(t, "values")
		drawn.Columns = append(drawn.Columns, column)
	}
	return drawn
}

func writeWorkbook(t *table.Table) ([]byte, error) {
	book := excelize.NewFile()
	for j, column := range t.Columns {
		at := func(row int) string { name, _ := excelize.CoordinatesToCellName(j+2, row+2); return name }
		_ = book.SetCellStr("Sheet1", at(0), strings.Replace(column.Name, "'=", "''=", 1))
		for row, value := range column.Values {
			switch {
			case math.IsNaN(value):
				_ = book.SetCellStr("Sheet1", at(row+1), "#N/A")
			case column.Levels != nil:
				_ = book.SetCellStr("Sheet1", at(row+1), strings.Replace(column.Levels[int(value)], "'=", "''=", 1))
			default:
				_ = book.SetCellDefault("Sheet1", at(row+1), fmt.Sprint(value)) // SetCellFloat rounds to 15 digits
			}
		}
	}
	out, err := book.WriteToBuffer()
	return out.Bytes(), err
}

func writeParquet(t *table.Table) ([]byte, error) {
	escape := func(text string) string { return strings.Replace(text, "'=", "''=", 1) }
	group := parquet.Group{}
	for _, column := range t.Columns {
		if group[escape(column.Name)] = parquet.Optional(parquet.Leaf(parquet.DoubleType)); column.Levels != nil {
			group[escape(column.Name)] = parquet.Optional(parquet.Encoded(parquet.String(), &parquet.RLEDictionary))
		}
	}
	var out bytes.Buffer
	schema := parquet.NewSchema("table", group)
	writer := parquet.NewWriter(&out, schema, parquet.MaxRowsPerRowGroup(7), parquet.PageBufferSize(1024))
	for i := range t.Rows() {
		row := make(parquet.Row, len(t.Columns))
		for _, column := range t.Columns {
			leaf, _ := schema.Lookup(escape(column.Name))
			switch j, value := leaf.ColumnIndex, column.Values[i]; {
			case math.IsNaN(value):
				row[j] = parquet.NullValue().Level(0, 0, j)
			case column.Levels != nil:
				row[j] = parquet.ValueOf(escape(column.Levels[int(value)])).Level(0, 1, j)
			default:
				row[j] = parquet.DoubleValue(value).Level(0, 1, j)
			}
		}
		if _, err := writer.WriteRows([]parquet.Row{row}); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return out.Bytes(), err
}

func TestRoundTripAgainstKnownColumns(t *testing.T) {
	for name, write := range map[string]func(*table.Table) ([]byte, error){"csv": writeCSV, "xlsx": writeWorkbook, "parquet": writeParquet} {
		t.Run(name, rapid.MakeCheck(func(r *rapid.T) {
			want := drawTable(r)
			content, err := write(want)
			if err != nil {
				r.Fatal(err)
			}
			got, err := table.Read(t.Context(), bytes.NewReader(content), table.Options{Like: want.Columns})
			if err != nil {
				r.Fatalf("%v\nwant %q", err, show(want))
			}
			if show(got) != show(want) {
				r.Fatalf(" got %q %v\nwant %q", show(got), got.Warnings, show(want))
			}
		}))
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_ = book.SetCellStr("Sheet1", "A1", "Read me")
	for _, name := range []string{"Data", "More"} {
		_, _ = book.NewSheet(name)
		_ = book.SetCellStr(name, "A1", "A title")
		_ = book.SetSheetRow(name, "B3", &[]string{name, "share", "when", "ok"})
		percent, _ := book.NewStyle(&excelize.Style{NumFmt: 9})
		for i := range 3 {
			_ = book.SetSheetRow(name, fmt.Sprint("B", 4+i), &[]any{1.234 + float64(i), 0.125, time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC), i == 0})
		}
		_ = book.SetCellStyle(name, "C4", "C6", percent)
		_ = book.SetCellStr(name, "B8", "A note")
	}
	content, _ := book.WriteToBuffer()
	got := read(t, content.String(), table.Options{})
	if want := "Data=1.234 2.234 3.234; share=0.125 0.125 0.125; ok=<TRUE> <FALSE> <FALSE>"; show(got) != want || codes(got) != "other-sheets skipped-lines date-column" {
		t.Errorf("got %s\n%v", show(got), got.Warnings)
	}
	for _, sheet := range []string{"more", "3"} {
		if got := read(t, content.String(), table.Options{Sheet: sheet}); got.Names()[0] != "More" {
			t.Errorf("sheet %s: got %v", sheet, got.Names())
		}
	}
	if _, err := table.Read(t.Context(), content, table.Options{Sheet: "Date"}); err == nil || !strings.Contains(err.Error(), `did you mean "Data"?`) {
		t.Errorf("got %v", err)
	}
}

func typedParquet(t testing.TB) []byte {
	type row struct {
		Price int64     `parquet:"price,decimal(2:10)"`
		Wide  [9]byte   `parquet:"wide,decimal(1:20)"`
		Big   uint32    `parquet:"big"`
		Ratio float32   `parquet:"ratio"`
		OK    bool      `parquet:"ok"`
		When  time.Time `parquet:"when"`
		List  []int32   `parquet:"list,list"`
	}
	minusTwo := [9]byte(append(slices.Repeat([]byte{0xff}, 8), 0xfe))
	var out bytes.Buffer
	if err := parquet.Write(&out, []row{{Price: -1999, Wide: minusTwo, Big: 4e9, Ratio: 0.5, OK: true, List: []int32{1, 2}}, {Ratio: float32(math.NaN())}}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestParquetTypes(t *testing.T) {
	got := read(t, string(typedParquet(t)), table.Options{})
	if want := "price=-19.99 0; wide=-0.2 0; big=4e+09 0; ratio=0.5 _; ok=<true> <false>"; show(got) != want || fmt.Sprint(got.SetAside) != "[{when date} {list nested}]" {
		t.Errorf("got %s, %v", show(got), got.SetAside)
	}
}

func TestParquetUUIDsAreLabels(t *testing.T) {
	type row struct {
		Site  [16]byte `parquet:"site,uuid"`
		Depth float64
	}
	var out bytes.Buffer
	if err := parquet.Write(&out, []row{{[16]byte{0: 0xab, 15: 1}, 1.5}, {[16]byte{4: 0xcd}, 2.5}}); err != nil {
		t.Fatal(err)
	}
	got := show(read(t, out.String(), table.Options{Keep: []string{"site"}}))
	if want := "site=<ab000000-0000-0000-0000-000000000001> <00000000-cd00-0000-0000-000000000000>; Depth=1.5 2.5"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestParquetRefusesFlagsForLines(t *testing.T) {
	for _, options := range []table.Options{{Skip: 1}, {SkipFooter: 1}, {Header: table.HeaderAbsent}} {
		if _, err := table.Read(t.Context(), bytes.NewReader(typedParquet(t)), options); err == nil || !strings.Contains(err.Error(), "Parquet") {
			t.Errorf("%+v: %v", options, err)
		}
	}
}

func TestMissingCodeMatchesInSinglePrecision(t *testing.T) {
	var out bytes.Buffer
	if err := parquet.Write(&out, []struct{ Depth float32 }{{-99.9}, {1.5}}); err != nil {
		t.Fatal(err)
	}
	if got := show(read(t, out.String(), table.Options{Missing: []string{"-99.9"}})); got != "Depth=_ 1.5" {
		t.Errorf("got %s", got)
	}
}
