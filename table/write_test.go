package table_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/etio/etio/table"
)

func writeCSV(t *table.Table) ([]byte, error) {
	var out bytes.Buffer
	err := t.WriteCSV(&out)
	return out.Bytes(), err
}

func TestRoundTripOfNumbersInEveryDialect(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		count, columns := rapid.IntRange(2, 30).Draw(r, "rows"), make([][]float64, rapid.IntRange(2, 4).Draw(r, "columns"))
		for j := range columns {
			columns[j] = rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Float64Range(-1000, 1000)), count, count).Draw(r, "values")
			columns[j][count-1] = 0.5 // shows the decimal mark
		}
		want, _ := table.New([]string{"p", "q", "r", "s"}[:len(columns)], columns)
		content, _ := writeCSV(want)
		marks := rapid.SampledFrom([]string{",.", ";.", ";,", "\t.", "\t,", "|.", " .", " ,"}).Draw(r, "marks")
		text := strings.NewReplacer(",", marks[:1], ".", marks[1:], "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(r, "end")).Replace(string(content))
		got, err := table.Read(t.Context(), strings.NewReader(text), table.Options{})
		if err != nil || show(got) != show(want) {
			r.Fatalf("%q: got %v, %v", text, got, err)
		}
	})
}

func TestWriterDisarmsFormulas(t *testing.T) {
	want := &table.Table{Columns: []table.Column{
		{Name: "=1+1", Values: []float64{-0.1, 1e300, math.NaN()}},
		{Name: "-2", Kind: table.Binary, Levels: []string{"+a,b", "@c"}, Values: []float64{0, 1, math.NaN()}},
	}}
	content, err := writeCSV(want)
	if err != nil || string(content) != "'=1+1,-2\n-0.1,\"'+a,b\"\n1e+300,'@c\n,NaN\n" {
		t.Errorf("got %q, %v", content, err)
	}
	if got := read(t, string(content), table.Options{}); show(got) != show(want) {
		t.Errorf("got %s", show(got))
	}
}

func BenchmarkRead(b *testing.B) {
	for name, format := range map[string]string{"short": "%.4f,", "long": "%v,"} {
		text := strings.Repeat("x,", 20) + "\n" + rows(20_000, func(i int) string { return strings.Repeat(fmt.Sprintf(format, math.Sin(float64(i))), 20) })
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := table.Read(b.Context(), strings.NewReader(text), table.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
