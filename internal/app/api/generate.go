package api

import (
	"context"
	"fmt"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// SampleRequest asks for new rows.
type SampleRequest struct {
	ModelSource
	// Count is the number of rows. Zero means as many as the table has.
	Count int
	// Do holds interventions such as x=2.5 or x*=1.1.
	Do []string
	// NoisePath names a file of noise to use in place of fresh noise.
	NoisePath string
}

// Sample draws rows from the model. They are computed as they are written.
func (c *Client) Sample(ctx context.Context, request SampleRequest) (*Rows, error) {
	model, err := c.Model(ctx, request.ModelSource)
	if err != nil {
		return nil, err
	}
	options := etio.SampleOptions{Rows: request.Count, Seed: request.Discover.Seed}
	options.Do, err = parseEach("do", request.Do, model.ParseIntervention)
	if err != nil {
		return nil, err
	}
	options.Noise, err = c.furtherRows(ctx, request.Source, request.NoisePath, model.NoiseColumns())
	if err != nil {
		return nil, fmt.Errorf("`noise`: %w", err)
	}
	return &Rows{c, func(use func(*table.Table) error) ([]table.Warning, error) {
		return model.SampleEach(ctx, options, use)
	}}, nil
}

// CounterfactualRequest asks what rows would have been.
type CounterfactualRequest struct {
	ModelSource
	// Do holds interventions such as x=2.5 or x*=1.1.
	Do []string
	// RowsPath names a file of rows to answer for, in place of the table's own.
	RowsPath string
}

// Counterfactual gives each row as it would have been under the interventions.
func (c *Client) Counterfactual(ctx context.Context, request CounterfactualRequest) (*Rows, error) {
	model, err := c.Model(ctx, request.ModelSource)
	if err != nil {
		return nil, err
	}
	options := etio.CounterfactualOptions{Seed: request.Discover.Seed}
	options.Do, err = parseEach("do", request.Do, model.ParseIntervention)
	if err != nil {
		return nil, err
	}
	options.Rows, err = c.furtherRows(ctx, request.Source, request.RowsPath, model.Table().Columns)
	if err != nil {
		return nil, err
	}
	return c.rowsOf(model.Counterfactual(ctx, options))
}

// NoiseRequest asks for rows' own noise.
type NoiseRequest struct {
	ModelSource
	// RowsPath names a file of rows to answer for, in place of the table's own.
	RowsPath string
}

// Noise gives the part of each cell that its parents do not explain.
func (c *Client) Noise(ctx context.Context, request NoiseRequest) (*Rows, error) {
	model, err := c.Model(ctx, request.ModelSource)
	if err != nil {
		return nil, err
	}
	rows, err := c.furtherRows(ctx, request.Source, request.RowsPath, model.Table().Columns)
	if err != nil {
		return nil, err
	}
	return c.rowsOf(model.Noise(ctx, etio.NoiseOptions{Rows: rows, Seed: request.Discover.Seed}))
}

// Embed gives Cond-FiP's embedding of each variable's mechanism.
func (c *Client) Embed(ctx context.Context, source ModelSource) (*Rows, error) {
	model, err := c.Model(ctx, source)
	if err != nil {
		return nil, err
	}
	return c.rowsOf(model.Embed(ctx))
}
