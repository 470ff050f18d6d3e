package table_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

// beside puts a column, which cycles through the cells, beside two sound ones.
func beside(name string, cells ...string) string {
	return name + ",u,v\n" + rows(120, func(i int) string {
		return fmt.Sprintf(`"%s",%.4f,%.4f`, strings.ReplaceAll(cells[i%len(cells)], `"`, `""`), math.Sin(float64(i)), math.Cos(float64(i)))
	})
}

func series(format string, from, step, count int) string {
	cells := make([]string, count)
	for i := range cells {
		cells[i] = fmt.Sprintf(format, from+i*step)
	}
	return strings.Join(cells, "|")
}

// describe words the first column of the file: its kind and labels or first numbers, or why it is set aside.
func describe(t *table.Table) string {
	if len(t.SetAside) > 0 {
		return t.SetAside[0].Reason
	}
	column := t.Columns[0]
	if column.Levels != nil {
		return fmt.Sprint(column.Kind, " ", strings.Join(column.Levels, "|"))
	}
	return fmt.Sprint("numbers ", column.Values[:3])
}

func TestGuessesNeedEvidence(t *testing.T) {
	for _, c := range []struct{ name, cells, want, warnings string }{
		// Letter case.
		{"g", "aa|Aa|AA", "categorical AA|Aa|aa", ""},
		{"g", strings.Repeat("AA|", 20) + "Aa|BB", "categorical AA|Aa|BB", ""},
		{"g", "RrYy|RRYY|rryy", "categorical RRYY|RrYy|rryy", ""},
		{"g", "NPK|npk|Npk", "categorical NPK|Npk|npk", ""},
		{"g", "ABC|aBc|abc", "categorical ABC|aBc|abc", ""},
		{"g", "A|a|B|b", "categorical A|a|B|b", ""},
		{"g", "Male|male|Male|FEMALE|Female|Female", "binary Female|Male", "merged-labels"},
		{"g", "Y|y|Y|N|n|N", "binary N|Y", "merged-labels"},
		{"g", strings.Repeat("NY|CA|", 9) + "ny", "binary CA|NY", "merged-labels"},
		// Letters after numbers.
		{"net", "4G|2G|5G", "ordinal 2G|4G|5G", ""},
		{"era", "1990s|1970s|1980s", "ordinal 1970s|1980s|1990s", ""},
		{"era", series("%ds", 1900, 10, 12), "ordinal " + series("%ds", 1900, 10, 12), ""},
		{"dose", "5mg|10mg|20mg", "numbers [5 10 20]", ""},
		{"lap", series("%ds", 31, 3, 40), "numbers [31 34 37]", ""},
		// Accountants' numbers.
		{"cost", "$ 4.50 |$ -   |$ (2.00)", "numbers [4.5 0 -2]", ""},
		{"cost", "229.56-|1.5|1,000.25-", "numbers [-229.56 1.5 -1000.25]", ""},
		{"mark", "2|2-|3", "categorical 2-|2|3", ""},
		// Orders.
		{"age", "65+|18-24|Under 18|25 - 64", "ordinal Under 18|18-24|25 - 64|65+", ""},
		{"pay", "$100k or more|Less than $9,999|$10,000 to $99,999", "ordinal Less than $9,999|$10,000 to $99,999|$100k or more", ""},
		{"cut", "(0, 5]|(-10, 0]|(5, 20]", "ordinal (-10, 0]|(0, 5]|(5, 20]", ""},
		{"wait", "6 months|1 year|2 years", "categorical 1 year|2 years|6 months", ""},
		{"score", "0-3|1-2|0-1", "categorical 0-1|0-3|1-2", ""},
		{"q", "3 - Good|1 - Poor|2 - Fair", "ordinal 1 - Poor|2 - Fair|3 - Good", ""},
		{"q", "2|1 = Not at all|3|4 = Extremely", "ordinal 1 = Not at all|2|3|4 = Extremely", ""},
		{"race", "1. White|2. Black|3. Asian", "categorical 1. White|2. Black|3. Asian", ""},
		{"rank", "High|Low|Middle", "ordinal Low|Middle|High", ""},
		{"rank", "High risk|Low risk|Medium risk", "ordinal Low risk|Medium risk|High risk", ""},
		{"stage", "IV|II|I", "ordinal I|II|IV", ""},
		{"block", "IV|II|I", "categorical I|II|IV", ""},
		{"trip", "short|long", "binary long|short", ""},
		// Codes.
		{"area", "94110|02139|60614", "categorical 02139|60614|94110", ""},
		{"code", series(`="%05d"`, 3, 7, 110), "identifier", "identifier-column"},
		{"month", "01|02|11", "numbers [1 2 11]", ""},
		{"childid", series("%d", 1, 1, 30) + "|40", "identifier", "identifier-column"},
		{"paid", series("%d", 1, 1, 30) + "|40", "numbers [1 2 3]", ""},
		{"yearID", series("%d", 1950, 1, 40), "numbers [1950 1951 1952]", ""},
		{"site_id", "3|1|12", "categorical 1|3|12", ""},
		// Codes for a missing answer.
		{"q", "1|2|3|4|5|-9", "numbers [1 2 3]", "possible-missing-code"},
		{"q", "1|2|3|4|5|98|99", "numbers [1 2 3]", "possible-missing-code"},
		{"q", "1|2|3|4|9", "numbers [1 2 3]", "possible-missing-code"},
		{"q", "1|2|3|-1|0|-9|-5", "numbers [1 2 3]", ""},
		{"q", "60|75|80|99", "numbers [60 75 80]", ""},
		// An odd column among sound ones.
		{"years", "0.5|some|some|some|" + series("%d", 1, 1, 12), "categorical 0.5|" + series("%d", 1, 1, 12) + "|some", "mixed-column"},
		{"w", series("%d.5", 1, 1, 30) + "|" + series("%d.5*", 1, 1, 10), "unreadable", "unreadable-column"},
		{"w", series("%d", 2000, 7, 30) + "|Local|Bako-09", "unreadable", "unreadable-column"},
		{"w", series("%d.5", 1, 1, 30) + "|Inf", "unreadable", "unreadable-column"},
	} {
		got := read(t, beside(c.name, strings.Split(c.cells, "|")...), table.Options{})
		if describe(got) != c.want || codes(got) != c.warnings {
			t.Errorf("%s (%.40s): got %s, want %s; %v", c.name, c.cells, describe(got), c.want, got.Warnings)
		}
	}
}

