//go:build !etio_lean

package table_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/etio/etio/table"
)

// workbook saves the rows on one sheet, after edit has had its turn.
func workbook(t testing.TB, rows [][]any, edit func(*excelize.File)) string {
	book := excelize.NewFile()
	for i, row := range rows {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	if edit != nil {
		edit(book)
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestStoredNumbersAreNotText(t *testing.T) {
	for _, c := range []struct {
		cells []any
		want  string
	}{
		{[]any{"1,35", 2.309, 1.033}, "w=1.35 2.309 1.033"},
		{[]any{"1,90", 1.195, 2.5}, "w=1.9 1.195 2.5"},
		{[]any{"1,126", 1.13, 1.64}, "w=1.126 1.13 1.64"},
		{[]any{"1,126", 950.5, 12.25}, "`decimal=comma`"},
	} {
		content := workbook(t, [][]any{{"w", "x"}, {c.cells[0], 0.5}, {c.cells[1], 1.5}, {c.cells[2], 2.5}}, nil)
		got, err := table.Read(t.Context(), strings.NewReader(content), table.Options{Columns: []string{"w"}})
		if err == nil && show(got) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, %v", c.cells, got, err)
		}
	}
}

func mergedWorkbook(t testing.TB) string {
	return workbook(t, [][]any{{"A title"}, {"site", "dose", "again", "y"}, {"north", 5, nil, 0.1}, {nil, nil, nil, 0.2}, {nil, 7, 8, 0.3}, {"south", nil, 9, 0.4}, {"Source: a trial"}},
		func(book *excelize.File) {
			for _, corners := range [][2]string{{"A1", "D1"}, {"A3", "A5"}, {"B3", "C4"}, {"A7", "C7"}} {
				_ = book.MergeCell("Sheet1", corners[0], corners[1])
			}
		})
}

func TestMergedValueHoldsForItsRange(t *testing.T) {
	got := show(read(t, mergedWorkbook(t), table.Options{}))
	if want := "site=<north> <north> <north> <south>; dose=5 5 7 _; again=5 5 8 9; y=0.1 0.2 0.3 0.4"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestMergedGroupsNameTheirColumns(t *testing.T) {
	content := workbook(t, [][]any{{"pre", nil, "post"}, {"a", "b", "a", "b"}, {1.5, 2, 3, 4}, {2.5, 3, 4, 5}}, func(book *excelize.File) {
		_ = book.MergeCell("Sheet1", "A1", "B1")
		_ = book.MergeCell("Sheet1", "C1", "D1")
	})
	if got := read(t, content, table.Options{}); strings.Join(got.Names(), ",") != "pre a,pre b,post a,post b" || codes(got) != "" {
		t.Errorf("got %v, %v", got.Names(), got.Warnings)
	}
}

// formatted has a column whose values, in the given format, come only after many rows.
func formatted(t testing.TB, name string, style excelize.Style, values ...float64) string {
	rows := [][]any{{name, "x"}}
	for i := range 250 + len(values) {
		rows = append(rows, []any{nil, 0.5 + float64(i)})
	}
	for i, value := range values {
		rows[251+i][0] = value
	}
	return workbook(t, rows, func(book *excelize.File) {
		id, _ := book.NewStyle(&style)
		_ = book.SetCellStyle("Sheet1", "A2", fmt.Sprint("A", len(rows)), id)
	})
}

func TestNumberFormatDecides(t *testing.T) {
	const date, time = "<2020-05-05> <2021-06-11T12:00:00>", "612 129600"
	for _, c := range []struct {
		format string
		values []float64
		aside  bool
		want   string
	}{
		{"", []float64{43956, 44358.5}, true, date},
		{"yyyy", []float64{43956, 44358.5}, true, date},
		{"mmmm", []float64{43956, 44358.5}, true, date},
		{"yyyymmdd", []float64{43956, 44358.5}, true, date},
		{`[$-407]d. mmmm yyyy`, []float64{43956, 44358.5}, true, date},
		{"mm:ss", []float64{612.0 / 86400, 1.5}, true, time},
		{"[h]:mm:ss", []float64{612.0 / 86400, 1.5}, true, time},
		{`0.0 "days"`, []float64{3, 4.5}, false, "3 4.5"},
		{`[Red]#,##0.00\ \m`, []float64{3, 4.5}, false, "3 4.5"},
		{"0.00E+00", []float64{3, 4.5}, false, "3 4.5"},
		{"00000", []float64{2139, 94110}, false, "<02139> <94110>"},
	} {
		style := excelize.Style{NumFmt: 17}
		if c.format != "" {
			style.CustomNumFmt = &c.format
		}
		content := formatted(t, "c", style, c.values...)
		if got := read(t, content, table.Options{}); (fmt.Sprint(got.SetAside) == "[{c date}]") != c.aside {
			t.Errorf("%s: set aside %v", c.format, got.SetAside)
		}
		if got := show(read(t, content, table.Options{Columns: []string{"c"}})); !strings.HasSuffix(got, "_ "+c.want) {
			t.Errorf("%s: got %s, want %s", c.format, strings.TrimLeft(got, "c=_ "), c.want)
		}
	}
}

// withPart replaces one file of a workbook.
func withPart(t testing.TB, content, name string, rewrite func(string) string) string {
	in, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range in.File {
		if file.Name != name {
			_ = archive.Copy(file)
			continue
		}
		reader, _ := file.Open()
		part, _ := io.ReadAll(reader)
		writer, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(writer, rewrite(string(part)))
	}
	_ = archive.Close()
	return out.String()
}

const sheetPart = "xl/worksheets/sheet1.xml"

func formulaSheet(result string) string {
	return `<worksheet><sheetData><row><c t="inlineStr"><is><t>x</t><rPh><t>ekusu</t></rPh></is></c><c t="str"><v>y</v></c><c t="inlineStr"><is><r><t>z</t></r></is></c></row>` +
		rows(3, func(i int) string {
			return fmt.Sprintf(`<row><c><v>%d.5</v></c><c s="1"><v>0.%[1]d</v></c><c><f>A2*B2</f>%s</c></row>`, i, result)
		}) + `</sheetData><mergeCells><mergeCell ref="A9:B10"/></mergeCells></worksheet>`
}

func TestFormulasWithoutResults(t *testing.T) {
	for _, c := range []struct {
		result      string
		recalculate bool
		unsaved     bool
	}{{"", false, true}, {"<v/>", false, true}, {"<v>0</v>", true, true}, {"<v>0</v>", false, false}, {"<v>2</v>", true, false}} {
		content := workbook(t, nil, func(book *excelize.File) {
			_ = book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &c.recalculate})
		})
		got := read(t, withPart(t, content, sheetPart, func(string) string { return formulaSheet(c.result) }), table.Options{})
		_, err := got.Index("z")
		if got.Names()[0] != "x" || (err != nil) != c.unsaved || err != nil && !strings.Contains(err.Error(), "row 2, the formula has no saved result") {
			t.Errorf("%+v: got %s, %v", c, show(got), err)
		}
	}
}

// FuzzSheet changes a sheet's XML, which FuzzRead cannot reach through the archive's checksums.
func FuzzSheet(f *testing.F) {
	base := formatted(f, "when", excelize.Style{NumFmt: 14}, 43956)
	f.Add(formulaSheet("<v>1</v>"), uint8(0))
	withPart(f, mergedWorkbook(f), sheetPart, func(sheet string) string {
		f.Add(strings.ReplaceAll(sheet, `t="s"`, `t="str"`), uint8(1))
		return sheet
	})
	f.Fuzz(func(t *testing.T, sheet string, choice uint8) {
		content := withPart(t, base, sheetPart, func(string) string { return sheet })
		if _, err := table.Read(t.Context(), strings.NewReader(content), table.Options{}); err != nil && strings.Contains(err.Error(), "runtime error") {
			t.Fatal(err)
		}
		checkAccepted(t, []byte(content), choice)
	})
}
