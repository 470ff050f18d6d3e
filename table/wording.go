package table

import (
	"fmt"
	"strconv"

	"github.com/etio/etio/internal/base/words"
)

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// excerpt quotes the beginning of a text.
func excerpt(text string) string {
	const shown = 40
	if runes := []rune(text); len(runes) > shown {
		text = string(runes[:shown]) + "…"
	}
	return strconv.Quote(text)
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = excerpt(name)
	}
	return words.Some(quoted)
}

func separatorName(separator byte) string {
	switch separator {
	case ' ':
		return "spaces"
	case '\t':
		return "tabs"
	}
	return strconv.Quote(string(rune(separator)))
}
