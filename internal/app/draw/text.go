package draw

import (
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const maxNameLength = 32

// shorten fits a name on one line of a node. It keeps the end, where similar names tend to differ.
func shorten(name string) string {
	runes := []rune(strings.Join(strings.Fields(name), " "))
	if len(runes) <= maxNameLength {
		return string(runes)
	}
	const tail = 10
	return string(runes[:maxNameLength-tail-1]) + "…" + string(runes[len(runes)-tail:])
}

// textWidth estimates a text's width in a Helvetica-like font, erring on the wide side.
func textWidth(text string, fontSize float64) float64 {
	ems := 0.0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth || strings.ContainsRune("MWmw%@…", r):
			ems++
		case strings.ContainsRune(" fijlrtI.,:;'()[]/-", r):
			ems += 0.33
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.58
		}
	}
	return ems * fontSize
}

// escape makes any text safe as XML content or as an attribute's value.
func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}

// Percent words a probability, and never rounds it up to certainty.
func Percent(p float64) string {
	if p < 1 {
		p = min(p, 0.99)
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*max(p, 0)))
}
