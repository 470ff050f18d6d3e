package delimited

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/etio/etio/table/internal/cell"
)

// Sniff picks the separator that gives the most of the sample's first records one width.
func Sniff(sample []byte) byte {
	sample = maskQuoted(sample)
	best := trial{separator: ','}
	for _, separator := range []byte("\t;|,") {
		t := try(sample, separator)
		if t.beats(best) && (4*t.regular >= t.records || t.splitsFirst) {
			best = t
		}
	}
	// Spaces occur in names, in labels and after commas, so they must do clearly better.
	spaces := try(sample, Spaces)
	switch {
	case 2*spaces.regular <= spaces.records || 2*spaces.dangling > spaces.records:
	case 5*best.regular < 3*spaces.regular && (!best.splitsFirst || 2*best.regular <= best.records && spaces.regular > 3),
		spaces.regular == spaces.records && best.regular < best.records && best.splitsFirst == (best.separator == '\t'),
		2*best.joined > best.regular && spaces.regular >= best.regular:
		return Spaces
	}
	return best.separator
}

// maskQuoted blots out whatever is a quoted cell under some separator, so that no other can split it.
func maskQuoted(sample []byte) []byte {
	masked := bytes.Clone(sample)
	isEdge := func(at int) bool {
		return at < 0 || at >= len(sample) || strings.IndexByte("\t;|, \r\n", sample[at]) >= 0
	}
	for open := 0; open < len(sample); open++ {
		if sample[open] != '"' || !isEdge(open-1) {
			continue
		}
		end := open + 1
		for end < len(sample) && (sample[end] != '"' || end+1 < len(sample) && sample[end+1] == '"') {
			if sample[end] == '"' {
				end++
			}
			end++
		}
		if end < len(sample) && isEdge(end+1) {
			for at := open; at <= end; at++ {
				masked[at] = 'x'
			}
		}
		open = end
	}
	return masked
}

// trial is how a separator fares on a sample.
type trial struct {
	separator   byte
	records     int
	regular     int  // records of the commonest width above one
	joined      int  // records with a cell made of several numbers
	dangling    int  // records with a cell that ends in another separator
	splitsFirst bool // the first record has several cells
	width       int  // the commonest
	digits      int  // bytes in the cells that are numbers
	prose       bool // the separator is always followed by a space, as in a sentence
}

// beats settles a tie by which separator leaves whole numbers, and then more columns. Failing that a
// comma wins, unless it reads as punctuation. Nothing ties with a tab, which is never part of a cell.
func (t trial) beats(other trial) bool {
	if t.regular != other.regular || t.regular == 0 || other.separator == '\t' {
		return t.regular > other.regular
	}
	if t.prose != other.prose && t.digits == other.digits {
		return other.prose
	}
	return cmp.Or(t.digits-other.digits, t.width-other.width) > 0 || t.digits == other.digits && t.width == other.width && t.separator == ','
}

func try(sample []byte, separator byte) trial {
	const (
		maxRecords = 200
		maxProbed  = 20 // cells of a record, and records searched for numbers
	)
	t := trial{separator: separator, prose: bytes.Count(sample, []byte{separator}) == bytes.Count(sample, []byte{separator, ' '})}
	scanner := NewScanner(bytes.NewReader(sample), separator, 1)
	var widths []int
	for len(widths) < maxRecords {
		cells, _, err := scanner.Next()
		if err != nil {
			break
		}
		if len(cells) == 1 && len(cells[0]) == 0 || bytes.HasPrefix(cells[0], []byte("# ")) || string(cells[0]) == "#" && separator == Spaces {
			continue
		}
		widths = append(widths, len(cells))
		probed := cells[:min(len(cells), maxProbed)]
		for _, text := range probed {
			if len(cells) > 1 && len(widths) <= maxProbed && cell.IsNumber(string(text)) {
				t.digits += len(text)
			}
		}
		if slices.ContainsFunc(probed, holdsSeveralNumbers) {
			t.joined++
		}
		if slices.ContainsFunc(probed, func(text []byte) bool { return bytes.ContainsAny(text[max(len(text)-1, 0):], ",;|") }) {
			t.dangling++
		}
	}
	t.records, t.splitsFirst = len(widths), len(widths) > 0 && widths[0] > 1
	counts := map[int]int{}
	for _, width := range widths {
		if counts[width]++; width > 1 && counts[width] >= t.regular {
			t.regular, t.width = counts[width], width
		}
	}
	if t.splitsFirst && widths[0] == t.width-1 { // R leaves its row names without a heading
		t.regular++
	}
	return t
}

func holdsSeveralNumbers(text []byte) bool {
	if !bytes.ContainsAny(text, " \t") || cell.IsNumber(string(text)) {
		return false
	}
	parts := strings.Fields(string(text))
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !cell.IsNumber(part) && !cell.IsMissing(part) })
}
