package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
)

const (
	format = 1
	// resultsName is the file with the bars of all figures, which no experiment may be named after.
	resultsName = "results"
)

// errNoData is what a kind returns for an experiment on real tables when no folder was given.
var errNoData = errors.New("it needs real tables; name their folder with `data`")

// work is what gives some bars their scores, and is done in one piece.
type work interface {
	// label describes it to a person.
	label() string
	// key stands for all that its scores depend on. It is asked for once the plan is complete.
	key() string
	// run returns scores by the keys that bars know them by. It may tell what it is doing.
	run(ctx context.Context, tell func(activity string)) (map[string]score, error)
}

// plan is what the experiment files ask for.
type plan struct {
	options Options
	scale   *scale
	figures []*figure
	leftOut []string
	works   []work
	names   map[work]string
}

// experiment is a file whose kind has yet to read it.
type experiment struct {
	root *yaml.Node
	// folder is where its relative paths start.
	folder string
}

// header holds the keys of every experiment file; a kind embeds it inline.
type header struct {
	Format int    `yaml:"format"`
	Kind   string `yaml:"kind"`
	Title  string `yaml:"title"`
}

// kind checks all of an experiment, then adds its work to the plan and returns its figure.
type kind func(p *plan, file experiment) (*figure, error)

func kinds() map[string]kind {
	return map[string]kind{
		"amortization": planAmortization,
		"discovery":    planDiscovery,
		"mechanisms":   planMechanisms,
		"realism":      planRealism,
	}
}

func newPlan(options Options) (*plan, error) {
	if options.Output == "" {
		return nil, errors.New("a study needs an output folder")
	}
	scale, err := loadScale(options.Scale)
	if err != nil {
		return nil, err
	}
	p := &plan{options: options, scale: scale, names: map[work]string{}}
	sources := options.Experiments
	if len(sources) == 0 {
		sources = Builtins()
	}
	for _, source := range sources {
		if err := p.add(source); errors.Is(err, errNoData) && len(options.Experiments) == 0 {
			p.leftOut = append(p.leftOut, source)
		} else if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) add(source string) error {
	root, err := readDocument("experiment", source)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	if name == resultsName || slices.ContainsFunc(p.figures, func(f *figure) bool { return f.name == name }) {
		return fmt.Errorf("%s: two outputs would be named %s.csv; rename the file, or give it once", source, name)
	}
	kindName, kindNode := "discovery", strictyaml.Find(root, "kind")
	if kindNode != root {
		kindName = kindNode.Value
	}
	planKind, ok := kinds()[kindName]
	if !ok {
		return fmt.Errorf("%s: %w", source, strictyaml.Errorf(kindNode, "%w", suggest.Unknown("kind", kindName, slices.Sorted(maps.Keys(kinds())))))
	}
	figure, err := planKind(p, experiment{root, filepath.Dir(source)})
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	figure.name, figure.title = name, cmp.Or(strictyaml.Find(root, "title").Value, name)
	p.figures = append(p.figures, figure)
	return nil
}

// share returns the plan's work of that name, which becomes candidate if there is none yet.
// The name goes into file names, and must be the same for the same work in any study.
func share[W work](p *plan, name string, candidate W) W {
	for _, w := range p.works {
		if earlier, ok := w.(W); ok && p.names[w] == name {
			return earlier
		}
	}
	p.works, p.names[candidate] = append(p.works, candidate), name
	return candidate
}
