package api

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// EffectRequest asks how far setting a cause moves an outcome.
type EffectRequest struct {
	ModelSource
	// Options holds the settings that need no parsing. The fields below take the place of its own.
	Options etio.EffectOptions
	// Outcome is NAME or NAME=LEVEL.
	Outcome string
	// From and To, both or neither, are values of the cause.
	From, To *string
	// Where holds filters such as age>=40.
	Where []string
}

// Named returns the columns that the question keeps even if they would be set aside.
func (r EffectRequest) Named() []string {
	named := slices.Concat(r.Options.Adjust, r.Options.Instrument)
	if r.Options.By != "" {
		named = append(named, r.Options.By)
	}
	return named
}

// Effect is the answer of [Client.Effect].
type Effect struct {
	Envelope
	// Discovered tells that the answer rests on a discovered graph, and FromGraph that it rests on any.
	Discovered bool `json:"discovered"`
	FromGraph  bool `json:"-"`
	*etio.Effect

	table *table.Table
	// expanded tells that the rows' effects are those of a frequency table's observations.
	expanded bool
}

// Effect estimates the effect, with its interval. It discovers a graph only if the question needs one.
func (c *Client) Effect(ctx context.Context, request EffectRequest) (*Effect, error) {
	input, err := c.prepare(ctx, request.ModelSource, request.Named()...)
	if err != nil {
		return nil, err
	}
	options, err := request.parse(input.table)
	if err != nil {
		return nil, err
	}
	answer := &Effect{FromGraph: options.NeedsGraph(input.table), table: input.table}
	if answer.FromGraph || input.model != nil || input.options.Graph != nil {
		err = answer.askModel(ctx, input, options)
	} else {
		answer.Effect, err = etio.EstimateEffect(ctx, input.table, options)
	}
	if err != nil {
		return nil, err
	}
	answer.Envelope = c.Envelope(answer.Effect.Warnings)
	answer.Identification.Reason = c.spell(answer.Identification.Reason)
	answer.Identification.Remedy = c.spell(answer.Identification.Remedy)
	return answer, nil
}

func (e *Effect) askModel(ctx context.Context, input prepared, options etio.EffectOptions) error {
	model, err := input.fitted(ctx)
	if err != nil {
		return err
	}
	e.Discovered = e.FromGraph && model.Discovered()
	e.expanded = e.table.Design.Frequency != nil && model.Table().Design.Frequency == nil
	e.Effect, err = model.Effect(ctx, options)
	return err
}

func (r EffectRequest) parse(t *table.Table) (etio.EffectOptions, error) {
	options := r.Options
	options.Seed = r.Discover.Seed
	var err error
	options.Outcome, err = etio.ParseOutcome(t, r.Outcome)
	if err != nil {
		return options, fmt.Errorf("`outcome`: %w", err)
	}
	options.Where, err = parseEach("where", r.Where, func(text string) (etio.Filter, error) { return etio.ParseFilter(t, text) })
	if err != nil {
		return options, err
	}
	options.From, err = optionalValue(t, options.Cause, r.From)
	if err != nil {
		return options, err
	}
	options.To, err = optionalValue(t, options.Cause, r.To)
	return options, err
}

func optionalValue(t *table.Table, column string, text *string) (*etio.Value, error) {
	if text == nil {
		return nil, nil
	}
	value, err := etio.ParseValue(t, column, *text)
	return &value, err
}
