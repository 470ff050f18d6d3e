package graph

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var awkwardNames = []string{
	"=1+1", "'=1+1", "-x", "<script>", `say "hi"`, `back\`, `a\"b`, "a b", " lead", "a;b,c", "größe", "体重", "50%", "%41", "%", "(L)", "[S]",
	"a->b", "node", "edge", "dag", "1.", "Nodes:", "Graph Edges:", "#1", "a//b", "&amp;", "two\nlines", "tab\t", "\u0085", "from", "0", "{", "NA",
	"graph", "constructor", "__proto__", "%6Eode", "a→b", "--",
}

func written(t rapid.TB, g *Graph, format Format) string {
	var out strings.Builder
	if err := g.Write(&out, format); err != nil {
		t.Fatalf("writing %s: %v", format, err)
	}
	return out.String()
}

// checkRoundTrip reads g back from every format, which it leaves to the reader to recognise.
func checkRoundTrip(t rapid.TB, g *Graph) {
	for _, c := range codecs {
		if c.format == CSV && strings.Contains(strings.Join(g.Variables, ""), "\r") {
			continue // a line end within a cell comes back as \n, which Align matches
		}
		text := written(t, g, c.format)
		back, err := Read(strings.NewReader(text), "")
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if c.format != CSV && !slices.Equal(back.Variables, g.Variables) ||
			!slices.Equal(slices.Sorted(slices.Values(back.Variables)), slices.Sorted(slices.Values(g.Variables))) {
			t.Fatalf("%q became %q in\n%s", g.Variables, back.Variables, text)
		}
		back, _ = back.Align(g.Variables)
		if len(back.Edges) != len(g.Edges) {
			t.Fatalf("%d edges became %d in\n%s", len(g.Edges), len(back.Edges), text)
		}
		tolerance := map[Format]float64{Tetrad: 1e-4}[c.format]
		for e, want := range g.Edges {
			got := back.Edges[e]
			if !got.Decided && got.From != want.From {
				got = got.turned()
			}
			if got.From != want.From || got.To != want.To || got.Decided != want.Decided ||
				math.Abs(got.Probability-want.Probability) > tolerance || math.Abs(got.Reverse-want.Reverse) > tolerance {
				t.Fatalf("%+v became %+v in\n%s", want, got, text)
			}
		}
		if g.Discovered() && c.format != CSV && !back.Discovered() {
			t.Fatalf("no longer discovered:\n%s", text)
		}
		if c.format == JSON && len(g.Variables) > 0 && (!reflect.DeepEqual(back.Probability, g.Probability) || !reflect.DeepEqual(back.Confounded, g.Confounded)) {
			t.Fatalf("the matrices changed in\n%s", text)
		}
	}
}

func TestEveryFormatKeepsNamesEdgesAndMarks(t *testing.T) {
	checkRoundTrip(t, reportedGraph(awkwardNames, randomProbabilities(rand.New(rand.NewPCG(1, 1)), len(awkwardNames), 0.2), 0.5, nil))
	checkRoundTrip(t, reportedGraph(abcd, matrix(map[string]float64{"ab": 0.99, "ba": 1e-5}), 0.5, nil))
	name := rapid.OneOf(rapid.SampledFrom(awkwardNames), rapid.StringN(1, 6, -1), rapid.StringOfN(rapid.RuneFrom([]rune(`%20A\"'=& ;`)), 1, 6, -1))
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(name, 1, 7, rapid.ID).Draw(t, "names")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		checkRoundTrip(t, reportedGraph(names, randomProbabilities(random, len(names), 0.5), 0.5, nil))
	})
}

