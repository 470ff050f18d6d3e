package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/table"
)

// discovered is a table with its graph.
type discovered struct {
	*etio.Discovery
	table     *table.Table
	rows      int // of the file
	usedNames bool
}

func (d discovered) writeText(w io.Writer) error {
	var text strings.Builder
	g := d.Graph
	fmt.Fprintf(&text, "%d columns, %d rows", len(g.Variables), d.rows)
	if d.RowsUsed < d.rows {
		fmt.Fprintf(&text, " (all read; %d used in each search)", d.RowsUsed)
	}
	fmt.Fprintf(&text, ", method %s\n", d.Method)
	writeKinds(&text, d.table)

	switch {
	case d.Series != nil:
		d.writeSeries(&text)
	case len(g.Edges) == 0:
		text.WriteString("\nNo edge is likely enough to report.\n")
	default:
		d.writeEdges(&text)
	}
	if !d.usedNames {
		d.writeSuggestions(&text)
	}
	writeHiddenCauses(&text, g)
	_, err := io.WriteString(w, text.String())
	return err
}

func writeKinds(text *strings.Builder, t *table.Table) {
	for kind := table.Continuous; kind <= table.Categorical; kind++ {
		var names []string
		for _, c := range t.Columns {
			if c.Kind == kind {
				names = append(names, c.Name)
			}
		}
		if names != nil {
			fmt.Fprintf(text, "  %s: %s\n", kind, listNames(names))
		}
	}
}

func (d discovered) writeEdges(text *strings.Builder) {
	g := d.Graph
	order := make([]int, len(g.Edges))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(g.Edges[b].Probability, g.Edges[a].Probability) })

	text.WriteString("\n")
	grid := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(grid, "edge\tlinked\tthis way\treverse\tnote")
	linked, undecided := make([]bool, len(g.Variables)), false
	for _, i := range order {
		edge := g.Edges[i]
		arrow, note := "->", d.trend(edge.From, edge.To, d.Signs[i])
		if !edge.Decided {
			arrow, note, undecided = "--", "undecided", true
		}
		if d.SettledByNames[i] {
			note = strings.TrimPrefix(note+"; settled by names", "; ")
		}
		fmt.Fprintf(grid, "%s %s %s\t%s\t%s\t%s\t%s\n", words.Printable(g.Variables[edge.From]), arrow, words.Printable(g.Variables[edge.To]),
			formatProbability(edge.Adjacent()), formatProbability(edge.Probability), formatProbability(edge.Reverse), note)
		linked[edge.From], linked[edge.To] = true, true
	}
	grid.Flush()

	text.WriteString("\nThe numbers are probabilities: of a direct link, and of each of its directions.\n")
	if d.Method == "pairnet" || d.Method == "csiva" {
		text.WriteString("On real tables, trust the links more than their directions.\n")
	}
	if undecided {
		text.WriteString("-- marks a link whose direction the data does not settle. If you know it, say so with --forbid or --require.\n")
	}
	for _, edge := range g.Lagged {
		linked[edge.From], linked[edge.To] = true, true
	}
	var alone []string
	for v, name := range g.Variables {
		if !linked[v] {
			alone = append(alone, name)
		}
	}
	if alone != nil {
		fmt.Fprintf(text, "No edge found for: %s\n", listNames(alone))
	}
}

func (d discovered) trend(from, to, sign int) string {
	if d.table.Columns[from].Levels != nil || d.table.Columns[to].Levels != nil {
		return "" // labels have no "more" that a reader could guess
	}
	return [...]string{"lowers it", "", "raises it"}[sign+1]
}

// writeSuggestions tells what the names say where it would matter: of the edges that the data leaves
// open, and of those that it points the other way no more surely than the names.
func (d discovered) writeSuggestions(text *strings.Builder) {
	decided := map[[2]string]graph.Edge{}
	for _, edge := range d.Graph.Edges {
		if edge.Decided {
			decided[[2]string{d.Graph.Variables[edge.From], d.Graph.Variables[edge.To]}] = edge
		}
	}
	var orders []string
	for _, s := range d.Suggested {
		_, agreed := decided[[2]string{s.Earlier, s.Later}]
		contrary := decided[[2]string{s.Later, s.Earlier}]
		if !agreed && contrary.Probability <= s.Probability*contrary.Adjacent() {
			orders = append(orders, words.Printable(s.Earlier)+" before "+words.Printable(s.Later))
		}
	}
	if orders != nil {
		fmt.Fprintf(text, "The names suggest %s. --use-names counts that as evidence.\n", firstFew(orders))
	}
}

func writeHiddenCauses(text *strings.Builder, g *graph.Graph) {
	var pairs []string
	for _, pair := range g.HiddenCauses() {
		pairs = append(pairs, fmt.Sprintf("%s <-> %s (%s)",
			words.Printable(g.Variables[pair.A]), words.Printable(g.Variables[pair.B]), formatProbability(pair.Probability)))
	}
	if pairs != nil {
		fmt.Fprintf(text, "A cause that is not in the table may be shared by %s.\n", firstFew(pairs))
	}
}

// firstFew keeps a list of pairs to one line.
func firstFew(pairs []string) string {
	const mostShown = 3
	if len(pairs) <= mostShown {
		return strings.Join(pairs, ", ")
	}
	return fmt.Sprintf("%s and %d more, which --format json lists", strings.Join(pairs[:mostShown], ", "), len(pairs)-mostShown)
}
