package condfip

import (
	"encoding/json"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/linalg"
)

// tinyNetworks returns the networks of bench/condfip_reference.py, with the same weights.
func tinyNetworks() map[string]*Network {
	paper := published()
	paper.Width, paper.Hidden, paper.Heads, paper.HeadSize, paper.NoiseHead = 8, 12, 2, 6, 10
	paper.EncoderLayers, paper.EmbeddingLayers, paper.DecoderLayers, paper.Dropout = 2, 1, 2, 0
	paper.Context, paper.Queries = train.Range{Low: 12, High: 12}, 3
	economical, refining := paper, paper
	economical.InducingPoints, economical.Pooling, economical.Sines = 3, poolingMean, 5
	refining.Rounds, refining.Gated, refining.Sines = 2, true, 5

	networks := map[string]*Network{}
	for name, c := range map[string]config{"published": paper, "economical": economical, "refining": refining} {
		n := newNetwork(c, 0)
		for _, entry := range n.params.Entries() {
			weights := entry.In(n.params.Data)
			for i := range weights {
				wave := math.Sin(float64(crc32.ChecksumIEEE([]byte(entry.Name))%1000) + 0.7*float64(i*i))
				weights[i] = float32(wave * min(0.5, 1/math.Sqrt(float64(entry.Rows))))
				if strings.HasSuffix(entry.Name, ".gain") {
					weights[i] = float32(1 + 0.3*wave)
				}
			}
		}
		networks[name] = n
	}
	return networks
}

type reference struct {
	Columns  [][]float64
	Parents  [][]int
	Context  int
	Networks map[string]map[string][][]float64
}

func readReference(t *testing.T) reference {
	t.Helper()
	content, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var r reference
	if err := json.Unmarshal(content, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func mechanismsOf(t testing.TB, n *Network, columns [][]float64, parents [][]int) ([]Embedding, []*Mechanism) {
	t.Helper()
	embeddings, err := n.Embed(t.Context(), columns, parents)
	if err != nil {
		t.Fatal(err)
	}
	mechanisms := make([]*Mechanism, len(embeddings))
	for i, embedding := range embeddings {
		if mechanisms[i], err = n.Mechanism(embedding); err != nil {
			t.Fatal(err)
		}
	}
	return embeddings, mechanisms
}

// estimates returns the plain and the solved estimate of F on the rows after the first known.
func estimates(t *testing.T, m *Mechanism, parents [][]float64, child []float64, known int) (plain, solved []float64) {
	t.Helper()
	rows, count := len(child), m.Features()
	prediction, features := make([]float64, rows), make([]float64, rows*count)
	m.Predict(parents, prediction, features)
	if count == 0 {
		return prediction[known:], nil
	}
	// A unit ridge is least squares with one more row for each feature.
	design, misfit := mat.NewDense(known+count, count, nil), mat.NewVecDense(known+count, nil)
	for s := range known {
		design.SetRow(s, features[s*count:][:count])
		misfit.SetVec(s, child[s]-prediction[s])
	}
	for i := range count {
		design.Set(known+i, i, 1)
	}
	var weights, answer mat.VecDense
	if err := weights.SolveVec(design, misfit); err != nil {
		t.Fatal(err)
	}
	answer.MulVec(mat.NewDense(rows-known, count, features[known*count:]), &weights)
	answer.AddVec(&answer, mat.NewVecDense(rows-known, prediction[known:]))
	return prediction[known:], answer.RawVector().Data
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}

func TestAgreesWithPyTorch(t *testing.T) {
	r := readReference(t)
	context := window(r.Columns, 0, r.Context)
	for name, n := range tinyNetworks() {
		got := map[string][]float64{}
		embeddings, mechanisms := mechanismsOf(t, n, context, r.Parents)
		for i, parents := range r.Parents {
			if n.config.refines() && len(parents) == 0 {
				continue
			}
			plain, solved := estimates(t, mechanisms[i], linalg.Pick(r.Columns, parents), r.Columns[i], r.Context)
			got["embedding"] = append(got["embedding"], widened(embeddings[i].Node)...)
			got["plain"], got["solved"] = append(got["plain"], plain...), append(got["solved"], solved...)
		}
		if !n.config.refines() {
			n.infer(func(p pass) {
				cells := n.encoder.encode(p.Tape, stack(p.Tape, context, r.Context), r.Parents)
				got["denoised"] = widened(n.encoder.denoise(p.Tape, cells).Data)
			})
		}
		if len(r.Networks[name]) < 3 {
			t.Fatalf("the reference lacks outputs of %s", name)
		}
		for output, rows := range r.Networks[name] {
			want := slices.Concat(rows...)
			if len(got[output]) != len(want) {
				t.Fatalf("%s, %s: %d numbers, want %d", name, output, len(got[output]), len(want))
			}
			worst := 0.0
			for i := range want {
				worst = max(worst, math.Abs(got[output][i]-want[i]))
			}
			if !(worst < 2e-5) {
				t.Errorf("%s, %s: off by up to %.2g", name, output, worst)
			}
		}
	}
}