func TestWrittenFilesFollowTheOtherToolsConventions(t *testing.T) {
	g := &Graph{Variables: []string{"=rain", "wet ö", "slip", "sun"}, Edges: []Edge{{0, 1, 0.9, 0.00001, true, NoDoubt}, {1, 2, 0.5, 0.25, false, NoDoubt}}}
	for format, want := range map[Format]string{
		CSV: "from,to,probability,reverse,adjacent,decided\n'=rain,wet ö,0.9,0.00001,0.90001,true\nwet ö,slip,0.5,0.25,0.75,false\nsun,,,,,\n",
		DOT: `digraph {
  "=rain";
  "wet ö";
  "slip";
  "sun";
  "=rain" -> "wet ö" [probability=0.9, reverse=0.00001, decided=true];
  "wet ö" -> "slip" [probability=0.5, reverse=0.25, decided=false, dir=none, style=dashed];
}
`,
		GML: `graph [
  directed 1
  node [ id 0 label "=rain" ]
  node [ id 1 label "wet &#246;" ]
  node [ id 2 label "slip" ]
  node [ id 3 label "sun" ]
  edge [ source 0 target 1 probability 0.9 reverse 0.00001 decided 1 ]
  edge [ source 1 target 2 probability 0.5 reverse 0.25 decided 0 ]
]
`,
		Dagitty: `pdag {
"=rain"
"wet ö"
"slip"
"sun"
"=rain" -> "wet ö" [p="0.9",reverse="0.00001"]
"wet ö" -- "slip" [p="0.5",reverse="0.25"]
}
`,
		Tetrad: `Graph Nodes:
=rain;wet%20ö;slip;sun

Graph Edges:
1. =rain --> wet%20ö [=rain --> wet%20ö]:0.9000;[=rain <-- wet%20ö]:0.0000;[no edge]:0.1000;[edge]:0.9000
2. wet%20ö --- slip [wet%20ö --> slip]:0.5000;[wet%20ö <-- slip]:0.2500;[no edge]:0.2500;[edge]:0.7500
`,
	} {
		if got := written(t, g, format); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
}

// foreignFiles are graphs as other tools and people write them.
var foreignFiles = map[string]string{
	"from,to\n":                                                        "",
	"From; To\r\na; b\r\n\r\nb; c\r\n":                                 "a>b b>c",
	"My graph\n\nsource\ttarget\na\tb\n":                               "a>b",
	"\"\",\"from\",\"to\"\n\"1\",\"a\",\"b\"\n":                        "a>b",
	"from,to\ngr\xf6\xdfe,b\n":                                         "größe>b",
	"\xff\xfef\x00r\x00o\x00m\x00,\x00t\x00o\x00\n\x00a\x00,\x00b\x00": "a>b",
	"from,to,strength,direction\na,b,1,.1\nb,a,1,.9\nb,c,.9,.5\nc,b,.9,.5\na,c,.1,1\n":                                              "b-c b>a",
	`{"format": 1, "warnings": [], "row_count": 9, "variables": ["a", "b"], "edges": [{"from": "a", "to": "b", "decided": false}]}`: "a-b",
	`{"edges": [["a", "b"], {"from": "b", "to": "c"}]}`:                                                                             "a>b b>c",
	"// note\nstrict digraph g { rankdir=LR; node [shape=box]; a -> {b c} -> d:n; /* x */ \"e\" + \"f\" -> a }":                     "a>b a>c b>d c>d ef>a",
	"graph { a -- b -- c }": "a-b b-c",
	"digraph { subgraph s { edge [dir=none]; a -> b } b -> c; d -> c [dir=back]; a, b -> e [label=<<b>x</b>>] }":                                              "a-b a>e b>c b>e c>d",
	"digraph { 0 [label=a]; 1 [label=b]; 2 [label=c]; 0 -> 1 [dir=both, arrowtail=none, arrowhead=normal]; 1 -> 2 [dir=both arrowtail=odot arrowhead=odot] }": "a>b b-c",
	`digraph { U [observed="no"]; U -> x; U -> y; x -> y }`:                                                                                                   "x>y x~y",
	"dag {\nbb=\"0,0,1,1\"\n\"dose mg\" [exposure]\ny [outcome,pos=\"1.0,2.0\"]\ny <- \"dose mg\" [p=\"0.93\"]\nnode <-> y\n}":                                "dose mg>y node~y",
	"dag { m [latent] x -> m -> {y z} }":                                "x>y x>z y~z",
	"pag { a @-> b <-@ c; c @-@ d; d --@ e }":                           "a>b c-d c>b d-e",
	"cause -> effect\ncause <- age\n":                                   "age>cause cause>effect",
	"a, b -> c\nc -> d, e\n":                                            "a>c b>c c>d c>e",
	"a -> b, b -> c; c -> d d -> e":                                     "a>b b>c c>d d>e",
	"dag { a, b -> c, d }":                                              "a>c a>d b>c b>d",
	"{a b} -> c":                                                        "a>c b>c",
	"a → b\nc←b\na ↔ c\nc => d\nd —> “e f”":                             "a>b a~c b>c c>d d>e f",
	"blood pressure, age -> stroke risk # a remark\ndose#2 -> age":      "age>stroke risk blood pressure>stroke risk dose#2>age",
	"a o-> b\nb o-o c\no -> c":                                          "a>b b-c o>c",
	"x [exposure]\ny [outcome]\nalone\nx -> y\n":                        "x>y",
	"dag { u [l] v [u] w [latent=1] u -> {a b} v -> {b c} w -> {c d} }": "a~b b~c c~d",
	"dag { graph [bb=\"0,0,1,1\"] dag -> {a b} }":                       "dag>a dag>b",
	"from,to,probability\na,b,0.01\nb,c,0\nc,b,0.9\nc,d,0.3\nd,d,0\n":   "c>b c>d",
	"from,to,type\na,b,<->\nb,c,--\nd,c,<-\nd,e,Undirected\ne,f,\n":     "a~b b-c c>d d-e e>f",
	"name,direction,to,from,note\n1,<->,b,a,--\n2,->,c,b,--\n":          "a~b b>c",
	"from,to,directed\na,b,false\n":                                     "a-b",
	`{"latent": ["u"], "edges": [["u", "a"], ["u", "b"], {"from": "b", "to": "c", "type": "<->"}, {"from": "a", "to": "c", "probability": 0}]}`:                   "a~b b~c",
	"Graph Nodes:\nx;y;u\n\nGraph Edges:\n1. x --> y [x --> y dd nl]:0.6;[x <-- y]:0.1;[no edge]:0.3;[edge]:0.7 dd nl\n2. u ... x [no edge]:0.8;[u --> x]:0.2;\n": "x>y",
	"graph [ directed 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 graphics [ sourceArrow \"standard\" ] ] ]":                                           "1>0",
	// The next are read as dot -Tcanon (Graphviz) reads them.
	`digraph { x -> y; {node [observed="no"]; U} U -> x; U -> y; V -> y }`:                                "V>y x>y x~y",
	"digraph { a; node [observed=no]; u -> a; node [observed=yes]; u -> b }":                              "a~b",
	`digraph { u -> x; u -> y [style="dashed,invis"]; edge [style=invis]; x -> y; x -> z [style=solid] }`: "u>x x>z",
	"digraph { subgraph s { edge [dir=none]; a -> b } b -> c; subgraph s { d -> e } }":                    "a-b b>c d-e",
	"digraph { subgraph t { subgraph s { edge [dir=none] } } subgraph s { a -> b } }":                     "a>b",
	"digraph { subgraph s {a b} x -> subgraph s {c} }":                                                    "x>a x>b x>c",
	"strict digraph { x -> y; x -> y [dir=back]; edge [dir=none]; x -> y }":                               "y>x",
	"digraph { a -> b [key=1]; a -> b [key=1, dir=back] }":                                                "b>a",
	"version -> sales\n":         "version>sales",
	"x-ray -> dose\ndose -> y\n": "dose>y x-ray>dose",
	"Creator \"x\"\ngraph [ directed 1 node [ id \"a\" ] node [ id 1 label \"b&amp;&#246;\" graphics [ x -1.0E+2 ] ] edge [ source \"a\" target 1 ] ]":          "a>b&ö",
	"graph [ node [ id 0 label \"a\" ] node [ id 1 label \"b\" ] edge [ source 0 target 1 ] ]":                                                                  "a-b",
	"Graph Nodes:\na,b,c,d,(L)\n\nGraph Edges:\n1. b <-- a dd nl\n2. b o-o c\n3. c o-> d\n4. a <-> d\n5. L --> b\n6. L --> c\n\nGraph Attributes:\nBIC: -3.5\n": "a>b a~d b-c b~c c>d",
}

func TestReadsWhatOthersWrite(t *testing.T) {
	for text, want := range foreignFiles {
		if got := summary(mustRead(t, text)); got != want {
			t.Errorf("got %q, want %q from\n%s", got, want, text)
		}
	}
	g := mustRead(t, "Graph Nodes:\na;b\n\nGraph Edges:\n1. b <-- a [b <-- a]:0.5;[a --- b]:0.25;[no edge]:0.25")
	if want := (Edge{0, 1, 0.625, 0.125, true, NoDoubt}); g.Edges[0] != want {
		t.Errorf("got %+v, want %+v", g.Edges[0], want)
	}
	if got := mustRead(t, "a -- b\nc -- b"); got.colliders() != 0 {
		t.Errorf("the placeholders %s make a collider", placeholders(got))
	}
}

func TestFaultyGraphFilesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                                "empty",
		"a,b\n0,1\n0,0\n":                                    "from,to",
		"from,to\na,b\nb,c\nc,a\n":                           `cycle: "a" -> "b" -> "c" -> "a"`,
		",a,b\na,0,1\nb,0,0\n":                               "adjacency matrix",
		"[[0, 1],\n[0, 0]]":                                  "adjacency matrix",
		"a -> b\nb -> c\n\nc -> a\nc -> d":                   "line 4: the edges form a cycle",
		"a -> b\ny = x":                                      "line 2: y = … is not an edge",
		"a -> b\nb > c":                                      `line 2: found ">"`,
		"a -> b, c, d -> e":                                  "line 1: a list between two arrows",
		"dag {\na -> s\ns [selected] }":                      `line 3: "s" is marked as selecting`,
		"digraph {\nnode -> a }":                             "line 2: found \"->\" where [ (a variable named node needs quotes)",
		"digraph {\na -> b [dir=up] }":                       `line 2: dir is "up"`,
		"digraph {\na [observed=maybe] }":                    `line 2: observed is "maybe"`,
		"from,to,type\na,b,->\nb,c,~>\n":                     `line 3: the edge's type is "~>"`,
		"from,to\na,b\nb,\"c\n":                              "line 3",
		"{\"edges\": [\n[\"a\", \"b\"],\n[\"b\"]]}":          "line 3: edge 2",
		"{\"edges\": [],\n\"bidirected\": [[\"a\", \"b\"]]}": `line 2: unknown key "bidirected"`,
		"graph [ node [ id 0 ] ]\nnode [ id 1 ]":             "line 2: this node is not directly within",
		"Graph Nodes:\na;b\nGraph Edges:\n1. a --> b c":      `line 4: found "c"`,
		"Graph Nodes:\na;b\nGraph Edges:\nGraph Attributes:\n1. a --> b": "line 5",
		"from,to\na,b\nb,a\n":                                     `line 3: the edges form a cycle: "a" -> "b" -> "a"`,
		"from,to\na,b,c\n":                                        "line 2: the row has 3 cells",
		"from,to\n,b\n":                                           "line 2: a variable has no name",
		"from,to,probability\na,b,1.5\n":                          `line 2: probability is "1.5"`,
		"from,to,decided\na,b,maybe\n":                            `decided is "maybe"`,
		`{"format": 2, "edges": {}}`:                              "format 2",
		`{"nodes": []}`:                                           `"edges"`,
		"{\n\"edges\": [,]}":                                      "line 2",
		`{"edges": [{"source": "a"}]}`:                            "an edge looks like",
		`{"variables": ["a"], "edges": [["a", "b"]]}`:             `"b" is not among`,
		`{"variables": ["a"], "edges": [], "probability": [[2]]}`: "outside 0 to 1",
		"digraph {\na -> \"b }":                                   "line 2: this quote is never closed",
		"digraph { a -> b":                                        "ends where }",
		"digraph { a } digraph { b }":                             "the end of the file",
		"dag { a -> b a -- b }":                                   "both with a direction and as undecided",
		"dag " + strings.Repeat("{", 100):                         "nest",
		"graph [ node [ id 0 ]\nedge [ source 0 target 1 ] ]":     `line 2: the edge's target, "1"`,
		"Graph Nodes:\nrain;wet\n\nGraph Edges:\n1. rian --> wet": `line 5: unknown node "rian"; did you mean "rain"?`,
		"Graph Nodes:\na;b\nGraph edges:\n1. a --> b":             `"Graph Edges:"`,
		"from,to,probability\na,b,0.9\na,b,0.2\n":                 `line 3: "a" -> "b" is given twice`,
		"Graph Nodes:\na;b\n1. a --> b":                           "must come before",
	} {
		_, err := Read(strings.NewReader(text), "")
		wantError(t, err, want)
	}
}

