package study

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/learn/train"
)

// scale sets the size of every experiment.
type scale struct {
	Format int `yaml:"format"`
	// Size is quick, laptop or paper, for kinds that keep sizes of their own.
	Size string `yaml:"size"`
	// Tables is the number of simulated tables per bar, and MethodTables that for a classical method.
	Tables       int `yaml:"tables"`
	MethodTables int `yaml:"method_tables"`
	// Rows is the length of a simulated test table, and the most that is used of a real one.
	Rows int `yaml:"rows"`
	// Recipe trains every network; an experiment replaces its prior.
	Recipe yaml.Node `yaml:"recipe"`

	recipe *train.Recipe
}

func loadScale(name string) (*scale, error) {
	name = cmp.Or(name, "laptop")
	root, err := readDocument("scale", name)
	if err != nil {
		return nil, err
	}
	s := &scale{Size: "laptop"}
	if err := s.decode(root); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if s.recipe, err = train.DecodeRecipe(&s.Recipe, name); err != nil {
		return nil, err
	}
	return s, checkRecipe(s.recipe)
}

func (s *scale) decode(root *yaml.Node) error {
	if err := strictyaml.Decode(root, s); err != nil {
		return err
	}
	switch {
	case !slices.Contains(builtinNames("scales"), s.Size):
		return strictyaml.Errorf(strictyaml.Find(root, "size"), "size must be quick, laptop or paper")
	case s.Tables < 1 || s.Tables > maxTables:
		return strictyaml.Errorf(strictyaml.Find(root, "tables"), "tables must be from 1 to %d", maxTables)
	case s.MethodTables < 1 || s.MethodTables > maxTables:
		return strictyaml.Errorf(strictyaml.Find(root, "method_tables"), "method_tables must be from 1 to %d", maxTables)
	case s.Rows < minRows:
		return strictyaml.Errorf(strictyaml.Find(root, "rows"), "rows must be at least %d", minRows)
	case s.Recipe.Kind != yaml.MappingNode:
		return strictyaml.Errorf(strictyaml.Find(root, "recipe"), "recipe must hold keys and values")
	}
	return nil
}

const (
	maxTables  = 1_000_000
	maxColumns = 100
	minRows    = 20
)
