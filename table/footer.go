package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// heldRecord may be a row or a note under the table.
type heldRecord struct {
	record
	afterGap bool
}

// hasGivenLabels reports whether the first text of a full-width record is a level that the options
// give its column, which makes it a row whatever it looks like.
func (c *collector) hasGivenLabels(cells [][]byte) bool {
	if len(cells) != len(c.columns) || len(c.options.Like)+len(c.options.Levels) == 0 {
		return false
	}
	for j, text := range cells {
		if levels := c.columns[j].levels; levels != nil && len(text) > 0 {
			return slices.Contains(levels, cell.Clean(string(text)))
		}
	}
	return false
}

// isSummary reports whether a record begins with a word such as Total.
func isSummary(cells [][]byte) bool {
	first := slices.IndexFunc(cells, func(text []byte) bool { return len(text) > 0 })
	var lower [16]byte
	if first < 0 || len(cells[first]) > len(lower) {
		return false
	}
	text := bytes.TrimSuffix(cells[first], []byte(":"))
	for i, b := range text {
		lower[i] = b | 0x20
	}
	switch string(lower[:len(text)]) {
	case "total", "totals", "grand total", "sum", "mean", "average", "median", "summe", "gesamt", "totale", "totaal":
		return true
	}
	return false
}

// mayBeNote reports whether a record has text, no number, and fewer cells filled than a full row.
func (c *collector) mayBeNote(cells [][]byte) bool {
	filled := 0
	for _, text := range cells {
		if _, ok := cell.Plain(text); ok && (c.separator != ' ' || len(cells) == len(c.columns)) {
			return false
		}
		if len(text) > 0 {
			filled++
		}
	}
	if len(cells) == len(c.columns) && filled == len(cells) {
		return false
	}
	texts, numbers := 0, 0
	for _, text := range cells {
		switch c.options.contentOf(string(text)) {
		case holdsText:
			texts++
		case holdsNumber:
			numbers++
		default:
		}
	}
	// Spaces cut a sentence into cells, among which there may be a year.
	return texts > 0 && numbers == 0 || c.separator == ' ' && texts > 2*numbers && c.numeric[0] && c.options.contentOf(string(cells[0])) == holdsText
}

// footerStart returns the index of the first held record that is not a row.
func (c *collector) footerStart() int {
	for i, record := range c.held {
		if c.isFooter(record) {
			for i > 0 && slices.Contains(c.numeric, true) && !c.hasKnownLabels(c.held[i-1].record) {
				i--
			}
			return i
		}
	}
	return len(c.held)
}

func (c *collector) isFooter(record heldRecord) bool {
	switch {
	case c.rows == 0 || c.hasKnownLabels(record.record):
		return false
	case isSummary(record.bytes()):
		return c.addsUp(record)
	case len(record.cells) != len(c.columns):
		return len(record.cells) == 1 || record.afterGap || strings.Contains(record.cells[0], " ") || c.numeric[0]
	}
	for j, text := range record.cells {
		if c.options.contentOf(text) == holdsText && (j < len(c.numeric) && c.numeric[j] || j == 0 && strings.Contains(text, ": ")) {
			return true
		}
	}
	return record.afterGap
}

// addsUp tells a summary from a row whose label happens to be "average". A total needs no proof.
func (c *collector) addsUp(record heldRecord) bool {
	first := slices.IndexFunc(record.cells, func(text string) bool { return text != "" })
	if word := strings.ToLower(record.cells[first]); word != "average" && word != "mean" && word != "median" || first >= len(c.columns) {
		return true
	}
	labels := len(c.columns[first].texts)
	return labels == 0 || 2*labels > min(c.rows, maxTexts) || record.afterGap
}

// hasKnownLabels reports whether every text of a full-width record has been seen in its column.
func (c *collector) hasKnownLabels(record record) bool {
	if len(record.cells) != len(c.columns) {
		return false
	}
	for j, text := range record.cells {
		if _, seen := c.columns[j].index[text]; !seen && !c.columns[j].ignored && c.options.contentOf(text) == holdsText {
			return false
		}
	}
	return !c.columns[0].ignored || c.options.contentOf(record.cells[0]) != holdsText
}
