// Package words spells users' names and lists of them for messages.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Some joins the first few items, and counts the rest.
func Some(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// Quoted is [Some] for users' names, each in double quotes.
func Quoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return Some(quoted)
}

// Printable quotes a name that holds a line break or would steer the terminal.
func Printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
