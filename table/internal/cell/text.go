package cell

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/etio/etio/internal/base/formula"
	decoding "github.com/etio/etio/internal/base/text"
)

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Clean gives a cell's text as a person sees it: composed UTF-8 without outer spaces, invisible
// characters, the apostrophe of Escape, or the ="…" with which exports keep Excel from reformatting.
func Clean(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = decoding.Valid(text)
		if strings.Contains(text, "\x1b") {
			text = colourCode().ReplaceAllString(text, "")
		}
		text = norm.NFC.String(strings.Map(visibleRune, strings.ReplaceAll(text, "\r\n", "\n")))
	}
	text = strings.TrimSpace(text)
	if len(text) > 2 && strings.HasPrefix(text, `="`) && strings.Count(text, `"`) == 2 && strings.HasSuffix(text, `"`) {
		text = strings.TrimSpace(text[2 : len(text)-1])
	}
	return formula.Unescape(text)
}

func visibleRune(r rune) rune {
	switch {
	case r == '\t' || r == '\n':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r) || r == '\ufeff' || r == '\u200b' || r == '\u200e' || r == '\u200f':
		return -1
	}
	return r
}

// Key is the same for labels that differ only in case, in the width of their letters, or by a full stop after a word.
func Key(label string) string {
	if word, found := strings.CutSuffix(label, "."); found && strings.TrimRightFunc(word, unicode.IsLetter) != word {
		label = word
	}
	return cases.Fold().String(width.Fold.String(label))
}

// IsMissing reports whether clean text stands for a missing value in any column.
func IsMissing(text string) bool {
	switch text {
	case "", "?", "NA", "na", "NaN", "nan", "NAN", "-nan", "-NaN", "NaT", `\N`:
		return true
	}
	if len(text) > len("#getting_data") {
		return false
	}
	switch strings.ToLower(text) {
	case "n/a", "n.a.", "n.a", "<na>", "null", "(null)", "<null>", "<nil>", "(blank)", "#n/a", "#na", "#n/a n/a", "#nv",
		"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#spill!", "#calc!", "#getting_data",
		"1.#ind", "-1.#ind", "1.#qnan", "-1.#qnan":
		return true
	}
	return false
}

// IsPlaceholder reports whether clean text stands for a missing value among numbers, though it could be a label.
func IsPlaceholder(text string) bool {
	if IsDash(text) {
		return true
	}
	switch strings.ToLower(text) {
	case "none", "nil", "missing", "unknown", "undefined", "na", "nan", "nd", "n.d.", "n/d", "k.a.", "not available", "not applicable", "no data":
		return true
	}
	return false
}

// IsDash reports whether text is only dashes, dots or the like.
func IsDash(text string) bool {
	return text != "" && strings.Trim(text, "-–—−.…*_:?") == ""
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		month   = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
		weekday = `((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?`
		day     = `\d{1,2}(st|nd|rd|th|\.)?`
		date    = `(\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.] ?\d{1,2}[-/.] ?(\d{4}|\d\d)|(1[89]|2[01])\d\d([-/](0[1-9]|1[0-2])|[- ]?q[1-4]|-w\d\d)|\d{8}t\d{4,6}z?|` +
			`\d{1,2}/(19|20)\d\d|\d{4}年\d{1,2}月(\d{1,2}日)?|` + day + `[- /]?` + month + `([- /,]*\d{2,4})?|` + month + `[- ]` + day + `(,? \d{4})?|` + month + `[- ]\d{4})`
		clock = `\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[a-z]{1,3}t)? ?([-+]\d\d(:?\d\d)?)?`
	)
	return regexp.MustCompile(`(?i)^(` + weekday + date + `(,?[ t]` + clock + `)?|` + clock + `)$`)
})

// IsDate reports whether clean text is a date, a time of day or both.
func IsDate(text string) bool {
	return len(text) >= 4 && len(text) < 64 && strings.ContainsAny(text, "0123456789") && datePattern().MatchString(text)
}

// ISODate spells a moment in UTC as ISO 8601 does, without the time of day at midnight.
func ISODate(moment time.Time) string {
	return strings.TrimSuffix(moment.UTC().Format("2006-01-02T15:04:05.999999999"), "T00:00:00")
}
