package study

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/learn/train"
	"github.com/etio/etio/sim"
)

// discoveryFile is an experiment that scores ways of finding graphs: in each panel, every series
// on every test.
type discoveryFile struct {
	header `yaml:",inline"`
	// Columns is the most that a table may have.
	Columns int `yaml:"columns"`
	Panels  []struct {
		Title  string       `yaml:"title"`
		Series []seriesSpec `yaml:"series"`
		Tests  []testSpec   `yaml:"tests"`
	} `yaml:"panels"`
}

// seriesSpec is a network to train, or a method that needs no training.
type seriesSpec struct {
	Name string `yaml:"name"`
	// Train is a prior, or sameAsTest.
	Train    yaml.Node `yaml:"train"`
	Datasets int       `yaml:"datasets"`
	Network  yaml.Node `yaml:"network"`
	Method   string    `yaml:"method"`
}

// sameAsTest trains a network for each test, on that test's own prior.
const sameAsTest = "same"

// testSpec is a prior, or a folder of cases within the folder of real tables.
type testSpec struct {
	Name  string    `yaml:"name"`
	Prior yaml.Node `yaml:"prior"`
	Pairs string    `yaml:"pairs"`
}

// test and series are their specs, checked and loaded.
type (
	test struct {
		name  string
		prior *sim.Prior // nil for real tables
		set   testSet
	}
	series struct {
		seriesSpec
		prior *sim.Prior // nil for a method, and for sameAsTest
	}
)

func planDiscovery(p *plan, file experiment) (*figure, error) {
	spec := discoveryFile{Columns: 2}
	if err := strictyaml.Decode(file.root, &spec); err != nil {
		return nil, err
	}
	panelNodes := strictyaml.Find(file.root, "panels")
	if len(spec.Panels) == 0 {
		return nil, strictyaml.Errorf(panelNodes, "an experiment needs panels, each with series and tests")
	}
	if spec.Columns < 2 || spec.Columns > maxColumns {
		return nil, strictyaml.Errorf(strictyaml.Find(file.root, "columns"), "columns must be from 2 to %d", maxColumns)
	}
	reader := discoveryReader{p, file.folder, spec.Columns}
	tests, allSeries := make([][]test, len(spec.Panels)), make([][]series, len(spec.Panels))
	for i, panel := range spec.Panels {
		var err error
		if tests[i], err = readList(panelNodes.Content[i], "tests", panel.Tests, func(spec testSpec, node *yaml.Node) (test, string, error) {
			t, err := reader.test(spec, node)
			return t, t.name, err
		}); err != nil {
			return nil, err
		}
		if allSeries[i], err = readList(panelNodes.Content[i], "series", panel.Series, func(spec seriesSpec, node *yaml.Node) (series, string, error) {
			s, err := reader.series(spec, node, tests[i])
			return s, s.Name, err
		}); err != nil {
			return nil, err
		}
	}

	result := &figure{measure: "SHD"}
	if spec.Columns == 2 {
		result.chance = 0.5
	}
	for i, spec := range spec.Panels {
		panel := panel{title: spec.Title}
		for _, t := range tests[i] {
			for _, s := range allSeries[i] {
				bar, err := reader.bar(s, t)
				if err != nil {
					return nil, err
				}
				panel.bars = append(panel.bars, bar)
			}
		}
		result.panels = append(result.panels, panel)
	}
	return result, nil
}

// readList reads the items under a panel's key, which must be there and have distinct names.
func readList[Spec, Item any](panel *yaml.Node, key string, specs []Spec, read func(Spec, *yaml.Node) (Item, string, error)) ([]Item, error) {
	list := strictyaml.Find(panel, key)
	if len(specs) == 0 {
		return nil, strictyaml.Errorf(list, "the panel has no %s", key)
	}
	items, names := make([]Item, len(specs)), make([]string, len(specs))
	for i, spec := range specs {
		var err error
		switch items[i], names[i], err = read(spec, list.Content[i]); {
		case err != nil:
			return nil, err
		case names[i] == "":
			return nil, strictyaml.Errorf(list.Content[i], "this needs a name")
		case slices.Contains(names[:i], names[i]):
			return nil, strictyaml.Errorf(list.Content[i], "two of the panel's %s are named %q", key, names[i])
		}
	}
	return items, nil
}

