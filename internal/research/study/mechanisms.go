package study

import (
	"context"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/research/shard"
)

const (
	maxModelVariables = 1000
	maxContextRows    = 100_000
)

// mechanismsFile is an experiment that scores fitted models against simulated ones: every prior at
// every size, in every setting.
type mechanismsFile struct {
	header    `yaml:",inline"`
	fitters   `yaml:",inline"`
	Priors    []yaml.Node `yaml:"priors"`
	Variables []int       `yaml:"variables"`
	Settings  []setting   `yaml:"settings"`
}

// setting is what a model is fitted to.
type setting struct {
	Rows     int  `yaml:"rows"`
	Discover bool `yaml:"discover"`
}

func (s setting) graph() string {
	if s.Discover {
		return "discovered"
	}
	return "true"
}

func (s setting) String() string { return fmt.Sprintf("%d rows, %s graph", s.Rows, s.graph()) }

// protocol is how much is asked of each cell.
type protocol struct {
	models, heldOut, interventions, interventionRows int
}

func protocolAt(size string, variables int) protocol {
	switch {
	case size == "quick":
		return protocol{models: 2, heldOut: 40, interventions: 2, interventionRows: 20}
	case size == "paper":
		return protocol{models: 48, heldOut: 400, interventions: variables, interventionRows: 100}
	case variables <= 20:
		return protocol{models: 48, heldOut: 128, interventions: 8, interventionRows: 16}
	}
	return protocol{models: 12, heldOut: 128, interventions: 8, interventionRows: 16}
}

func planMechanisms(p *plan, file experiment) (*figure, error) {
	var spec mechanismsFile
	if err := strictyaml.Decode(file.root, &spec); err != nil {
		return nil, err
	}
	if err := spec.check(file); err != nil {
		return nil, err
	}
	priors, err := loadAdditivePriors(file, spec.Priors, slices.Min(spec.Variables))
	if err != nil {
		return nil, err
	}

	result := &figure{measure: "RMSE"}
	for _, s := range spec.Settings {
		for _, variables := range spec.Variables {
			var cells []*mechanismCell
			for _, prior := range priors {
				cell := &mechanismCell{prior, variables, s, spec.fitters, protocolAt(p.scale.Size, variables), p.options.Seed}
				name := fmt.Sprintf("%s-%d-%d-%s", prior.name, variables, s.Rows, s.graph())
				cells = append(cells, share(p, shard.FileName(name, fmt.Sprintln(prior.identity, spec.identity(), cell.seed)), cell))
			}
			result.panels = append(result.panels, mechanismPanels(cells, fmt.Sprintf("%d variables, %s", variables, s))...)
		}
	}
	return result, nil
}

func (spec *mechanismsFile) check(file experiment) error {
	switch {
	case len(spec.Priors) == 0:
		return strictyaml.Errorf(strictyaml.Find(file.root, "priors"), "priors must list at least one prior")
	case len(spec.Variables) == 0 || slices.Min(spec.Variables) < 2 || slices.Max(spec.Variables) > maxModelVariables:
		return strictyaml.Errorf(strictyaml.Find(file.root, "variables"), "variables must list sizes from 2 to %d", maxModelVariables)
	case len(spec.Settings) == 0 || slices.ContainsFunc(spec.Settings, func(s setting) bool { return s.Rows < minRows || s.Rows > maxContextRows }):
		return strictyaml.Errorf(strictyaml.Find(file.root, "settings"), "settings must list entries such as {rows: 400}, with rows from %d to %d", minRows, maxContextRows)
	}
	return spec.resolve(file)
}

// mechanismPanels gives a panel for each task, with the cells along its axis.
func mechanismPanels(cells []*mechanismCell, title string) []panel {
	var panels []panel
	for _, task := range tasks() {
		p := panel{title: task + ", " + title}
		for _, cell := range cells {
			series := cell.Mechanisms
			if task == counterfactualTask {
				series = append(slices.Clip(series), unchangedSeries)
			}
			if _, ok := cell.published(task); ok {
				series = append(slices.Clip(series), publishedSeries)
			}
			for _, name := range series {
				p.bars = append(p.bars, bar{test: cell.prior.name, series: name, work: cell, key: scoreKey(name, task)})
			}
		}
		panels = append(panels, p)
	}
	if slices.Contains(cells[0].Mechanisms, "auto") {
		p := panel{title: networkWeight + ", " + title, measure: "weight"}
		for _, cell := range cells {
			p.bars = append(p.bars, bar{test: cell.prior.name, series: "auto", work: cell, key: scoreKey("auto", networkWeight)})
		}
		panels = append(panels, p)
	}
	return panels
}

// mechanismCell scores every way of fitting on the same simulated models.
type mechanismCell struct {
	prior     namedPrior
	variables int
	setting   setting
	fitters
	protocol protocol
	seed     uint64
}

func (c *mechanismCell) label() string {
	return fmt.Sprintf("%s, %d variables, %s", c.prior.name, c.variables, c.setting)
}

func (c *mechanismCell) key() string { return fmt.Sprint(c.protocol) }

func (c *mechanismCell) published(task string) (score, bool) {
	return publishedScore(c.prior.name, c.variables, c.setting, task)
}

func (c *mechanismCell) run(ctx context.Context, _ func(string)) (map[string]score, error) {
	scores, err := repeat(ctx, c.protocol.models, func(index int) (map[string]float64, error) {
		// The seed leaves out the setting, so that all settings meet the same models.
		seed := seedOf(fmt.Sprintln(c.prior.identity, c.variables, c.seed), index)
		simulated, err := c.prior.draw(index, seed, c.variables, c.setting.Rows+c.protocol.heldOut)
		if err != nil {
			return nil, err
		}
		exam, err := newExam(simulated, c.setting.Rows, c.protocol, seed)
		if err != nil {
			return nil, err
		}
		return exam.sit(ctx, c.fitters, c.setting.Discover)
	})
	if err != nil {
		return nil, err
	}
	for _, task := range tasks() {
		if published, ok := c.published(task); ok {
			scores[scoreKey(publishedSeries, task)] = published
		}
	}
	return scores, nil
}
