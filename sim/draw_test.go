package sim

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/etio/etio/table"
)

func mustLoad(t testing.TB, name string) *Prior {
	t.Helper()
	prior, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return prior
}

func mustParse(t testing.TB, text string) *Prior {
	t.Helper()
	prior, err := Parse([]byte("format: 1\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	return prior
}

func mustDraw(t testing.TB, prior *Prior, seed uint64, size Size) *Case {
	t.Helper()
	c, err := prior.Draw(seed, size)
	if err != nil {
		t.Fatalf("seed %d, size %v: %v", seed, size, err)
	}
	return c
}

// fingerprint is equal for equal cases, missing cells included.
func fingerprint(c *Case) string {
	t := *c.Table
	t.Design = table.Design{}
	return fmt.Sprint(t, c.Table.Design.Time, *c.Truth)
}

func checkSound(t *testing.T, c *Case, size Size) {
	t.Helper()
	if err := c.Table.Validate(); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Truth.Order(); err != nil {
		t.Fatal(err)
	}
	if got := (Size{len(c.Table.Columns), c.Table.Rows()}); got != size || !slices.Equal(c.Truth.Variables, c.Table.Names()) {
		t.Fatalf("size %v with variables %v, want %v", got, c.Truth.Variables, size)
	}
	for _, column := range c.Table.Columns {
		if slices.ContainsFunc(column.Values, func(x float64) bool { return math.IsInf(x, 0) }) {
			t.Fatalf("%s is infinite", column.Name)
		}
	}
}

func TestEveryBuiltinGivesSoundCasesAndSurvivesFlattening(t *testing.T) {
	for _, name := range Builtins() {
		t.Run(name, func(t *testing.T) {
			prior := mustLoad(t, name)
			flat, err := Parse(prior.YAML())
			if err != nil {
				t.Fatal(err)
			}
			if prior.Description() == "" || flat.Description() != prior.Description() {
				t.Errorf("descriptions %q and %q", prior.Description(), flat.Description())
			}
			for seed := range uint64(12) {
				size := Size{1 + int(seed), 40}
				c := mustDraw(t, prior, seed, size)
				checkSound(t, c, size)
				if fingerprint(c) != fingerprint(mustDraw(t, flat, seed, size)) {
					t.Errorf("seed %d: the flattened prior draws another case", seed)
				}
			}
		})
	}
}

func TestMeasurementsAreSoundAndSeldomConstant(t *testing.T) {
	prior, constant, columns := mustLoad(t, "measurements"), 0, 0
	for seed := range uint64(4000) {
		size := Size{2 + int(seed%11), []int{2, 30, 60, 100}[seed%4]}
		c := mustDraw(t, prior, seed, size)
		checkSound(t, c, size)
		for _, column := range c.Table.Columns {
			if size.Rows > 2 && isConstant(column.Values) {
				constant++
			}
			columns++
		}
	}
	if constant*1000 > columns {
		t.Errorf("%d of %d columns are constant", constant, columns)
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, name := range []string{"measurements", "synthetic", "gp-gauss", "rff-in", "discrete"} {
		b.Run(name, func(b *testing.B) {
			prior, seed := mustLoad(b, name), uint64(0)
			b.ReportAllocs()
			for b.Loop() {
				mustDraw(b, prior, seed, Size{12, 600})
				seed++
			}
		})
	}
}
