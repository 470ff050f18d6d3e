// Package sim draws tables whose causal graph is known.
//
// A [Prior] is a distribution over structural causal models and over the ways in which their
// variables get recorded. It is written in YAML (see docs/priors.md) and obtained with [Load] or
// [Parse]. [Prior.Draw] gives a [Case]: a table with its true graph.
package sim

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/suggest"
)

//go:embed priors/*.yaml
var builtinFiles embed.FS

const maxPriorBytes = 4 << 20

// Prior is a distribution over cases. It is safe for concurrent use.
type Prior struct {
	description string
	worlds      []*world
	resolved    []byte
}

// Builtins returns the names of the built-in priors, sorted.
func Builtins() []string {
	entries, _ := builtinFiles.ReadDir("priors") // embedded, so it cannot fail
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".yaml")
	}
	slices.Sort(names)
	return names
}

// Text returns a built-in prior as it is written, comments included.
func Text(name string) ([]byte, error) {
	text, err := builtinFiles.ReadFile("priors/" + name + ".yaml")
	if err != nil {
		return nil, suggest.Unknown("prior", name, Builtins())
	}
	return text, nil
}

// Load returns the built-in prior of that name, or else the one in that file. Files that a prior
// names are looked for beside it.
func Load(nameOrPath string) (*Prior, error) {
	text, from, err := find(nameOrPath, ".")
	if err != nil {
		return nil, err
	}
	return compile(text, from)
}

// Parse reads a prior from YAML. It may name built-in priors, but no files.
func Parse(text []byte) (*Prior, error) {
	return compile(text, origin{})
}

// Description returns the prior's own one-line account of itself, which may be empty.
func (p *Prior) Description() string { return p.description }

// YAML returns the prior with all that it names written out. Parsing that gives the same draws.
func (p *Prior) YAML() []byte { return slices.Clone(p.resolved) }

// origin says where a text came from. Without a folder it may name only built-in priors.
type origin struct{ name, folder string }

func find(nameOrPath, folder string) ([]byte, origin, error) {
	text, unknown := Text(nameOrPath)
	if unknown == nil || folder == "" {
		return text, origin{name: nameOrPath}, unknown
	}
	path := nameOrPath
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	text, err := readSmallFile(path)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrPath, `./\`) {
		return nil, origin{}, unknown
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, origin{}, fmt.Errorf("cannot read prior %s: %w", path, err)
	}
	return text, origin{name: path, folder: filepath.Dir(path)}, nil
}

func readSmallFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxPriorBytes+1))
	if len(text) > maxPriorBytes {
		return nil, fmt.Errorf("it is larger than %d MB", maxPriorBytes>>20)
	}
	return text, err
}

func compile(text []byte, from origin) (*Prior, error) {
	r := &reader{origins: origins{}, spans: map[*yaml.Node]*span{}, menus: map[*yaml.Node]*menu{}}
	description, members := r.document(text, from)
	prior := &Prior{description: description}
	for _, m := range members {
		prior.worlds = append(prior.worlds, r.world(m))
	}
	if r.err != nil {
		return nil, r.err
	}
	var err error
	prior.resolved, err = flatten(description, members)
	return prior, err
}
