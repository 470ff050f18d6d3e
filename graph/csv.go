package graph

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/internal/base/formula"
)

// writeCSV writes an edge list. A variable with no edge gets a row of its own with an empty "to". Only a
// graph with stated hidden causes or edges in doubt has the column "type", and only that of a series "lag".
func writeCSV(out *strings.Builder, g *Graph) error {
	var hidden []HiddenCause
	for _, latent := range g.latents(false) {
		for i, a := range latent.Effects {
			for _, b := range latent.Effects[i+1:] {
				hidden = append(hidden, HiddenCause{A: a, B: b})
			}
		}
	}
	typed := len(hidden) > 0 || slices.ContainsFunc(g.Edges, func(edge Edge) bool { return edge.Doubt != NoDoubt })
	row := func(cells, lag, mark string) {
		if g.LongestLag() > 0 {
			cells += "," + lag
		}
		if typed {
			cells += "," + mark
		}
		out.WriteString(cells + "\n")
	}
	ends := func(a, b int) string { return csvCell(g.Variables[a]) + "," + csvCell(g.Variables[b]) }
	row("from,to,probability,reverse,adjacent,decided", "lag", "type")
	for _, edge := range g.Edges {
		row(fmt.Sprintf("%s,%s,%s,%s,%t", ends(edge.From, edge.To), decimal(edge.Probability), decimal(edge.Reverse), decimal(edge.Adjacent()), edge.Decided),
			"0", csvCell(edge.symbol()))
		if edge.Doubt == MayBeConfounded {
			hidden = append(hidden, HiddenCause{A: edge.From, B: edge.To})
		}
	}
	for _, edge := range g.namedLagged() {
		row(fmt.Sprintf("%s,%s,%s,%s,%[3]s,true", csvCell(edge.From), csvCell(edge.To), decimal(edge.Probability), decimal(0)), strconv.Itoa(edge.Lag), csvCell("->"))
	}
	for _, pair := range hidden {
		row(ends(pair.A, pair.B)+",,,,", "", "<->")
	}
	for v, edges := range g.incident() {
		if len(edges) == 0 && !slices.ContainsFunc(g.Lagged, func(edge LaggedEdge) bool { return edge.From == v || edge.To == v }) {
			row(csvCell(g.Variables[v])+",,,,,", "", "")
		}
	}
	return nil
}

// csvCell quotes more than encoding/csv would: a trailing space, which the reader trims, and the
// separators at which some spreadsheets would start a new cell, and so perhaps a formula.
func csvCell(name string) string {
	if name = formula.Escape(name); name != strings.TrimSpace(name) || strings.ContainsAny(name, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

var (
	causeHeadings  = []string{"from", "source", "cause", "parent"}
	effectHeadings = []string{"to", "target", "effect", "child"}
	errNoHeader    = errors.New("an edge list needs a header that starts from,to")
)

// csvHeader finds the header, which may follow title rows, and the separator. start is its offset.
func csvHeader(text string) (start int, separator rune, headings []string) {
	const maxTitleRows = 20
	lines := 0
	for line := range strings.Lines(text) {
		for _, separator := range ",;\t| " {
			headings, _ := newCSVReader(strings.ToLower(line), separator).Read()
			for i := range headings {
				headings[i] = strings.TrimSpace(headings[i])
			}
			// Spaces also part the words of a title, and of the edge cause -> effect.
			plausible := separator != ' ' || lines == 0 && !hasArrow(line)
			if plausible && indexOfAny(headings, causeHeadings) >= 0 && indexOfAny(headings, effectHeadings) >= 0 {
				return start, separator, headings
			}
		}
		start += len(line)
		if lines++; lines > maxTitleRows {
			break
		}
	}
	return 0, 0, nil
}

func indexOfAny(headings, wanted []string) int {
	for _, heading := range wanted {
		if i := slices.Index(headings, heading); i >= 0 {
			return i
		}
	}
	return -1
}

func newCSVReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func readCSV(text string, b *builder) error {
	start, separator, headings := csvHeader(text)
	if headings == nil {
		return errNoHeader
	}
	// Blank lines in place of the title keep the reader's line numbers true.
	reader := newCSVReader(strings.Repeat("\n", strings.Count(text[:start], "\n"))+text[start:], separator)
	lines := strings.Split(text, "\n")
	causeAt, effectAt := indexOfAny(headings, causeHeadings), indexOfAny(headings, effectHeadings)
	for row := 0; ; row++ {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			if len(b.graph.Edges) == 0 && slices.Contains(headings, "adjacent") {
				b.marker = "0 " + b.graph.checksum() // discovery found no edge whose probability could show it
			}
			return nil
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return atLine(malformed.StartLine, malformed.Err)
		}
		if err != nil {
			return err
		}
		for i := range cells {
			if line, column := reader.FieldPos(i); cells[i] != "" && lines[line-1][column-1] != '"' {
				cells[i] = strings.TrimSpace(cells[i])
			}
		}
		if row == 0 || strings.Join(cells, "") == "" {
			continue
		}
		line, _ := reader.FieldPos(0)
		b.line = line
		if len(cells) <= max(causeAt, effectAt) || len(cells) > len(headings) && strings.Join(cells[len(headings):], "") != "" {
			return atLine(line, fmt.Errorf("the row has %d cells and the header %d", len(cells), len(headings)))
		}
		about := attributes{}
		for i, cell := range cells[:min(len(cells), len(headings))] {
			if i != causeAt && i != effectAt {
				about[headings[i]] = cell
			}
		}
		if err := addCSVRow(b, formula.Unescape(cells[causeAt]), formula.Unescape(cells[effectAt]), about); err != nil {
			return atLine(line, err)
		}
	}
}

func addCSVRow(b *builder, from, to string, about attributes) error {
	if to == "" && about["probability"] == "" {
		_, err := b.variable(from)
		return err
	}
	if _, isMark := endsOf(about["direction"]); !isMark && about["strength"] != "" && about["direction"] != "" {
		return addBootstrapRow(b, from, to, about)
	}
	return b.linkListed(from, to, about)
}

// linkListed is link for an edge in a list, whose attributes say how it is drawn.
func (b *builder) linkListed(from, to string, about attributes) error {
	drawn, err := listedEnds(about)
	if err != nil {
		return err
	}
	isDirected, err := about.truth("directed", true)
	if err != nil {
		return err
	}
	if !isDirected && drawn == forward {
		drawn = undirected
	}
	if about["probability"] == "" {
		about = about.under(attributes{"probability": about["prob"]})
	}
	return b.link(from, to, drawn, about)
}

// addBootstrapRow reads R's bnlearn, which lists every pair both ways round, with the probability of an
// edge and that of this direction if there is one.
func addBootstrapRow(b *builder, from, to string, about attributes) error {
	strength, strengthErr := about.probability("strength")
	direction, directionErr := about.probability("direction")
	if err := errors.Join(strengthErr, directionErr); err != nil || math.IsNaN(strength*direction) {
		return fmt.Errorf("strength is %q and direction %q, not numbers from 0 to 1", about["strength"], about["direction"])
	}
	if strength > 0.5 && direction >= 0.5 {
		return b.link(from, to, forward, attributes{
			"probability": decimal(strength * direction), "reverse": decimal(strength * (1 - direction)),
			"decided": strconv.FormatBool(direction >= decidedShare),
		})
	}
	cause, effect, err := b.pair(from, to)
	if err == nil {
		b.addFaint(Edge{From: cause, To: effect, Probability: strength * direction})
	}
	return err
}
