package web

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/table"
)

// bench is an open table, with the latest of each thing that is slow to make from it.
type bench struct {
	id       string
	file     file
	start    Work
	client   *api.Client
	discover etio.DiscoverOptions
	version  string

	tables latest[table.Table]
	graphs latest[found]
	models latest[etio.Model]
}

// found is a discovery, and its graph with the user's latent causes.
type found struct {
	*api.Discovery
	whole *graph.Graph
}

// source returns the work as a request on the table in memory. It lacks the latent causes.
func (b *bench) source(ctx context.Context, work Work) (api.ModelSource, error) {
	reading, err := work.Reading.options()
	if err != nil {
		return api.ModelSource{}, err
	}
	t, err := b.tables.get([]any{work.Reading}, func() (*table.Table, error) { return b.file.read(ctx, reading) })
	if err != nil {
		return api.ModelSource{}, err
	}
	if len(t.Columns) > pages.MaxColumns {
		return api.ModelSource{}, fmt.Errorf("the workbench shows up to %d columns, and the table has %d; start it with `columns` or `exclude`", pages.MaxColumns, len(t.Columns))
	}
	return api.ModelSource{
		Source:   api.Source{Path: b.file.path, Reading: reading, Table: t, Knowledge: work.Knowledge},
		Discover: work.Discovery.apply(b.discover),
	}, nil
}

func graphInputs(work Work) []any {
	return []any{work.Reading, work.Discovery, work.Knowledge, work.Latent}
}

func (b *bench) find(ctx context.Context, work Work, source api.ModelSource) (*found, error) {
	return b.graphs.get(graphInputs(work), func() (*found, error) {
		discovery, err := b.client.Discover(ctx, api.DiscoverRequest{Source: source.Source, Options: source.Discover})
		if err != nil {
			return nil, err
		}
		whole, err := withLatent(discovery.Found.Graph, source.Table, work.Latent)
		return &found{discovery, whole}, err
	})
}

// withLatent returns the graph as the command line would read it from the exported file.
func withLatent(g *graph.Graph, t *table.Table, stated []graph.DocumentLatent) (*graph.Graph, error) {
	if len(stated) == 0 {
		return g, nil
	}
	whole := *g
	taken := t.Names()
	for _, cause := range stated {
		if cause.Name == "" || slices.Contains(taken, cause.Name) {
			return nil, fmt.Errorf("a hidden cause needs a name of its own, and %q is not one", cause.Name)
		}
		taken = append(taken, cause.Name)
		latent := graph.Latent{Name: cause.Name}
		for _, name := range cause.Effects {
			index, err := t.Index(name)
			if err != nil {
				return nil, fmt.Errorf("the hidden cause %q: %w", cause.Name, err)
			}
			latent.Effects = append(latent.Effects, index)
		}
		whole.Latent = append(whole.Latent, latent)
	}
	var exported bytes.Buffer
	if err := whole.Write(&exported, graph.JSON); err != nil {
		return nil, err
	}
	return graph.Read(&exported, graph.JSON)
}

// fitted returns the work's source with its model. Latent causes can reach a model only in a supplied graph.
func (b *bench) fitted(ctx context.Context, work Work) (api.ModelSource, error) {
	source, err := b.source(ctx, work)
	if err != nil {
		return source, err
	}
	source.Model, err = b.models.get(graphInputs(work), func() (*etio.Model, error) {
		request := source
		if len(work.Latent) > 0 {
			found, err := b.find(ctx, work, source)
			if err != nil {
				return nil, err
			}
			request.Graph = found.whole
		}
		return b.client.Model(ctx, request)
	})
	return source, err
}
