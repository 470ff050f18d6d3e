package etio

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

//go:embed models/*/recipe.yaml models/*/weights.safetensors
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

// builtinOrFile returns the content that a name stands for and, if that is a file, its folder.
func builtinOrFile(what, name, file string) (content []byte, folder string, err error) {
	if !slices.Contains(builtinNames(file), name) {
		content, err = os.ReadFile(name)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("cannot read the %s %s: %w", what, name, pathErr.Err)
		}
		if !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(name, `./\`) {
			return content, filepath.Dir(name), err
		}
	}
	content, err = builtinFile(what, name, file)
	return content, "", err
}

// openWeights returns the built-in weights of that name, or else the file.
func openWeights(name string) ([]byte, error) {
	content, _, err := builtinOrFile("weights", name, weightsFile)
	return content, err
}