// discoveryReader loads the parts of one file.
type discoveryReader struct {
	*plan
	folder  string
	columns int
}

// prior loads a prior and draws a few small tables, so that one that cannot serve fails now.
func (p discoveryReader) prior(node *yaml.Node) (*sim.Prior, error) {
	const trials = 8
	prior, err := train.LoadPrior(node, p.folder)
	if err != nil {
		return nil, err
	}
	for seed := range uint64(trials) {
		c, err := prior.Draw(seed, sim.Size{Rows: minRows})
		if err != nil {
			return nil, strictyaml.Errorf(node, "%w", err)
		}
		if found := len(c.Table.Columns); found > p.columns {
			return nil, strictyaml.Errorf(node, "this prior gives a table of %d columns, and the experiment's key columns allows %d", found, p.columns)
		}
	}
	return prior, nil
}

func (p discoveryReader) test(spec testSpec, node *yaml.Node) (t test, err error) {
	t.name = cmp.Or(spec.Name, spec.Prior.Value, spec.Pairs)
	switch {
	case spec.Prior.IsZero() == (spec.Pairs == ""):
		return t, strictyaml.Errorf(node, "a test has either prior or pairs")
	case spec.Pairs == "":
		if t.prior, err = p.prior(&spec.Prior); err != nil {
			return t, err
		}
		t.set, err = simulatedTests(t.prior, p.scale.Rows, p.options.Seed)
	case p.options.Data == "":
		err = errNoData
	default:
		t.set, err = realPairs(filepath.Join(p.options.Data, spec.Pairs), p.scale.Rows, p.options.Seed)
	}
	if err != nil {
		return t, strictyaml.Errorf(node, "%w", err)
	}
	return t, nil
}

func (p discoveryReader) series(spec seriesSpec, node *yaml.Node, tests []test) (s series, err error) {
	spec.Name = cmp.Or(spec.Name, spec.Method, spec.Train.Value)
	s.seriesSpec = spec
	datasets := strictyaml.Find(node, "datasets")
	switch {
	case spec.Train.IsZero() == (spec.Method == ""):
		return s, strictyaml.Errorf(node, "a series has either train or method")
	case datasets != node && (spec.Method != "" || spec.Datasets < 1 || spec.Datasets > maxTables):
		return s, strictyaml.Errorf(datasets, "datasets goes with train, and is from 1 to %d", maxTables)
	case spec.Method != "" && !spec.Network.IsZero():
		return s, strictyaml.Errorf(&spec.Network, "network goes with train")
	case spec.Method != "" && !slices.Contains(etio.MethodNames(), spec.Method):
		return s, strictyaml.Errorf(strictyaml.Find(node, "method"), "%w", suggest.Unknown("method", spec.Method, etio.MethodNames()))
	case spec.Train.Value == sameAsTest && slices.ContainsFunc(tests, func(t test) bool { return t.prior == nil }):
		return s, strictyaml.Errorf(&spec.Train, "train: same needs a prior in every test; real pairs are never trained on")
	case spec.Method == "" && spec.Train.Value != sameAsTest:
		s.prior, err = p.prior(&spec.Train)
	}
	return s, err
}

func (p discoveryReader) bar(s series, t test) (bar, error) {
	result := bar{test: t.name, series: s.Name, key: t.set.key}
	if s.Method != "" {
		result.work = p.addMethod(s.Method, t)
		return result, nil
	}
	prior, label := s.prior, s.Name
	if prior == nil {
		prior, label = t.prior, t.name
	}
	trained, err := p.addNetwork(prior, s.seriesSpec, p.columns, label)
	if err != nil {
		return bar{}, err
	}
	trained.tests[t.set.key] = t.set
	result.work, result.network = trained, trained.file
	return result, nil
}
