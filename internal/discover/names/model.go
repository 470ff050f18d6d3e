// Package names judges by their names which of two columns comes first.
//
// Each known word has a weight, a name scores the sum of its words' (see reading.each), and the log-odds
// that a comes before b is score(a) − score(b): a Bradley–Terry model. A name without a known word
// scores exactly 0.
package names

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
)

// Architecture is the model's name in recipes and weight files.
const Architecture = "names"

// roleKeys are the weight file's metadata that list the words of each role.
var roleKeys = [...]string{subject: "subjects", mark: "marks", ignored: "ignored"}

// Model is a trained names model.
type Model struct {
	words   vocabulary
	weights map[string]float64
	// sequence is the log-odds that, of two names that differ only in a number, the lower comes first.
	sequence float64
}

func (m *Model) score(r reading) float64 {
	var score float64
	r.each(func(word string, factor float64) { score += factor * m.weights[word] })
	return score
}

// logOdds returns those of a coming before b, given that one does.
func (m *Model) logOdds(a, b reading) float64 {
	return m.score(a) - m.score(b) + m.sequence*sequence(a, b)
}

// layout declares the tensors: a weight for each word, in the order of the metadata, and one for sequences.
func layout(words int) (params *nn.Params, weights, sequence nn.Param) {
	params = nn.NewParams(0)
	weights = params.Add("words", 1, words, nn.Fill(0))
	sequence = params.Add("sequence", 1, 1, nn.Fill(0))
	return params, weights, sequence
}

// Load reads a weight file that [Train] wrote.
func Load(content []byte) (*Model, error) {
	file, err := nn.ReadWeights(content)
	if err != nil {
		return nil, err
	}
	if file.Metadata[train.ArchitectureKey] != Architecture {
		return nil, fmt.Errorf("the weights are for %s, not for %s", file.Metadata[train.ArchitectureKey], Architecture)
	}
	var words []string
	var roles []role
	for r, key := range roleKeys {
		listed := strings.Fields(file.Metadata[key])
		words, roles = append(words, listed...), append(roles, slices.Repeat([]role{role(r)}, len(listed))...)
	}
	if len(words) == 0 {
		return nil, errors.New("the weights list no words")
	}
	params, weights, sequence := layout(len(words))
	if err := file.Load(params); err != nil {
		return nil, err
	}
	m := &Model{words: make(vocabulary, len(words)), weights: make(map[string]float64, len(words)), sequence: float64(sequence.In(params.Data)[0])}
	for i, word := range words {
		m.words[word], m.weights[word] = roles[i], float64(weights.In(params.Data)[i])
	}
	return m, nil
}

// write adds the words to the metadata, and writes the weight file.
func (m *Model) write(w io.Writer, metadata map[string]string) error {
	var byRole [len(roleKeys)][]string
	for _, word := range slices.Sorted(maps.Keys(m.words)) {
		byRole[m.words[word]] = append(byRole[m.words[word]], word)
	}
	for r, key := range roleKeys {
		metadata[key] = strings.Join(byRole[r], " ")
	}
	metadata[train.ArchitectureKey] = Architecture
	params, weights, sequence := layout(len(m.words))
	for i, word := range slices.Concat(byRole[:]...) {
		weights.In(params.Data)[i] = float32(m.weights[word])
	}
	sequence.In(params.Data)[0] = float32(m.sequence)
	return nn.WriteWeights(w, params, metadata)
}
