package api

import (
	"context"
	"fmt"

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

// Effect is the answer of [Client.Effect].
type Effect struct {
	Envelope
	Discovered bool `json:"discovered"`
	*etio.Effect
}

// Effect estimates the effect, with its interval.
func (c *Client) Effect(ctx context.Context, request EffectRequest) (*Effect, error) {
	model, err := c.Model(ctx, request.ModelSource)
	if err != nil {
		return nil, err
	}
	options, err := request.parse(model.Table())
	if err != nil {
		return nil, err
	}
	effect, err := model.Effect(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Effect{c.Envelope(effect.Warnings), model.Discovered(), effect}, nil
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
