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
}

// published is the configuration of Montagna et al.
var published = Config{Width: 64, Heads: 8, EncoderLayers: 8, DecoderLayers: 8}

// check's upper limits catch slips that would exhaust memory.
func (c Config) check() error {
	for _, limit := range []struct {
		key              string
		value, low, high int
	}{
		{"width", c.Width, 4, 1024},
		{"heads", c.Heads, 1, c.Width},
		{"feed_forward", c.FeedForward, 1, 4096},
		{"encoder_layers", c.EncoderLayers, 1, 32},
		{"decoder_layers", c.DecoderLayers, 1, 32},
		{"columns", c.Columns, 2, 100},
		{"inducing", c.Inducing, 0, 1024},
		{"count_rows", c.CountRows, 0, 1_000_000},
	} {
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
