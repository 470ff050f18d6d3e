package api

import (
	"context"
	"errors"

	"github.com/etio/etio"
)

// CheckRequest asks whether a table contradicts a graph.
type CheckRequest struct {
	Source
	GraphSource
	Seed uint64
}

// Check is the answer of [Client.Check].
type Check struct {
	Envelope
	*etio.CheckResult
}

// Check tests the independences that the graph implies.
func (c *Client) Check(ctx context.Context, request CheckRequest) (*Check, error) {
	g, err := request.load()
	if err != nil {
		return nil, err
	}
	if g == nil {
		return nil, &RequestError{errors.New("`graph` must name the file with the graph to check")}
	}
	t, knowledge, err := c.open(ctx, request.Source, g.Variables...)
	if err != nil {
		return nil, err
	}
	result, err := etio.Check(ctx, t, g, etio.CheckOptions{Knowledge: knowledge, Seed: request.Seed})
	if err != nil {
		return nil, err
	}
	return &Check{c.Envelope(result.Warnings), result}, nil
}
