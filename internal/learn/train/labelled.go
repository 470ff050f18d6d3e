package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
)

// Labelled mixes real tables, of which part of the causal order is known, into the prior's.
// Without a folder it has no effect.
type Labelled struct {
	Folder string `yaml:"folder,omitempty"`
	// Share is that of the examples which are made from these tables.
	Share float64 `yaml:"share"`
	// Freeze keeps the part of the initial weights that simulation taught as it is.
	Freeze bool `yaml:"freeze"`
}

var defaultLabelled = Labelled{Share: 0.5}

// IsZero lets omitempty leave the block out.
func (l Labelled) IsZero() bool { return l == defaultLabelled }

// LabelledTask is a [Task] that can also learn from labelled tables.
type LabelledTask[E any] interface {
	// OpenLabelled reads a folder, and with freeze sets [nn.Params].Frozen. It is called once, first.
	OpenLabelled(ctx context.Context, folder string, freeze bool) (LabelledTables, error)
	// PrepareLabelled is Prepare for a table drawn from the families for training, or from those held out.
	PrepareLabelled(heldOut bool, rng *rand.Rand) (E, error)
}

// LabelledTables tells what a folder of labelled tables held.
type LabelledTables struct {
	Training, Validation int
	// Skipped says of each other table why it is of no use.
	Skipped []string
	// Digest changes with the tables and their labels.
	Digest string
}

// SetLabelled replaces the recipe's folder of labelled tables.
func (r *Recipe) SetLabelled(folder string) (err error) {
	r.Labelled.Folder, err = filepath.Abs(folder)
	return err
}

// labelledFolder returns the folder's path from the working directory.
func (r *Recipe) labelledFolder() string {
	folder := r.Labelled.Folder
	if folder == "" || filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(r.Folder, folder)
}

// mixture is the labelled part of a run's examples. The zero value is none.
type mixture[E any] struct {
	task   LabelledTask[E]
	share  float64
	tables LabelledTables
}

// storedFolder stands for the folder in a stored recipe, whose path would mean nothing elsewhere.
const storedFolder = "(not stored)"

func openLabelled[E any](ctx context.Context, task Task[E], recipe *Recipe, options Options) (mixture[E], error) {
	settings, none := recipe.Labelled, mixture[E]{}
	learner, canLearn := task.(LabelledTask[E])
	switch {
	case settings.Folder == "":
		return none, nil
	case settings.Folder == storedFolder:
		return none, recipe.fault(errors.New("its labelled tables are not stored with it; name their folder with `labelled`"))
	case !canLearn:
		return none, fmt.Errorf("%s cannot learn from labelled tables", recipe.Architecture)
	case settings.Freeze && options.Init == nil && recipe.checkpoint == nil:
		return none, recipe.fault(errors.New("labelled.freeze keeps trained weights as they are; name them with `init`"))
	}
	folder := recipe.labelledFolder()
	tables, err := learner.OpenLabelled(ctx, folder, settings.Freeze)
	switch {
	case err != nil:
		return none, err
	case tables.Training == 0 && tables.Skipped != nil:
		return none, fmt.Errorf("%s holds no table to train on; the first of %d left out: %s", folder, len(tables.Skipped), tables.Skipped[0])
	case tables.Training == 0:
		return none, fmt.Errorf("all families in %s are among the one in five that is held out; add more", folder)
	}
	return mixture[E]{learner, settings.Share, tables}, nil
}

func (m mixture[E]) report(notify func(string)) {
	if m.task == nil {
		return
	}
	for _, reason := range m.tables.Skipped {
		notify("Left out " + reason)
	}
	notify(fmt.Sprintf("Labelled tables: %d to train on, and %d of other families held out.", m.tables.Training, m.tables.Validation))
	if m.tables.Validation == 0 {
		notify("The validation loss is that of the prior's tables alone.")
	}
}

// takes decides whether an example is a labelled one. Without such tables it leaves rng untouched.
func (m mixture[E]) takes(from stream, rng *rand.Rand) bool {
	hasTables := m.task != nil && (from == trainingCases || m.tables.Validation > 0)
	return hasTables && rng.Float64() < m.share
}
