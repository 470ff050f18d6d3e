package graph

import (
	"slices"
	"strings"
	"testing"
)

func TestLaggedEdgesSurviveEveryFormat(t *testing.T) {
	g := &Graph{
		Variables: []string{"prey: n", "graph", "rain", "alone"}, Edges: []Edge{{From: 2, To: 0, Probability: 1, Decided: true}},
		Lagged: []LaggedEdge{{0, 1, 1, 0.75}, {1, 0, 2, 1}, {1, 0, 3, 0.5}, {2, 0, 1, 1}, {2, 2, 12, 1}},
	}
	for _, c := range codecs {
		var text strings.Builder
		if err := g.Write(&text, c.format); err != nil {
			t.Fatal(err)
		}
		back := mustRead(t, text.String())
		if len(back.Variables) != len(g.Variables) {
			t.Errorf("%s: variables %q", c.format, back.Variables)
		}
		back, err := back.Align(g.Variables)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(back.Lagged, g.Lagged) || summary(back) != summary(g) {
			t.Errorf("%s: got %v and %s from\n%s", c.format, back.Lagged, summary(back), &text)
		}
	}
}

func TestTypedLags(t *testing.T) {
	for _, text := range []string{"from,to,lag\na,b,\nb,a,2\n", "a -> b\nb -> a [lag=2]", `{"edges": [["a", "b"], {"from": "b", "to": "a", "lag": 2}]}`} {
		g := mustRead(t, text)
		if summary(g) != "a>b" || !slices.Equal(g.Lagged, []LaggedEdge{{1, 0, 2, 1}}) {
			t.Errorf("%s gives %s and %v", text, summary(g), g.Lagged)
		}
	}
	for text, want := range map[string]string{
		"from,to,lag\na,b,-1": "whole number", "from,to,lag\na,b,1.5": "whole number", "a -- b [lag=1]": "must be an arrow", "from,to,lag\na,b,1\na,b,1": "twice",
	} {
		if _, err := Read(strings.NewReader(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}
