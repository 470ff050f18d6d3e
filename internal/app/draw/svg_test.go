package draw

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/graph"
)

type group struct {
	Class   string     `xml:"class,attr"`
	Display string     `xml:"display,attr"`
	Title   string     `xml:"title"`
	Texts   []string   `xml:"text"`
	Heads   []struct{} `xml:"polygon"`
	Path    struct {
		Colour string  `xml:"stroke,attr"`
		Width  float64 `xml:"stroke-width,attr"`
		Dashes string  `xml:"stroke-dasharray,attr"`
	} `xml:"path"`
	Groups []group `xml:"g"`
}

func TestPictureShowsConfidenceSignAndMarks(t *testing.T) {
	names := []string{"<script>alert(1)</script>", `"a" & b`, "=1+1", "lone\x00"}
	g := &graph.Graph{
		Variables:  names,
		Edges:      []graph.Edge{{From: 0, To: 1, Probability: 0.999, Decided: true}, {From: 1, To: 2, Probability: 0.3, Reverse: 0.3}},
		Confounded: [][]float64{{0, 0.2, 0.9, 0}, {0.2, 0, 0, 0}, {0.9, 0, 0, 0}, {0, 0, 0, 0}},
	}
	var out strings.Builder
	if err := SVG(&out, g, Options{Signs: []int{1, -1}, Spare: []graph.Edge{{From: 2, To: 3, Probability: 0.2, Decided: true}}}); err != nil {
		t.Fatal(err)
	}
	var svg group
	if err := xml.Unmarshal([]byte(out.String()), &svg); err != nil || strings.Contains(out.String(), "<script") {
		t.Fatalf("%v in\n%s", err, out.String())
	}
	parts := svg.Groups[0].Groups
	if len(parts) != 8 {
		t.Fatalf("%d parts, want an arc, three edges and four nodes", len(parts))
	}
	arc, sure, open, spare := parts[0], parts[1], parts[2], parts[3]
	if arc.Class != "confounded" || len(arc.Heads) != 2 {
		t.Errorf("confounding: %+v", arc)
	}
	if sure.Texts[0] != "+ 99%" || sure.Path.Colour != raises || len(sure.Heads) != 1 || sure.Path.Dashes != "" || sure.Display != "" {
		t.Errorf("decided edge: %+v", sure)
	}
	if open.Texts[0] != "− 60%" || open.Path.Colour != lowers || len(open.Heads) != 0 || open.Path.Dashes == "" || open.Path.Width >= sure.Path.Width {
		t.Errorf("undecided edge: %+v", open)
	}
	if spare.Display != "none" {
		t.Errorf("spare edge: %+v", spare)
	}
	for v, name := range names[:3] {
		if got := parts[4+v].Texts[0]; got != name {
			t.Errorf("%q is shown as %q", name, got)
		}
	}
	if legend := strings.Join(svg.Groups[1].Texts, " "); !strings.Contains(legend, "undecided") || !strings.Contains(legend, "hidden common cause") {
		t.Errorf("legend: %s", legend)
	}
}

func randomGraph(d, edges int) *graph.Graph {
	random := rand.New(rand.NewPCG(uint64(d), 1))
	g := &graph.Graph{}
	for to := range d {
		g.Variables = append(g.Variables, fmt.Sprint(strings.Repeat("name ", to%3), to))
		for from := range to {
			if random.IntN(d*(d-1)/2) < edges {
				g.Edges = append(g.Edges, graph.Edge{From: from, To: to, Probability: 0.5 + random.Float64()/2, Decided: random.IntN(5) > 0})
			}
		}
	}
	return g
}

func TestCausesComeFirstAndNodesDoNotOverlap(t *testing.T) {
	for _, size := range [][2]int{{1, 0}, {30, 0}, {2, 1}, {12, 20}, {30, 30}, {40, 90}, {300, 600}} {
		g := randomGraph(size[0], size[1])
		l, err := arrange(g)
		if err != nil {
			t.Fatal(err)
		}
		for v, a := range l.boxes {
			if !(box{l.size.times(0.5), l.size.minus(a.size).plus(point{1, 1})}).holds(a.centre) {
				t.Errorf("%v: node %d at %v is outside %v", size, v, a.centre, l.size)
			}
			for w, b := range l.boxes[:v] {
				if (box{a.centre, a.size.plus(b.size)}).holds(b.centre) {
					t.Errorf("%v: nodes %d and %d overlap", size, v, w)
				}
			}
		}
		for _, p := range slices.Concat(l.routes...) {
			if !(box{l.size.times(0.5), l.size.plus(point{1, 1})}).holds(p) {
				t.Errorf("%v: an edge passes %v, outside %v", size, p, l.size)
			}
		}
		least := point{math.Inf(1), math.Inf(1)}
		for _, edge := range g.Edges {
			step := l.boxes[edge.To].centre.minus(l.boxes[edge.From].centre)
			least = point{min(least.x, step.x), min(least.y, step.y)}
		}
		if least.x <= 0 && least.y <= 0 {
			t.Errorf("%v: the edges do not all run one way", size)
		}
	}
}

func BenchmarkSVG(b *testing.B) {
	for _, size := range [][2]int{{20, 40}, {50, 100}, {110, 220}, {25, 230}, {1000, 2000}} {
		g := randomGraph(size[0], size[1])
		b.Run(fmt.Sprintf("d=%d/edges=%d", size[0], len(g.Edges)), func(b *testing.B) {
			for b.Loop() {
				if err := SVG(io.Discard, g, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestOnlyTheLikeliestHiddenCausesAreDrawn(t *testing.T) {
	g := &graph.Graph{Variables: []string{"a", "b", "c", "d"}, Confounded: [][]float64{
		{0, 0.6, 0.6, 0.6}, {0.6, 0, 0.6, 0.6}, {0.6, 0.6, 0, 0.9}, {0.6, 0.6, 0.9, 0},
	}}
	var picture strings.Builder
	if err := SVG(&picture, g, Options{}); err != nil {
		t.Fatal(err)
	}
	if svg := picture.String(); strings.Count(svg, `class="confounded"`) != 3 || !strings.Contains(svg, "c and d may share") || !strings.Contains(svg, "likeliest 3 of 6") {
		t.Errorf("the picture is\n%s", svg)
	}
}
