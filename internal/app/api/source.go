package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// inputPath stands for the client's input.
const inputPath = "-"

// Source is a table, and what the user knows of its graph.
type Source struct {
	// Path names the table's file, or is "-" for the client's input.
	Path    string
	Reading table.Options
	// Table, if the front end has read it already, is used in place of Path.
	Table *table.Table

	// KnowledgePath names a file of knowledge, to which Knowledge is added.
	KnowledgePath string
	Knowledge     graph.Knowledge
}

// GraphSource is a graph that the user supplies. The zero value is none.
type GraphSource struct {
	GraphPath string
	// Graph, if the front end has it already, is used in place of GraphPath.
	Graph *graph.Graph
}

func (s GraphSource) load() (*graph.Graph, error) {
	if s.Graph != nil || s.GraphPath == "" {
		return s.Graph, nil
	}
	return graph.ReadFile(s.GraphPath)
}

// open returns a usable table with its knowledge, which is nil if there is none. It keeps the columns
// named in keep, such as a graph's, even if they would be set aside.
func (c *Client) open(ctx context.Context, s Source, keep ...string) (*table.Table, *graph.Knowledge, error) {
	t := s.Table
	if t == nil {
		options := s.Reading
		options.Keep = slices.Concat(options.Keep, keep)
		var err error
		t, err = c.ReadTable(ctx, s.Path, options)
		if err != nil {
			return nil, nil, err
		}
	}
	knowledge, err := s.KnowledgeOf(t)
	if err != nil {
		return nil, nil, err
	}
	if err := t.CheckUsable(); err != nil {
		return nil, nil, inFile(s.Path, err)
	}
	return t, knowledge, nil
}

// ReadTable reads the table at path, or the client's input for "-".
func (c *Client) ReadTable(ctx context.Context, path string, options table.Options) (*table.Table, error) {
	if path != inputPath {
		return table.ReadFile(ctx, path, options)
	}
	if c.Input == nil {
		return nil, &RequestError{errors.New("there is no standard input here; name a file")}
	}
	t, err := table.Read(ctx, c.Input, options)
	if err != nil {
		return nil, inFile(path, err)
	}
	return t, nil
}

// furtherRows reads a file of rows with known columns, or returns nil if path is "". The options that
// locate the source's table within its own file do not apply.
func (c *Client) furtherRows(ctx context.Context, s Source, path string, like []table.Column) (*table.Table, error) {
	switch {
	case path == "":
		return nil, nil
	case path == inputPath && s.Path == inputPath:
		return nil, &RequestError{errors.New("standard input cannot hold both the table and the further rows")}
	}
	return c.ReadTable(ctx, path, table.Options{Like: like, Unseen: s.Reading.Unseen, Missing: s.Reading.Missing, NotMissing: s.Reading.NotMissing})
}

// inFile says which table an error is about.
func inFile(path string, err error) error {
	switch path {
	case "":
		return err
	case inputPath:
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}
