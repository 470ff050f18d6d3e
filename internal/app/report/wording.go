package report

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/internal/base/setting"
)

// wording holds the functions that the page's template may call.
func wording() template.FuncMap {
	return template.FuncMap{
		"percent":  draw.Percent,
		"count":    count,
		"sentence": sentence,
		"join":     func(names []string) string { return strings.Join(names, ", ") },
		"worst":    func(findings []etio.Finding) []etio.Finding { return findings[:min(len(findings), 5)] },
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// sentence gives a warning a capital and a full stop.
func sentence(message string) string {
	message = setting.AsFlags(message)
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}

// Threshold returns where the slider starts, in percent: at the threshold of discovery, or low enough
// to show all the edges of a supplied graph.
func (p *Page) Threshold() int {
	threshold := cmp.Or(p.Fit.Discover.Threshold, 0.5)
	for _, l := range p.Links[:p.Edges] {
		threshold = min(threshold, l.Adjacent)
	}
	return int(100*threshold + 1e-9)
}

// LeastThreshold returns the slider's lower end, in percent.
func (p *Page) LeastThreshold() int { return min(p.Threshold(), 100*leastSpare) }
