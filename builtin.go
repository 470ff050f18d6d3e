package etio

import (
	"embed"
	"io/fs"
	"path"

	"github.com/etio/etio/internal/suggest"
)

//go:embed models
var models embed.FS

const (
	recipeFile  = "recipe.yaml"
	weightsFile = "weights.safetensors"
)

// builtinNames lists the folders of models/ that hold the file, sorted.
func builtinNames(file string) []string {
	paths, _ := fs.Glob(models, path.Join("models", "*", file)) // fails only for a malformed pattern
	names := make([]string, len(paths))
	for i, found := range paths {
		names[i] = path.Base(path.Dir(found))
	}
	return names
}

func builtinFile(what, name, file string) ([]byte, error) {
	content, err := models.ReadFile(path.Join("models", name, file))
	if err != nil {
		return nil, suggest.Unknown(what, name, builtinNames(file))
	}
	return content, nil
}

func builtinRecipe(name string) ([]byte, error) { return builtinFile("recipe", name, recipeFile) }

func builtinWeights(name string) ([]byte, error) { return builtinFile("weights", name, weightsFile) }
