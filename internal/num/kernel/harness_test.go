package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func (set instructionSet) String() string { return [...]string{"Go", "AVX2", "AVX-512", "NEON"}[set] }

// eachSet runs the test on every implementation that this processor can run.
func eachSet(t *testing.T, test func(t *testing.T)) {
	for _, set := range supported() {
		t.Run(set.String(), func(t *testing.T) {
			use(t, set)
			test(t)
		})
	}
}

func use(tb testing.TB, set instructionSet) {
	old := active
	active = set
	tb.Cleanup(func() { active = old })
}

// guarded hands out random numbers with NaN all around them and between rows, so that a stray read
// spoils a result and a stray write is seen.
type guarded struct {
	random  *rand.Rand
	buffers [][]float32
}

const (
	margin    = 70
	guardBits = 0x7fc0beef
)

func newGuarded(seed int) *guarded { return &guarded{random: rand.New(rand.NewPCG(uint64(seed), 1))} }

func (g *guarded) strided(rows, cols, stride int) Matrix {
	size := 0
	if rows > 0 {
		size = (rows-1)*stride + cols
	}
	start := margin + g.random.IntN(16)
	buffer := make([]float32, start+size+margin)
	for i := range buffer {
		buffer[i] = math.Float32frombits(guardBits)
	}
	m := Matrix{rows, cols, stride, buffer[start : start+size : start+size]}
	for i := range rows {
		for j := range cols {
			m.Data[i*stride+j] = float32(g.random.NormFloat64())
		}
	}
	g.buffers = append(g.buffers, buffer)
	return m
}

func (g *guarded) matrix(rows, cols int) Matrix { return g.strided(rows, cols, cols+g.random.IntN(3)) }
func (g *guarded) vector(n int) []float32       { return g.strided(1, n, n).Data }

// mustMatch compares every buffer, guards included, with those of a twin.
func (g *guarded) mustMatch(t *testing.T, name string, want *guarded, tolerance float64) {
	t.Helper()
	for b, buffer := range g.buffers {
		for i, got := range buffer {
			wanted := want.buffers[b][i]
			if math.Float32bits(got) != math.Float32bits(wanted) &&
				!(math.Abs(float64(got-wanted)) <= tolerance*(1+math.Abs(float64(wanted)))) {
				t.Fatalf("%s: buffer %d holds %v at %d of %d, want %v", name, b, got, i, len(buffer), wanted)
			}
		}
	}
}
