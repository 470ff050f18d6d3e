package table

import (
	"fmt"
	"strconv"
	"strings"
)

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// abridge joins the first few items and counts the rest.
func abridge(items []string) string {
	const shown = 8
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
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
	return abridge(quoted)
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
