package table_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/table"
)

const longRows, longColumns = 24_000, 1000

// longTable has more cells than a thinned table holds. Its first column rises with the row, and its second misses every tenth cell.
func longTable(spoil func(lines []string)) string {
	header := "rising,gappy"
	for c := range longColumns - 2 {
		header += fmt.Sprint(",x", c)
	}
	lines, rest := make([]string, longRows), strings.Repeat(",1", longColumns-2)
	for row := range lines {
		gappy := fmt.Sprint(float64(row%97) / 4)
		if row%10 == 0 {
			gappy = "NA"
		}
		lines[row] = fmt.Sprint(math.Sqrt(float64(row)), ",", gappy, rest)
	}
	spoil(lines)
	return header + "\n" + strings.Join(lines, "\n")
}

func TestThinningDrawsEvenlyWhateverTheOrderAndCountsEveryRow(t *testing.T) {
	sorted := read(t, longTable(func([]string) {}), table.Options{Thin: true})
	if sorted.Rows() != 5000 || sorted.Source.Rows != longRows || sorted.Source.Missing[1] != longRows/10 || !strings.Contains(codes(sorted), "rows-sampled") {
		t.Fatalf("%d rows of %d, with %d missing and the warnings %s", sorted.Rows(), sorted.Source.Rows, sorted.Source.Missing[1], codes(sorted))
	}
	rising := sorted.Columns[0].Values
	if got, want := stat.Mean(rising, nil), 2*math.Sqrt(longRows)/3; math.Abs(got-want) > 3*stat.StdDev(rising, nil)/math.Sqrt(5000) {
		t.Errorf("the sample has the mean %v, and the file %v", got, want)
	}
	shuffled := read(t, longTable(func(lines []string) {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	}), table.Options{Thin: true})
	if !slices.Equal(slices.Sorted(slices.Values(shuffled.Columns[0].Values)), rising) {
		t.Error("another order of the rows gives another sample")
	}
}

func TestABadCellIsFoundAmongTheRowsThatThinningDrops(t *testing.T) {
	text := longTable(func(lines []string) { lines[20_000] = "1.5x7" + lines[20_000][strings.Index(lines[20_000], ","):] })
	_, err := table.Read(t.Context(), strings.NewReader(text), table.Options{Thin: true, Types: map[string]table.Kind{"rising": table.Continuous}})
	if bad, ok := errors.AsType[*table.CellError](err); !ok || bad.Line != 20_002 || bad.Column != "rising" {
		t.Errorf("got %v", err)
	}
}
