package graph

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

// Format is a file format for graphs.
type Format string

// The formats that Read and Write know.
const (
	JSON    Format = "json"    // the only one that keeps the matrices
	CSV     Format = "csv"     // an edge list that starts from,to
	DOT     Format = "dot"     // Graphviz
	GML     Format = "gml"     // networkx and DoWhy
	Dagitty Format = "dagitty" // dagitty and ggdag
	Tetrad  Format = "tetrad"  // Tetrad and causal-learn
)

type codec struct {
	format     Format
	extensions []string
	read       func(text string, b *builder) error
	write      func(out *strings.Builder, g *Graph) error
}

var codecs = []codec{
	{JSON, []string{".json"}, readJSON, writeJSON},
	{CSV, []string{".csv"}, readCSV, writeCSV},
	{DOT, []string{".dot", ".gv"}, readDOT, writeDOT},
	{GML, []string{".gml"}, readGML, writeGML},
	{Dagitty, []string{".dagitty", ".dag"}, readDagitty, writeDagitty},
	{Tetrad, []string{".tetrad"}, readTetrad, writeTetrad},
}

func codecFor(format Format) (codec, error) {
	var names []string
	for _, c := range codecs {
		if c.format == format {
			return c, nil
		}
		names = append(names, string(c.format))
	}
	return codec{}, suggest.Unknown("graph format", string(format), names)
}

// FormatOf returns the format that a file name's extension stands for, or "" if there is none.
func FormatOf(path string) Format {
	for _, c := range codecs {
		if slices.Contains(c.extensions, strings.ToLower(filepath.Ext(path))) {
			return c.format
		}
	}
	return ""
}

// Write writes g in the given format.
func (g *Graph) Write(w io.Writer, format Format) error {
	c, err := codecFor(format)
	if err != nil {
		return err
	}
	if err := g.Validate(); err != nil {
		return err
	}
	if format != JSON && format != CSV {
		g = g.dense()
	}
	var out strings.Builder
	if err := c.write(&out, g.weighed()); err != nil {
		return err
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// weighed returns g with the edges that were given no probability made certain, since a file's 0 means no edge.
func (g *Graph) weighed() *Graph {
	weighed := *g
	weighed.Edges = slices.Clone(g.Edges)
	for e, edge := range g.Edges {
		switch {
		case edge.Decided && edge.Probability == 0:
			weighed.Edges[e].Probability = 1
		case edge.Adjacent() == 0:
			weighed.Edges[e].Probability, weighed.Edges[e].Reverse = 0.5, 0.5
		}
	}
	return &weighed
}

// Read reads a graph in the given format or, if that is "", in the one that the content shows.
// An undirected edge is read as undecided, and a bidirected one or a latent node as a hidden cause.
// An edge for which the file gives no probability is certain, and one of probability 0 is no edge.
// What is wrong with the content comes back as a [ParseError].
func Read(r io.Reader, format Format) (*Graph, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	if format == "" {
		format = sniff(text)
	}
	return parse(text, format)
}

// ReadFile reads a graph in the format that the file's content or else its extension shows.
func ReadFile(path string) (*Graph, error) {
	return readFile(path, func(text string) (*Graph, error) {
		format := sniff(text)
		if format == "" {
			format = FormatOf(path)
		}
		return parse(text, format)
	})
}

var errUnknownFormat = errors.New("not a graph in a known format: JSON, DOT, GML, dagitty, Tetrad text, lines such as a -> b, or a CSV edge list whose header starts from,to")

func parse(text string, format Format) (*Graph, error) {
	if sniff(text) == "" && isMatrix(text) {
		return nil, atLine(0, errMatrix)
	}
	if format == "" {
		return nil, atLine(0, errUnknownFormat)
	}
	c, err := codecFor(format)
	if err != nil {
		return nil, err
	}
	b := newBuilder()
	if err := c.read(text, b); err != nil {
		return nil, atLine(0, err)
	}
	g, err := b.finish()
	return g, atLine(0, err)
}
