package condfip

import (
	"math"
	"strconv"

	"github.com/etio/etio/internal/learn/nn"
)

// decoder is T. Keys and values come from the same tokens in every layer and queries never meet, so
// a node's output depends on the values of its parents alone.
type decoder struct {
	codebook, position, condition codeMap
	layers                        []decoderLayer
	norm                          nn.LayerNorm
	output                        nn.Linear

	// The refining network also starts a node's state from its parents' values, and conditions the last norm.
	refines         bool
	direct, readout nn.Linear
}

func newDecoder(p *nn.Params, c config) decoder {
	d := decoder{
		codebook:  newCodeMap(p, "decoder.codebook", c.Width),
		position:  newCodeMap(p, "decoder.position", c.Width),
		condition: newCodeMap(p, "decoder.condition", c.Width),
		norm:      nn.NewLayerNorm(p, "decoder.norm", c.Width),
		refines:   c.refines(),
	}
	for i := range c.DecoderLayers {
		d.layers = append(d.layers, newDecoderLayer(p, "decoder."+strconv.Itoa(i), c))
	}
	if d.refines {
		d.direct = nn.NewLinear(p, "decoder.direct", c.Width, c.Width)
		d.readout = newQuietLinear(p, "decoder.readout", c.Width, c.Width, nn.Fill(0))
	} else {
		d.output = nn.NewLinear(p, "decoder.output", c.Width, 1)
	}
	return d
}

// decoded holds, for each cell of the nodes, the normalised last state and the estimate of F.
type decoded struct{ state, estimate *nn.Tensor }

// forward applies T to the sources' values, sources × rows.
func (d decoder) forward(p pass, c condition, values *nn.Tensor) decoded {
	t := p.Tape
	sourcePositions := d.position.forward(t, c.sources)
	sourceConditions := t.SiLU(d.condition.forward(t, c.sources))
	positions, conditions := sourcePositions, sourceConditions
	if c.nodes != c.sources {
		positions, conditions = d.position.forward(t, c.nodes), t.SiLU(d.condition.forward(t, c.nodes))
	}
	tokens := embedValues(t, values, d.codebook.forward(t, c.sources), sourcePositions)

	var state *nn.Tensor
	if d.refines {
		state = t.Add(spread(t, values, d.direct.Forward(t, c.sources)), positions)
	} else {
		state = repeatRows(t, positions, values.Cols)
	}
	for _, layer := range d.layers {
		state = layer.forward(p, state, tokens, conditions, sourceConditions, c.parents)
	}
	state = d.norm.Forward(t, state)
	if d.refines {
		return decoded{state, dotRows(t, state, d.readout.Forward(t, c.nodes))}
	}
	return decoded{state, d.output.Forward(t, state)}
}

// codeMap is LN(W·μ).
type codeMap struct {
	linear nn.Linear
	norm   nn.LayerNorm
}

func newCodeMap(p *nn.Params, name string, width int) codeMap {
	return codeMap{
		linear: nn.Linear{Weight: p.Add(name+".weight", width, width, nn.Uniform(1/math.Sqrt(float64(width))))},
		norm:   nn.NewLayerNorm(p, name+".norm", width),
	}
}

func (m codeMap) forward(t *nn.Tape, embedding *nn.Tensor) *nn.Tensor {
	return m.norm.Forward(t, m.linear.Forward(t, embedding))
}

// A variable's modulation is these six vectors side by side. Each shift β is followed by its scale γ.
const (
	attentionShift = iota
	_
	attentionGate
	feedShift
	_
	feedGate
	modulationParts
)

type decoderLayer struct {
	sublayers
	heads      int
	modulation nn.Linear
}

func newDecoderLayer(p *nn.Params, name string, c config) decoderLayer {
	l := decoderLayer{
		sublayers:  newSublayers(p, name, c, c.Heads*c.HeadSize),
		heads:      c.Heads,
		modulation: nn.NewLinear(p, name+".modulation", c.Width, modulationParts*c.Width),
	}
	if c.refines() { // open gates shorten the slow start of training
		bias := l.modulation.Bias.In(p.Data)
		for i := range c.Width {
			bias[attentionGate*c.Width+i], bias[feedGate*c.Width+i] = 1, 1
		}
	}
	return l
}

func (l decoderLayer) forward(p pass, state, tokens, conditions, sourceConditions *nn.Tensor, parents [][]int) *nn.Tensor {
	t := p.Tape
	own := l.modulation.Forward(t, conditions)
	ofSources := own
	if sourceConditions != conditions {
		ofSources = l.modulation.Forward(t, sourceConditions)
	}
	query := l.query.Forward(t, adaptiveNorm(t, state, l.queryNorm, own, attentionShift))
	key := l.key.Forward(t, adaptiveNorm(t, tokens, l.keyNorm, ofSources, attentionShift))
	value := l.value.Forward(t, adaptiveNorm(t, tokens, l.valueNorm, ofSources, attentionShift))
	attended := l.output.Forward(t, dagAttention(t, query, key, value, parents, l.heads))
	state = addGated(t, state, p.drop(attended), own, attentionGate)
	fed := l.feed.forward(t, adaptiveNorm(t, state, l.feedNorm, own, feedShift))
	return addGated(t, state, p.drop(fed), own, feedGate)
}
