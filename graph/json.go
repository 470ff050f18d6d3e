package graph

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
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
	// Threshold is left out if it is the default, 0.5.
	Threshold float64 `json:"threshold,omitempty"`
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
	for e, edge := range g.Edges {
		edges[e] = DocumentEdge{g.Variables[edge.From], g.Variables[edge.To], edge.Probability, edge.Reverse, edge.Adjacent(), edge.Decided, edge.Doubt}
	}
	document := Document{Format: jsonVersion, Variables: append([]string{}, g.Variables...), Probability: g.Probability, Edges: edges, Confounded: g.Confounded}
	for _, latent := range g.Latent {
		document.Latent = append(document.Latent, DocumentLatent{latent.Name, g.names(latent.Effects)})
	}
	if g.Threshold != defaultThreshold {
		document.Threshold = g.Threshold
	}
	return document
}

func writeJSON(out *strings.Builder, g *Graph) error {
	return json.NewEncoder(out).Encode(g.Document())
}

// typedEdge is an edge as a person may type it: all but its ends are optional.
type typedEdge struct {
	From, To             string
	Probability, Reverse json.Number
	Decided              *bool
	Doubt                string
}

// UnmarshalJSON also takes the pair ["from", "to"].
func (e *typedEdge) UnmarshalJSON(data []byte) error {
	var pair []string
	if json.Unmarshal(data, &pair) == nil && len(pair) == 2 {
		e.From, e.To = pair[0], pair[1]
		return nil
	}
	type fields typedEdge
	if err := json.Unmarshal(data, (*fields)(e)); err != nil || e.From == "" || e.To == "" {
		return fmt.Errorf(`an edge looks like {"from": "a", "to": "b", "probability": 0.9, "decided": true}, not %.80s`, collapseSpace(string(data)))
	}
	return nil
}

func readJSON(text string, b *builder) error {
	var version struct{ Format int }
	if json.Unmarshal([]byte(text), &version) == nil && version.Format > jsonVersion {
		return fmt.Errorf("the graph has format %d, and this version of Etio reads up to %d", version.Format, jsonVersion)
	}
	var document struct {
		Variables               []string
		Edges                   *[]typedEdge
		Probability, Confounded [][]float64
		Latent                  []DocumentLatent
		Threshold               float64
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return describeJSONError(text, err)
	}
	if document.Edges == nil {
		return errors.New(`a JSON graph needs the key "edges"`)
	}
	for _, name := range document.Variables {
		if err := b.declare(name, false); err != nil {
			return err
		}
	}
	for e, edge := range *document.Edges {
		about := attributes{"probability": edge.Probability.String(), "reverse": edge.Reverse.String(), "doubt": edge.Doubt}
		if edge.Decided != nil {
			about["decided"] = strconv.FormatBool(*edge.Decided)
		}
		if err := b.link(edge.From, edge.To, directed, about); err != nil {
			return fmt.Errorf("edge %d: %w", e+1, err)
		}
		if listed := len(document.Variables); listed > 0 && len(b.graph.Variables) > listed {
			return fmt.Errorf(`edge %d: %q is not among the "variables"`, e+1, b.graph.Variables[listed])
		}
	}
	b.graph.Probability, b.graph.Confounded = document.Probability, document.Confounded
	b.graph.Threshold = document.Threshold
	for _, listed := range document.Latent {
		latent := Latent{Name: listed.Name}
		for _, name := range listed.Effects {
			v, found := b.index[name]
			if !found {
				return suggest.Unknown("variable", name, b.graph.Variables)
			}
			latent.Effects = append(latent.Effects, v)
		}
		b.graph.Latent = append(b.graph.Latent, latent)
	}
	return nil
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
