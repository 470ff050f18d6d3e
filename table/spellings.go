package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/etio/etio/table/internal/cell"
)

// caseIsIncidental weighs the evidence that a column's spellings which differ only in case are one
// label, as Male and MALE are and the genotypes AA and Aa are not. groups holds the counts of the
// spellings under their cell.Key. If case matters in one group it matters in all.
func caseIsIncidental(groups map[string]map[string]int) bool {
	isAnswers := true
	for key := range groups {
		isAnswers = isAnswers && hasWord("y n yes no t f m true false male female ja nein si sí ok", key)
	}
	for key, spellings := range groups {
		if len(spellings) == 1 || isAnswers && len(groups) > 1 {
			continue
		}
		total, commonest, ordinary := 0, 0, true
		for spelling, count := range spellings {
			total, commonest = total+count, max(commonest, count)
			ordinary = ordinary && hasOrdinaryCase(spelling)
		}
		isSlip := len(groups) > 1 && 5*commonest >= 4*total
		if isGenotype(key) || !isSlip && (!ordinary || !readsAsWord(key)) {
			return false
		}
	}
	return true
}

// isGenotype reports whether a key is pairs of letters, as are those of Aa, A/a and RrYy.
func isGenotype(key string) bool {
	letters := []rune(strings.Join(letterRuns(key), ""))
	for pair := range slices.Chunk(letters, 2) {
		if len(pair) < 2 || pair[0] != pair[1] {
			return false
		}
	}
	return len(letters) > 0
}

// hasOrdinaryCase reports whether each word is in lower case, in capitals, or has one capital first.
func hasOrdinaryCase(spelling string) bool {
	for _, word := range letterRuns(spelling) {
		rest := string([]rune(word)[1:])
		if word != strings.ToUpper(word) && rest != strings.ToLower(rest) {
			return false
		}
	}
	return true
}

// readsAsWord tells a word from a code such as ab or npk. Any word of another alphabet passes.
func readsAsWord(key string) bool {
	return key == "no" || slices.ContainsFunc(letterRuns(key), func(word string) bool {
		return len(word) >= 3 && strings.Trim(word, "bcdfghjklmnpqrstvwxz") != ""
	})
}

func letterRuns(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// foldedIndex finds levels by cell.Key, where that leaves no doubt.
func foldedIndex(levels []string) map[string]int {
	index, uses := map[string]int{}, map[string]int{}
	for i, level := range levels {
		key := cell.Key(cell.Clean(level))
		index[key] = i
		uses[key]++
		if uses[key] > 1 || isGenotype(key) && level != strings.ToUpper(level) {
			delete(index, key)
		}
	}
	return index
}
