package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

// CompareRequest asks what changed between two windows. Its Source is the first, and says how to read both.
type CompareRequest struct {
	Source
	GraphSource
	// AfterPath names the second window's file. After, if the front end has read it already, is used in its place.
	AfterPath string
	After     *table.Table
	// Outcome is NAME, NAME=LEVEL or empty.
	Outcome  string
	Discover etio.DiscoverOptions
}

// Comparison is the answer of [Client.Compare].
type Comparison struct {
	Envelope
	Changed bool          `json:"changed"`
	Causes  []etio.Change `json:"causes"`
	// Outcome is the outcome's name, and OwnShare repeats the share of Own, which is its own change.
	Outcome    string       `json:"outcome,omitempty"`
	OwnShare   *float64     `json:"own_share"`
	Own        *etio.Change `json:"own,omitempty"`
	RowsBefore int          `json:"rows_before"`
	RowsAfter  int          `json:"rows_after"`
	// GraphUsed is false if each column was judged alone.
	GraphUsed  bool `json:"graph_used"`
	Discovered bool `json:"discovered"`
}

// Compare tells what changed between two windows, and where that began.
func (c *Client) Compare(ctx context.Context, request CompareRequest) (*Comparison, error) {
	options := etio.CompareOptions{Discover: request.Discover}
	var err error
	options.Graph, err = request.load()
	if err != nil {
		return nil, err
	}
	keep := []string{request.Outcome}
	if options.Graph != nil {
		keep = append(keep, options.Graph.Variables...)
	}
	before, after, err := c.readWindows(ctx, request, keep)
	if err != nil {
		return nil, err
	}
	options.Discover.Progress = c.Progress
	options.Discover.Knowledge, err = request.KnowledgeOf(before)
	if err != nil {
		return nil, err
	}
	if request.Outcome != "" {
		options.Outcome, err = outcomeOfEither(before, after, request.Outcome)
		if err != nil {
			return nil, fmt.Errorf("`outcome`: %w", err)
		}
	}
	found, err := etio.Compare(ctx, before, after, options)
	if err != nil {
		return nil, err
	}
	answer := &Comparison{
		Envelope: c.Envelope(found.Warnings), Changed: found.Changed, Causes: found.Causes, Own: found.Outcome,
		RowsBefore: before.Rows(), RowsAfter: after.Rows(), GraphUsed: found.Graph != nil, Discovered: found.Discovered,
	}
	if found.Outcome != nil {
		answer.Outcome, answer.OwnShare = found.Outcome.Variable, found.Outcome.Share
	}
	return answer, nil
}

// readWindows lets the first window say which columns are variables, since a few rows can make any
// column look like a counter or an identifier.
func (c *Client) readWindows(ctx context.Context, request CompareRequest, keep []string) (before, after *table.Table, err error) {
	if request.Path == inputPath && request.AfterPath == inputPath {
		return nil, nil, &RequestError{errors.New("standard input cannot hold both windows")}
	}
	before, after = request.Table, request.After
	reading := request.Reading
	if before == nil {
		reading.Keep = slices.Concat(request.Reading.Keep, keep)
		before, err = c.ReadTable(ctx, request.Path, reading)
		if err != nil {
			return nil, nil, err
		}
	}
	if after == nil {
		reading.Keep = before.Names()
		after, err = c.ReadTable(ctx, request.AfterPath, reading)
	}
	return before, after, err
}

// outcomeOfEither accepts a level that only the second window has.
func outcomeOfEither(before, after *table.Table, text string) (etio.Outcome, error) {
	outcome, err := etio.ParseOutcome(before, text)
	if err == nil {
		return outcome, nil
	}
	outcome, afterErr := etio.ParseOutcome(after, text)
	if afterErr == nil {
		return outcome, nil
	}
	return etio.Outcome{}, err
}
