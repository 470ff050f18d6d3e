package condfip

import (
	"strconv"

	"github.com/etio/etio/internal/learn/nn"
)

const noiseHeadSlope = 0.01

// encoder is the paper's: attention across rows alternates with DAG attention across variables.
type encoder struct {
	input     nn.Linear
	layers    encoderStack
	noiseHead nn.MLP

	// These turn the encoded cells into the dataset embedding, and are trained with the decoder.
	embeddingInput  nn.Linear
	embeddingLayers encoderStack
	embeddingNorm   nn.LayerNorm
	pool            func(t *nn.Tape, x *nn.Tensor) *nn.Tensor
}

func newEncoder(p *nn.Params, c config) *encoder {
	e := &encoder{
		// With a bias of zero, the norms that follow would keep only the sign of a cell.
		input: nn.Linear{
			Weight: p.Add("encoder.input.weight", 1, c.Width, nn.Uniform(1)),
			Bias:   p.Add("encoder.input.bias", 1, c.Width, nn.Uniform(1)),
		},
		layers:          newEncoderStack(p, "encoder", c, c.EncoderLayers, c.Width),
		noiseHead:       nn.NewMLP(p, "encoder.head", c.Width, c.NoiseHead, c.NoiseHead, 1),
		embeddingInput:  nn.NewLinear(p, "embedding.input", c.Width, c.Width),
		embeddingLayers: newEncoderStack(p, "embedding", c, c.EmbeddingLayers, c.Heads*c.HeadSize),
		embeddingNorm:   nn.NewLayerNorm(p, "embedding.pooled_norm", c.Width),
		pool:            maxRows,
	}
	if c.Pooling == poolingMean {
		e.pool = (*nn.Tape).MeanRows
	}
	return e
}

// encode maps values, variables × rows, to a state for each cell.
func (e *encoder) encode(t *nn.Tape, values *nn.Tensor, parents [][]int) *nn.Tensor {
	cells := e.input.Forward(t, t.Reshape(values, len(values.Data), 1))
	return e.layers.forward(pass{Tape: t}, cells, parents)
}

// denoise estimates F at each encoded cell, having seen the cell's own value.
func (e *encoder) denoise(t *nn.Tape, cells *nn.Tensor) *nn.Tensor {
	cells = t.LeakyReLU(e.noiseHead[0].Forward(t, cells), noiseHeadSlope)
	cells = t.LeakyReLU(e.noiseHead[1].Forward(t, cells), noiseHeadSlope)
	return e.noiseHead[2].Forward(t, cells)
}

// embed pools the encoded cells into μ, a row for each variable.
func (e *encoder) embed(p pass, cells *nn.Tensor, parents [][]int) condition {
	cells = e.embeddingLayers.forward(p, e.embeddingInput.Forward(p.Tape, cells), parents)
	rows := cells.Rows / len(parents)
	pooled := make([]*nn.Tensor, len(parents))
	for i := range pooled {
		pooled[i] = e.pool(p.Tape, p.SliceRows(cells, i*rows, (i+1)*rows))
	}
	embedding := e.embeddingNorm.Forward(p.Tape, p.ConcatRows(pooled...))
	return condition{nodes: embedding, sources: embedding, parents: parents}
}

type encoderStack struct {
	layers []encoderLayer
	norm   nn.LayerNorm
}

func newEncoderStack(p *nn.Params, name string, c config, count, inner int) encoderStack {
	stack := encoderStack{norm: nn.NewLayerNorm(p, name+".norm", c.Width)}
	for i := range count {
		stack.layers = append(stack.layers, newEncoderLayer(p, name+"."+strconv.Itoa(i), c, inner))
	}
	return stack
}

func (s encoderStack) forward(p pass, cells *nn.Tensor, parents [][]int) *nn.Tensor {
	mark := p.Mark()
	for _, layer := range s.layers {
		cells = p.Keep(mark, layer.forward(p, cells, parents))
	}
	return s.norm.Forward(p.Tape, cells)
}

type encoderLayer struct {
	heads           int
	rows, variables plainBlock
	// With inducing points the rows attend to a few summaries of themselves, at a cost linear in their number.
	points  nn.Param
	summary plainBlock
}

func newEncoderLayer(p *nn.Params, name string, c config, inner int) encoderLayer {
	layer := encoderLayer{
		heads:     c.Heads,
		rows:      plainBlock(newSublayers(p, name+".rows", c, inner)),
		variables: plainBlock(newSublayers(p, name+".variables", c, inner)),
	}
	if c.InducingPoints > 0 {
		layer.points = p.Add(name+".points", c.InducingPoints, c.Width, nn.Normal(1))
		layer.summary = plainBlock(newSublayers(p, name+".summary", c, inner))
	}
	return layer
}

func (l encoderLayer) forward(p pass, cells *nn.Tensor, parents [][]int) *nn.Tensor {
	variables := len(parents)
	withinColumns := func(q, k, v *nn.Tensor) *nn.Tensor {
		return p.Attention(q, k, v, nn.Pattern{
			Heads:   l.heads,
			Queries: nn.Consecutive(variables, q.Rows/variables),
			Keys:    nn.Consecutive(variables, k.Rows/variables),
		})
	}
	toParents := func(q, k, v *nn.Tensor) *nn.Tensor { return dagAttention(p.Tape, q, k, v, parents, l.heads) }

	context := cells
	if l.points.Rows > 0 {
		points := p.Add(p.Zeros(variables*l.points.Rows, cells.Cols), p.Param(l.points))
		context = l.summary.forward(p, points, cells, withinColumns)
	}
	cells = l.rows.forward(p, cells, context, withinColumns)
	return l.variables.forward(p, cells, cells, toParents)
}

// plainBlock is u = x + attention(LN x, LN context, LN context), then u + feed(LN u).
type plainBlock sublayers

func (b plainBlock) forward(p pass, x, context *nn.Tensor, attend func(q, k, v *nn.Tensor) *nn.Tensor) *nn.Tensor {
	t := p.Tape
	query := b.query.Forward(t, b.queryNorm.Forward(t, x))
	key := b.key.Forward(t, b.keyNorm.Forward(t, context))
	value := b.value.Forward(t, b.valueNorm.Forward(t, context))
	x = t.Add(x, p.drop(b.output.Forward(t, attend(query, key, value))))
	return t.Add(x, p.drop(b.feed.forward(t, b.feedNorm.Forward(t, x))))
}
