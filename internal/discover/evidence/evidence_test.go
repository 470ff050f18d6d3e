package evidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// sampleOf builds a sample from rows that fill writes, and returns each column's node.
func sampleOf(t *testing.T, rows, columns int, fill func(row []float64, random *rand.Rand)) (*sample, []int) {
	t.Helper()
	random, data := rand.New(rand.NewPCG(1, 2)), &table.Table{Columns: make([]table.Column, columns)}
	row := make([]float64, columns)
	for range rows {
		fill(row, random)
		for i, x := range row {
			data.Columns[i].Values = append(data.Columns[i].Values, x)
		}
	}
	s, err := newSample(alone(t), data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	nodes := make([]int, columns)
	for node, c := range s.columns {
		nodes[c.source] = node
	}
	return s, nodes
}

func alone(t *testing.T) workforce { return workforce{ctx: t.Context(), workers: 1} }

func TestSelectorAgreesWithLeastSquares(t *testing.T) {
	s, nodes := sampleOf(t, 400, 4, func(x []float64, r *rand.Rand) {
		x[0] = r.NormFloat64()
		x[1] = x[0] + r.Float64()
		x[2] = r.ExpFloat64()
		x[3] = x[0]*x[0] + x[1] - x[2] + r.NormFloat64()
	})
	c, _ := s.covariance(alone(t))
	for _, m := range searchModels {
		leastSquares := func(parents ...int) float64 {
			design, response := mat.NewDense(s.rows, len(parents)*len(m.regressors), nil), mat.NewVecDense(s.rows, nil)
			design.Apply(func(row, term int, _ float64) float64 {
				response.SetVec(row, float64(s.columns[nodes[3]].basis[m.responses[0]][row]))
				return float64(s.columns[nodes[parents[term/len(m.regressors)]]].basis[m.regressors[term%len(m.regressors)]][row])
			}, design)
			var beta, residual mat.VecDense
			if err := beta.SolveVec(design, response); err != nil {
				t.Fatal(err)
			}
			residual.MulVec(design, &beta)
			residual.SubVec(response, &residual)
			return -float64(s.rows) * math.Log(mat.Dot(&residual, &residual)/float64(s.rows))
		}
		selection := newSelector(c, m, nodes[3], nodes[:3])
		selection.choose([]int{2, 0})
		got := []float64{selection.fit(), selection.gain(selection.remaining(1))}
		selection.choose([]int{2, 1, 0})
		got = selection.removalGains(got)
		all := leastSquares(0, 1, 2)
		want := []float64{leastSquares(0, 2), all - leastSquares(0, 2), all - leastSquares(0, 1), all - leastSquares(0, 2), all - leastSquares(1, 2)}
		for i := range want {
			if math.Abs(got[i]-want[i]) > 0.2 {
				t.Errorf("%v: got %.2f, want %.2f", m, got, want)
				break
			}
		}
	}
}

func TestEverySearchFindsAColliderWithATail(t *testing.T) {
	s, nodes := sampleOf(t, 1000, 4, func(x []float64, r *rand.Rand) {
		x[0], x[1] = r.NormFloat64(), r.NormFloat64()
		x[2] = x[0] - x[1] + r.NormFloat64()
		x[3] = x[2] + r.NormFloat64()
	})
	c, _ := s.survey(alone(t))
	candidates, _ := s.screen(alone(t), c)
	for start := range uint64(8) {
		searches, err := s.searchOrders(alone(t), c, candidates, start)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range searches {
			if !found.hasEdge(nodes[0], nodes[2]) || !found.hasEdge(nodes[1], nodes[2]) || !found.hasEdge(nodes[2], nodes[3]) ||
				len(slices.Concat(found.parents...)) != 3 {
				t.Errorf("start %d, %v: parents %v of nodes %v", start, found.model, found.parents, nodes)
			}
		}
	}
}

func TestRicherFitsPreferTheCausalDirection(t *testing.T) {
	for name, fill := range map[string]func([]float64, *rand.Rand){
		"uniform noise": func(x []float64, r *rand.Rand) { x[0] = r.Float64(); x[1] = x[0] + r.Float64() },
		"a parabola":    func(x []float64, r *rand.Rand) { x[0] = r.NormFloat64(); x[1] = x[0]*x[0] + r.NormFloat64() },
		"a changing scale": func(x []float64, r *rand.Rand) {
			x[0] = r.NormFloat64()
			x[1] = math.Exp(x[0]/2) * r.NormFloat64()
		},
	} {
		s, nodes := sampleOf(t, 2000, 2, fill)
		f := newRegression(s, value)
		total := func(cause, effect int) float64 {
			return f.fit(cause, nil, nil).score + f.fit(effect, []int{cause}, nil).score
		}
		if lead := total(nodes[0], nodes[1]) - total(nodes[1], nodes[0]); lead < math.Log(1000) {
			t.Errorf("%s: the causal direction leads by %.1f nats", name, lead)
		}
	}
}

func TestCountsSeeAnExclusiveOr(t *testing.T) {
	s, nodes := sampleOf(t, 400, 3, func(x []float64, r *rand.Rand) {
		a, b := r.IntN(2), r.IntN(2)
		x[0], x[1], x[2] = float64(a), float64(b), float64(a^b)
	})
	f := &counting{sample: s, tables: newCountTables(s.rows)}
	one, both := f.fit(nodes[2], nodes[:1], nil), f.fit(nodes[2], nodes[:2], nil)
	if math.Abs(one.logVariance/2-math.Ln2) > 0.02 || math.Abs(both.logVariance) > 1e-9 {
		t.Errorf("entropies %v and %v, want ln 2 and 0", one.logVariance/2, both.logVariance/2)
	}
}

func TestImputationKeepsACorrelation(t *testing.T) {
	s, _ := sampleOf(t, 2000, 2, func(x []float64, r *rand.Rand) {
		x[0] = r.NormFloat64()
		if x[1] = 0.8*x[0] + 0.6*r.NormFloat64(); r.IntN(5) < 2 {
			x[1] = math.NaN()
		}
	})
	if err := s.impute(alone(t)); err != nil {
		t.Fatal(err)
	}
	if got := stat.Correlation(s.columns[0].values, s.columns[1].values, nil); math.Abs(got-0.8) > 0.03 {
		t.Errorf("correlation %.3f, want 0.8", got)
	}
}

func TestASubsampleKeepsTheSharesOfRepeatedRows(t *testing.T) {
	hashes := slices.Repeat([]uint64{seeds.Scramble(1), seeds.Scramble(2), seeds.Scramble(2), seeds.Scramble(2)}, 5000)
	first := 0
	for _, row := range lowestHashes(hashes, 4000) {
		if row%4 == 0 {
			first++
		}
	}
	if first < 900 || first > 1100 {
		t.Errorf("%d of 4000 rows are of the kind that makes up a quarter", first)
	}
}

func TestFeaturesAreFiniteAndTheSameOnAnyNumberOfWorkers(t *testing.T) {
	prior, err := sim.Load("measurements")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(150) {
		c, err := prior.Draw(seed, sim.Size{Rows: 20 + int(seed)})
		if err != nil {
			t.Fatal(err)
		}
		unskew := seed%2 == 1
		one, err := Compute(t.Context(), c.Table, Options{Unskew: unskew})
		if err != nil {
			t.Fatal(err)
		}
		three, _ := Compute(t.Context(), c.Table, Options{Unskew: unskew, Workers: 3})
		features := slices.Concat(one.NodeFeatures, one.PairFeatures)
		if bad := slices.IndexFunc(features, func(x float32) bool { return !(x > -12 && x < 12) }); bad >= 0 {
			t.Fatalf("seed %d: feature %d is %v", seed, bad, features[bad])
		}
		if !slices.Equal(features, slices.Concat(three.NodeFeatures, three.PairFeatures)) {
			t.Fatalf("seed %d: three workers give other features", seed)
		}
	}
}
