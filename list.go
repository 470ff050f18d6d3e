package etio

import (
	"slices"

	"github.com/etio/etio/internal/learn/train"
)

// Builtin is a recipe that [Train] knows by name.
type Builtin struct {
	Name, Description string
	// Text is its YAML, comments included.
	Text []byte
	// HasWeights tells whether the weights that it trains are embedded too, under the same name.
	HasWeights bool
}

// Builtins returns the embedded recipes, sorted by name.
func Builtins() ([]Builtin, error) {
	var builtins []Builtin
	for _, name := range builtinNames(recipeFile) {
		text, err := builtinRecipe(name)
		if err != nil {
			return nil, err
		}
		recipe, err := train.ParseRecipe(text, name)
		if err != nil {
			return nil, err
		}
		builtins = append(builtins, Builtin{name, recipe.Description, text, slices.Contains(builtinNames(weightsFile), name)})
	}
	return builtins, nil
}
