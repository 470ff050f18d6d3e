package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

const (
	noiseTask          = "noise"
	generationTask     = "generation"
	interventionTask   = "intervention"
	counterfactualTask = "counterfactual"
	networkWeight      = "network weight"
)

func tasks() []string {
	return []string{noiseTask, generationTask, interventionTask, counterfactualTask}
}

// exam is a context to fit, and questions on held-out rows with the true model's answers.
type exam struct {
	context *table.Table
	truth   *graph.Graph
	// rows and noise are held out. Errors count in deviations, which are those of all rows.
	rows, noise   *table.Table
	deviations    []float64
	interventions []interventionQuestion
}

// interventionQuestion asks what some rows become under an intervention.
type interventionQuestion struct {
	do          []etio.Intervention
	rows, noise *table.Table
	answer      *table.Table
}

func newExam(c *sim.Case, known int, size protocol, seed uint64) (*exam, error) {
	names, values, total := c.Table.Names(), valuesOf(c.Table), c.Table.Rows()
	e := &exam{
		context: tableOf(names, values, 0, known), truth: c.Truth,
		rows: tableOf(names, values, known, total), noise: tableOf(names, c.Noise, known, total),
		deviations: deviationsOf(values),
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	for range size.interventions {
		variable, from := rng.IntN(len(names)), known+rng.IntN(total-known-size.interventionRows+1)
		sorted := slices.Sorted(slices.Values(values[variable]))
		low, high := stat.Quantile(0.1, stat.Empirical, sorted, nil), stat.Quantile(0.9, stat.Empirical, sorted, nil)
		value := low + (high-low)*rng.Float64()
		question := interventionQuestion{
			do:    []etio.Intervention{{Column: names[variable], Value: etio.Value{Number: value}}},
			rows:  tableOf(names, values, from, from+size.interventionRows),
			noise: tableOf(names, c.Noise, from, from+size.interventionRows),
		}
		answer, err := c.Run(valuesOf(question.noise), map[int]float64{variable: value})
		if err != nil {
			return nil, err
		}
		question.answer = tableOf(names, answer, 0, size.interventionRows)
		e.interventions = append(e.interventions, question)
	}
	return e, nil
}

// sit fits the context in each way, with one graph for all, and returns the marks by scoreKey.
func (e *exam) sit(ctx context.Context, ways fitters, discover bool) (map[string]float64, error) {
	g := e.truth
	if discover {
		found, err := etio.Discover(ctx, e.context, etio.DiscoverOptions{})
		if err != nil {
			return nil, err
		}
		g = found.Graph
	}
	marks := map[string]float64{scoreKey(unchangedSeries, counterfactualTask): e.markUnchanged()}
	for _, name := range ways.Mechanisms {
		model, err := ways.fit(ctx, name, e.context, g)
		if err != nil {
			return nil, err
		}
		own, err := e.mark(ctx, model)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for task, mark := range own {
			marks[scoreKey(name, task)] = mark
		}
	}
	return marks, nil
}

// unchangedSeries is the counterfactual answer that needs no model: nothing changes but the column that is set.
const unchangedSeries = "nothing changes"

func (e *exam) markUnchanged() (mark float64) {
	for _, question := range e.interventions {
		rows := &table.Table{Columns: slices.Clone(question.rows.Columns)}
		set := slices.Index(rows.Names(), question.do[0].Column)
		rows.Columns[set] = question.answer.Columns[set]
		mark += e.rmse(rows, question.answer) / float64(len(e.interventions))
	}
	return mark
}

func (e *exam) mark(ctx context.Context, model *etio.Model) (map[string]float64, error) {
	noise, errNoise := model.Noise(ctx, etio.NoiseOptions{Rows: e.rows})
	generated, errGenerated := model.Sample(ctx, etio.SampleOptions{Noise: e.noise})
	summary, errSummary := model.Summary(ctx)
	if err := errors.Join(errNoise, errGenerated, errSummary); err != nil {
		return nil, err
	}
	marks := map[string]float64{
		noiseTask:      e.rmse(noise, e.noise),
		generationTask: e.rmse(generated, e.rows),
		networkWeight:  meanNetworkWeight(summary),
	}
	for _, question := range e.interventions {
		intervened, errIntervened := model.Sample(ctx, etio.SampleOptions{Noise: question.noise, Do: question.do})
		imagined, errImagined := model.Counterfactual(ctx, etio.CounterfactualOptions{Rows: question.rows, Do: question.do})
		if err := errors.Join(errIntervened, errImagined); err != nil {
			return nil, err
		}
		marks[interventionTask] += e.rmse(intervened, question.answer) / float64(len(e.interventions))
		marks[counterfactualTask] += e.rmse(imagined, question.answer) / float64(len(e.interventions))
	}
	return marks, nil
}

// rmse is the paper's error: the root mean square over all columns of a row, then the mean over rows.
func (e *exam) rmse(got, want *table.Table) float64 {
	total := 0.0
	for row := range want.Rows() {
		squares := 0.0
		for i, deviation := range e.deviations {
			difference := (got.Columns[i].Values[row] - want.Columns[i].Values[row]) / deviation
			squares += difference * difference
		}
		total += math.Sqrt(squares / float64(len(e.deviations)))
	}
	return total / float64(want.Rows())
}

// meanNetworkWeight averages over the variables that have parents.
func meanNetworkWeight(summary *etio.Summary) float64 {
	total, count := 0.0, 0.0
	for _, node := range summary.Nodes {
		if len(node.Parents) > 0 {
			total, count = total+node.NetworkWeight, count+1
		}
	}
	return total / max(1, count)
}

// tableOf returns rows from to to−1 of the values as continuous columns.
func tableOf(names []string, values [][]float64, from, to int) *table.Table {
	t := &table.Table{Columns: make([]table.Column, len(names))}
	for i, name := range names {
		t.Columns[i] = table.Column{Name: name, Kind: table.Continuous, Values: values[i][from:to:to]}
	}
	return t
}

func valuesOf(t *table.Table) [][]float64 {
	values := make([][]float64, len(t.Columns))
	for i, column := range t.Columns {
		values[i] = column.Values
	}
	return values
}

// deviationsOf gives 1 for a constant column.
func deviationsOf(values [][]float64) []float64 {
	deviations := make([]float64, len(values))
	for i, column := range values {
		if deviations[i] = stat.PopStdDev(column, nil); !(deviations[i] > 0) {
			deviations[i] = 1
		}
	}
	return deviations
}
