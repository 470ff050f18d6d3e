package condfip

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/num/linalg"
)

func normalColumns(seed uint64, count, rows int) [][]float64 {
	return slices.Collect(slices.Chunk(widened(normals(seed, count*rows)), rows))
}

func generate(t *testing.T, mechanisms []*Mechanism, noise [][]float64, do map[int]float64) [][]float64 {
	t.Helper()
	z, err := Generate(t.Context(), mechanisms, diamond, noise, do)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// The decoder gets the whole row here, as in training, so that only the attention can keep non-parents out.
func TestDecoderDependsOnParentsOnly(t *testing.T) {
	const rows = 9
	context, queries := normalColumns(1, len(diamond), 12), normalColumns(2, len(diamond), rows)
	for _, name := range []string{"published", "economical"} {
		n := tinyNetworks()[name]
		_, mechanisms := mechanismsOf(t, n, context, diamond)
		decode := func(z [][]float64) (out [][]float64) {
			n.infer(func(p pass) {
				c := n.encoder.embed(p, n.encoder.encode(p.Tape, stack(p.Tape, context, 12), diamond), diamond)
				out = slices.Collect(slices.Chunk(widened(n.decoder.forward(p, c, stack(p.Tape, z, rows)).estimate.Data), rows))
			})
			return out
		}
		before := decode(queries)
		for j := range diamond {
			changed := slices.Clone(queries)
			changed[j] = slices.Clone(queries[j])
			changed[j][4] += 1.5
			for i, after := range decode(changed) {
				for s := range after {
					if moved, want := after[s] != before[i][s], s == 4 && slices.Contains(diamond[i], j); moved != want {
						t.Errorf("%s: a change of z[%d] in row 4 moved T[%d] in row %d: %v, want %v", name, j, i, s, moved, want)
					}
				}
			}
		}
		for i, mechanism := range mechanisms {
			alone := make([]float64, rows)
			mechanism.Predict(linalg.Pick(queries, diamond[i]), alone, nil)
			if !floats.EqualApprox(alone, before[i], 1e-5) {
				t.Errorf("%s: from its parents alone T[%d] is %v, and from the whole row %v", name, i, alone, before[i])
			}
		}
	}
}

func TestRefiningEncoderReadsANodeAndItsParentsOnly(t *testing.T) {
	n, columns := tinyNetworks()["refining"], normalColumns(1, len(diamond), 40)
	embeddings, _ := mechanismsOf(t, n, columns, diamond)
	for i, parents := range diamond {
		alone, err := n.EmbedNode(linalg.Pick(columns, parents), columns[i])
		if err != nil || !reflect.DeepEqual(alone, embeddings[i]) {
			t.Errorf("node %d alone gives %v, %v; in the table %v", i, alone, err, embeddings[i])
		}
	}
}

func TestEmbeddingIgnoresTheOrderOfRowsAndParents(t *testing.T) {
	r := readReference(t)
	columns := window(r.Columns, 0, r.Context)
	var reversed [][]float64
	for _, column := range slices.Backward(columns) {
		reversed = append(reversed, slices.Clone(column))
		slices.Reverse(reversed[len(reversed)-1])
	}
	for name, n := range tinyNetworks() {
		one, errOne := n.EmbedNode(columns[:4], columns[4])
		other, errOther := n.EmbedNode(reversed[1:], reversed[0])
		if errOne != nil || errOther != nil || !floats.EqualApprox(widened(one.Node), widened(other.Node), 1e-4) {
			t.Errorf("%s: %v (%v) became %v (%v)", name, one.Node, errOne, other.Node, errOther)
		}
	}
}

func TestARowsResultDoesNotDependOnItsBatch(t *testing.T) {
	const rows = chunkRows + 37
	queries := normalColumns(2, 4, rows)
	for name, n := range tinyNetworks() {
		_, mechanisms := mechanismsOf(t, n, normalColumns(1, len(diamond), 12), diamond)
		m := mechanisms[4]
		count := m.Features()
		all, allFeatures := make([]float64, rows), make([]float64, rows*count)
		m.Predict(queries, all, allFeatures)
		for s := 0; s < rows; s += 7 {
			one, features := make([]float64, 1), make([]float64, count)
			m.Predict(window(queries, s, s+1), one, features)
			if one[0] != all[s] || !slices.Equal(features, allFeatures[s*count:][:count]) {
				t.Fatalf("%s: row %d alone gives %v, and in a batch %v", name, s, one[0], all[s])
			}
		}
	}
}

func TestGenerateReachesTheFixedPoint(t *testing.T) {
	noise := normalColumns(3, len(diamond), 6)
	for name, n := range tinyNetworks() {
		_, mechanisms := mechanismsOf(t, n, readReference(t).Columns, diamond)
		z := generate(t, mechanisms, noise, nil)
		for i, mechanism := range mechanisms {
			again := make([]float64, 6)
			mechanism.Predict(linalg.Pick(z, diamond[i]), again, nil)
			floats.Add(again, noise[i])
			if !slices.Equal(again, z[i]) {
				t.Errorf("%s: T(z) + noise is %v at node %d, but z is %v", name, again, i, z[i])
			}
		}
		after := generate(t, mechanisms, noise, map[int]float64{1: 0.5})
		for i, want := range []bool{false, true, false, true, true} {
			if moved := !slices.Equal(after[i], z[i]); moved != want {
				t.Errorf("%s: an intervention on node 1 moved node %d: %v, want %v", name, i, moved, want)
			}
		}
		if floats.Min(after[1]) != 0.5 || floats.Max(after[1]) != 0.5 {
			t.Errorf("%s: node 1 was set to 0.5 and is %v", name, after[1])
		}
	}
}

func TestAwkwardTablesGiveFiniteAnswers(t *testing.T) {
	constant, column := make([]float64, 10), normalColumns(1, 1, 10)[0]
	tables := map[string][][]float64{ // the child is first
		"a constant child":       {constant, column},
		"a constant parent":      {column, constant},
		"a constant root":        {constant},
		"copies":                 {column, column, column},
		"more parents than rows": normalColumns(2, 30, 10),
		"two rows":               normalColumns(3, 3, 2),
	}
	for name, n := range tinyNetworks() {
		for awkward, columns := range tables {
			embedding, err := n.EmbedNode(columns[1:], columns[0])
			if err != nil {
				t.Fatalf("%s, %s: %v", name, awkward, err)
			}
			m, err := n.Mechanism(embedding)
			if err != nil {
				t.Fatalf("%s, %s: %v", name, awkward, err)
			}
			prediction, features := make([]float64, 3), make([]float64, 3*m.Features())
			m.Predict(slices.Repeat([][]float64{{0, 1e100, -40}}, len(columns)-1), prediction, features)
			if !finite(prediction...) || !finite(features...) {
				t.Errorf("%s, %s: got %v and features %v", name, awkward, prediction, features)
			}
		}
	}
}

func TestLinearStartResolvesNoiseBelowFloat32(t *testing.T) {
	columns := normalColumns(1, 3, 400)
	a, b, child := columns[0], columns[1], columns[2]
	for s := range child {
		b[s] = a[s] + 1e-3*b[s]
		child[s] = 3*a[s] - 2*b[s] + 1 + 1e-6*child[s]
	}
	fit := fitLinear([][]float64{a, b}, child)
	if !floats.EqualApprox(fit.weights, []float64{3, -2}, 2e-4) || math.Abs(fit.intercept-1) > 1e-6 || math.Abs(fit.scale/1e-6-1) > 0.15 {
		t.Errorf("got %+v, want weights 3 and -2, intercept 1, scale 1e-6", fit.linearStart)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	n := tinyNetworks()["refining"]
	embed := func(columns [][]float64, parents ...[]int) error {
		_, err := n.Embed(t.Context(), columns, parents)
		return err
	}
	pair, cycle := normalColumns(1, 2, 12), [][]int{{1}, {0}}
	embeddings, mechanisms := mechanismsOf(t, n, pair, cycle)
	short, damaged := embeddings[0], embeddings[1]
	short.Node, damaged.Scale = short.Node[1:], math.NaN()
	_, errShort := n.Mechanism(short)
	_, errDamaged := n.Mechanism(damaged)
	_, errCycle := Generate(t.Context(), mechanisms, cycle, pair, nil)
	_, errDo := Generate(t.Context(), mechanisms, cycle, pair, map[int]float64{2: 0})
	for want, err := range map[string]error{
		"two rows":                 embed([][]float64{{1}}, nil),
		"column 2 has 3 rows":      embed([][]float64{{1, 2}, {1, 2, 3}}, nil, nil),
		"column 1, row 2: NaN":     embed([][]float64{{1, math.NaN()}}, nil),
		"2 variables and 1 parent": embed(pair, nil),
		"variable 2 cannot have":   embed(pair, nil, []int{1}),
		"does not fit":             errShort,
		"not finite":               errDamaged,
		"cycle":                    errCycle,
		"variable 3 cannot be set": errDo,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
