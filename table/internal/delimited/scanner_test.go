package delimited

import (
	"encoding/csv"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
)

func scan(text string, separator byte) (records [][]string, lines []int, err error) {
	scanner := NewScanner(strings.NewReader(text), separator, 1)
	for {
		cells, line, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return records, lines, nil
		}
		if err != nil {
			return nil, nil, err
		}
		var record []string
		for _, cell := range cells {
			record = append(record, string(cell))
		}
		if len(cells) > 1 || len(cells[0]) > 0 {
			records, lines = append(records, record), append(lines, line)
		}
	}
}

func TestRecordsSurviveTheEndOfTheBuffer(t *testing.T) {
	const tail = "\"a\"\"b\" ,\"c\r\nd\"\r\r\n1,\r\n\r\"e\",f"
	want := [][]string{{`a"b`, "c\r\nd"}, {"1", ""}, {"e", "f"}}
	for shift := range len(tail) + 3 {
		records, lines, err := scan(strings.Repeat("x", 4<<10-shift)+"\n"+tail, ',')
		if err != nil || !reflect.DeepEqual(records[1:], want) || !reflect.DeepEqual(lines, []int{1, 2, 4, 6}) {
			t.Fatalf("shift %d: got %q on lines %v, %v", shift, records[1:], lines, err)
		}
	}
}

func TestSniff(t *testing.T) {
	for text, want := range map[string]byte{
		"a, b\n1, 2\n3, 4\n":                 ',',
		"a;b\n1,5;2,5\n3,5;4,5\n":            ';',
		"x,do\n1,a;b\n2,b;c\n":               ',',
		"P(a|b),x\n0|1,0.125\n1|1,-0.5\n":    ',',
		"tags;kind,x\na;b,13\nc;d,-13\n":     ',',
		"tags;kind,x\na;b,u\nc;d,v\n":        ',',
		"name, first;town\nDoe, J;Rome\n":    ';',
		"name;mass,kg\nBob;1,5\nAl;2,5\n":    ';',
		"g\tx\nGroup 1\t2\nGroup 2\t3\n":     '\t',
		"1 2  3\t\"a b\"\n4 5  6\t\"c d\"\n": Spaces,
		"first name,last name\nA B,C D\n":    ',',
	} {
		if got := Sniff([]byte(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzScanner holds the scanner to encoding/csv on the files that both read alike by design.
func FuzzScanner(f *testing.F) {
	f.Add("a,\"b\"\"c\"\n\"1\n2\",\n")
	f.Add("a b\t\"c\\\"d\" \r\n1,5; 2")
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = scan(text, Sniff([]byte(text)))
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		all, err := reader.ReadAll()
		if err != nil || strings.ContainsAny(text, "\r ") {
			return
		}
		var want [][]string
		for _, record := range all {
			if len(record) > 1 || record[0] != "" {
				want = append(want, record)
			}
		}
		if got, _, err := scan(text, ','); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
