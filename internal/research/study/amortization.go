package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/research/shard"
	"github.com/etio/etio/sim"
)

const (
	amortizedSeries = "trained in two stages"
	scratchSeries   = "fitted from scratch"
	meanSeries      = "parents ignored"
	shippedSeries   = "auto"
)

// amortizationFile is an experiment that trains the published Cond-FiP, and compares it with its own
// decoder fitted to each table.
type amortizationFile struct {
	header    `yaml:",inline"`
	Encoder   yaml.Node   `yaml:"encoder"`
	Decoder   yaml.Node   `yaml:"decoder"`
	Priors    []yaml.Node `yaml:"priors"`
	Variables int         `yaml:"variables"`
	Rows      []int       `yaml:"rows"`
}

func planAmortization(p *plan, file experiment) (*figure, error) {
	var spec amortizationFile
	if err := strictyaml.Decode(file.root, &spec); err != nil {
		return nil, err
	}
	if spec.Variables < 2 || spec.Variables > maxColumns {
		return nil, strictyaml.Errorf(strictyaml.Find(file.root, "variables"), "variables must be from 2 to %d", maxColumns)
	}
	if len(spec.Rows) == 0 || slices.Min(spec.Rows) < minRows || slices.Max(spec.Rows) > maxRealismRows {
		return nil, strictyaml.Errorf(strictyaml.Find(file.root, "rows"), "rows must list sizes from %d to %d", minRows, maxRealismRows)
	}
	run := &amortizationRun{
		variables: spec.Variables, rows: spec.Rows, protocol: protocolAt(p.scale.Size, spec.Variables),
		folder: filepath.Join(p.options.Output, "networks"), seed: p.options.Seed,
	}
	var err error
	if run.priors, err = loadAdditivePriors(file, spec.Priors, spec.Variables); err != nil {
		return nil, err
	}
	for _, key := range []string{"encoder", "decoder"} {
		if err := run.addStage(p, strictyaml.Find(file.root, key), key); err != nil {
			return nil, err
		}
	}
	run = share(p, shard.FileName("amortization", fmt.Sprintln(run.names, run.priorIdentities(), spec.Variables, spec.Rows, run.seed)), run)

	result := &figure{measure: "RMSE"}
	for _, rows := range spec.Rows {
		bars := panel{title: fmt.Sprintf("noise, %d variables, %d rows", spec.Variables, rows)}
		for _, prior := range run.priors {
			for _, series := range []string{amortizedSeries, scratchSeries, meanSeries, shippedSeries} {
				bars.bars = append(bars.bars, bar{test: prior.name, series: series, work: run, key: amortizationKey(series, prior, rows)})
			}
		}
		result.panels = append(result.panels, bars)
	}
	return result, nil
}

func amortizationKey(series string, prior namedPrior, rows int) string {
	return scoreKey(series, fmt.Sprint(prior.name, "/", rows))
}

// amortizationRun trains the stages in turn, each from the weights of the one before, and then scores them.
type amortizationRun struct {
	stages    []*train.Recipe
	names     []string
	folder    string
	priors    []namedPrior
	variables int
	rows      []int
	protocol  protocol
	seed      uint64
}

func (r *amortizationRun) addStage(p *plan, node *yaml.Node, origin string) error {
	const quickShare = 200
	recipe, err := train.DecodeRecipe(node, origin)
	if err != nil {
		return err
	}
	if recipe.Architecture != condfip.Architecture || recipe.TimeBudget > 0 {
		return strictyaml.Errorf(node, "%s must be a recipe with the architecture condfip, and no time budget", origin)
	}
	if _, err := condfip.NewTask(recipe); err != nil {
		return err
	}
	recipe.Seed += p.options.Seed
	if p.scale.Size == "quick" {
		recipe.Steps = max(1, recipe.Steps/quickShare)
	}
	text, err := recipe.YAML()
	r.stages = append(r.stages, recipe)
	r.names = append(r.names, shard.FileName("condfip-"+origin, fmt.Sprintln(r.names, string(text))))
	return err
}

func (r *amortizationRun) priorIdentities() (identities []string) {
	for _, prior := range r.priors {
		identities = append(identities, prior.name, prior.identity)
	}
	return identities
}

func (r *amortizationRun) label() string { return "the published Cond-FiP" }

func (r *amortizationRun) key() string { return fmt.Sprint(r.protocol) }

func (r *amortizationRun) run(ctx context.Context, tell func(string)) (map[string]score, error) {
	var weights []byte
	for i, recipe := range r.stages {
		var err error
		options := train.Options{Output: filepath.Join(r.folder, r.names[i]+".safetensors"), Init: weights}
		if weights, err = trainWeights(ctx, train.TrainerOf(condfip.NewTask), recipe, options, tell); err != nil {
			return nil, err
		}
	}
	network, err := condfip.Load(weights)
	if err != nil {
		return nil, err
	}
	tell("testing")
	return repeat(ctx, r.protocol.models, func(index int) (map[string]float64, error) {
		marks := map[string]float64{}
		for _, prior := range r.priors {
			seed := seedOf(fmt.Sprintln(prior.identity, r.variables, r.seed), index)
			for _, rows := range r.rows {
				simulated, err := prior.draw(index, seed, r.variables, rows+r.protocol.heldOut)
				if err != nil {
					return nil, err
				}
				own, err := markNoise(ctx, network, simulated, rows, seed)
				if err != nil {
					return nil, err
				}
				for series, mark := range own {
					marks[amortizationKey(series, prior, rows)] = mark
				}
			}
		}
		return marks, nil
	})
}

// markNoise gives each series' error in the noise of the rows beyond those known. The network reads the whole table, as in the paper.
func markNoise(ctx context.Context, network *condfip.Network, c *sim.Case, known int, seed uint64) (map[string]float64, error) {
	e, err := newExam(c, known, protocol{}, seed)
	if err != nil {
		return nil, err
	}
	context, heldOut := valuesOf(e.context), valuesOf(e.rows)
	deviations, parents := deviationsOf(context), c.Truth.Parents()
	standardised := func(values [][]float64) (columns [][]float64) {
		for i, column := range values {
			column = slices.Clone(column)
			floats.AddConst(-stat.Mean(context[i], nil), column)
			floats.Scale(1/deviations[i], column)
			columns = append(columns, column)
		}
		return columns
	}
	mark := func(mechanisms []*condfip.Mechanism) float64 {
		values, noise := standardised(heldOut), standardised(heldOut)
		for i := range noise {
			prediction := make([]float64, e.rows.Rows())
			if mechanisms != nil {
				mechanisms[i].Predict(linalg.Pick(values, parents[i]), prediction, nil)
			}
			floats.Sub(noise[i], prediction)
			floats.Scale(deviations[i], noise[i])
		}
		return e.rmse(tableOf(e.rows.Names(), noise, 0, e.rows.Rows()), e.noise)
	}

	amortized, err := network.Mechanisms(ctx, standardised(context), parents)
	if err != nil {
		return nil, err
	}
	scratch, err := network.FromScratch(ctx, standardised(context), parents, seed)
	if err != nil {
		return nil, err
	}
	shipped, err := e.sit(ctx, fitters{Mechanisms: []string{shippedSeries}}, false)
	return map[string]float64{
		amortizedSeries: mark(amortized), scratchSeries: mark(scratch), meanSeries: mark(nil),
		shippedSeries: shipped[scoreKey(shippedSeries, noiseTask)],
	}, err
}
