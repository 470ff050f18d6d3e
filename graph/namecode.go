package graph

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
)

// nameCode maps names for a format that cannot hold certain characters. It reports whether the
// character at a byte offset of a name is such a one.
type nameCode func(offset int, r rune) bool

// encode writes those characters as %XX, as in a URL. A % is left alone unless it looks like a code.
func (reserved nameCode) encode(name string) string {
	var out strings.Builder
	for offset, r := range name {
		if _, isCode := percentCode(name[offset:]); !isCode && !reserved(offset, r) {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// decode undoes encode. It leaves alone what encode cannot have written.
func (reserved nameCode) decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var name []byte
	for i := 0; i < len(text); i++ {
		if b, isCode := percentCode(text[i:]); isCode {
			name, i = append(name, b), i+2
		} else {
			name = append(name, text[i])
		}
	}
	if reserved.encode(string(name)) != text {
		return text
	}
	return string(name)
}

func percentCode(text string) (byte, bool) {
	if len(text) < 3 || text[0] != '%' {
		return 0, false
	}
	b, err := hex.DecodeString(text[1:3])
	if err != nil {
		return 0, false
	}
	return b[0], true
}

// quotedNames maps what cannot stand between the quotes of DOT and dagitty, where a backslash has
// no escape of its own.
var quotedNames nameCode = func(_ int, r rune) bool { return r == '\\' || unicode.IsControl(r) }

func quote(name string) string {
	return `"` + strings.ReplaceAll(quotedNames.encode(name), `"`, `\"`) + `"`
}
