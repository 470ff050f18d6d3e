package train

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/learn/nn"
)

// What is added to the output's name for the files beside it.
const (
	CheckpointSuffix = ".checkpoint"
	LogSuffix        = ".log.csv"
)

// Keys of a weight file's metadata.
const (
	ArchitectureKey = "architecture"
	versionKey      = "version"
	recipeKey       = "recipe"
	stepsKey        = "steps"
	casesKey        = "cases"
	labelledKey     = "labelled_tables"
	initKey         = "initial_weights"
)

// ReviserPrefix starts the names of weights that a network also works without. A recipe that lacks
// them can still start from a file that has them.
const ReviserPrefix = "reviser."

// restore sets the run to its checkpoint, or else to its beginning.
func (r *run[E]) restore(cases cases) (err error) {
	if info, err := os.Stat(r.options.Output); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write weights to %s, which is not a plain file", r.options.Output)
	}
	if r.state, err = r.beginning(cases); err != nil {
		return err
	}
	if r.options.Init != nil {
		if err := r.loadInit(); err != nil {
			return fmt.Errorf("the initial weights: %w", err)
		}
	}
	path := r.options.Output + CheckpointSuffix
	if _, err := os.Stat(path); r.recipe.checkpoint != nil && (err != nil || r.options.Restart) {
		return fmt.Errorf("%s is a checkpoint, which only resumes its own run; name the weights beside it as the output, and do not restart", r.recipe.Origin)
	}
	if !r.options.Restart {
		if err := r.resume(path); err != nil {
			return fmt.Errorf("cannot resume from %s: %w; to start over, delete it or restart", path, err)
		}
	}
	if err := r.checkGroup(); err != nil || !r.leads {
		return err
	}
	if r.options.Restart {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if r.log, err = openLog(r.options.Output+LogSuffix, r.LogBytes); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("cannot write beside %s: %w", r.options.Output, err)
	}
	return nil
}

func (r *run[E]) beginning(cases cases) (*state, error) {
	resolved, inputs := *r.recipe, map[string]string{}
	maps.Copy(inputs, r.task.Metadata())
	digest, err := cases.describe(&resolved)
	if err != nil {
		return nil, err
	}
	if digest != "" {
		inputs[casesKey] = digest
	}
	if labelled := r.pool.labelled; labelled.task != nil {
		inputs[labelledKey], resolved.Labelled.Folder = labelled.tables.Digest, storedFolder
	}
	if from := r.recipe.checkpoint; from != nil {
		if digest, ok := from.Inputs[initKey]; ok {
			inputs[initKey] = digest
		}
		// Spelling a mix out a second time can move the last digit of its weights.
		if r.recipe.Prior.Kind == yaml.MappingNode {
			resolved.Prior = r.recipe.Prior
		}
	}
	if r.options.Init != nil {
		inputs[initKey] = fmt.Sprintf("sha256:%x", sha256.Sum256(r.options.Init))
	}
	text, err := resolved.YAML()
	return &state{Format: format, Recipe: string(text), Inputs: inputs}, err
}

func (r *run[E]) loadInit() error {
	file, err := nn.ReadWeights(r.options.Init)
	if err != nil {
		return err
	}
	if found := file.Metadata[ArchitectureKey]; found != r.recipe.Architecture {
		return fmt.Errorf("their architecture is %q, and the recipe's %q", found, r.recipe.Architecture)
	}
	if !slices.ContainsFunc(r.params.Entries(), func(entry nn.Entry) bool { return strings.HasPrefix(entry.Name, ReviserPrefix) }) {
		file.Drop(ReviserPrefix)
	}
	return file.LoadPart(r.params)
}

// checkGroup makes sure that all processes stand at the step of the first.
func (r *run[E]) checkGroup() error {
	const exact = 1 << 24 // float32 holds whole numbers up to here
	mine := float32(r.Step % exact)
	first := []float32{0}
	if r.leads {
		first[0] = mine
	}
	if err := r.options.Group.Sum(first); err != nil {
		return err
	}
	if first[0] != mine {
		return fmt.Errorf("the processes do not see the same checkpoint; put %s on a file system that they share", r.options.Output)
	}
	return nil
}

func (r *run[E]) vectors() [][]float32 {
	return [][]float32{r.params.Data, r.optimizer.mean, r.optimizer.square, r.average, r.best}
}

// save writes the checkpoint, and to the output the given weights, which are those of step.
func (r *run[E]) save(weights []float32, step int) error {
	defer func() { r.lastSaved = time.Now() }()
	if !r.leads {
		return nil
	}
	r.clock()
	r.LogBytes = r.log.length
	if err := writeCheckpoint(r.options.Output+CheckpointSuffix, r.state, r.vectors()); err != nil {
		return err
	}
	metadata := maps.Clone(r.Inputs)
	metadata[versionKey], metadata[ArchitectureKey] = version(), r.recipe.Architecture
	metadata[recipeKey], metadata[stepsKey] = r.Recipe, strconv.Itoa(step)
	chosen := *r.params
	chosen.Data = weights
	return atomicfile.Write(r.options.Output, func(w io.Writer) error { return nn.WriteWeights(w, &chosen, metadata) })
}

// version returns Etio's own, also when it is part of another program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if module.Path == "github.com/etio/etio" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
