package table_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/etio/etio/table"
)

func read(t testing.TB, text string, options table.Options) *table.Table {
	t.Helper()
	got, err := table.Read(t.Context(), strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("%v\nreading %.300q", err, text)
	}
	if err := got.Validate(); err != nil {
		t.Fatalf("%v\nafter reading %.300q", err, text)
	}
	return got
}

// show writes a table as "name=cell cell; name=…", with labels for levels and _ for missing.
func show(t *table.Table) string {
	var columns []string
	for _, column := range t.Columns {
		var cells []string
		for _, value := range column.Values {
			switch {
			case math.IsNaN(value):
				cells = append(cells, "_")
			case column.Levels != nil:
				cells = append(cells, "<"+column.Levels[int(value)]+">")
			default:
				cells = append(cells, fmt.Sprint(value))
			}
		}
		columns = append(columns, column.Name+"="+strings.Join(cells, " "))
	}
	return strings.Join(columns, "; ")
}

func codes(t *table.Table) string {
	var found []string
	for _, warning := range t.Warnings {
		found = append(found, warning.Code)
	}
	return strings.Join(slices.Compact(found), " ")
}

func encode(e encoding.Encoding, text string) string {
	encoded, _ := e.NewEncoder().String(text)
	return encoded
}

func pack(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

const (
	clean     = "mass,café,cost\n1.5,red,1200\n2.25,dark blue,35\n-3,red,\n4,red,12000.5\n"
	cleanShow = "mass=1.5 2.25 -3 4; café=<red> <dark blue> <red> <red>; cost=1200 35 _ 12000.5"
)

func respell(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// dialects are spellings of clean, and the warnings that each gives.
var dialects = map[string][2]string{
	"plain":               {clean, ""},
	"semicolons":          {respell(",", ";"), ""},
	"tabs":                {respell(",", "\t"), ""},
	"pipes":               {respell(",", "|"), ""},
	"padded":              {respell(",", " ,  "), ""},
	"spaces":              {" " + respell(",\n", "  NA\n", ",", " \t ", "dark blue", `"dark blue"`), ""},
	"decimal commas":      {respell(",", ";", ".", ","), ""},
	"spaces and commas":   {respell(",\n", " ?\n", ",", " ", ".", ",", "dark blue", `"dark blue"`), ""},
	"quoted decimals":     {respell("1.5", `"1,5"`, "2.25", `"2,25"`, "12000.5", `"12000,5"`), ""},
	"thousands commas":    {respell("12000.5", `"12,000.5"`, "1200", `"1,200"`), ""},
	"thousands points":    {respell("12000.5", "12.000,5", "1200", "1.200", ",", ";", ".", ","), ""},
	"thousands spaces":    {respell("12000.5", "12\u202f000,5", "1200", "1\u00a0200", ",", ";", ".", ","), ""},
	"currency":            {respell("12000.5", `"$12,000.50"`, "1200", "$ 1200", "35", "35"), ""},
	"percent":             {respell("1.5", "1.5%", "2.25", "2.25 %", "-3", "−3%", "\n4", "\n4%"), ""},
	"units":               {respell("1.5", "1.5 kg", "2.25", "2.25kg", "-3", "(3) kg", "\n4", "\n４ kg"), ""},
	"crlf":                {respell("\n", "\r\n"), ""},
	"cr":                  {respell("\n", "\r"), ""},
	"crcrlf":              {respell("\n", "\r\r\n"), ""},
	"no last line end":    {strings.TrimSpace(clean), ""},
	"byte-order mark":     {"\ufeff" + clean, ""},
	"utf-16":              {encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean), ""},
	"utf-16 without mark": {encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean), ""},
	"utf-32":              {encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), clean), ""},
	"windows-1252":        {encode(charmap.Windows1252, clean), "assumed-encoding"},
	"decomposed accent":   {respell("é", "e\u0301"), ""},
	"gzip":                {pack(clean), ""},
	"separator hint":      {"sep=:\n" + respell(",", ":"), ""},
	"empty rows":          {"\n" + respell("35\n", "35\n\n  \n") + ",,\n,,\n\n", ""},
	"bare separators":     {respell("35\n", "35\n,,\n"), "skipped-lines"},
	"trailing separators": {respell("\n", ",\n"), ""},
	"only rows trail":     {strings.Replace(respell("\n", ",\n"), ",\n", "\n", 1), ""},
	"only header trails":  {respell("cost", "cost,"), ""},
	"title":               {"Trial of 2024\n\n" + clean, "skipped-lines"},
	"padded title":        {"Trial,,\nRun,17,\n,,\n" + clean, "skipped-lines"},
	"export details":      {"Device,X1\nRate,100\n" + clean, "skipped-lines"},
	"comments":            {"# one, two, three\n" + respell("35\n", "35\n# a pause\n"), "skipped-lines"},
	"groups":              {"Body,,Money\n" + clean, "skipped-lines"},
	"unit row":            {respell("cost\n", "cost\nkg,,EUR\n"), "skipped-lines"},
	"note":                {clean + "\nSource: a survey\n", "skipped-lines"},
	"padded note":         {clean + "Preliminary,,\n", "skipped-lines"},
	"total":               {clean + "Total,,13235.5\n", "skipped-lines"},
	"appended file":       {respell("35\n", "35\nmass,café,cost\n"), "skipped-lines"},
	"markdown":            {"|mass|café|cost|\n|---|:--|--:|\n|1.5|red|1200|\n|2.25|dark blue|35|\n|-3|red||\n|4|red|12000.5|\n", "skipped-lines"},
	"write.csv":           {`"",mass,café,cost` + "\n1,1.5,red,1200\n2,2.25,dark blue,35\n3,-3,red,NA\n4,4,red,12000.5\n", "counter-column"},
	"write.table":         {`mass café cost` + "\n1 1.5 red 1200\n2 2.25 \"dark blue\" 35\n3 -3 red NA\n4 4 red 12000.5\n", "counter-column"},
	"missing as dash":     {respell(",\n", ",-\n"), ""},
	"missing as None":     {respell(",\n", ",None\n"), ""},
	"missing as error":    {respell(",\n", ",#DIV/0!\n"), ""},
	"label case":          {respell("-3,red", "-3, RED "), "merged-labels"},
}

