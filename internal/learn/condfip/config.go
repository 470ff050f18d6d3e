package condfip

import (
	"errors"
	"fmt"

	"github.com/etio/etio/internal/learn/train"
)

// The stages of training. The paper trains the encoder, then the rest on its frozen weights.
const (
	stageJoint   = "joint"
	stageEncoder = "encoder"
	stageDecoder = "decoder"
)

const (
	poolingMax  = "max"
	poolingMean = "mean"
)

// config is a recipe's network block. docs/condfip.md describes each key.
type config struct {
	Width  int  `yaml:"width"`
	Hidden int  `yaml:"hidden"`
	Heads  int  `yaml:"heads"`
	Gated  bool `yaml:"gated"`

	// Rounds, if positive, puts the refining encoder in place of the attention encoder.
	Rounds int `yaml:"rounds"`

	EncoderLayers   int    `yaml:"encoder_layers"`
	NoiseHead       int    `yaml:"noise_head"`
	EmbeddingLayers int    `yaml:"embedding_layers"`
	InducingPoints  int    `yaml:"inducing_points"`
	Pooling         string `yaml:"pooling"`

	DecoderLayers int     `yaml:"decoder_layers"`
	HeadSize      int     `yaml:"head_size"`
	Dropout       float64 `yaml:"dropout"`
	Sines         int     `yaml:"sines"`

	Stage   string      `yaml:"stage"`
	Context train.Range `yaml:"context"`
	Queries int         `yaml:"queries"`
	Nodes   int         `yaml:"nodes"`

	Shifted    float64 `yaml:"shifted"`
	FalseEdges float64 `yaml:"false_edges"`
}

// published is the paper's network, which a recipe's keys change.
func published() config {
	return config{
		Width: 256, Hidden: 512, Heads: 8,
		EncoderLayers: 4, NoiseHead: 1024, EmbeddingLayers: 2, Pooling: poolingMax,
		DecoderLayers: 4, HeadSize: 64, Dropout: 0.1,
		Stage: stageJoint, Context: train.Range{Low: 200, High: 200}, Queries: 200, Nodes: 4,
	}
}

func configOf(recipe *train.Recipe) (config, error) {
	c := published()
	if err := recipe.DecodeNetwork(&c); err != nil {
		return c, err
	}
	if err := c.validate(); err != nil {
		return c, fmt.Errorf("%s: network: %w", recipe.Origin, err)
	}
	return c, nil
}

func (c config) refines() bool { return c.Rounds > 0 }

func (c config) validate() error {
	for _, size := range []struct {
		key              string
		value, low, high int
	}{
		{"width", c.Width, 2, 2048},
		{"hidden", c.Hidden, 1, 8192},
		{"heads", c.Heads, 1, 64},
		{"rounds", c.Rounds, 0, 32},
		{"encoder_layers", c.EncoderLayers, 1, 32},
		{"noise_head", c.NoiseHead, 1, 8192},
		{"embedding_layers", c.EmbeddingLayers, 0, 32},
		{"inducing_points", c.InducingPoints, 0, 1024},
		{"decoder_layers", c.DecoderLayers, 1, 32},
		{"head_size", c.HeadSize, 1, 256},
		{"sines", c.Sines, 0, 2048},
		{"context", c.Context.Low, 2, 100_000},
		{"context", c.Context.High, c.Context.Low, 100_000},
		{"queries", c.Queries, 1, 100_000},
		{"nodes", c.Nodes, 1, 1000},
	} {
		if size.value < size.low || size.value > size.high {
			return fmt.Errorf("%s must be from %d to %d, not %d", size.key, size.low, size.high, size.value)
		}
	}
	switch {
	case !c.refines() && c.Width%c.Heads != 0:
		return fmt.Errorf("heads (%d) must divide width (%d)", c.Heads, c.Width)
	case c.Pooling != poolingMax && c.Pooling != poolingMean:
		return fmt.Errorf("pooling must be max or mean, not %q", c.Pooling)
	case !(c.Dropout >= 0 && c.Dropout < 1):
		return fmt.Errorf("dropout must be at least 0 and below 1, not %v", c.Dropout)
	case !(c.Shifted >= 0 && c.Shifted <= 1 && c.FalseEdges >= 0 && c.FalseEdges <= 1):
		return errors.New("shifted and false_edges must be from 0 to 1")
	case c.Stage != stageJoint && c.Stage != stageEncoder && c.Stage != stageDecoder:
		return fmt.Errorf("stage must be joint, encoder or decoder, not %q", c.Stage)
	case c.refines() && c.Stage != stageJoint:
		return errors.New("with rounds the encoder shares the decoder's weights, so stage must be joint")
	}
	return nil
}
