package condfip

import "github.com/etio/etio/internal/learn/nn"

// sublayers are the weights of one transformer block, which the encoder and the decoder wire differently.
type sublayers struct {
	queryNorm, keyNorm, valueNorm, feedNorm nn.LayerNorm
	query, key, value, output               nn.Linear
	feed                                    feedForward
}

func newSublayers(p *nn.Params, name string, c config, inner int) sublayers {
	return sublayers{
		queryNorm: nn.NewLayerNorm(p, name+".query_norm", c.Width),
		keyNorm:   nn.NewLayerNorm(p, name+".key_norm", c.Width),
		valueNorm: nn.NewLayerNorm(p, name+".value_norm", c.Width),
		feedNorm:  nn.NewLayerNorm(p, name+".feed_norm", c.Width),
		query:     nn.NewLinear(p, name+".query", c.Width, inner),
		key:       nn.NewLinear(p, name+".key", c.Width, inner),
		value:     nn.NewLinear(p, name+".value", c.Width, inner),
		output:    nn.NewLinear(p, name+".output", inner, c.Width),
		feed:      newFeedForward(p, name+".feed", c),
	}
}

// feedForward is down(ReLU(up x)). Gated, it is down(ReLU(up x) ⊙ gate x), which can multiply two parents.
type feedForward struct {
	up, gate, down nn.Linear
	gated          bool
}

func newFeedForward(p *nn.Params, name string, c config) feedForward {
	f := feedForward{
		up:    nn.NewLinear(p, name+".up", c.Width, c.Hidden),
		down:  nn.NewLinear(p, name+".down", c.Hidden, c.Width),
		gated: c.Gated,
	}
	if f.gated {
		f.gate = nn.NewLinear(p, name+".gate", c.Width, c.Hidden)
	}
	return f
}

func (f feedForward) forward(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
	hidden := f.up.ForwardReLU(t, x)
	if f.gated {
		hidden = t.Mul(hidden, f.gate.Forward(t, x))
	}
	return f.down.Forward(t, hidden)
}

// newQuietLinear declares a linear layer that starts out nearly constant, at bias.
func newQuietLinear(p *nn.Params, name string, in, out int, bias nn.Init) nn.Linear {
	return nn.Linear{
		Weight: p.Add(name+".weight", in, out, nn.Uniform(0.5/float64(in))),
		Bias:   p.Add(name+".bias", 1, out, bias),
	}
}

// repeatRows returns each row of x that many times over.
func repeatRows(t *nn.Tape, x *nn.Tensor, times int) *nn.Tensor {
	rows := t.Ints(x.Rows * times)
	for i := range x.Rows {
		for s := range times {
			rows[i*times+s] = i
		}
	}
	return t.Gather(x, rows)
}
