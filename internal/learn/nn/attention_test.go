package nn_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/nn/nntest"
)

// layout restates a kind of nn.Sequences by its index rule.
type layout string

func (l layout) of(count, length int) (sequences nn.Sequences, rows int, row func(s, i int) int) {
	switch l {
	case "interleaved":
		return nn.Interleaved(count, length), count * length, func(s, i int) int { return i*count + s }
	case "shared":
		return nn.Shared(count, length), length, func(_, i int) int { return i }
	}
	return nn.Consecutive(count, length), count * length, func(s, i int) int { return s*length + i }
}

func TestAttentionFollowsItsFormula(t *testing.T) {
	for _, c := range []struct {
		queries, keys                        layout
		count, queryLen, keyLen, heads, size int
		causal                               bool
	}{
		{"consecutive", "consecutive", 70, 2, 2, 2, 8, false},
		{"consecutive", "consecutive", 9, 4, 4, 2, 3, true},
		{"shared", "interleaved", 17, 3, 5, 1, 16, false},
		{"interleaved", "shared", 17, 3, 5, 2, 4, false},
		{"interleaved", "interleaved", 2, 67, 67, 2, 8, false},
		{"consecutive", "consecutive", 1, 70, 70, 1, 5, true},
		{"consecutive", "consecutive", 2, 9, 9, 2, 16, true},
		{"shared", "interleaved", 3, 8, 41, 2, 8, false},
		{"interleaved", "consecutive", 2, 75, 8, 2, 8, false},
		{"consecutive", "shared", 2, 1, 1, 1, 1, false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			queries, queryRows, queryRow := c.queries.of(c.count, c.queryLen)
			keys, keyRows, keyRow := c.keys.of(c.count, c.keyLen)
			outRow := queryRow
			if c.queries == "shared" {
				_, _, outRow = layout("consecutive").of(c.count, c.queryLen)
			}
			p, width := nn.NewParams(1), c.heads*c.size
			qs, ks, vs := nntest.Input(p, "q", queryRows, width), nntest.Input(p, "k", keyRows, width), nntest.Input(p, "v", keyRows, width)
			pattern := nn.Pattern{Heads: c.heads, Queries: queries, Keys: keys, Causal: c.causal}

			var tape nn.Tape
			tape.Reset(p.Data, nil)
			q, k, v := tape.Param(qs), tape.Param(ks), tape.Param(vs)
			out := tape.Attention(q, k, v, pattern)
			for index := range c.count * c.queryLen * width {
				s, i, channel := index/width/c.queryLen, index/width%c.queryLen, index%width
				var weighted, total float64
				for j := 0; j < c.keyLen && (j <= i || !c.causal); j++ {
					score := 0.0
					for offset := range c.size {
						at := channel/c.size*c.size + offset
						score += float64(q.Row(queryRow(s, i))[at] * k.Row(keyRow(s, j))[at])
					}
					weight := math.Exp(score / math.Sqrt(float64(c.size)))
					weighted, total = weighted+weight*float64(v.Row(keyRow(s, j))[channel]), total+weight
				}
				if got := float64(out.Row(outRow(s, i))[channel]); !(math.Abs(got-weighted/total) < 1e-5) {
					t.Fatalf("sequence %d, query %d, channel %d = %v, want %v", s, i, channel, got, weighted/total)
				}
			}
			nntest.Gradients(t, p, func(t *nn.Tape) float64 {
				return nntest.Probe(t, t.Attention(t.Param(qs), t.Param(ks), t.Param(vs), pattern))
			})
		})
	}
}

func BenchmarkAttention(b *testing.B) {
	for name, pattern := range map[string]nn.Pattern{
		"across 2 columns":   {Queries: nn.Consecutive(512, 2), Keys: nn.Consecutive(512, 2)},
		"across 10 columns":  {Queries: nn.Consecutive(128, 10), Keys: nn.Consecutive(128, 10)},
		"across 11 columns":  {Queries: nn.Consecutive(128, 11), Keys: nn.Consecutive(128, 11)},
		"down 512 rows":      {Queries: nn.Interleaved(2, 512), Keys: nn.Interleaved(2, 512)},
		"to inducing points": {Queries: nn.Interleaved(2, 512), Keys: nn.Consecutive(2, 16)},
		"by inducing points": {Queries: nn.Consecutive(2, 16), Keys: nn.Interleaved(2, 512)},
	} {
		b.Run(name, func(b *testing.B) {
			pattern.Heads = 2
			p := nn.NewParams(1)
			x := nntest.Input(p, "x", 1408, 32)
			grads := make([]float32, len(p.Data))
			var t nn.Tape
			for b.Loop() {
				t.Reset(p.Data, grads)
				q, k := t.SliceRows(t.Param(x), 0, nn.RowsOf(pattern.Queries)), t.SliceRows(t.Param(x), 0, nn.RowsOf(pattern.Keys))
				t.Loss(t.Attention(q, k, k, pattern), q.Data)
				t.Backward()
			}
		})
	}
}
