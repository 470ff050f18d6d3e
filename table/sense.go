package table

import (
	"slices"
	"strings"
	"unicode"
)

// sense is what a column's name suggests.
type sense uint8

const (
	namesVariable   sense = iota
	namesIdentifier       // id, or no name at all
	namesNumbering        // words such as number or index, which a measurement can also bear
	namesDate
)

func nameSense(c *rawColumn) sense {
	words := splitWords(c.name)
	switch joined := strings.Join(words, ""); {
	case c.unnamed, strings.HasPrefix(c.name, "Unnamed: "), strings.HasPrefix(c.name, "__index_level_"), c.name == "#", c.name == "...1", c.name == "№",
		hasWord("rownames rowname seqn postalcode", joined):
		return namesIdentifier
	case len(words) == 0, strings.HasPrefix(joined, "year"):
		return namesVariable
	}
	switch first, last := words[0], words[len(words)-1]; {
	case first == "id", endsInID(last), hasWord("identifier zip zipcode postcode fips", last), first == "zip" && last == "code":
		return namesIdentifier
	case hasWord("date datetime timestamp datum", first), hasWord("date datetime timestamp", last):
		return namesDate
	case hasWord("no nr num number index idx ix i row rownum line obs observation record case seq sequence serial counter key pk "+
		"subject participant respondent patient person sample item entry instance instant", last):
		return namesNumbering
	}
	return namesVariable
}

// endsInID reports whether a word is id, or has it joined on as childid does and paid does not.
func endsInID(word string) bool {
	const (
		words   = "aid bid kid lid mid rid grid arid avid void valid invalid solid vivid rapid tepid timid rigid lucid covid"
		endings = "paid laid raid medicaid acid lipid fluid liquid hybrid humid rancid morbid oid aphid orchid pyramid"
	)
	return strings.HasSuffix(word, "id") && !hasWord(words, word) &&
		!slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func hasWord(list, word string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word) // the first test is the quick one
}

// splitWords cuts "PassengerId" and "passenger_id" alike into lower-case words.
func splitWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
