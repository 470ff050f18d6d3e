package study

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
)

//go:embed experiments scales
var builtins embed.FS

// Builtins returns the names of the built-in experiments, sorted.
func Builtins() []string { return builtinNames("experiments") }

// Text returns a built-in experiment.
func Text(name string) ([]byte, error) { return builtinText("experiment", name) }

// Title returns what a built-in experiment is about.
func Title(name string) string {
	var head header
	text, _ := Text(name)
	if yaml.Unmarshal(text, &head) != nil {
		return ""
	}
	return head.Title
}

func builtinNames(folder string) []string {
	entries, _ := builtins.ReadDir(folder) // embedded, so it cannot fail
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

func builtinText(what, name string) ([]byte, error) {
	text, err := builtins.ReadFile(path.Join(what+"s", name+".yaml"))
	if err != nil {
		return nil, suggest.Unknown(what, name, builtinNames(what+"s"))
	}
	return text, nil
}

// readDocument parses a built-in experiment or scale, or else a file.
func readDocument(what, name string) (*yaml.Node, error) {
	text, unknown := builtinText(what, name)
	if unknown != nil {
		var err error
		if text, err = os.ReadFile(name); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
			return nil, unknown
		} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("cannot read the %s %s: %w", what, name, pathErr.Err)
		}
	}
	root, err := strictyaml.Parse(text, format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return root, nil
}
