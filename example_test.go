package etio_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// garden has 1,000 rows of growth = 2·sun + 3·water + noise.
func garden() *table.Table {
	data := gaussianTable(1, 3, func(x []float64) { x[2] += 2*x[0] + 3*x[1] })
	for i, name := range []string{"sun", "water", "growth"} {
		data.Columns[i].Name = name
	}
	return data
}

func gardenModel() *etio.Model {
	g := succeeded(graph.Read(strings.NewReader("digraph { sun -> growth; water -> growth }"), graph.DOT))
	return succeeded(etio.Fit(context.Background(), garden(), etio.FitOptions{Graph: g}))
}

func ExampleDiscover() {
	g := succeeded(etio.Discover(context.Background(), garden(), etio.DiscoverOptions{})).Graph
	for _, edge := range g.Edges {
		fmt.Println(g.Variables[edge.From], "->", g.Variables[edge.To], "decided:", edge.Decided)
	}
	// Unordered output:
	// sun -> growth decided: true
	// water -> growth decided: true
}

func ExampleFit() {
	ctx := context.Background()
	model := succeeded(etio.Fit(ctx, garden(), etio.FitOptions{})) // with no graph, it discovers one
	growth := succeeded(model.Summary(ctx)).Nodes[2]
	fmt.Printf("%s follows %v, with noise %.1f\n", growth.Name, growth.Parents, growth.Noise)
	// Output: growth follows [sun water], with noise 1.0
}

func ExampleCheck() {
	wrong := succeeded(graph.Read(strings.NewReader("digraph { sun -> growth -> water }"), graph.DOT))
	result := succeeded(etio.Check(context.Background(), garden(), wrong, etio.CheckOptions{}))
	fmt.Println(result.Verdict, result.Findings[0].Variables, "given", result.Findings[0].Given)
	// Output: contradicted [sun water] given [growth]
}

func ExampleModel_Sample() {
	rows := succeeded(gardenModel().Sample(context.Background(), etio.SampleOptions{
		Rows: 10_000, Do: []etio.Intervention{{Column: "water", Value: etio.Value{Number: 1}}},
	}))
	fmt.Printf("mean growth %.0f\n", stat.Mean(rows.Columns[2].Values, nil))
	// Output: mean growth 3
}

func ExampleModel_Counterfactual() {
	model := gardenModel()
	sunnier := succeeded(model.Counterfactual(context.Background(), etio.CounterfactualOptions{
		Do: []etio.Intervention{succeeded(model.ParseIntervention("sun+=1"))},
	}))
	fmt.Printf("the first plant would have grown %.0f more\n", sunnier.Columns[2].Values[0]-model.Table().Columns[2].Values[0])
	// Output: the first plant would have grown 2 more
}

func ExampleModel_Effect() {
	effect := succeeded(gardenModel().Effect(context.Background(), etio.EffectOptions{
		Cause: "water", Outcome: etio.Outcome{Column: "growth"}, From: &etio.Value{Number: 0}, To: &etio.Value{Number: 1},
	}))
	contrast := effect.Contrasts[0]
	fmt.Printf("about %.0f; the interval holds 3: %t\n", contrast.Estimate, contrast.Low < 3 && 3 < contrast.High)
	// Output: about 3; the interval holds 3: true
}

func ExampleModel_Explain() {
	parched := succeeded(table.New([]string{"sun", "water", "growth"}, [][]float64{{0.1}, {-3}, {-8.9}}))
	explanation := succeeded(gardenModel().Explain(context.Background(), etio.ExplainOptions{Outcome: etio.Outcome{Column: "growth"}, Rows: parched}))
	fmt.Println(explanation.Rows[0].Causes[0].Variable)
	// Output: water
}

func ExampleLoad() {
	var file bytes.Buffer
	if err := gardenModel().Save(context.Background(), &file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(succeeded(etio.Load(&file)).Graph().Variables)
	// Output: [sun water growth]
}

func ExampleTrain() {
	folder := succeeded(os.MkdirTemp("", "etio"))
	defer os.RemoveAll(folder)
	status := succeeded(etio.Train(context.Background(), "testdata/tiny-recipe.yaml", etio.TrainOptions{
		Output: filepath.Join(folder, "mine.safetensors"), Steps: 5,
	}))
	fmt.Println(status.Step, "of", status.Steps, "steps")
	// Output: 5 of 5 steps
}
