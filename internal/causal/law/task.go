package law

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

const heldOutRows = 40

// Task trains the network by the CRPS of held-out rows. Any numeric column given a few others is an example,
// so it needs no labels.
type Task struct {
	network              *Network
	training, validation []*table.Table
}

// Example is a context, and further rows of its table.
type Example struct {
	laws   *Laws
	values []float64
	// misfit is the mean error of the regression on those rows, in whose units the loss counts.
	misfit float64
}

// NewTask builds the network that the recipe describes.
func NewTask(recipe *train.Recipe) (*Task, error) {
	network, err := newNetwork(recipe)
	return &Task{network: network}, err
}

// Params implements train.Task.
func (task *Task) Params() *nn.Params { return task.network.params }

// Metadata implements train.Task.
func (task *Task) Metadata() map[string]string { return nil }

// Measure implements train.Task.
func (task *Task) Measure(example Example) (cost, weight float64) {
	return float64(len(example.laws.context.Values)), 1
}

// Loss implements train.Task.
func (task *Task) Loss(t *nn.Tape, example Example, random *rand.Rand) (loss float64) {
	n, laws, c := task.network, example.laws, example.laws.context
	states, rows := n.embed(t, c), random.Perm(len(example.values))
	rows = rows[:min(len(rows), n.config.Queries)]
	for _, row := range rows {
		q := c.newQuery(laws.point(row), laws.means[row])
		loss += c.loss(t, q, n.decide(t, states, q), example.values[row], 1/(example.misfit*float64(len(rows))))
	}
	return loss
}

// OpenLabelled implements train.LabelledTask. It reads the tables and their families, and no label.
func (task *Task) OpenLabelled(ctx context.Context, folder string, freeze bool) (found train.LabelledTables, err error) {
	if freeze {
		return found, errors.New("labelled.freeze leaves nothing to train in this network")
	}
	entries, err := labelled.Find(folder)
	if err != nil {
		return found, err
	}
	digest := sha256.New()
	for _, entry := range entries {
		path := entry.Files()[0]
		t, err := table.ReadFile(ctx, path, table.Options{})
		switch {
		case ctx.Err() != nil:
			return found, ctx.Err()
		case err != nil:
			found.Skipped = append(found.Skipped, err.Error())
			continue
		case entry.Validation():
			task.validation = append(task.validation, t)
		default:
			task.training = append(task.training, t)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return found, err
		}
		fmt.Fprintf(digest, "%s %x\n", entry.Family, sha256.Sum256(content))
	}
	found.Training, found.Validation, found.Digest = len(task.training), len(task.validation), fmt.Sprintf("%x", digest.Sum(nil))
	return found, nil
}

// PrepareLabelled implements train.LabelledTask.
func (task *Task) PrepareLabelled(heldOut bool, random *rand.Rand) (Example, error) {
	tables := task.training
	if heldOut {
		tables = task.validation
	}
	return task.prepare(tables[random.IntN(len(tables))], random)
}

// Prepare implements train.Task.
func (task *Task) Prepare(c *sim.Case, random *rand.Rand) (Example, error) {
	return task.prepare(c.Table, random)
}

func (task *Task) prepare(t *table.Table, random *rand.Rand) (Example, error) {
	const leastHeldOut, leastMisfit = 10, 0.01
	family := drawFamily(t, random)
	complete := slices.DeleteFunc(random.Perm(t.Rows()), func(row int) bool {
		return slices.ContainsFunc(family, func(c table.Column) bool { return math.IsNaN(c.Values[row]) })
	})
	size := min(int(FewestRows*math.Pow(float64(MostRows)/FewestRows, random.Float64())), len(complete)-leastHeldOut)
	if family == nil || size < FewestRows || !Suits(linalg.Pick(family[0].Values, complete[:size]), len(family)-1) {
		return Example{}, fmt.Errorf("%w: it has no numeric column that varies in enough complete rows", train.ErrSkip)
	}
	known, further := complete[:size], complete[size:min(len(complete), size+heldOutRows)]
	c, err := NewContext(context.Background(), parentsIn(family[1:], known), linalg.Pick(family[0].Values, known)) // it takes milliseconds
	if err != nil {
		return Example{}, err
	}
	further = slices.DeleteFunc(further, func(row int) bool {
		return c.outside(slices.Concat(columnsOf(parentsIn(family[1:], []int{row}))...)) > farthestOutside
	})
	if len(further) == 0 {
		return Example{}, fmt.Errorf("%w: its further rows all lie far from the context", train.ErrSkip)
	}
	example := Example{task.network.Given(c, columnsOf(parentsIn(family[1:], further))), c.standardised(linalg.Pick(family[0].Values, further)), leastMisfit}
	for row, mean := range c.standardised(example.laws.means) {
		example.misfit += math.Abs(example.values[row]-mean) / float64(len(further))
	}
	return example, nil
}

func parentsIn(columns []table.Column, rows []int) (parents []Parent) {
	for _, column := range columns {
		parents = append(parents, Parent{linalg.Pick(column.Values, rows), column.Kind == table.Categorical})
	}
	return parents
}

// drawFamily returns a numeric column and then some others, mostly those that go with it. It is nil if there is none.
func drawFamily(t *table.Table, random *rand.Rand) []table.Column {
	const rowsCompared, leastRelevance, oneMore = 200, 0.01, 0.6
	columns := linalg.Pick(t.Columns, random.Perm(len(t.Columns)))
	at := slices.IndexFunc(columns, func(c table.Column) bool { return c.Kind == table.Continuous || c.Kind == table.Count })
	if at < 0 || len(columns) < 2 {
		return nil
	}
	child := columns[at]
	others, compared := slices.Delete(columns, at, at+1), random.Perm(t.Rows())[:min(t.Rows(), rowsCompared)]
	weights := make([]float64, len(others))
	for k, other := range others {
		rows := slices.DeleteFunc(slices.Clone(compared), func(row int) bool { return math.IsNaN(child.Values[row] + other.Values[row]) })
		weights[k] = leastRelevance
		if len(rows) >= FewestRows {
			weights[k] += newCause(parentsIn(others[k:k+1], rows)[0], newRanking(linalg.Pick(child.Values, rows)).shares).relevance
		}
	}
	family, urn := []table.Column{child}, sampleuv.NewWeighted(weights, random)
	for len(family) == 1 || len(family) <= min(len(others), MostParents) && random.Float64() < oneMore {
		k, _ := urn.Take() // some are left
		family = append(family, others[k])
	}
	return family
}
