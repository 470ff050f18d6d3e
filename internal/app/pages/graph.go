package pages

import (
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/num/linalg"
)

// Basis says who stands behind a link.
type Basis string

// The bases of a link.
const (
	FromData  Basis = "data"
	FromNames Basis = "names"    // the data found it, and the columns' names direct it
	Directed  Basis = "directed" // the data found it, and knowledge rules out the reverse
	Required  Basis = "required"
	Supplied  Basis = "supplied"
)

// Link is a pair of columns that is, or might be, an edge.
type Link struct {
	From        int     `json:"from"`
	To          int     `json:"to"`
	Adjacent    float64 `json:"adjacent"`
	Probability float64 `json:"probability"`
	Reverse     float64 `json:"reverse"`
	Decided     bool    `json:"decided"`
	Basis       Basis   `json:"basis"`
	// Sign is +1 if the effect rises with the cause, −1 if it falls, and 0 if that varies or is not known.
	Sign int `json:"sign"`
	// Spare marks a pair that is too improbable to be in the graph.
	Spare bool `json:"spare"`
	// Lags lists the steps of a series that the link spans, and is empty within a step.
	Lags []int `json:"lags,omitempty"`
}

// Suspect is a pair of columns that may share a hidden cause.
type Suspect struct {
	From        int     `json:"from"`
	To          int     `json:"to"`
	Probability float64 `json:"probability"`
}

// Latent is a hidden cause that the user stated.
type Latent struct {
	Name    string `json:"name"`
	Effects []int  `json:"effects"`
}

// Graph is a graph as the pages draw it.
type Graph struct {
	Variables []string `json:"variables"`
	// Links starts with the graph's edges, in their order. The spare and the lagged ones follow.
	Links    []Link    `json:"links"`
	Suspects []Suspect `json:"suspects"`
	Latent   []Latent  `json:"latent"`
	// Probability[i][j] is that of column i directly causing column j, in a series at any lag.
	Probability [][]float64 `json:"probability"`
}

// Describe tells of each edge of a graph, and of some spare ones, whether the data or the user stands behind it.
func Describe(g *graph.Graph, discovered bool, constraints *graph.Constraints, spare []graph.Edge) Graph {
	described := Graph{Variables: g.Variables, Links: []Link{}, Suspects: []Suspect{}, Latent: []Latent{}, Probability: probabilities(g)}
	for e, edge := range slices.Concat(g.Edges, spare) {
		link := Link{
			From: edge.From, To: edge.To, Adjacent: edge.Adjacent(), Probability: edge.Probability, Reverse: edge.Reverse,
			Decided: edge.Decided, Basis: FromData, Spare: e >= len(g.Edges),
		}
		switch {
		case constraints.Required(edge.From, edge.To):
			link.Basis = Required
		case !discovered && link.Adjacent == 1:
			link.Basis = Supplied
		case constraints.Forbidden(edge.To, edge.From):
			link.Basis = Directed
		}
		described.Links = append(described.Links, link)
	}
	described.Links = append(described.Links, laggedLinks(g, discovered)...)
	for _, pair := range g.HiddenCauses() {
		if !pair.Stated() {
			described.Suspects = append(described.Suspects, Suspect{pair.A, pair.B, pair.Probability})
		}
	}
	for _, latent := range g.Latent {
		described.Latent = append(described.Latent, Latent(latent))
	}
	return described
}

// laggedLinks gives one link for all the lags from one column to another. A column's own past is left out.
func laggedLinks(g *graph.Graph, discovered bool) []Link {
	var links []Link
	for _, edge := range g.Lagged {
		if edge.From == edge.To {
			continue
		}
		at := slices.IndexFunc(links, func(l Link) bool { return l.From == edge.From && l.To == edge.To })
		if at < 0 {
			at, links = len(links), append(links, Link{From: edge.From, To: edge.To, Decided: true, Basis: FromData})
		}
		link := &links[at]
		link.Lags = append(link.Lags, edge.Lag)
		slices.Sort(link.Lags)
		link.Probability = max(link.Probability, edge.Probability)
		if !discovered {
			link.Probability, link.Basis = 1, Supplied
		}
		link.Adjacent = link.Probability
	}
	return links
}

// probabilities returns the graph's own matrix, or else one made from its edges.
func probabilities(g *graph.Graph) [][]float64 {
	switch {
	case g.Summary != nil:
		return g.Summary
	case g.Probability != nil:
		return g.Probability
	}
	matrix := linalg.Square(len(g.Variables))
	for _, edge := range g.Edges {
		matrix[edge.From][edge.To], matrix[edge.To][edge.From] = edge.Probability, edge.Reverse
	}
	return matrix
}
