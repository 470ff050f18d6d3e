package names

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// config is a recipe's network block.
type config struct {
	// Penalty is λ in the λ/2·‖w‖² that is added to the sum of the tables' mean losses.
	Penalty float64 `yaml:"penalty"`
	// Ignored lists, with spaces between them, the words that are to count for nothing.
	Ignored string  `yaml:"ignored"`
	Stock   []stage `yaml:"stock"`
}

// stage is words that come about equally early.
type stage struct {
	Name string `yaml:"stage"`
	// Earliness is their weight before any table is seen.
	Earliness float64 `yaml:"earliness"`
	Marks     bool    `yaml:"marks,omitempty"`
	// Words has a line for each meaning, with spaces between its words.
	Words []string `yaml:"words"`
}

// stageScale lets a stage's coefficient, which many words share, move three times as far for the same penalty.
const stageScale = 3

// form is a linear function of the coefficients that training fits.
type form struct {
	constant float64
	terms    []term
}

type term struct {
	coefficient int
	factor      float64
}

func (f *form) add(factor float64, other form) {
	f.constant += factor * other.constant
	for _, t := range other.terms {
		f.terms = append(f.terms, term{t.coefficient, factor * t.factor})
	}
}

func (f form) at(coefficients []float64) float64 {
	value := f.constant
	for _, t := range f.terms {
		value += t.factor * coefficients[t.coefficient]
	}
	return value
}

// features gives each word's weight as a form. A word of the stock shares a coefficient with its stage
// and one with its line, so that what the tables teach about "age" holds for "edad". Any other word
// of the tables builds on the stock's words within it.
type features struct {
	words        vocabulary
	weights      map[string]form
	sequence     form
	coefficients int
}

func (f *features) newCoefficient(factor float64) form {
	f.coefficients++
	return form{terms: []term{{f.coefficients - 1, factor}}}
}

func newFeatures(c config, tables [][]pair) (*features, error) {
	if !(c.Penalty > 0) {
		return nil, errors.New("network.penalty must be above 0")
	}
	f := &features{words: vocabulary{}, weights: map[string]form{}}
	f.sequence = f.newCoefficient(1)
	for _, word := range strings.Fields(c.Ignored) {
		f.words[joined(word)] = ignored
	}
	for _, s := range c.Stock {
		if err := f.addStage(s); err != nil {
			return nil, err
		}
	}
	f.addWordsOf(tables)
	return f, nil
}

// joined spells a word or phrase as a vocabulary holds it.
func joined(word string) string {
	tokens, _ := split(word)
	return strings.Join(tokens, "")
}

func (f *features) addStage(s stage) error {
	ofStage := f.newCoefficient(stageScale)
	ofStage.constant = s.Earliness
	for _, line := range s.Words {
		ofLine := f.newCoefficient(1)
		for _, written := range strings.Fields(line) {
			word := joined(written)
			if letters(word) < 2 {
				return fmt.Errorf("the stock's word %q has fewer than two letters", written)
			}
			if f.words.knows(word) {
				return fmt.Errorf("the stock lists %q twice", written)
			}
			weight := f.newCoefficient(1)
			weight.add(1, ofStage)
			weight.add(1, ofLine)
			f.words[word], f.weights[word] = subject, weight
			if s.Marks {
				f.words[word] = mark
			}
		}
	}
	return nil
}

func (f *features) addWordsOf(tables [][]pair) {
	const leastLetters = 3 // shorter ones mean something else in every table
	stock := maps.Clone(f.words)
	for _, p := range slices.Concat(tables...) {
		tokens, _ := split(p[0] + " " + p[1])
		for _, word := range tokens {
			if letters(word) >= leastLetters && !f.words.knows(word) {
				weight := f.newCoefficient(1)
				weight.add(1, f.score(stock.read(word)))
				f.words[word], f.weights[word] = subject, weight
			}
		}
	}
}

func (f *features) score(r reading) form {
	var score form
	r.each(func(word string, factor float64) { score.add(factor, f.weights[word]) })
	return score
}

// logOdds is Model.logOdds as a form.
func (f *features) logOdds(p pair) form {
	earlier, later := f.words.read(p[0]), f.words.read(p[1])
	difference := f.score(earlier)
	difference.add(-1, f.score(later))
	difference.add(sequence(earlier, later), f.sequence)
	return difference
}

// model returns the weights at the coefficients, times a scale.
func (f *features) model(coefficients []float64, scale float64) *Model {
	m := &Model{words: f.words, weights: map[string]float64{}, sequence: scale * f.sequence.at(coefficients)}
	for word, weight := range f.weights {
		m.weights[word] = scale * weight.at(coefficients)
	}
	return m
}
