package study

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/discover/csiva"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// network trains one CSIvA and scores it on every test that some bar wants.
type network struct {
	name   string
	recipe train.Recipe
	// file holds the weights, relative to folder.
	folder, file string
	tests        map[string]testSet
	tables       int
}

func checkRecipe(recipe *train.Recipe) error {
	if recipe.Architecture != csiva.Architecture || recipe.TimeBudget > 0 {
		return fmt.Errorf("%s: the recipe of a study has the architecture csiva, and no time budget", recipe.Origin)
	}
	_, err := csiva.NewTask(recipe)
	return err
}

// addNetwork plans the scale's recipe on a prior, with a series' own network and size of pool, if it
// has them. A larger pool gets more steps in proportion.
func (p *plan) addNetwork(prior *sim.Prior, spec seriesSpec, columns int, name string) (*network, error) {
	identity, err := identify(prior)
	if err != nil {
		return nil, err
	}
	recipe := *p.scale.recipe
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(identity), &document); err != nil {
		return nil, err
	}
	recipe.Prior, recipe.Seed = *document.Content[0], recipe.Seed+p.options.Seed
	if !spec.Network.IsZero() {
		recipe.Network = spec.Network
	}
	var config csiva.Config
	if err := recipe.DecodeNetwork(&config); err != nil {
		return nil, err
	}
	config.Columns = columns
	if err := recipe.Network.Encode(config); err != nil {
		return nil, err
	}
	if err := checkRecipe(&recipe); err != nil {
		return nil, err
	}
	if usual, datasets := recipe.Pool.Size, spec.Datasets; datasets > 0 {
		if usual > 0 && datasets > usual {
			recipe.Steps = recipe.Steps * datasets / usual
		}
		recipe.Pool = train.Pool{Size: datasets}
	}
	text, err := recipe.YAML()
	id := shard.FileName(recipe.Architecture, string(text))
	return share(p, id, &network{
		name: name, recipe: recipe, folder: p.options.Output, file: path.Join("networks", id+".safetensors"),
		tests: map[string]testSet{}, tables: p.scale.Tables,
	}), err
}

func (n *network) label() string { return "network " + n.name }

func (n *network) key() string { return fmt.Sprint(n.tables, slices.Sorted(maps.Keys(n.tests))) }

func (n *network) run(ctx context.Context, tell func(string)) (map[string]score, error) {
	trained, err := n.train(ctx, tell)
	if err != nil {
		return nil, err
	}
	tell("testing")
	scores := map[string]score{}
	for _, key := range slices.Sorted(maps.Keys(n.tests)) {
		if scores[key], err = evaluate(ctx, finderOf(trained), n.tests[key], n.tables); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func (n *network) train(ctx context.Context, tell func(string)) (*csiva.Network, error) {
	options := train.Options{Output: filepath.Join(n.folder, n.file)}
	weights, err := trainWeights(ctx, train.TrainerOf(csiva.NewTask), &n.recipe, options, tell)
	if err != nil {
		return nil, err
	}
	return csiva.Load(weights)
}

// trainWeights takes no step if an earlier study has finished the network.
func trainWeights(ctx context.Context, trainer train.Trainer, recipe *train.Recipe, options train.Options, tell func(string)) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(options.Output), 0o777); err != nil {
		return nil, err
	}
	options.Progress = func(status train.Status) {
		if status.Step%recipe.LogEvery == 0 {
			tell(fmt.Sprintf("step %d of %d", status.Step, status.Steps))
		}
	}
	if _, err := trainer(ctx, recipe, options); err != nil {
		return nil, err
	}
	return os.ReadFile(options.Output)
}

func finderOf(trained *csiva.Network) finder {
	return func(ctx context.Context, t *table.Table) (*graph.Graph, error) {
		probabilities, err := trained.Probabilities(ctx, t)
		if err != nil {
			return nil, err
		}
		return graph.FromProbabilities(t.Names(), probabilities, 0.5, nil)
	}
}
