package names

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// role says how a word counts toward its name's score.
type role uint8

const (
	// A subject, such as "weight", is averaged with the name's other subjects.
	subject role = iota
	// A mark, such as "baseline", is added in full.
	mark
	// An ignored word, such as "column", is known to say nothing.
	ignored
)

// vocabulary holds the words that a model knows, as split gives them.
type vocabulary map[string]role

// reading is what a vocabulary makes of a name.
type reading struct {
	subjects, marks []string
	// number is the first in the name, or NaN.
	number float64
}

// each calls use with every word that counts, and its factor in the name's score. Several subjects
// say more than one, but not as much as their sum.
func (r reading) each(use func(word string, factor float64)) {
	for _, word := range r.subjects {
		use(word, math.Pow(float64(len(r.subjects)), -0.75))
	}
	for _, word := range r.marks {
		use(word, 1)
	}
}

// sequence is 1 if the names differ only in a number by which a comes first, as income74 does before
// income78 and sales_lag2 before sales_lag1. It is −1 if b does, and otherwise 0.
func sequence(a, b reading) float64 {
	alike := len(a.subjects) > 0 && slices.Equal(a.subjects, b.subjects) && slices.Equal(a.marks, b.marks)
	gap := b.number - a.number
	if !alike || math.IsNaN(gap) || gap == 0 {
		return 0
	}
	if slices.Contains(a.marks, "lag") {
		gap = -gap
	}
	return math.Copysign(1, gap)
}

func (v vocabulary) read(name string) reading {
	const longestPhrase = 3
	tokens, number := split(name)
	r := reading{number: number}
	for len(tokens) > 0 {
		// A phrase, such as year_of_birth, goes before its words.
		length := min(longestPhrase, len(tokens))
		for length > 1 && !v.knows(strings.Join(tokens[:length], "")) {
			length--
		}
		for _, word := range v.segment(strings.Join(tokens[:length], "")) {
			switch v[word] {
			case subject:
				r.subjects = append(r.subjects, word)
			case mark:
				r.marks = append(r.marks, word)
			case ignored:
			}
		}
		tokens = tokens[length:]
	}
	return r
}

func (v vocabulary) knows(word string) bool {
	_, known := v[word]
	return known
}

// segment finds the known words in a run of letters, such as "yearsmarried", preferring long ones.
// It finds none unless they make up most of it, since short words turn up anywhere by chance.
func (v vocabulary) segment(token string) []string {
	const leastAtEnds, leastInside, leastCovered, longestToken = 3, 4, 0.7, 100
	if v.knows(token) {
		return []string{token}
	}
	if len(token) > longestToken {
		return nil
	}
	type cover struct {
		worth, letters int
		words          []string
	}
	best := make([]cover, len(token)+1) // of each prefix
	for end := 1; end <= len(token); end++ {
		best[end] = best[end-1]
		for start := range end {
			word, least := token[start:end], leastInside
			if !v.knows(word) {
				continue
			}
			if start == 0 || end == len(token) {
				least = leastAtEnds
			}
			size, before := letters(word), best[start]
			if size >= least && before.worth+size*size > best[end].worth {
				best[end] = cover{before.worth + size*size, before.letters + size, append(slices.Clip(before.words), word)}
			}
		}
	}
	whole := best[len(token)]
	if float64(whole.letters) < leastCovered*float64(letters(token)) {
		return nil
	}
	return whole.words
}

// letters measures a word. A Chinese character says about as much as three letters.
func letters(word string) int {
	count := 0
	for _, r := range word {
		if unicode.Is(unicode.Han, r) {
			count += 2
		}
		count++
	}
	return count
}

// split cuts a name at punctuation, digits and changes of case, into lower-case tokens without
// accents. It also returns the name's first number, or NaN.
func split(name string) (tokens []string, number float64) {
	runes := slices.DeleteFunc([]rune(norm.NFD.String(name)), func(r rune) bool { return unicode.Is(unicode.Mn, r) })
	var spaced strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			// The second case is the S of BMIScore.
			if unicode.IsLower(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
				spaced.WriteByte(' ')
			}
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	text := strings.ReplaceAll(spaced.String(), "ß", "ss")
	number = math.NaN()
	digits := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	if len(digits) > 0 {
		number, _ = strconv.ParseFloat(digits[0], 64) // digits can only overflow, to a usable infinity
	}
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), number
}
