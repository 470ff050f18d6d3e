package table_test

import (
	"bytes"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/etio/etio/table"
)

var mutants = flag.Int("mutants", 2000, "the number of files that TestMutatedFiles reads")

var fuzzOptions = []table.Options{
	{}, {}, {Intervened: "do", Condition: "y"}, {Header: table.HeaderAbsent, Separator: ' '}, {Header: table.HeaderPresent, Decimal: ','},
	{Skip: 1, SkipFooter: 1, Missing: []string{"4"}}, {Types: map[string]table.Kind{"mass": table.Categorical, "cost": table.Count}},
	{Cluster: "café", RowWeights: "cost"}, {Time: "when", Keep: []string{"lap", "customer"}}, {Unit: "café", Time: "mass", Missing: []string{"cost=35"}}, {Frequency: "x"},
	{Like: []table.Column{{Name: "mass"}, {Name: "café", Kind: table.Binary, Levels: []string{"red", "dark blue"}}}},
}

func fuzzSeeds() [][]byte {
	seeds := [][]byte{[]byte("x,y,do\n1,a,x\n2,b,y;x\n"), []byte("x,a|b,g,q,z\n$ -,4G,Aa,1 - Poor,=\"007\"\n2.5-,18-24,aa,2 - Fair,012\n99,65+,AA,3 - Good,1*\n")}
	for _, name := range slices.Sorted(maps.Keys(dialects)) {
		seeds = append(seeds, []byte(dialects[name][0]))
	}
	return seeds
}

// checkAccepted checks that whatever is accepted is a valid table that survives being written.
func checkAccepted(t *testing.T, content []byte, choice uint8) {
	first, err := table.Read(t.Context(), bytes.NewReader(content), fuzzOptions[int(choice)%len(fuzzOptions)])
	if err != nil {
		return
	}
	if err := first.Validate(); err != nil {
		t.Fatalf("%q, options %d: %v", content, choice, err)
	}
	first.Design = table.Design{} // it would not be read back
	written, err := writeCSV(first)
	if err != nil {
		t.Fatalf("%q, options %d: %v", content, choice, err)
	}
	second, err := table.Read(t.Context(), bytes.NewReader(written), table.Options{Like: first.Columns})
	if err != nil {
		t.Errorf("%q: %v", written, err)
	} else if show(first) != show(second) {
		t.Errorf("%q reads back as %q", written, show(second))
	}
}

func FuzzRead(f *testing.F) {
	for i, seed := range append(fuzzSeeds(), typedSeeds(f)...) {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(checkAccepted)
}

// TestMutatedFiles splices in the pieces that matter to the reader. It tries far more files a second
// than FuzzRead, which must also trace the libraries for workbooks and Parquet.
func TestMutatedFiles(t *testing.T) {
	pieces := []string{"", "", ",", ";", "\t", " ", "|", "\n", "\r", `"`, "#", "# ", "-", ".", "'", "=", "1", "0", "e9", "NA", "x", "%", "$", "\xff", "\x00", "Total", "1,234", "inf", "\n,,\n"}
	seeds, random := fuzzSeeds(), rand.New(rand.NewPCG(1, 1))
	for range *mutants {
		content := slices.Clone(seeds[random.IntN(len(seeds))])
		for range 1 + random.IntN(8) {
			from := random.IntN(len(content) + 1)
			to := min(len(content), from+random.IntN(1<<random.IntN(6)))
			content = slices.Replace(content, from, to, []byte(pieces[random.IntN(len(pieces))])...)
		}
		checkAccepted(t, content, uint8(random.IntN(len(fuzzOptions))))
	}
}
