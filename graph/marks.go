package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/formula"
)

// ends is what a file draws at the two ends of a line. Two heads are a hidden common cause, and none
// an undecided edge.
type ends struct{ leftHead, rightHead, circle bool }

var (
	forward    = ends{rightHead: true}
	backward   = ends{leftHead: true}
	undirected = ends{}
	bidirected = ends{leftHead: true, rightHead: true}
)

// arrows are the marks that need no space around them. Word processors make dashes of hyphens.
var arrows = spellings(map[ends]string{
	forward:                         "-> --> => → ⟶ ⇒ ⟹ ➔ ➜ ➝ ➞ ⇨ ⭢ —> –>",
	backward:                        "<- <-- ← ⟵ ⇐ ⟸ ⇦ ⭠ <— <–",
	undirected:                      "-- --- —",
	bidirected:                      "<-> <--> <=> ↔ ⟷ ⇔ ⟺ <—> <–>",
	{rightHead: true, circle: true}: "@->",
	{leftHead: true, circle: true}:  "<-@",
	{circle: true}:                  "@-@ --@ @--",
})

// tetradMarks are those of Tetrad's text, in which o is a circle.
var tetradMarks = spellings(map[ends]string{
	forward: "-->", backward: "<--", undirected: "---", bidirected: "<->",
	{rightHead: true, circle: true}: "o->",
	{leftHead: true, circle: true}:  "<-o",
	{circle: true}:                  "o-o o-- --o",
})

// markWords are what the type of an edge may be called in a list.
var markWords = spellings(map[ends]string{
	forward:    "directed direct forward arrow cause causes causal activation activates inhibition inhibits positive negative",
	backward:   "back backward reversed",
	undirected: "undirected undecided",
	bidirected: "bidirected bidirectional confounded confounding",
})

func spellings(byMeaning map[ends]string) map[string]ends {
	meanings := map[string]ends{}
	for meaning, list := range byMeaning {
		for spelling := range strings.FieldsSeq(list) {
			meanings[spelling] = meaning
		}
	}
	return meanings
}

// endsOf reads an arrow or one of Tetrad's marks.
func endsOf(mark string) (ends, bool) {
	if drawn, found := arrows[mark]; found {
		return drawn, true
	}
	drawn, found := tetradMarks[mark]
	return drawn, found
}

var typeHeadings = []string{"type", "edge_type", "edge type", "edge.type", "edgetype", "mark", "arrow"}

// listedEnds reads the type of an edge in a list: a mark or a word under a heading for the type, which
// must be understood, or a mark under any other heading. An edge without a type is directed.
func listedEnds(about attributes) (ends, error) {
	drawn := forward
	for _, heading := range slices.Sorted(maps.Keys(about)) {
		text := strings.ToLower(formula.Unescape(strings.TrimSpace(about[heading])))
		isType := slices.Contains(typeHeadings, heading)
		meaning, known := endsOf(text)
		if word, isWord := markWords[text]; isWord && (isType || word != forward && strings.Contains(text, "direct")) {
			meaning, known = word, true
		}
		switch {
		case !known && isType && text != "":
			return drawn, fmt.Errorf("the edge's %s is %.40q, not ->, <-, --, <->, o-> or o-o; if it is a remark, give it another heading", heading, about[heading])
		case !isType && meaning == undirected && !slices.Contains([]string{"edge", "direction", "link", "kind", "relation"}, heading) && text != "undirected":
			// Elsewhere a row of dashes stands for an empty cell.
		case known && meaning != forward:
			drawn = meaning
		}
	}
	return drawn, nil
}
