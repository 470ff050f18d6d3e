// Package formula keeps a spreadsheet from running the text in a CSV file.
package formula

import (
	"strconv"
	"strings"
	"unicode"
)

// Escape puts an apostrophe before text that a spreadsheet would run as a formula.
func Escape(text string) string {
	if wouldRun(text) {
		return "'" + text
	}
	return text
}

// Unescape undoes Escape.
func Unescape(text string) string {
	if strings.HasPrefix(text, "'") && wouldRun(text) {
		return text[1:]
	}
	return text
}

// wouldRun looks past apostrophes, so that text which seems escaped already gets another.
func wouldRun(text string) bool {
	const starts = "=+-@\t\r"
	text = strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '\'' || (unicode.IsSpace(r) && !strings.ContainsRune(starts, r))
	})
	if strings.IndexAny(text, starts) != 0 {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil || strings.Trim(text, "+-.eE0123456789") != ""
}
