package augment

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// In the test tables age and the randomised arm cause pain, age causes weight, and pain causes pills.
var place = map[string]int{"age": 0, "arm": 0, "weight": 1, "pain": 1, "pills": 2}

func writeCase(t *testing.T, root, name string, random *rand.Rand) {
	t.Helper()
	data, forbidden := "age,arm,weight,pain,pills\n", "from,to\n"
	for range 400 {
		age, arm := 20+random.IntN(50), random.IntN(2)
		pain := float64(age)/10 + 2*float64(arm) + random.NormFloat64()
		data += fmt.Sprintf("%d,%d,%.1f,%.2f,%.2f\n", age, arm, float64(age)+10*random.NormFloat64(), pain, pain+random.NormFloat64())
	}
	for later, i := range place {
		for earlier, j := range place {
			if j < i {
				forbidden += later + "," + earlier + "\n"
			}
		}
	}
	folder := filepath.Join(root, name)
	err := errors.Join(os.MkdirAll(folder, 0o777),
		os.WriteFile(filepath.Join(folder, "data.csv"), []byte(data), 0o666),
		os.WriteFile(filepath.Join(folder, "forbidden.csv"), []byte(forbidden), 0o666))
	if err != nil {
		t.Fatal(err)
	}
}

func openCases(t *testing.T, families int) (root string, folder *Folder) {
	t.Helper()
	root = t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	for family := range families {
		writeCase(t, root, fmt.Sprintf("family%d/one", family), random)
		writeCase(t, root, fmt.Sprintf("family%d/two", family), random)
	}
	folder, err := Open(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	return root, folder
}

func TestFamiliesStayWholeAndUselessCasesAreNamed(t *testing.T) {
	root, folder := openCases(t, 12)
	if folder.Validation.Len() == 0 || folder.Training.Len()+folder.Validation.Len() != 24 {
		t.Fatalf("%s, and %q left out", folder.Digest, folder.Skipped)
	}
	for _, heldOut := range folder.Validation.sources {
		if slices.ContainsFunc(folder.Training.sources, func(s *source) bool { return s.Family == heldOut.Family }) {
			t.Errorf("%s is in both sets", heldOut.Family)
		}
	}
	if err := os.WriteFile(filepath.Join(root, "family0/one/forbidden.csv"), []byte("from,to\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	again, err := Open(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	if len(again.Skipped) != 1 || !strings.Contains(again.Skipped[0], "known order") || again.Digest == folder.Digest {
		t.Errorf("%s, and %q left out", again.Digest, again.Skipped)
	}
}

func TestVariantsKeepTheirLabelsTrueAndTheirSourceWhole(t *testing.T) {
	_, folder := openCases(t, 2)
	set, random := folder.Training, rand.New(rand.NewPCG(3, 4))
	original := slices.Clone(set.sources[0].Table.Columns[0].Values)
	seen := map[string]int{}
	for range 400 {
		v := set.Vary(random)
		if err := v.Table.Validate(); err != nil {
			t.Fatal(err)
		}
		names := v.Table.Names()
		for i, a := range names {
			for j, b := range names {
				if v.Before[i][j] != (place[a] < place[b]) {
					t.Fatalf("%s before %s is %v", a, b, v.Before[i][j])
				}
				if i < j && v.ShareHiddenCause(i, j) {
					seen["a hidden cause"]++
					if slices.Contains(names, "age") || a == "arm" || b == "arm" {
						t.Fatalf("%s and %s share no hidden cause among %q", a, b, names)
					}
				}
			}
		}
		age, weight := slices.Index(names, "age"), slices.Index(names, "weight")
		for change, made := range map[string]bool{
			"a pair": len(names) == 2, "all columns": len(names) == 5, "fewer rows": v.Table.Rows() < 400,
			"a condition": v.Table.Condition != nil, "knowledge": v.Knowledge != nil,
			"a yes/no effect": weight >= 0 && countLevels(&v.Table.Columns[weight]) == 2,
			"a flipped sign":  min(age, weight) >= 0 && stat.Correlation(v.Table.Columns[age].Values, v.Table.Columns[weight].Values, nil) < 0,
		} {
			if made {
				seen[change]++
			}
		}
	}
	if len(seen) != 8 {
		t.Errorf("of eight kinds of variant, only these were drawn: %v", seen)
	}
	if !slices.Equal(original, set.sources[0].Table.Columns[0].Values) {
		t.Error("the source was changed")
	}
}

func TestGraftedColumnsDependOnTheirParentsAlone(t *testing.T) {
	_, folder := openCases(t, 2)
	random := rand.New(rand.NewPCG(5, 6))
	var linked, rootPairs []float64
	for range 150 {
		c := folder.Training.Graft(random)
		if err := errors.Join(c.Table.Validate(), c.Truth.Validate()); err != nil {
			t.Fatal(err)
		}
		if c.Table.Condition != nil {
			continue
		}
		z := func(i, j int) float64 {
			return math.Abs(stat.Correlation(c.Table.Columns[i].Values, c.Table.Columns[j].Values, nil)) * math.Sqrt(float64(c.Table.Rows()))
		}
		for _, edge := range c.Truth.Edges {
			linked = append(linked, z(edge.From, edge.To))
		}
		if len(c.Truth.Parents()[1]) == 0 && c.Truth.Confounded[0][1] == 0 {
			rootPairs = append(rootPairs, z(0, 1))
		}
	}
	// The mean of |z| is 0.8 for independent columns.
	if a, b := stat.Mean(linked, nil), stat.Mean(rootPairs, nil); !(a > 6 && b < 1.1) {
		t.Errorf("the mean z-score is %.1f for links, and %.1f for two roots", a, b)
	}
}
