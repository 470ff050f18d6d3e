package api

import (
	"context"

	"github.com/etio/etio"
)

// Fit is the answer of [Client.Fit].
type Fit struct {
	Envelope
	Discovered bool        `json:"discovered"`
	RowCount   int         `json:"row_count"`
	Nodes      []etio.Node `json:"nodes"`

	// Model is there to be saved, or asked further.
	Model *etio.Model `json:"-"`
}

// Fit fits every mechanism, and tells what each uses.
func (c *Client) Fit(ctx context.Context, source ModelSource) (*Fit, error) {
	model, err := c.Model(ctx, source)
	if err != nil {
		return nil, err
	}
	summary, err := model.Summary(ctx)
	if err != nil {
		return nil, err
	}
	return &Fit{c.Envelope(summary.Warnings), model.Discovered(), model.Table().Rows(), summary.Nodes, model}, nil
}
