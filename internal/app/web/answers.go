package web

import (
	"context"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/internal/discover/inquire"
	"github.com/etio/etio/table"
)

// scatterPoints is how many rows a scatter plot shows.
const scatterPoints = 600

type columnsAnswer struct {
	api.Envelope
	RowCount int              `json:"row_count"`
	Columns  []pages.Column   `json:"columns"`
	SetAside []table.SetAside `json:"set_aside"`
}

func (b *bench) columns(ctx context.Context, work Work) (*columnsAnswer, error) {
	source, err := b.source(ctx, work)
	if err != nil {
		return nil, err
	}
	t := source.Table
	return &columnsAnswer{b.client.Envelope(t.Warnings), t.Rows(), pages.Columns(t, scatterPoints, 0), append([]table.SetAside{}, t.SetAside...)}, nil
}

type graphAnswer struct {
	pages.Graph
	Questions []inquire.Question `json:"questions"`
	Suggested []etio.Suggestion  `json:"suggested"`
	Warnings  []table.Warning    `json:"warnings"`
}

func (b *bench) graph(ctx context.Context, work Work) (*graphAnswer, error) {
	source, err := b.source(ctx, work)
	if err != nil {
		return nil, err
	}
	found, err := b.find(ctx, work, source)
	if err != nil {
		return nil, err
	}
	knowledge, err := source.KnowledgeOf(source.Table)
	if err != nil {
		return nil, err
	}
	constraints, err := knowledge.Resolve(found.Variables)
	if err != nil {
		return nil, err
	}
	answer := &graphAnswer{Graph: pages.Describe(found.Found.Graph, true, constraints, nil), Suggested: found.Suggested, Warnings: found.Warnings}
	answer.Latent = pages.Describe(found.whole, true, constraints, nil).Latent
	for e, sign := range found.Found.Signs {
		answer.Links[e].Sign = sign
		if found.Found.SettledByNames[e] {
			answer.Links[e].Basis = pages.FromNames
		}
	}
	answer.Questions, err = inquire.Rank(ctx, found.Found.Graph, constraints)
	return answer, err
}

func (b *bench) effect(ctx context.Context, work Work) (*api.Effect, error) {
	source, err := b.source(ctx, work)
	if err == nil && (len(work.Latent) > 0 || work.Question.request(source).Options.NeedsGraph(source.Table)) {
		source, err = b.fitted(ctx, work)
	}
	if err != nil {
		return nil, err
	}
	return b.client.Effect(ctx, work.Question.request(source))
}

func (b *bench) check(ctx context.Context, work Work) (*api.Check, error) {
	source, err := b.source(ctx, work)
	if err != nil {
		return nil, err
	}
	found, err := b.find(ctx, work, source)
	if err != nil {
		return nil, err
	}
	return b.client.Check(ctx, api.CheckRequest{Source: source.Source, GraphSource: api.GraphSource{Graph: found.whole}, Seed: work.Discovery.Seed})
}
