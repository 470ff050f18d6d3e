package csiva

import "fmt"

// Config is the network block of a recipe.
type Config struct {
	Width         int `yaml:"width"`
	Heads         int `yaml:"heads"`
	FeedForward   int `yaml:"feed_forward"` // the hidden width of each block's MLP; 0 means 4·Width
	EncoderLayers int `yaml:"encoder_layers"`
	DecoderLayers int `yaml:"decoder_layers"`
	// Columns is the most that a table may have; 0 takes it from the recipe's variables, or else is 2.
	Columns int `yaml:"columns"`
	// Auxiliary weighs a loss that predicts each column's parents and children straight from its summary.
	Auxiliary float64 `yaml:"auxiliary"`
	// Inducing is the number of learned points through which rows attend to each other, at a cost
	// linear in the rows. 0 gives full attention.
	Inducing int `yaml:"inducing"`
	// CountRows, unless 0, tells the decoder the number of rows, up to this many. Attention only
	// averages, so without it 30 rows look as convincing as 1,500.
	CountRows int `yaml:"count_rows"`
	// BothOrders adds the loss of each table with its columns reversed. What the two gradients owe
	// to position alone cancels, so a faint asymmetry in the data is found much sooner.
	BothOrders bool `yaml:"both_orders,omitempty"`
	// FlipSigns negates each column of a training table with chance ½, anew at every use.
	FlipSigns bool `yaml:"flip_signs,omitempty"`
	// Moments, if given, replaces the paper's encoder by one that learns far sooner.
	Moments Moments `yaml:"moments,omitempty"`
}

// Moments holds the sizes of the moment encoder, each of whose rounds counts as an encoder layer.
type Moments struct {
	Features int `yaml:"features"` // learned of each cell, in each round
	Basis    int `yaml:"basis"`    // features of each cell on which the others are regressed
	Blocks   int `yaml:"blocks"`   // updates of the pairs in each round
}

// published is the configuration of Montagna et al.
var published = Config{Width: 64, Heads: 8, EncoderLayers: 8, DecoderLayers: 8}

// check's upper limits catch slips that would exhaust memory.
func (c Config) check() error {
	type limit struct {
		key              string
		value, low, high int
	}
	limits := []limit{
		{"width", c.Width, 4, 1024},
		{"heads", c.Heads, 1, c.Width},
		{"feed_forward", c.FeedForward, 1, 4096},
		{"encoder_layers", c.EncoderLayers, 1, 32},
		{"decoder_layers", c.DecoderLayers, 1, 32},
		{"columns", c.Columns, 2, 100},
		{"inducing", c.Inducing, 0, 1024},
		{"count_rows", c.CountRows, 0, 1_000_000},
	}
	if c.Moments != (Moments{}) {
		limits = append(limits,
			limit{"moments.features", c.Moments.Features, 2, 64},
			limit{"moments.basis", c.Moments.Basis, 2, 32},
			limit{"moments.blocks", c.Moments.Blocks, 1, 16},
			limit{"inducing", c.Inducing, 0, 0},
		)
	}
	for _, limit := range limits {
		if limit.value < limit.low || limit.value > limit.high {
			return fmt.Errorf("network.%s must be from %d to %d, not %d", limit.key, limit.low, limit.high, limit.value)
		}
	}
	if c.Width%4 != 0 || c.Width%c.Heads != 0 {
		return fmt.Errorf("network.width must be a multiple of 4 and of the %d heads, not %d", c.Heads, c.Width)
	}
	if !(c.Auxiliary >= 0 && c.Auxiliary <= 1000) {
		return fmt.Errorf("network.auxiliary must be from 0 to 1000, not %v", c.Auxiliary)
	}
	return nil
}
