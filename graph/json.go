package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

// jsonVersion is the "format" of the JSON written here.
const jsonVersion = 1

// Document is a graph as JSON holds it. Embed it in a struct to write more keys beside these; Read
// skips keys that it does not know.
type Document struct {
	Format      int              `json:"format"`
	Variables   []string         `json:"variables"`
	Probability [][]float64      `json:"probability,omitempty"`
	Edges       []DocumentEdge   `json:"edges"`
	Confounded  [][]float64      `json:"confounded,omitempty"`
	Latent      []DocumentLatent `json:"latent,omitempty"`
	// Pairs stands in for the two matrices.
	Pairs []DocumentPair `json:"pairs,omitzero"`
	// Threshold is left out if it is the default, 0.5.
	Threshold float64 `json:"threshold,omitempty"`
	// Only the graph of a series has the rest.
	Lagged  []DocumentLaggedEdge `json:"lagged,omitzero"`
	Lags    int                  `json:"lags,omitempty"`
	Summary [][]float64          `json:"summary,omitempty"`
}

// DocumentLatent is a Latent with its effects given by name.
type DocumentLatent struct {
	Name    string   `json:"name,omitempty"`
	Effects []string `json:"effects"`
}

// DocumentEdge is an Edge with its ends given by name.
type DocumentEdge struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Probability float64 `json:"probability"`
	Reverse     float64 `json:"reverse"`
	Adjacent    float64 `json:"adjacent"`
	Decided     bool    `json:"decided"`
	Doubt       Doubt   `json:"doubt,omitempty"`
}

// Document returns g ready for encoding/json. It shares g's matrices.
func (g *Graph) Document() Document {
	edges := make([]DocumentEdge, len(g.Edges))
	for e, edge := range g.weighed().Edges {
		edges[e] = DocumentEdge{g.Variables[edge.From], g.Variables[edge.To], edge.Probability, edge.Reverse, edge.Adjacent(), edge.Decided, edge.Doubt}
	}
	document := Document{Format: jsonVersion, Variables: append([]string{}, g.Variables...), Probability: g.Probability, Edges: edges, Confounded: g.Confounded}
	for _, latent := range g.Latent {
		document.Latent = append(document.Latent, DocumentLatent{latent.Name, g.names(latent.Effects)})
	}
	if g.Threshold != defaultThreshold {
		document.Threshold = g.Threshold
	}
	document.Pairs = g.namedPairs()
	document.Lagged, document.Lags, document.Summary = g.namedLagged(), g.Lags, g.Summary
	return document
}

func writeJSON(out *strings.Builder, g *Graph) error {
	return json.NewEncoder(out).Encode(g.Document())
}

// typedDocument is a graph as a person may type it: all but the edges is optional.
type typedDocument struct {
	Format                           int
	Variables                        []string
	Edges                            *[]json.RawMessage
	Latent, Lagged                   []json.RawMessage
	Probability, Confounded, Summary [][]float64
	Pairs                            []DocumentPair
	Lags                             int
	Threshold                        float64
}

func readJSON(text string, b *builder) error {
	var document typedDocument
	err := json.Unmarshal([]byte(text), &document)
	switch {
	case document.Format > jsonVersion:
		return fmt.Errorf("the graph has format %d, and this version of Etio reads up to %d", document.Format, jsonVersion)
	case err != nil:
		return describeJSONError(text, err)
	case document.Edges == nil:
		return errors.New(`a JSON graph needs the key "edges"`)
	case document.Format == 0:
		if err := checkTypedKeys(text); err != nil {
			return err
		}
	}
	for _, name := range document.Variables {
		if err := b.declare(name, false); err != nil {
			return atLine(newPlace(text, "variables").line, err)
		}
	}
	at := newPlace(text, "edges")
	for e, edge := range slices.Concat(*document.Edges, document.Lagged) {
		if e == len(*document.Edges) {
			at = newPlace(text, "lagged")
		}
		b.line = at.moveTo(edge)
		err := addJSONEdge(b, edge)
		if listed := len(document.Variables); err == nil && listed > 0 && len(b.graph.Variables) > listed {
			err = fmt.Errorf(`%q is not among the "variables"`, b.graph.Variables[listed])
		}
		if err != nil {
			return atLine(b.line, fmt.Errorf("edge %d: %w", e+1, err))
		}
	}
	at = newPlace(text, "latent")
	for _, latent := range document.Latent {
		if err := atLine(at.moveTo(latent), addJSONLatent(b, latent)); err != nil {
			return err
		}
	}
	b.graph.Probability, b.graph.Confounded, b.graph.Threshold = document.Probability, document.Confounded, document.Threshold
	b.graph.Lags, b.graph.Summary = document.Lags, document.Summary
	b.unweighed = b.unweighed || document.Format > 0 // such a file has its matrix, if it is discovered
	if document.Pairs != nil {
		return atLine(newPlace(text, "pairs").line, b.graph.fillFromNamed(document.Pairs))
	}
	return nil
}

