package pairnet

import (
	"fmt"

	"github.com/etio/etio/internal/discover/evidence"
	"github.com/etio/etio/internal/learn/train"
)

// Config is the `network` block of a recipe.
type Config struct {
	// Evidence is the version of what the network reads.
	Evidence int `yaml:"evidence"`
	Width    int `yaml:"width"`    // of a token
	Hidden   int `yaml:"hidden"`   // of the MLPs
	Channels int `yaml:"channels"` // of the triangle product and the pooling
	Blocks   int `yaml:"blocks"`
	// Familiarity is the bottleneck of the autoencoder that tells unfamiliar columns; 0 leaves it out.
	Familiarity int `yaml:"familiarity"`
	// Knowledge is the share of training tables, pairs aside, that come with true tiers, forbidden or required edges.
	Knowledge float64 `yaml:"knowledge"`
	// Unskewed is the share of training tables, pairs aside, whose skewed columns are put on a logarithmic
	// scale. Above 0, the network's answers average over both scales.
	Unskewed float64 `yaml:"unskewed"`
	// Grafted is the share of the examples from labelled tables that are simulated on their columns.
	Grafted float64       `yaml:"grafted"`
	Reviser ReviserConfig `yaml:"reviser"`
}

// ReviserConfig describes the reviser.
type ReviserConfig struct {
	// Members is the number of small networks whose logits are averaged; 0 leaves the reviser out.
	Members int `yaml:"members"`
	Width   int `yaml:"width"`
	Blocks  int `yaml:"blocks"`
	// Dropout is the share of its inputs that are hidden from it in training.
	Dropout float64 `yaml:"dropout"`
	// Doubt is the probability that training gives to the reverse of a labelled order.
	Doubt float64 `yaml:"doubt"`
	// YesNo is the weight of a labelled order that ends in a yes/no column, which labels have too few of.
	YesNo float64 `yaml:"yes_no"`
	// Pace multiplies the optimizer's rate for the reviser's weights, and Decay is added to its decay.
	Pace  float64 `yaml:"pace"`
	Decay float64 `yaml:"decay"`
}

var defaultConfig = Config{
	Evidence: evidence.FirstVersion, Width: 64, Hidden: 128, Channels: 32, Blocks: 3, Knowledge: 0.1, Grafted: 0.05,
	Reviser: ReviserConfig{Width: 32, Blocks: 2, Dropout: 0.4, Doubt: 0.04, YesNo: 1.5, Pace: 10, Decay: 1.5},
}

func (c Config) validate() error {
	if min(c.Width, c.Hidden, c.Channels, c.Blocks) < 1 || max(c.Width, c.Hidden, c.Channels) > 2048 || c.Blocks > 32 {
		return fmt.Errorf("pairnet needs width, hidden and channels from 1 to 2048 and 1 to 32 blocks, not %d, %d, %d and %d",
			c.Width, c.Hidden, c.Channels, c.Blocks)
	}
	if c.Familiarity < 0 || c.Familiarity >= evidence.NodeWidth {
		return fmt.Errorf("pairnet's familiarity is a width from 0 to %d, not %d", evidence.NodeWidth-1, c.Familiarity)
	}
	if !(c.Knowledge >= 0 && c.Knowledge <= 1) {
		return fmt.Errorf("pairnet's knowledge is a share from 0 to 1, not %v", c.Knowledge)
	}
	if !(c.Unskewed >= 0 && c.Unskewed < 1) {
		return fmt.Errorf("pairnet's unskewed is a share from 0 to below 1, not %v", c.Unskewed)
	}
	if !(c.Grafted >= 0 && c.Grafted <= 1) {
		return fmt.Errorf("pairnet's grafted is a share from 0 to 1, not %v", c.Grafted)
	}
	if c.Evidence < evidence.FirstVersion || c.Evidence > evidence.LatestVersion {
		return fmt.Errorf("this etio computes versions %d to %d of pairnet's evidence, not %d", evidence.FirstVersion, evidence.LatestVersion, c.Evidence)
	}
	if c.Reviser.Members != 0 && c.Evidence < evidence.TraitsVersion {
		return fmt.Errorf("pairnet's reviser needs evidence version %d or later, not %d", evidence.TraitsVersion, c.Evidence)
	}
	return c.Reviser.validate()
}

func (c ReviserConfig) validate() error {
	if c.Members < 0 || c.Members > 16 || c.Width < 2 || c.Width > 512 || c.Blocks < 0 || c.Blocks > 8 {
		return fmt.Errorf("pairnet's reviser needs 0 to 16 members, a width from 2 to 512 and 0 to 8 blocks, not %d, %d and %d", c.Members, c.Width, c.Blocks)
	}
	if !(c.Dropout >= 0 && c.Dropout < 1 && c.Doubt >= 0 && c.Doubt < 0.5) {
		return fmt.Errorf("pairnet's reviser needs a dropout from 0 to below 1 and a doubt from 0 to below 0.5, not %v and %v", c.Dropout, c.Doubt)
	}
	if !(c.YesNo > 0 && c.Pace > 0 && c.Decay >= 0) {
		return fmt.Errorf("pairnet's reviser needs a yes_no and a pace above 0 and a decay from 0 up, not %v, %v and %v", c.YesNo, c.Pace, c.Decay)
	}
	return nil
}

func configOf(recipe *train.Recipe) (Config, error) {
	config := defaultConfig
	if err := recipe.DecodeNetwork(&config); err != nil {
		return config, err
	}
	return config, config.validate()
}
