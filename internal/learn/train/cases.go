package train

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/sim"
)

// cases is where tables with known answers come from.
type cases interface {
	// draw returns a stream's case of that number, and a name for it in errors.
	draw(from stream, number int, rng *rand.Rand) (c *sim.Case, name string, err error)
	// describe writes the cases into a recipe, and returns a digest of whatever that only points to.
	describe(recipe *Recipe) (digest string, err error)
}

// SetPrior replaces the recipe's prior, and the sizes that went with it, by a built-in name, a
// file or a folder.
func (r *Recipe) SetPrior(name string) {
	r.Prior = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}
	r.Labelled.Folder = r.labelledFolder()
	r.Variables, r.Rows, r.Folder = Range{}, Range{}, ""
}

func openCases(recipe *Recipe) (cases, error) {
	if path := priorPath(&recipe.Prior, recipe.Folder); path != "" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return openFolder(path, recipe.Validation.Examples)
		}
	}
	prior, err := LoadPrior(&recipe.Prior, recipe.Folder)
	if err != nil && recipe.Prior.Line > 0 {
		err = recipe.fault(err)
	}
	return simulated{prior, recipe.Variables, recipe.Rows}, err
}

// LoadPrior reads a prior that a YAML document names or spells out. Relative paths start at folder.
func LoadPrior(node *yaml.Node, folder string) (*sim.Prior, error) {
	if node.Kind == yaml.ScalarNode {
		name := node.Value
		if path := priorPath(node, folder); path != "" {
			if _, err := os.Stat(path); err == nil {
				name = path
			}
		}
		prior, err := sim.Load(name)
		if err != nil {
			return nil, strictyaml.Errorf(node, "%w", err)
		}
		return prior, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, strictyaml.Errorf(node, "a prior is a name, a path, or keys and values")
	}
	inline := *node
	if strictyaml.Find(node, "format") == node {
		inline.Content = slices.Concat(node.Content, []*yaml.Node{{Kind: yaml.ScalarNode, Value: "format"}, {Kind: yaml.ScalarNode, Value: "1"}})
	}
	text, err := yaml.Marshal(&inline)
	if err != nil {
		return nil, err
	}
	// Blank lines in front make the prior's errors count lines as the whole file does.
	return sim.Parse(append(bytes.Repeat([]byte("\n"), max(0, node.Line-1)), text...))
}

// priorPath returns the path that the node would mean, or "" if it is inline or built in.
func priorPath(node *yaml.Node, folder string) string {
	switch {
	case node.Kind != yaml.ScalarNode || node.Value == "" || slices.Contains(sim.Builtins(), node.Value):
		return ""
	case filepath.IsAbs(node.Value):
		return node.Value
	default:
		return filepath.Join(folder, node.Value)
	}
}

type simulated struct {
	prior           *sim.Prior
	variables, rows Range
}

func (s simulated) draw(_ stream, _ int, rng *rand.Rand) (*sim.Case, string, error) {
	pick := func(r Range) int { return r.Low + rng.IntN(r.High-r.Low+1) }
	c, err := s.prior.Draw(rng.Uint64(), sim.Size{Variables: pick(s.variables), Rows: pick(s.rows)})
	return c, "the prior", refuseSeries(c, err)
}

// refuseSeries returns the error of drawing a case, or one if it is a series.
func refuseSeries(c *sim.Case, err error) error {
	if err == nil && c.Table.Design.Time != nil {
		return errors.New("the networks learn from independent rows, and this case is a time series")
	}
	return err
}

func (s simulated) describe(recipe *Recipe) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(s.prior.YAML(), &document); err != nil {
		return "", err
	}
	recipe.Prior = *document.Content[0]
	return "", nil
}

// stored is a folder of cases. The training stream goes round and round its share of them.
type stored struct {
	training, validation []string
	digest               string
}

func openFolder(root string, validationExamples int) (cases, error) {
	var folders []string
	digest := sha256.New()
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "data.csv" && entry.Name() != "truth.csv" {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		fmt.Fprintln(digest, path, info.Size())
		if entry.Name() == "data.csv" {
			folders = append(folders, filepath.Join(root, filepath.Dir(path)))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", root, err)
	case len(folders) == 0:
		return nil, fmt.Errorf("%s holds no case; a case is a folder with data.csv and truth.csv", root)
	case len(folders) == 1 && validationExamples > 0:
		return nil, fmt.Errorf("%s holds one case, so none can be held out for validation", root)
	}
	// Sorted folders may be grouped by family, which both shares should mix.
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(folders), func(i, j int) { folders[i], folders[j] = folders[j], folders[i] })
	held := min(validationExamples, (len(folders)+9)/10)
	return stored{folders[held:], folders[:held], fmt.Sprintf("%d cases, %x", len(folders), digest.Sum(nil)[:8])}, nil
}

func (s stored) draw(from stream, number int, _ *rand.Rand) (*sim.Case, string, error) {
	folders := s.training
	if from == validationCases {
		folders = s.validation
	}
	folder := folders[number%len(folders)]
	c, err := sim.ReadCase(folder)
	return c, folder, refuseSeries(c, err)
}

func (s stored) describe(recipe *Recipe) (string, error) {
	recipe.Variables, recipe.Rows = Range{}, Range{}
	return s.digest, nil
}