func TestDialectsGiveTheCleanTable(t *testing.T) {
	for name, dialect := range dialects {
		t.Run(name, func(t *testing.T) {
			got, err := table.Read(t.Context(), iotest.OneByteReader(strings.NewReader(dialect[0])), table.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if show(got) != cleanShow || codes(got) != dialect[1] {
				t.Errorf("got %s\nwarnings %v", show(got), got.Warnings)
			}
		})
	}
}

func rows(count int, row func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func TestSmallFiles(t *testing.T) {
	for _, c := range []struct {
		text           string
		options        table.Options
		want, warnings string
	}{
		{text: "1,2.5\n3,4\n", want: "V1=1 3; V2=2.5 4", warnings: "no-header"},
		{text: "1,5;2,5\n3,5;4,5\n", want: "V1=1.5 3.5; V2=2.5 4.5", warnings: "no-header"},
		{text: "a,NA\nb,2\na,3\n", want: "V1=<a> <b> <a>; V2=_ 2 3", warnings: "no-header"},
		{text: "y,n\nn,n\ny,y\n", want: "V1=<y> <n> <y>; V2=<n> <n> <y>", warnings: "no-header"},
		{text: "1,2\n3,4\n", options: table.Options{Header: table.HeaderPresent}, want: "1=3; 2=4"},
		{text: "a,b\nc,d\n", options: table.Options{Header: table.HeaderAbsent}, want: "V1=<a> <c>; V2=<b> <d>"},
		{text: "x,2020\n1,2\n3,4\n", want: "x=1 3; 2020=2 4"},
		{text: "# x y\n1e0 2.5D+01\n3 4\n", want: "x=1 3; y=25 4"},
		{text: "# x,y\n1,2\n3,4\n", want: "x=1 3; y=2 4"},
		{text: "body mass\n1\n2\n", want: "body mass=1 2"},
		{text: "x,x,x_2\n1,2,3\n", want: "x=1; x_3=2; x_2=3", warnings: "repeated-name"},
		{text: "x,y\n,a\n1,b\n,c\n", want: "x=_ 1 _; y=<a> <b> <c>"},
		{text: "x,y\n1,\"a\r\n\"\"b\"\"\"\n2,5\" nail\n3,\"q\\\"r\"\n", want: "x=1 2 3; y=<a\n\"b\"> <5\" nail> <q\"r>"},
		{text: "x,y\nNone,+\nsome,-\nNA,-\n", want: "x=<None> <some> _; y=<+> <-> <->"},
		{text: "x,y\nNA,1\nEU,2\n", options: table.Options{NotMissing: []string{"NA"}}, want: "x=<NA> <EU>; y=1 2"},
		{text: "x,y\n-999.0,refused\n2,3\n", options: table.Options{Missing: []string{"-999", "refused"}}, want: "x=_ 2; y=_ 3"},
		{text: "x,y\n-999,1\n-999,2\n3,3\n", want: "x=-999 -999 3; y=1 2 3", warnings: "possible-missing-code"},
		{text: "x,y\n1st,1\n2nd,2\n3rd,3\n", want: "x=<1st> <2nd> <3rd>; y=1 2 3"},
		{text: "x,y\n1,1\n2,2\n3+,3\n", want: "x=<1> <2> <3+>; y=1 2 3"},
		{text: "x,y\n1,1\n2,2\nother,3\n", want: "x=<1> <2> <other>; y=1 2 3", warnings: "mixed-column"},
		{text: "x,y\ngood,1\ngood,2\naverage,3\n", want: "x=<good> <good> <average>; y=1 2 3"},
		{text: "x;y\n1,234;2,5\n", want: "x=1.234; y=2.5"},
		{text: "x;y\n1.234;2,5\n", want: "x=1234; y=2.5"},
		{text: "x;y\n1,234;2\n", options: table.Options{Decimal: ','}, want: "x=1.234; y=2"},
		{text: "x;y\n1,234;2\n", options: table.Options{Decimal: '.'}, want: "x=1234; y=2"},
		{text: "x,y\n\"1,234\",2\n", want: "x=1234; y=2", warnings: "decimal-mark"},
		{text: "x,y\n1.234,2\n567,3\n", want: "x=1.234 567; y=2 3"},
		{text: "x:y\n1:2\n", options: table.Options{Separator: ':'}, want: "x=1; y=2"},
		{text: "\"odd\n7,8\nx,y\n1,2\n9,9\n\n", options: table.Options{Skip: 2, SkipFooter: 1}, want: "x=1; y=2"},
		{text: "\xf8ada,y\n1,2\n", options: table.Options{Encoding: "windows-1250"}, want: "řada=1; y=2"},
		{text: "x,y,z\n1,2,3\n", options: table.Options{Columns: []string{"z", "x", "y"}, Exclude: []string{"y"}}, want: "z=3; x=1"},
		{text: "x,y\n10,1\n9.0,2\n007,3\n", options: table.Options{Types: map[string]table.Kind{"x": table.Categorical}}, want: "x=<10> <9> <007>; y=1 2 3"},
		{text: "x,y\nAa,1\naa,2\nAA,3\n", options: table.Options{Levels: map[string][]string{"x": {"aa", "Aa", "AA"}}}, want: "x=<Aa> <aa> <AA>; y=1 2 3"},
	} {
		if got := read(t, c.text, c.options); show(got) != c.want || codes(got) != c.warnings {
			t.Errorf("%q\n got %s %v\nwant %s [%s]", c.text, show(got), got.Warnings, c.want, c.warnings)
		}
	}
}

func TestNumberedHeaders(t *testing.T) {
	body := rows(30, func(i int) string { return fmt.Sprintf("%d.5,0.%d,1.2%d", i, i, i) })
	for header, want := range map[string]string{"0,1,2": "0 1 2", "2019,2020,2021": "2019 2020 2021", "7,1,2": "V1 V2 V3"} {
		if got := read(t, header+"\n"+body, table.Options{}); strings.Join(got.Names(), " ") != want || len(got.Warnings) == 0 {
			t.Errorf("%s: got %v %v", header, got.Names(), got.Warnings)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	body := rows(300, func(i int) string { return fmt.Sprintf("%d.5,%d", i, i%17) })
	kind := func(kind table.Kind) table.Options { return table.Options{Types: map[string]table.Kind{"x": kind}} }
	for _, c := range []struct {
		text    string
		options table.Options
		want    string
	}{
		{text: " \n\n", want: "empty"},
		{text: "x,y\n", want: "no rows"},
		{text: "x,y\n1,2\n3\n4,5\n", want: "line 3 has 1 cell where the table has 2 columns"},
		{text: "x,y\n1,2\n3,4,5\n4,5\n", want: "line 3 has 3 cells"},
		{text: "x,y\n1\n2,3\n4,5\n", want: "line 2 has 1 cell"},
		{text: "x,y\n1,2,3\n2,3\n4,5\n", want: "line 2 has 3 cells"},
		{text: "x,y,z\n1,2\n3,4\n5,6\n", want: "line 2 has 2 cells"},
		{text: "x,y\n1.5,2,3\n3.5,4,5\n", want: "line 2 has 3 cells where the header has 2"},
		{text: "x\n1,5\n2,5\n3,5\n", want: "line 2 has 2 cells"},
		{text: "1\n2,3\n4,5\n", want: "line 1 has 1 cell"},
		{text: "x,y\n" + body + "7.", want: "line 302 has 1 cell"},
		{text: "x,y\n" + body + "oops\n" + body, want: "line 302 has 1 cell"},
		{text: "x,y\n" + body + "1,234,\n", want: "line 302 has 3 cells"},
		{text: "x,y\n1,\"a\n2,b\n", want: "line 2: a quote is opened and never closed"},
		{text: "x,y\n1,\"a\n2,\"b\"\n", want: "line 2: a quote is opened and never closed"},
		{text: "x,y\n\n" + body + "1.O,2\n", want: `line 303, column "x": "1.O" is not a number`},
		{text: "x,y\nabc,2\n" + body, want: `line 2, column "x": "abc" is not a number`},
		{text: "x,y\n" + body + strings.Repeat("<0.5,2\n", 100), want: "\"<0.5\" is not a number (nor are 99 more cells); `missing=\"<0.5\"`"},
		{text: "x,y\n1,2\n-Inf,3\n", want: `line 3, column "x": "-Inf" is infinite`},
		{text: "x,y\n1,2\n1e+999,3\n", want: `line 3, column "x": "1e+999" is infinite`},
		{text: "x;y\n1,234;2\n", want: "`decimal="},
		{text: "x;y\n1.234;2\n987;3\n", want: "`decimal="},
		{text: "x;y\n1,5;2\n2,5;2\n2.5;3\n", want: `line 4, column "x": "2.5" has another decimal mark`},
		{text: "x;y\n1.5;2\n", options: table.Options{Decimal: ','}, want: "`decimal=comma`"},
		{text: "x,y\n5%,1\n0.05,2\n7%,3\n", want: `line 3, column "x": "0.05" is not in the unit of "5%"`},
		{text: "x,y\n$5,1\n€5,2\n", want: `line 3, column "x": "€5" is not in the unit of "$5"`},
		{text: "x,y\n" + body + "5k,1\n", want: `line 302, column "x": "5k" is not in the unit`},
		{text: clean, options: table.Options{Exclude: []string{"mas"}}, want: "`exclude`: " + `unknown column "mas"; did you mean "mass"?`},
		{text: clean, options: table.Options{Log: []string{"mass"}}, want: `line 4, column "mass": -3 has no logarithm`},
		{text: clean, options: table.Options{Log: []string{"café"}}, want: "labels have no logarithm"},
		{text: clean, options: table.Options{Sheet: "1"}, want: "`sheet`"},
		{text: clean, options: table.Options{Encoding: "klingon"}, want: "unknown encoding"},
		{text: clean, options: table.Options{Skip: 9}, want: "`skip=9`"},
		{text: "x,y\n1.5,1\n", options: kind(table.Count), want: `line 2, column "x": 1.5 is not a count`},
		{text: "x,y\n1,1\n2,1\n3,1\n", options: kind(table.Binary), want: "more than two values"},
		{text: "x,y\na,1\n", options: kind(table.Continuous), want: `"a" is not a number`},
		{text: "x,y\n" + rows(1001, func(i int) string { return fmt.Sprint(i, ",1") }), options: kind(table.Categorical), want: "limit of 1000 categories"},
		{text: strings.Repeat("1,", 50_001), want: "limit of 50000 columns"},
		{text: "x,y\n" + strings.Repeat("a", 17<<20), want: "line 2 is longer than the limit"},
		{text: pack("x,y\n" + body)[:200], want: "damaged or cut short"},
		{text: "\xd0\xcf\x11\xe0\xa1\xb1", want: ".xls"},
		{text: `[{"x": 1}]`, want: "JSON"},
		{text: "\x01\x02\x00\x03\x04\x05", want: "not text"},
		{text: "PK\x03\x04 and no more", want: damagedOrLean},
		{text: "PAR1\x15 and no more", want: damagedOrLean},
	} {
		got, err := table.Read(t.Context(), strings.NewReader(c.text), c.options)
		if err == nil {
			t.Errorf("%.60q: read as %.100s, want an error with %q", c.text, show(got), c.want)
		} else if !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.60q: got %q, want %q", c.text, err, c.want)
		}
	}
}

func TestPackedBombIsRefused(t *testing.T) {
	member := pack(strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 16))
	_, err := table.Read(t.Context(), strings.NewReader(strings.Repeat(member, 4096)), table.Options{})
	if err == nil || !strings.Contains(err.Error(), "200 times its size") {
		t.Errorf("got %v", err)
	}
}

func TestLateEvidenceSettlesEarlierCells(t *testing.T) {
	got := read(t, "x;y\n"+rows(9000, func(i int) string { return fmt.Sprintf("1.%03d;$%d", i%1000, i) })+"2,5;$7\n", table.Options{})
	if x, y := got.Columns[0].Values, got.Columns[1].Values; x[0] != 1000 || x[8999] != 1999 || x[9000] != 2.5 || y[8999] != 8999 {
		t.Errorf("got %v, %v, %v and %v", x[0], x[8999], x[9000], y[8999])
	}
}

func TestFurtherRowsFollowTheKnownColumns(t *testing.T) {
	known := read(t, "x,colour,flag,code\n1.5,red,1,10\n2,NA,2,20\n3,blue,1,30\n", table.Options{Types: map[string]table.Kind{"code": table.Categorical}})
	options := table.Options{Like: known.Columns}
	got := read(t, "note,code,flag,colour,x\nany,20.0,2,RED,7\n", options)
	if want := "x=7; colour=<red>; flag=2; code=<20>"; show(got) != want {
		t.Errorf("got %s, want %s", show(got), want)
	}
	for j, column := range got.Columns {
		if column.Kind != known.Columns[j].Kind || !slices.Equal(column.Levels, known.Columns[j].Levels) {
			t.Errorf("column %d is %v %v", j, column.Kind, column.Levels)
		}
	}
	for text, want := range map[string]string{
		"x,colour,flag,code\n1,red,1,10\n1,rde,1,10\n": `line 3, column "colour": unknown category "rde"; did you mean "red"?`,
		"x,colour,flag,code\n1,red,3,10\n":             `line 2, column "flag": 3 is neither`,
		"x,colour,flag,code\nbig,red,1,10\n":           `line 2, column "x": "big" is not a number`,
		"x,colour,flag\n1,red,1\n":                     `no column "code"`,
	} {
		if _, err := table.Read(t.Context(), strings.NewReader(text), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestExperiments(t *testing.T) {
	const text = "x,y,z,do,batch\n1,2,3,,2\n2,3,4,x; y,10\n3,4,5,none,\n4,5,6,z;x,2\n"
	got := read(t, text, table.Options{Intervened: "do", Condition: "batch", Exclude: []string{"z"}})
	summary := fmt.Sprint(got.Names(), got.Columns[0].Intervened, got.Columns[1].Intervened, got.Condition, strings.Join(got.Conditions, "|"))
	if want := "[x y] [false true false true] [false true false false] [0 1 2 0]2|10|"; summary != want {
		t.Errorf("got %s, want %s", summary, want)
	}
	if got := read(t, text, table.Options{Intervened: "do", Condition: "do"}); got.Condition[0] == got.Condition[1] || !got.Columns[2].Intervened[3] {
		t.Errorf("one column in both roles: got %+v", got)
	}
	_, err := table.Read(t.Context(), strings.NewReader(text+"1,1,1,xx,2\n"), table.Options{Intervened: "do"})
	if err == nil || !strings.Contains(err.Error(), `line 6, column "do": unknown column "xx"; did you mean "x"?`) {
		t.Errorf("got %v", err)
	}
}

func TestReadFileErrorsBeginWithThePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.csv")
	if _, err := table.ReadFile(t.Context(), path, table.Options{}); !errors.Is(err, os.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Read(ctx, strings.NewReader(clean), table.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPublicFiles(t *testing.T) {
	folder := filepath.Join("..", "..", "shared", "data")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data is not at", folder)
	}
	for name, want := range map[string]string{
		"ENB2012_data.xlsx":   "768 × 10 []",
		"Hitters.parquet":     "322 × 20 [{rownames identifier}]",
		"airquality.csv":      "153 × 6 [{V1 counter}]",
		"auto-mpg.data":       "398 × 8 [{V9 identifier}]",
		"deaths.xlsx":         "10 × 3 [{Name identifier} {Date of birth date} {Date of death date}]",
		"forestfires.csv":     "517 × 13 []",
		"penguins_raw.csv":    "344 × 13 [{Sample Number counter} {Individual ID identifier} {Date Egg date} {Comments text}]",
		"titanic.csv":         "891 × 8 [{name text} {ticket identifier} {cabin identifier}]",
		"winequality-red.csv": "1599 × 12 []",
	} {
		got, err := table.ReadFile(t.Context(), filepath.Join(folder, "messy", name), table.Options{})
		if err != nil && strings.Contains(err.Error(), "etio_lean") {
			continue
		}
		if err != nil {
			t.Error(err)
		} else if summary := fmt.Sprintf("%d × %d %v", got.Rows(), len(got.Columns), got.SetAside); summary != want {
			t.Errorf("%s: got %s, want %s", name, summary, want)
		}
	}
	cases, _ := filepath.Glob(filepath.Join(folder, "[gp]*", "*", "data.csv"))
	pairs, _ := filepath.Glob(filepath.Join(folder, "pairs", "*", "*", "data.csv"))
	for _, path := range append(cases, pairs...) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got := read(t, string(content), table.Options{})
		header, _, _ := strings.Cut(string(content), "\n")
		if strings.Join(got.Names(), ",") != header || got.Rows() != bytes.Count(content, []byte("\n"))-1 {
			t.Errorf("%s: got %d rows of %v", path, got.Rows(), got.Names())
		}
	}
}

func TestTableBeyondMemoryIsRefused(t *testing.T) {
	counts := read(t, "x,y,n\n0,1,5000000\n1,0,5000000\n", table.Options{Frequency: "n"})
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(40 << 20))
	if _, err := counts.Expand(); err == nil || !strings.Contains(err.Error(), "of memory") {
		t.Errorf("expanding: got %v", err)
	}
	_, err := table.Read(t.Context(), strings.NewReader("a,b,c,d\n"+strings.Repeat("1,2,3,4\n", 1_000_000)), table.Options{})
	if err == nil || !strings.Contains(err.Error(), "of memory") {
		t.Errorf("reading: got %v", err)
	}
}
