package csiva

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

const modelsFolder = "../../../models"

func draw(t *testing.T, prior string, seed uint64, size sim.Size) *sim.Case {
	t.Helper()
	p, err := sim.Load(prior)
	if err != nil {
		t.Fatal(err)
	}
	c, err := p.Draw(seed, size)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func answer(t *testing.T, n *Network, data *table.Table) [][]float64 {
	t.Helper()
	p, err := n.Probabilities(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOrderAndUnitsDoNotMatter(t *testing.T) {
	n, random := opinionated(), rand.New(rand.NewPCG(1, 1))
	for _, size := range []sim.Size{{Variables: 2, Rows: 20}, {Variables: 2, Rows: 5000}, {Variables: 3, Rows: 99}, {Variables: 4, Rows: 50}} {
		original := draw(t, "nn-mixed", 1, size).Table
		rows, columns, changed := random.Perm(size.Rows), random.Perm(size.Variables), &table.Table{}
		for i, from := range columns {
			column := table.Column{Name: string(rune('a' + i))}
			for _, row := range rows {
				column.Values = append(column.Values, (original.Columns[from].Values[row]+7)*[]float64{1e-200, 1e200}[i%2])
			}
			changed.Columns = append(changed.Columns, column)
		}
		want, got := answer(t, n, original), answer(t, n, changed)
		for i, from := range columns {
			for j, to := range columns {
				if !(math.Abs(got[i][j]-want[from][to]) < 1e-4) || got[i][j]+got[j][i] > 1+1e-9 || (i == j) != (got[i][j] == 0) {
					t.Errorf("%+v: P(%d → %d) was %v and became %v", size, from, to, want[from][to], got[i][j])
				}
			}
		}
	}
}

func TestIncompleteRowsAreLeftOutAndCounted(t *testing.T) {
	n, data := opinionated(), draw(t, "pair-linear", 1, sim.Size{Rows: 50}).Table
	want := answer(t, n, data)
	data.Columns[0].Values = append(data.Columns[0].Values, math.NaN())
	data.Columns[1].Values = append(data.Columns[1].Values, 100)
	if got := answer(t, n, data); got[0][1] != want[0][1] || RowsUsed(data) != 50 {
		t.Errorf("got %v from %d rows, want %v from 50", got, RowsUsed(data), want)
	}
}

func TestUnfitTablesAreRefused(t *testing.T) {
	n := opinionated()
	pair := func(change func(data *table.Table)) *table.Table {
		data := draw(t, "pair-linear", 1, sim.Size{Rows: 20}).Table
		change(data)
		return data
	}
	for want, data := range map[string]*table.Table{
		"at most 5 columns, and the table has 6: the default method": draw(t, "linear-gauss", 1, sim.Size{Variables: 6, Rows: 20}).Table,

		"at least 2 columns": pair(func(data *table.Table) { data.Columns = data.Columns[:1] }),
		"at least 20 rows":   pair(func(data *table.Table) { data.Columns[1].Values[3] = math.NaN() }),
		"does not vary":      pair(func(data *table.Table) { clear(data.Columns[0].Values) }),
		"holds categories": pair(func(data *table.Table) {
			data.Columns[0] = table.Column{Name: "c", Kind: table.Categorical, Levels: []string{"a", "b", "c"}, Values: make([]float64, 20)}
		}),
	} {
		if _, err := n.Probabilities(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := n.Probabilities(ctx, pair(func(*table.Table) {})); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v after cancelling", err)
	}
}

func TestWeightsThatOverflowAreRefused(t *testing.T) {
	n := opinionated()
	for i := range n.params.Data {
		n.params.Data[i] *= 1e30
	}
	for _, d := range []int{2, 4} {
		_, err := n.Probabilities(t.Context(), draw(t, "linear-gauss", 1, sim.Size{Variables: d, Rows: 20}).Table)
		if err == nil || !strings.Contains(err.Error(), "no finite answer") {
			t.Errorf("%d columns: error %v", d, err)
		}
	}
}

func TestShufflingKeepsTheGraphWithItsColumns(t *testing.T) {
	c, task := draw(t, "linear-gauss", 3, sim.Size{Variables: 5, Rows: 20}), &Task{opinionated()}
	example, err := task.Prepare(c, rand.New(rand.NewPCG(1, 1)))
	columns, _ := standardColumns(c.Table)
	if err != nil || len(c.Truth.Edges) == 0 {
		t.Fatal(c.Truth.Edges, err)
	}
	position := func(column int) int { return slices.Index(example.cells[:5], float32(columns[column][0])) }
	want := make([]float32, 25)
	for _, edge := range c.Truth.Edges {
		want[5*position(edge.From)+position(edge.To)] = 1
	}
	if !slices.Equal(example.adjacency, want) {
		t.Errorf("adjacency %v, want %v", example.adjacency, want)
	}
}

func TestBadNetworkBlocksAreRefused(t *testing.T) {
	for block, want := range map[string]string{
		"{width: 30}":           "multiple of 4",
		"{width: 32, heads: 3}": "the 3 heads",
		"{heads: 0}":            "network.heads",
		"{columns: 1}":          "network.columns",
		"{auxiliary: -1}":       "network.auxiliary",
		"{layers: 2}":           "layers",
	} {
		recipe, err := train.ParseRecipe([]byte("{format: 1, architecture: csiva, prior: pair-mixed, steps: 1, network: "+block+"}"), "r.yaml")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := NewTask(recipe); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", block, err, want)
		}
	}
}

func TestEveryRecipeTrainsAndItsWeightsAnswer(t *testing.T) {
	for name, columns := range map[string]int{"csiva": 10, "csiva-paper": 2, "csiva-multi": 5} {
		text, err := os.ReadFile(filepath.Join(modelsFolder, name, "recipe.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		recipe, err := train.ParseRecipe(text, name)
		if err != nil {
			t.Fatal(err)
		}
		recipe.Steps, recipe.Batch, recipe.Rows = 1, 1, train.Range{Low: 20, High: 20}
		recipe.Pool, recipe.Validation = train.Pool{}, train.Validation{}
		output := filepath.Join(t.TempDir(), "weights")
		if _, err := train.TrainerOf(NewTask)(t.Context(), recipe, train.Options{Output: output}); err != nil {
			t.Fatal(err)
		}
		n := load(t, output)
		if p := answer(t, n, draw(t, "pair-linear", 1, sim.Size{Rows: 20}).Table); n.config.Columns != columns || !(p[0][1] > 0) {
			t.Errorf("%s takes %d columns and answers %v", name, n.config.Columns, p)
		}
	}
}

func load(t *testing.T, path string) *Network {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	n, err := Load(content)
	if err != nil {
		t.Fatal(err)
	}
	return n
}
