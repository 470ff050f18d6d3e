package csiva

import "github.com/etio/etio/internal/learn/nn"

// attend is the pre-norm residual step x + Attention(LN x).
type attend struct {
	norm      nn.LayerNorm
	attention nn.MultiHead
	heads     int
}

func newAttend(p *nn.Params, name string, c Config) attend {
	return attend{nn.NewLayerNorm(p, name+".norm", c.Width), nn.NewMultiHead(p, name, c.Width, c.Width), c.Heads}
}

func (a *attend) self(t *nn.Tape, x *nn.Tensor, sequences nn.Sequences, causal bool) *nn.Tensor {
	normed := a.norm.Forward(t, x)
	return a.attention.Forward(t, normed, normed, x, nn.Pattern{Heads: a.heads, Queries: sequences, Keys: sequences, Causal: causal})
}

// feedForward is the pre-norm residual step x + MLP(LN x).
type feedForward struct {
	norm nn.LayerNorm
	mlp  nn.MLP
}

func newFeedForward(p *nn.Params, name string, c Config) feedForward {
	return feedForward{nn.NewLayerNorm(p, name+".norm", c.Width), nn.NewMLP(p, name, c.Width, c.FeedForward, c.Width)}
}

func (f *feedForward) forward(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
	return f.mlp.ForwardAdd(t, f.norm.Forward(t, x), x)
}

// encoderLayer attends across each row of the table and then down each column.
type encoderLayer struct {
	across, down       attend
	acrossMLP, downMLP feedForward
	inducing           *inducing // nil for full attention
}

func newEncoderLayer(p *nn.Params, name string, c Config) encoderLayer {
	layer := encoderLayer{
		across: newAttend(p, name+".across", c), acrossMLP: newFeedForward(p, name+".across.mlp", c),
		down: newAttend(p, name+".down", c), downMLP: newFeedForward(p, name+".down.mlp", c),
	}
	// Direction shows only in how a row's cells relate, so they should meet in strength from the start.
	amplify(p, layer.across.attention.Value, 2.5)
	amplify(p, layer.across.attention.Out, 2.5)
	if c.Inducing > 0 {
		layer.inducing = newInducing(p, name+".inducing", c)
	}
	return layer
}

func (l *encoderLayer) forward(t *nn.Tape, x *nn.Tensor, rows, d int) *nn.Tensor {
	x = l.across.self(t, x, nn.Consecutive(rows, d), false)
	x = l.acrossMLP.forward(t, x)
	columns := nn.Interleaved(d, rows)
	if l.inducing == nil {
		x = l.down.self(t, x, columns, false)
	} else {
		normed := l.down.norm.Forward(t, x)
		digest := l.inducing.forward(t, normed, rows, d)
		x = l.down.attention.Forward(t, normed, digest, x, nn.Pattern{
			Heads: l.down.heads, Queries: columns, Keys: nn.Consecutive(d, digest.Rows/d),
		})
	}
	return l.downMLP.forward(t, x)
}

// inducing lets m learned points read each column (Lee et al. 2019, "Set Transformer").
type inducing struct {
	points    nn.Param
	attention nn.MultiHead
	mlp       feedForward
	norm      nn.LayerNorm
	heads     int
}

func newInducing(p *nn.Params, name string, c Config) *inducing {
	return &inducing{
		points:    p.Add(name+".points", c.Inducing, c.Width, nn.Normal(1)),
		attention: nn.NewMultiHead(p, name, c.Width, c.Width),
		mlp:       newFeedForward(p, name+".mlp", c),
		norm:      nn.NewLayerNorm(p, name+".norm", c.Width),
		heads:     c.Heads,
	}
}

// forward returns the m points of each column in turn, d·m × h.
func (in *inducing) forward(t *nn.Tape, cells *nn.Tensor, rows, d int) *nn.Tensor {
	points := t.Param(in.points)
	read := in.attention.Forward(t, points, cells, nil, nn.Pattern{
		Heads: in.heads, Queries: nn.Shared(d, points.Rows), Keys: nn.Interleaved(d, rows),
	})
	return in.norm.Forward(t, in.mlp.forward(t, t.Add(read, points)))
}

// decoderLayer attends to the entries so far and then to the columns' summaries.
type decoderLayer struct {
	past, cross attend
	mlp         feedForward
}

func newDecoderLayer(p *nn.Params, name string, c Config) decoderLayer {
	return decoderLayer{newAttend(p, name+".past", c), newAttend(p, name+".cross", c), newFeedForward(p, name+".mlp", c)}
}

func (l *decoderLayer) forward(t *nn.Tape, x, summary *nn.Tensor) *nn.Tensor {
	return l.consult(t, l.past.self(t, x, nn.Consecutive(1, x.Rows), true), summary)
}

// consult is the part of the layer that treats each entry alone.
func (l *decoderLayer) consult(t *nn.Tape, x, summary *nn.Tensor) *nn.Tensor {
	x = l.cross.attention.Forward(t, l.cross.norm.Forward(t, x), summary, x, nn.Pattern{
		Heads: l.cross.heads, Queries: nn.Consecutive(1, x.Rows), Keys: nn.Consecutive(1, summary.Rows),
	})
	return l.mlp.forward(t, x)
}
