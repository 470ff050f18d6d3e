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
	var out strings.Builder
	if err := c.write(&out, g); err != nil {
		return err
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// Read reads a graph in the given format or, if that is "", in the one that the content shows.
// An undirected edge is read as undecided, a bidirected one or a latent common cause as confounding.
// An edge for which the file gives no probability is certain.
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

func parse(text string, format Format) (*Graph, error) {
	if format == "" {
		return nil, errors.New("not a graph in a known format: JSON, DOT, GML, dagitty, Tetrad text, or a CSV edge list whose header starts from,to")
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

// sniff returns the format that the start of a text shows, or "".
func sniff(text string) Format {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return JSON
	}
	if strings.HasPrefix(strings.TrimSpace(text), tetradNodes) {
		return Tetrad
	}
	words := newLexer(text)
	first, second := words.take(), words.take()
	if first.is("Creator", "Version") && second.isValue() || first.is("graph") && second.is("[") {
		return GML
	}
	if second.is("{") || words.take().is("{") || first.is("strict") && words.take().is("{") {
		switch {
		case first.is("strict", "graph", "digraph"):
			return DOT
		case first.is(dagittyTypes...):
			return Dagitty
		}
	}
	if _, _, headings := csvHeader(text); headings != nil {
		return CSV
	}
	if strings.Contains(text, "\n"+tetradNodes) {
		return Tetrad
	}
	for line := range strings.Lines(text) { // dagitty also takes bare lines such as a -> b
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !hasArrow(line) {
			return ""
		}
	}
	return Dagitty
}
