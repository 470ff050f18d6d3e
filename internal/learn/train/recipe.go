package train

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/learn/nn"
)

// format numbers the layout of recipes and checkpoints.
const format = 1

// Recipe says what to train, on what and how. docs/training.md describes each key.
// Stored recipes lack the keys that came later, so a new key's default must be the old behaviour.
type Recipe struct {
	Format       int       `yaml:"format"`
	Description  string    `yaml:"description,omitempty"`
	Architecture string    `yaml:"architecture"`
	Seed         uint64    `yaml:"seed"`
	Network      yaml.Node `yaml:"network,omitempty"`

	Prior     yaml.Node `yaml:"prior"`
	Variables Range     `yaml:"variables,omitempty"`
	Rows      Range     `yaml:"rows,omitempty"`
	Labelled  Labelled  `yaml:"labelled,omitempty"`

	Steps      int        `yaml:"steps"`
	Batch      int        `yaml:"batch"`
	BatchCost  float64    `yaml:"batch_cost,omitempty"`
	Shards     int        `yaml:"shards"`
	Optimizer  Optimizer  `yaml:"optimizer"`
	Schedule   Schedule   `yaml:"schedule"`
	EMA        float64    `yaml:"ema,omitempty"`
	Pool       Pool       `yaml:"pool,omitempty"`
	Validation Validation `yaml:"validation,omitempty"`

	// These three have no effect on the weights.
	TimeBudget      time.Duration `yaml:"time_budget,omitempty"`
	CheckpointEvery time.Duration `yaml:"checkpoint_every"`
	LogEvery        int           `yaml:"log_every"`

	// Origin names the recipe in errors, and Folder is where its relative paths start.
	Origin string `yaml:"-"`
	Folder string `yaml:"-"`

	// checkpoint is the state that the recipe was taken from, if any.
	checkpoint *state
	// networkDefaults stand in for the keys that an older checkpoint's network block lacks.
	networkDefaults yaml.Node
}

// Optimizer holds the settings of AdamW.
type Optimizer struct {
	Rate    float64 `yaml:"rate"`
	Beta1   float64 `yaml:"beta1"`
	Beta2   float64 `yaml:"beta2"`
	Epsilon float64 `yaml:"epsilon"`
	Decay   float64 `yaml:"decay"`
	// Clip is the largest norm of a step's gradient; 0 sets none.
	Clip float64 `yaml:"clip"`
	// Muon moves the weight matrices by orthogonalised momentum, at the same rate.
	Muon bool `yaml:"muon,omitempty"`
}

// Pool describes the replay pool. Without one, every example is used once.
type Pool struct {
	Size int `yaml:"size"`
	// Fresh is the number of examples replaced per step; 0 keeps the pool fixed.
	Fresh float64 `yaml:"fresh"`
}

// Validation describes the examples that are held out, and early stopping.
type Validation struct {
	Examples int `yaml:"examples"`
	Every    int `yaml:"every"`
	// Patience is the number of validations in a row without a better loss that end the run; 0 never does.
	Patience int `yaml:"patience"`
}

// Range is the whole numbers from Low to High. The zero value leaves the choice to the prior.
type Range struct{ Low, High int }

// UnmarshalYAML reads one number or [low, high].
func (r *Range) UnmarshalYAML(node *yaml.Node) error {
	list := node
	if node.Kind == yaml.ScalarNode {
		list = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node, node}}
	}
	var ends []int
	if strictyaml.Decode(list, &ends) != nil || len(ends) != 2 || ends[0] < 1 || ends[0] > ends[1] {
		return strictyaml.Errorf(node, "expected a positive whole number, or [low, high]")
	}
	*r = Range{ends[0], ends[1]}
	return nil
}

// MarshalYAML writes [low, high].
func (r Range) MarshalYAML() (any, error) {
	var node yaml.Node
	err := node.Encode([]int{r.Low, r.High})
	node.Style = yaml.FlowStyle
	return &node, err
}