func TestReadFileTrustsContentOverExtension(t *testing.T) {
	path := filepath.Join(t.TempDir(), "graph.DOT")
	_, err := ReadFile(path)
	wantError(t, err, "cannot read "+path)
	for text, want := range map[string]string{"from,to\na,b\n": "", "hello": path + `: line 1: found "hello" where digraph should be`} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(path); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

// fuzzReader checks that whatever a reader accepts is a valid graph that survives every format.
func fuzzReader(f *testing.F, format Format) {
	f.Add(written(f, reportedGraph(awkwardNames[:6], randomProbabilities(rand.New(rand.NewPCG(1, 1)), 6, 0.5), 0.5, nil), format))
	for text := range foreignFiles {
		if sniff(text) == format {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		sniff(text)
		if g, err := Read(strings.NewReader(text), format); err == nil {
			checkRoundTrip(t, g)
			if len(g.Variables) > 1 {
				mustIdentify(t, g, Query{Outcome: 1, Suspected: true})
			}
		}
	})
}

func FuzzReadCSV(f *testing.F)     { fuzzReader(f, CSV) }
func FuzzReadJSON(f *testing.F)    { fuzzReader(f, JSON) }
func FuzzReadDOT(f *testing.F)     { fuzzReader(f, DOT) }
func FuzzReadGML(f *testing.F)     { fuzzReader(f, GML) }
func FuzzReadDagitty(f *testing.F) { fuzzReader(f, Dagitty) }
func FuzzReadTetrad(f *testing.F)  { fuzzReader(f, Tetrad) }