// checkTypedKeys refuses a list under an unknown key, which in a file without a format may well hold edges.
func checkTypedKeys(text string) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		return err
	}
	known := []string{"variables", "edges", "latent", "probability", "confounded", "lagged", "summary"}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var list []json.RawMessage
		isList := json.Unmarshal(values[key], &list) == nil && len(list) > 0
		if isList && key != "nodes" && !slices.Contains(known, strings.ToLower(key)) {
			return atLine(newPlace(text, key).line, suggest.Unknown("key", key, known))
		}
	}
	return nil
}

// addJSONEdge takes an object, or the pair ["from", "to"].
func addJSONEdge(b *builder, data json.RawMessage) error {
	var pair []string
	if json.Unmarshal(data, &pair) == nil && len(pair) == 2 {
		return b.link(pair[0], pair[1], forward, nil)
	}
	var fields map[string]any
	var ends struct{ From, To string }
	if err := errors.Join(json.Unmarshal(data, &fields), json.Unmarshal(data, &ends)); err != nil || ends.From == "" || ends.To == "" {
		return fmt.Errorf(`an edge looks like {"from": "a", "to": "b", "probability": 0.9, "decided": true}, not %.80s`, collapseSpace(string(data)))
	}
	about := attributes{}
	for key, value := range fields {
		if key = strings.ToLower(key); value != nil && key != "from" && key != "to" {
			about[key] = fmt.Sprint(value)
		}
	}
	return b.linkListed(ends.From, ends.To, about)
}

// addJSONLatent takes a DocumentLatent, or the name of a node among the edges.
func addJSONLatent(b *builder, data json.RawMessage) error {
	var listed DocumentLatent
	isNode := json.Unmarshal(data, &listed.Name) == nil
	if isNode {
		listed.Effects = []string{listed.Name}
	} else if json.Unmarshal(data, &listed) != nil {
		return fmt.Errorf(`a latent variable looks like "u" or {"name": "u", "effects": ["a", "b"]}, not %.80s`, collapseSpace(string(data)))
	}
	latent := Latent{Name: listed.Name}
	for _, name := range listed.Effects {
		v, found := b.index[name]
		if !found {
			return suggest.Unknown("variable", name, b.graph.Variables)
		}
		latent.Effects = append(latent.Effects, v)
	}
	if isNode {
		b.latent[latent.Effects[0]] = true
	} else {
		b.graph.Latent = append(b.graph.Latent, latent)
	}
	return nil
}

// place finds the lines of the values under a key, in their order.
type place struct {
	rest string
	line int
}

func newPlace(text, key string) *place {
	at := &place{text, 1}
	at.moveTo([]byte(`"` + key + `"`))
	return at
}

func (at *place) moveTo(value []byte) (line int) {
	before, after, found := strings.Cut(at.rest, string(value))
	if !found {
		return at.line
	}
	line = at.line + strings.Count(before, "\n")
	at.rest, at.line = after, line+bytes.Count(value, []byte("\n"))
	return line
}

func describeJSONError(text string, err error) error {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return atLine(lineAt(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New(`a JSON graph is an object with the key "edges"`)
		}
		return atLine(lineAt(mismatch.Offset), fmt.Errorf("unexpected %s in %q", mismatch.Value, strings.ToLower(mismatch.Field)))
	}
	return err
}