// IsZero lets omitempty leave the range out.
func (r Range) IsZero() bool { return r == Range{} }

// ParseRecipe reads a recipe, or the one in a checkpoint. Origin names it in errors.
func ParseRecipe(text []byte, origin string) (*Recipe, error) {
	if bytes.HasPrefix(text, []byte(checkpointMagic)) {
		return recipeOfCheckpoint(text, origin)
	}
	root, err := strictyaml.Parse(text, format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return DecodeRecipe(root, origin)
}

// DecodeRecipe is ParseRecipe for a recipe that is part of a larger document.
func DecodeRecipe(root *yaml.Node, origin string) (*Recipe, error) {
	recipe := &Recipe{
		Format:          format,
		Optimizer:       Optimizer{Rate: 1e-3, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-8, Clip: 1},
		Schedule:        Schedule{Shape: linearShape, Cooldown: 1},
		Labelled:        defaultLabelled,
		Shards:          4,
		CheckpointEvery: time.Minute,
		LogEvery:        50,
		Origin:          origin,
	}
	if err := strictyaml.Decode(root, recipe); err != nil {
		return nil, recipe.fault(err)
	}
	if recipe.Batch == 0 && strictyaml.Find(root, "batch") == root {
		recipe.Batch = 16
		if recipe.BatchCost > 0 {
			recipe.Batch = 256
		}
	}
	if recipe.Validation.Examples > 0 && recipe.Validation.Every == 0 {
		recipe.Validation.Every = 500
	}
	if err := recipe.check(root); err != nil {
		return nil, recipe.fault(err)
	}
	return recipe, nil
}

// RecipeOf returns the recipe in a weight file's metadata, for building the network. It leaves out
// the prior, which can take longer to parse than the network takes to run.
func RecipeOf(metadata map[string]string) (*Recipe, error) {
	if metadata[recipeKey] == "" {
		return nil, errors.New("the weights carry no recipe; they were not made by etio train")
	}
	return ParseRecipe(withoutPrior(metadata[recipeKey]), "the recipe in the weights")
}

// OpenWeights reads a weight file of the given architecture, and the recipe that it carries.
func OpenWeights(content []byte, architecture string) (*nn.Weights, *Recipe, error) {
	weights, err := nn.ReadWeights(content)
	if err != nil {
		return nil, nil, err
	}
	recipe, err := RecipeFor(weights, architecture)
	return weights, recipe, err
}

// RecipeFor returns the recipe of weights, which must be for that architecture.
func RecipeFor(weights *nn.Weights, architecture string) (*Recipe, error) {
	recipe, err := RecipeOf(weights.Metadata)
	if err == nil && recipe.Architecture != architecture {
		err = fmt.Errorf("the weights are for %s, not for %s", recipe.Architecture, architecture)
	}
	return recipe, err
}

// withoutPrior cuts the prior's indented block out of what [Recipe.YAML] wrote.
func withoutPrior(text string) []byte {
	var kept []byte
	inPrior := false
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "prior:"):
			inPrior, kept = true, append(kept, "prior: left-out\n"...)
		case !inPrior || line[0] >= 'a' && line[0] <= 'z':
			inPrior, kept = false, append(kept, line...)
		}
	}
	return kept
}

// DecodeNetwork reads the network block into config, a pointer to the model's defaults, and writes
// all of config back into the block, so that stored recipes outlive a change of defaults.
func (r *Recipe) DecodeNetwork(config any) error {
	if err := r.networkDefaults.Encode(config); err != nil {
		return err
	}
	if err := strictyaml.Decode(&r.Network, config); err != nil {
		return r.fault(err)
	}
	return r.Network.Encode(config)
}

// YAML returns the recipe with every default spelled out.
func (r *Recipe) YAML() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(r), encoder.Close())
	return text.Bytes(), err
}

