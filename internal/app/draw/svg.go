// Package draw makes pictures of causal graphs.
package draw

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/etio/etio/graph"
)

// Options adds to what the graph itself says.
type Options struct {
	// Signs holds, per edge, +1 if more of the cause gives more of the effect, −1 if less, and 0 if
	// that varies or is not known. It may be shorter than the edges, and may go on into Spare.
	Signs []int
	// LaggedSigns holds the same for the graph's lagged edges.
	LaggedSigns []int
	// Spare edges are drawn hidden, for a page to reveal. They do not move the nodes.
	Spare []graph.Edge
}

const (
	margin      = 24
	nameSize    = 14
	legendWidth = 380
	// maxLabelledEdges is as many as can carry a label and leave the picture readable.
	maxLabelledEdges = 60

	ink, raises, lowers, neutral, hidden = "#1c2530", "#1b6cb5", "#c4500f", "#66717e", "#8a4fb0"
)

// SVG draws the graph in layers with causes first. An edge's width and label give its probability
// and its colour the sign. An undecided edge is dashed and has no head; a likely hidden common cause
// is a dotted arc. The group of edge e, counting on into Spare, has the attribute data-edge="e".
// The graph of a series has one arrow for all lags from one variable to another, labelled with those lags.
func SVG(w io.Writer, g *graph.Graph, options Options) error {
	if err := g.Validate(); err != nil {
		return err
	}
	all := arrows(g, options)
	p := picture{hasDoubt: slices.ContainsFunc(all, func(a arrow) bool { return a.spare || a.Adjacent() < 1 })}
	l, routes, err := route(g, all)
	if err != nil {
		return err
	}
	size := point{max(l.size.x, legendWidth), l.size.y}
	p.printf(`<g transform="translate(%v)">`+"\n", point{margin + (size.x-l.size.x)/2, margin})
	p.hiddenCauses(g, l.arc)
	if len(all)-len(options.Spare) <= maxLabelledEdges {
		p.labels = l.placeLabels(routes, point{36, 13})
	}
	for e, a := range all {
		p.edge(e, a, g.Variables, routes[e])
	}
	for v, b := range l.boxes {
		corner := b.centre.minus(b.size.times(0.5))
		p.printf(`<g class="node" data-node="%d"><title>%s</title><rect x="%.1f" y="%.1f" width="%.1f" height="%.0f" rx="7" fill="#f4f6f9" stroke="#8793a1"/>`,
			v, escape(g.Variables[v]), corner.x, corner.y, b.size.x, b.size.y)
		p.printf(`<text x="%.1f" y="%.1f" text-anchor="middle" fill="%s">%s</text></g>`+"\n", b.centre.x, b.centre.y+5, ink, escape(shorten(g.Variables[v])))
	}
	p.printf("</g>\n")
	if len(all) > 0 || p.confoundedLegend != "" {
		size.y = p.legend(point{margin, size.y + 2*margin + 8}, size.x) - margin
	}

	size = size.plus(point{2 * margin, 2 * margin})
	_, err = fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="Helvetica, Arial, sans-serif" font-size="%d" aria-label="Causal graph of %d variables">
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, size.x, size.y, nameSize, len(g.Variables), p.body.String())
	return err
}

type picture struct {
	body   strings.Builder
	labels []point // per edge; nil for none
	// What has been drawn, and so needs a place in the legend.
	hasSign                [3]bool // by sign + 1
	hasDoubt, hasUndecided bool
	confoundedLegend       string // empty without arcs
}

func (p *picture) printf(format string, args ...any) { fmt.Fprintf(&p.body, format, args...) }

// stroke is how a line looks.
type stroke struct {
	colour, dashes string
	width          float64
	heads          int // 1: at the end; 2: at both ends
}

var confoundedStroke = stroke{colour: hidden, dashes: "2 3", width: 1.6, heads: 2}

// hiddenCauses draws only the likeliest arcs, since one factor behind all columns would bury the graph.
func (p *picture) hiddenCauses(g *graph.Graph, arc func(from, to int) []point) {
	pairs := g.HiddenCauses()
	if pairs == nil {
		return
	}
	p.confoundedLegend = "hidden common cause"
	if most := max(3, len(g.Variables)/2); len(pairs) > most {
		p.confoundedLegend += fmt.Sprintf(" (likeliest %d of %d)", most, len(pairs))
		pairs = pairs[:most]
	}
	for _, pair := range pairs {
		p.printf(`<g class="confounded"><title>%s and %s may share a hidden cause: %s</title>`,
			escape(g.Variables[pair.A]), escape(g.Variables[pair.B]), Percent(pair.Probability))
		p.line(arc(pair.A, pair.B), confoundedStroke)
		p.printf("</g>\n")
	}
}

