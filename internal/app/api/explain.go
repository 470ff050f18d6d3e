package api

import (
	"context"
	"fmt"

	"github.com/etio/etio"
)

// ExplainRequest asks what made rows unusual.
type ExplainRequest struct {
	ModelSource
	// Outcome is NAME or NAME=LEVEL.
	Outcome string
	// RowsPath names a file of rows to explain, in place of the table's own.
	RowsPath string
	// Pick numbers the rows to explain, from 1.
	Pick []int
}

// Explanation is the answer of [Client.Explain].
type Explanation struct {
	Envelope
	Discovered bool `json:"discovered"`
	*etio.Explanation
}

// Explain divides each row's distance from the usual outcome among its causes.
func (c *Client) Explain(ctx context.Context, request ExplainRequest) (*Explanation, error) {
	model, err := c.Model(ctx, request.ModelSource)
	if err != nil {
		return nil, err
	}
	options := etio.ExplainOptions{Pick: request.Pick, Seed: request.Discover.Seed}
	options.Outcome, err = model.ParseOutcome(request.Outcome)
	if err != nil {
		return nil, fmt.Errorf("`outcome`: %w", err)
	}
	request.Reading.Unseen = true
	options.Rows, err = c.furtherRows(ctx, request.Source, request.RowsPath, model.Table().Columns)
	if err != nil {
		return nil, err
	}
	explanation, err := model.Explain(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Explanation{c.Envelope(explanation.Warnings), model.Discovered(), explanation}, nil
}