func (r *Recipe) fault(err error) error { return fmt.Errorf("%s: %w", r.Origin, err) }

// Limits beyond which a number is surely a slip, and would exhaust memory before anything is learned.
const (
	maxBatch    = 1 << 16
	maxShards   = 1024
	maxExamples = 10_000_000
)

func (r *Recipe) check(root *yaml.Node) error {
	fraction := func(x float64) bool { return x >= 0 && x < 1 }
	rules := []struct {
		holds      bool
		block, key string
		demand     string
	}{
		{r.Architecture != "", "", "architecture", "must be given"},
		{!r.Prior.IsZero() && r.Prior.Tag != "!!null", "", "prior", "must be given"},
		{r.Labelled.Share > 0 && r.Labelled.Share <= 1, "labelled", "share", "must be above 0 and at most 1"},
		{r.Steps >= 1, "", "steps", "must be at least 1"},
		{r.Batch >= 1 && r.Batch <= maxBatch, "", "batch", fmt.Sprintf("must be from 1 to %d", maxBatch)},
		{r.BatchCost >= 0, "", "batch_cost", "must not be negative"},
		{r.Shards >= 1 && r.Shards <= maxShards, "", "shards", fmt.Sprintf("must be from 1 to %d", maxShards)},
		{r.Optimizer.Rate > 0, "optimizer", "rate", "must be above 0"},
		{fraction(r.Optimizer.Beta1), "optimizer", "beta1", "must be from 0 to below 1"},
		{fraction(r.Optimizer.Beta2), "optimizer", "beta2", "must be from 0 to below 1"},
		{r.Optimizer.Epsilon > 0, "optimizer", "epsilon", "must be above 0"},
		{r.Optimizer.Decay >= 0, "optimizer", "decay", "must not be negative"},
		{r.Optimizer.Clip >= 0, "optimizer", "clip", "must not be negative"},
		{r.Schedule.Warmup >= 0, "schedule", "warmup", "must not be negative"},
		{slices.Contains([]string{linearShape, cosineShape, constantShape}, r.Schedule.Shape), "schedule", "shape", "must be linear, cosine or constant"},
		{r.Schedule.Cooldown > 0 && r.Schedule.Cooldown <= 1, "schedule", "cooldown", "must be above 0 and at most 1"},
		{r.Schedule.Floor >= 0 && r.Schedule.Floor <= 1, "schedule", "floor", "must be from 0 to 1"},
		{fraction(r.EMA), "", "ema", "must be from 0 to below 1"},
		{r.Pool.Size >= 0 && r.Pool.Size <= maxExamples, "pool", "size", fmt.Sprintf("must be from 0 to %d", maxExamples)},
		{r.Pool.Fresh >= 0 && r.Pool.Fresh <= float64(r.Pool.Size), "pool", "fresh", "must be from 0 to the pool's size"},
		{r.Validation.Examples >= 0 && r.Validation.Examples <= maxExamples, "validation", "examples", fmt.Sprintf("must be from 0 to %d", maxExamples)},
		{r.Validation.Every >= 0, "validation", "every", "must not be negative"},
		{r.Validation.Patience >= 0, "validation", "patience", "must not be negative"},
		{r.Validation.Examples > 0 || r.Validation == Validation{}, "validation", "examples", "must be given"},
		{r.TimeBudget >= 0, "", "time_budget", "must not be negative"},
		{r.CheckpointEvery > 0, "", "checkpoint_every", "must be above 0"},
		{r.LogEvery >= 1, "", "log_every", "must be at least 1"},
	}
	for _, rule := range rules {
		switch {
		case rule.holds:
		case rule.block == "":
			return strictyaml.Errorf(strictyaml.Find(root, rule.key), "%s %s", rule.key, rule.demand)
		default:
			return strictyaml.Errorf(strictyaml.Find(root, rule.block, rule.key), "%s.%s %s", rule.block, rule.key, rule.demand)
		}
	}
	return nil
}