func TestDeclaredTypeWins(t *testing.T) {
	for _, c := range []struct {
		cells string
		kind  table.Kind
		want  string
	}{
		{"2G|3G|4G", table.Continuous, "numbers [2 3 4]"},
		{"5mg|10mg|20mg", table.Categorical, "categorical 5mg|10mg|20mg"},
		{"02139|60614|94110", table.Continuous, "numbers [2139 60614 94110]"},
		{"red|Red|blue", table.Categorical, "categorical blue|Red|red"},
	} {
		got := read(t, beside("x", strings.Split(c.cells, "|")...), table.Options{Types: map[string]table.Kind{"x": c.kind}})
		if describe(got) != c.want || got.Columns[0].Kind != c.kind {
			t.Errorf("got %s, want %s", describe(got), c.want)
		}
	}
}

func TestBadCellIsNamedWhereverItsColumnIsWanted(t *testing.T) {
	text := beside("w", strings.Split(series("%d.5", 1, 1, 30)+"|12.5*", "|")...)
	const place = `line 32, "12.5*" is not a number`
	got := read(t, text, table.Options{})
	if _, err := got.Index("w"); err == nil || !strings.Contains(err.Error(), place) || !strings.Contains(got.Warnings[0].Message, place) {
		t.Errorf("got %v and %v", err, got.Warnings)
	}
	_, err := table.Read(t.Context(), strings.NewReader(text), table.Options{Keep: []string{"w"}})
	if bad, ok := errors.AsType[*table.CellError](err); !ok || bad.Row != 30 || bad.Line != 32 || bad.Column != "w" {
		t.Errorf("got %#v", err)
	}
}

func TestErrorsAreTyped(t *testing.T) {
	known := []table.Column{{Name: "g", Kind: table.Binary, Levels: []string{"AA", "Aa"}}}
	for _, c := range []struct {
		text    string
		options table.Options
		target  any
	}{
		{"g\nAA\naa\n", table.Options{Like: known}, new(*fault.UnknownNameError)},
		{"g\nAA\naa\n", table.Options{Like: known}, new(*table.CellError)},
		{"h\nAA\n", table.Options{Like: known}, new(*fault.UnknownNameError)},
		{clean, table.Options{Exclude: []string{"mas"}}, new(*fault.UnknownNameError)},
		{strings.Repeat("1,", 50_001), table.Options{}, new(*fault.LimitError)},
		{"x\n" + rows(1001, func(i int) string { return fmt.Sprint("a", i) }), table.Options{Keep: []string{"x"}}, new(*fault.LimitError)},
	} {
		if _, err := table.Read(t.Context(), strings.NewReader(c.text), c.options); !errors.As(err, c.target) {
			t.Errorf("%.20q: %v is no %T", c.text, err, c.target)
		}
	}
}

func TestAdviceOnACodeSparesOtherColumns(t *testing.T) {
	const text = "q,mass\n1,99\n2,80\n99,70\n99,101\n3,95\n"
	if got := read(t, text, table.Options{}); len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0].Message, "`missing=q=99`") {
		t.Errorf("got %v", got.Warnings)
	}
	if got := read(t, text, table.Options{Missing: []string{"q=99"}}); show(got) != "q=1 2 _ _ 3; mass=99 80 70 101 95" {
		t.Errorf("got %s", show(got))
	}
}

func TestCountsAreNoticed(t *testing.T) {
	counts := func(repeats int) string {
		return "a,b,c,Freq\n" + rows(8*repeats, func(i int) string { return fmt.Sprintf("a%d,b%d,%d,%d", i%2, i/2%2, i/4%2, 3+i*i%11) })
	}
	got := read(t, counts(1), table.Options{})
	if err := got.CheckUsable(); codes(got) != "possible-frequency" || err == nil || !strings.Contains(err.Error(), "`frequency=\"Freq\"`") {
		t.Errorf("got %v and %v", got.Warnings, err)
	}
	if got := read(t, counts(1), table.Options{Frequency: "Freq"}); codes(got) != "" || got.CheckUsable() != nil {
		t.Errorf("with the frequencies named: %v and %v", got.Warnings, got.CheckUsable())
	}
	if got := read(t, counts(3), table.Options{}); codes(got) != "" {
		t.Errorf("repeated combinations: %v", got.Warnings)
	}
}

func TestRepeatingIdentifiersAndDatesKeepTheirCells(t *testing.T) {
	got := read(t, "id,school_id,day,x\n"+rows(90, func(i int) string { return fmt.Sprintf("%d,%d,2024-01-%02d,0.%d", i, 500+i/3, 1+i%2, i) }), table.Options{})
	if cells := show(&table.Table{Columns: got.Select([]int{0, 3}).Aside}); cells != "school_id=500 501; day=<2024-01-01> <2024-01-02>" {
		t.Errorf("got %s", cells)
	}
}
