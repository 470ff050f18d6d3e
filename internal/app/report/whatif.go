package report

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/call"
	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/internal/worth"
)

// Each further orientation of the undecided edges costs a model of its own.
const orientationDraws, mostOrientations = 24, 3

// whatIf is an outcome's response to setting a cause. A categorical outcome has one for each of its levels.
type whatIf struct {
	Cause   int `json:"cause"`
	Outcome int `json:"outcome"`
	curve
	Contrasts []contrast `json:"contrasts"`
	// Cautions index those of the page.
	Cautions []int `json:"cautions"`
}

type contrast struct {
	From etio.Value `json:"from"`
	To   etio.Value `json:"to"`
	etio.Interval
}

// addWhatIfs adds a curve for every pair with a path. So as not to favour the placeholder directions of
// undecided edges, it goes on to the pairs that other directions would join.
func (p *Page) addWhatIfs(ctx context.Context) (err error) {
	request := api.EffectRequest{ModelSource: p.Source}
	if worth.Clusters(p.Model.Table().Design) == nil && !p.Data.IsSeries {
		request.Options.Estimator = "model"
	}
	p.Data.Command, p.Data.WhatIfs, p.Data.Cautions = call.Effect(request).Shell(), []whatIf{}, []string{}
	if p.Data.IsSeries {
		return nil // an effect in a series is no single curve
	}
	p.Data.Path, err = pathProbabilities(p.Model, p.seed())
	if err != nil {
		return err
	}
	covered := map[pair]bool{}
	if err := p.cover(ctx, p.Model, paths(p.Model.Graph()), covered); err != nil {
		return err
	}
	if err := p.coverOrientations(ctx, covered); err != nil {
		return err
	}
	return p.coverUndecided(ctx, covered)
}

func uncovered(pairs []pair, covered map[pair]bool) []pair {
	return slices.DeleteFunc(pairs, func(ends pair) bool { return covered[ends] })
}

// coverOrientations takes, of the DAGs that make no new collider, the few that join most further pairs.
func (p *Page) coverOrientations(ctx context.Context, covered map[pair]bool) error {
	var orientations []*graph.Graph
	for i := range uint64(orientationDraws) {
		dag, err := p.Model.Graph().Orient(p.seed()*orientationDraws+i, nil) // knowledge has decided all that it can
		if err != nil {
			return err
		}
		orientations = append(orientations, dag)
	}
	for range mostOrientations {
		next := slices.MaxFunc(orientations, func(a, b *graph.Graph) int {
			return len(uncovered(paths(a), covered)) - len(uncovered(paths(b), covered))
		})
		if err := p.coverUnder(ctx, next, uncovered(paths(next), covered), covered); err != nil {
			return err
		}
	}
	return nil
}

// coverUndecided gives each undecided edge a curve either way, unless the decided ones rule that out.
func (p *Page) coverUndecided(ctx context.Context, covered map[pair]bool) error {
	var wanted []pair
	for _, edge := range p.Model.Graph().Edges {
		if !edge.Decided {
			wanted = append(wanted, pair{edge.To, edge.From})
		}
	}
	for {
		wanted = uncovered(wanted, covered)
		dag := turned(p.Model.Graph(), wanted)
		gained := slices.DeleteFunc(paths(dag), func(ends pair) bool { return !slices.Contains(wanted, ends) })
		if len(gained) == 0 {
			return nil
		}
		if err := p.coverUnder(ctx, dag, gained, covered); err != nil {
			return err
		}
	}
}

func (p *Page) coverUnder(ctx context.Context, dag *graph.Graph, pairs []pair, covered map[pair]bool) error {
	if len(pairs) == 0 {
		return nil
	}
	fitted, _ := p.Model.Settings()
	options := p.Source.FitOptions()
	options.Graph, options.Mechanisms, options.Discover.Knowledge = dag, fitted.Mechanisms, p.Model.Knowledge()
	model, err := etio.Fit(ctx, p.Model.Table(), options)
	if err != nil {
		return err
	}
	return p.cover(ctx, model, pairs, covered)
}

// cover adds a model's curves for the given pairs, which are in order of their causes.
func (p *Page) cover(ctx context.Context, model *etio.Model, pairs []pair, covered map[pair]bool) error {
	causes := slices.CompactFunc(slices.Clone(pairs), func(a, b pair) bool { return a[0] == b[0] })
	found := make([][]etio.Curve, len(causes))
	var done atomic.Int64
	err := parallel.For(ctx, len(causes), func(i int) (err error) {
		found[i], err = model.Curves(ctx, p.Data.Columns[causes[i][0]].Name)
		p.Progress("what-if curves", int(done.Add(1)), len(causes))
		return err
	})
	if err != nil {
		return err
	}
	names := model.Graph().Variables
	for _, source := range slices.Concat(found...) {
		ends := pair{slices.Index(names, source.Cause), slices.Index(names, source.Outcome)}
		if slices.Contains(pairs, ends) {
			p.addWhatIf(ends, source)
		}
	}
	for _, ends := range pairs {
		covered[ends] = true
	}
	return nil
}

func (p *Page) addWhatIf(ends pair, source etio.Curve) {
	cautions := []int{}
	for _, warning := range source.Warnings {
		message := setting.AsFlags(warning.Message)
		if !slices.Contains(p.Data.Cautions, message) {
			p.Data.Cautions = append(p.Data.Cautions, message)
		}
		cautions = append(cautions, slices.Index(p.Data.Cautions, message))
	}
	for _, level := range append([]etio.Curve{source}, source.OtherLevels...) {
		added := whatIf{Cause: ends[0], Outcome: ends[1], curve: newCurve(level, &p.Data.Columns[ends[0]], &p.Data.Columns[ends[1]]), Cautions: cautions}
		for _, c := range level.Contrasts {
			added.Contrasts = append(added.Contrasts, contrast{c.From, c.To, c.Interval})
		}
		p.Data.WhatIfs = append(p.Data.WhatIfs, added)
	}
}
