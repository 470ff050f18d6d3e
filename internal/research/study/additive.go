package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

var errNotAdditive = errors.New("the errors are measured against the true noise, so the prior must have additive noise and no distortions")

// namedPrior supplies the models of an experiment on mechanisms.
type namedPrior struct {
	// families take turns, as in the paper, since the graph decides much of the error.
	families       []*sim.Prior
	name, identity string
}

func loadAdditivePriors(file experiment, nodes []yaml.Node, variables int) ([]namedPrior, error) {
	return readList(file.root, "priors", nodes, func(_ yaml.Node, node *yaml.Node) (namedPrior, string, error) {
		prior, err := loadAdditivePrior(node, file.folder, variables)
		prior.name = cmp.Or(node.Value, fmt.Sprint("prior at line ", node.Line))
		return prior, prior.name, err
	})
}

// loadAdditivePrior draws a small table, so that a prior that cannot serve fails now.
func loadAdditivePrior(node *yaml.Node, folder string, variables int) (prior namedPrior, err error) {
	whole, err := train.LoadPrior(node, folder)
	if err != nil {
		return prior, err
	}
	if prior.families, err = byGraphFamily(whole); err != nil {
		return prior, strictyaml.Errorf(node, "%w", err)
	}
	if _, err := prior.draw(0, 0, variables, minRows); err != nil {
		return prior, strictyaml.Errorf(node, "%w", err)
	}
	prior.identity, err = identify(whole)
	return prior, err
}

// byGraphFamily splits a prior whose graphs are a list without weights. Any other stays whole.
func byGraphFamily(prior *sim.Prior) ([]*sim.Prior, error) {
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal(prior.YAML(), &keys); err != nil {
		return nil, err
	}
	graphs := keys["graphs"]
	weighted := func(family *yaml.Node) bool { return strictyaml.Find(family, "weight") != family }
	if graphs.Kind != yaml.SequenceNode || slices.ContainsFunc(graphs.Content, weighted) {
		return []*sim.Prior{prior}, nil
	}
	var families []*sim.Prior
	for _, family := range graphs.Content {
		keys["graphs"] = *family
		text, err := yaml.Marshal(keys)
		if err != nil {
			return nil, err
		}
		part, err := sim.Parse(text)
		if err != nil {
			return nil, err
		}
		families = append(families, part)
	}
	return families, nil
}

func (p namedPrior) draw(index int, seed uint64, variables, rows int) (*sim.Case, error) {
	c, err := p.families[index%len(p.families)].Draw(seed, sim.Size{Variables: variables, Rows: rows})
	if err == nil && (c.Noise == nil || slices.ContainsFunc(c.Noise, func(column []float64) bool { return column == nil })) {
		err = errNotAdditive
	}
	return c, err
}