func edgeStroke(probability float64, decided bool, sign int) stroke {
	s := stroke{colour: [3]string{lowers, neutral, raises}[sign+1], width: 0.6 + 1.8*probability*probability, heads: 1}
	if !decided {
		s.dashes, s.heads = "7 4", 0
	}
	return s
}

func (p *picture) line(route []point, s stroke) {
	route = slices.Clone(route)
	last := len(route) - 1
	for _, end := range [][2]int{{last - 1, last}, {1, 0}}[:s.heads] {
		var corners string
		corners, route[end[1]] = arrowhead(route[end[0]], route[end[1]], 6+1.6*s.width)
		p.printf(`<polygon points="%s" fill="%s"/>`, corners, s.colour)
	}
	p.printf(`<path d="%s" fill="none" stroke="%s" stroke-width="%.1f"`, spline(route), s.colour, s.width)
	if s.dashes != "" {
		p.printf(` stroke-dasharray="%s"`, s.dashes)
	}
	p.printf("/>")
}

func (p *picture) edge(e int, edge arrow, names []string, route []point) {
	sign := edge.sign
	p.hasSign[sign+1] = true
	class, title := "edge", fmt.Sprintf("%s → %s: %s", names[edge.From], names[edge.To], Percent(edge.Adjacent()))
	if !edge.Decided {
		p.hasUndecided = true
		class, title = "edge undecided", fmt.Sprintf("%s — %s: %s, direction undecided", names[edge.From], names[edge.To], Percent(edge.Adjacent()))
	}
	if edge.lags != nil {
		title += "; " + edge.when()
	}
	attributes := ""
	if edge.spare {
		attributes = ` display="none"`
	}
	p.printf(`<g class="%s" data-edge="%d"%s><title>%s%s</title>`, class, e, attributes, escape(title), [3]string{"; negative", "", "; positive"}[sign+1])
	s := edgeStroke(edge.Adjacent(), edge.Decided, sign)
	p.line(route, s)
	label := [3]string{"−", "", "+"}[sign+1]
	switch {
	case edge.lags != nil:
		label = strings.TrimSpace(label + " " + edge.when())
	case p.hasDoubt:
		label = strings.TrimSpace(label + " " + Percent(edge.Adjacent()))
	}
	if p.labels != nil && label != "" {
		at, width := p.labels[e], max(textWidth(label, 10.5), 12)
		p.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="13" rx="4" fill="#fff" opacity="0.92"/>`, at.x-width/2, at.y-6.5, width)
		p.printf(`<text x="%.1f" y="%.1f" font-size="10.5" text-anchor="middle" fill="%s">%s</text>`, at.x, at.y+3.7, s.colour, label)
	}
	p.printf("</g>\n")
}

// legend explains what was drawn, in lines from start, and returns where it ends.
func (p *picture) legend(start point, width float64) (bottom float64) {
	const sample, fontSize, lineHeight = 34, 12, 20
	plain := "causes"
	if p.hasSign[0] || p.hasSign[2] {
		plain = "no one sign"
	}
	p.printf(`<g class="legend" font-size="%d" fill="#4a5563">`, fontSize)
	at := start
	for _, entry := range []struct {
		shown  bool
		stroke stroke
		text   string
	}{
		{p.hasSign[2], edgeStroke(1, true, +1), "raises (+)"},
		{p.hasSign[0], edgeStroke(1, true, -1), "lowers (−)"},
		{p.hasSign[1], edgeStroke(1, true, 0), plain},
		{p.hasUndecided, edgeStroke(1, false, 0), "direction undecided"},
		{p.confoundedLegend != "", confoundedStroke, p.confoundedLegend},
		{p.hasDoubt, edgeStroke(0.5, true, 0), "thinner: less probable"},
	} {
		if !entry.shown {
			continue
		}
		length := sample + 6 + textWidth(entry.text, fontSize)
		if at.x+length > start.x+width {
			at = point{start.x, at.y + lineHeight}
		}
		p.line([]point{at, at.plus(point{sample / 2, 0}), at.plus(point{sample, 0})}, entry.stroke)
		p.printf(`<text x="%.1f" y="%.1f">%s</text>`, at.x+sample+6, at.y+4, entry.text)
		at.x += length + 14
	}
	p.printf("</g>\n")
	return at.y
}
