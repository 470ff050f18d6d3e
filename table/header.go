package table

import (
	"math"
	"slices"

	"github.com/etio/etio/table/internal/cell"
)

func (s *survey) findKnownNames(known []Column) int {
	if len(known) == 0 {
		return -1
	}
	names := make(map[string]bool, len(known))
	for i := range known {
		names[known[i].Name], names[cell.Clean(known[i].Name)] = true, true
	}
	return slices.IndexFunc(s.records, func(record record) bool {
		found := 0
		for _, text := range record.cells {
			if names[cell.Clean(text)] {
				found++
			}
		}
		return found >= len(known)
	})
}

// trustKnownKinds overrules the sample, in which labels can look like numbers.
func (s *survey) trustKnownKinds(known []Column) {
	labelled := map[string]bool{}
	for i := range known {
		labelled[known[i].Name] = len(known[i].Levels) > 0
	}
	for j, text := range s.records[s.header].cells {
		if j < s.width && labelled[cell.Clean(text)] {
			s.numeric[j] = false
		}
	}
}

// findHeaderAboveNumbers takes the fullest record of text above the first full record of numbers.
func (s *survey) findHeaderAboveNumbers(required bool) {
	numericColumns := 0
	for _, numeric := range s.numeric {
		if numeric {
			numericColumns++
		}
	}
	data, best := 0, -1
	for s.header = -1; data < len(s.records); data++ {
		numbers, _ := s.count(data, holdsNumber)
		texts, allTexts := s.count(data, holdsText)
		missing, _ := s.count(data, holdsMissing)
		if len(s.contents[data]) == s.width && numbers > texts && 2*(numbers+missing) > numericColumns {
			break
		}
		namesLabelsOnly := s.header < 0 && allTexts > 0 && numbers+missing == 0 && !s.isTitle(data) && 2*s.filled(data) >= s.width
		if s.fits(data) && (texts > 0 && !s.isTitle(data) || namesLabelsOnly) && (s.header < 0 || numbers == 0) && s.headerScore(data) > best {
			s.header, best = data, s.headerScore(data)
		}
	}
	if data < len(s.records) && (s.header < 0 || s.filled(s.header) < s.filled(data)-1) && s.isNumberedHeader(data) {
		s.header, s.doubtful = data, !required
	}
	if s.header >= 0 {
		return
	}
	for s.firstData < len(s.records)-1 && s.isTitle(s.firstData) {
		s.firstData++
	}
	if s.firstData == 1 && s.width == 2 && s.records[1].line == s.records[0].line+1 && !isComment(s.records[0].cells[0]) {
		s.firstData = 0 // more likely one column with decimal commas than a title without a header
	}
	// Text of the wrong width is still a header; the rows below are then refused as ragged.
	texts, all := s.count(s.firstData, holdsText)
	if _, numbers := s.count(s.firstData, holdsNumber); required || texts > 0 || all > 0 && !s.fits(s.firstData) && numbers == 0 {
		s.header, s.doubtful = s.firstData, !required && numbers > 0
	}
}

// headerScore prefers, in this order, more distinct names, the full width, and neither a comment sign nor a gap below.
func (s *survey) headerScore(i int) int {
	distinct := map[string]bool{}
	for j, text := range s.records[i].cells {
		if s.contents[i][j] != holdsNothing && (j > 0 || len(s.contents[i]) < s.width) {
			distinct[text] = true
		}
	}
	score := 4 * len(distinct)
	if len(s.contents[i]) >= s.width {
		score += 2
	}
	if s.header >= 0 && i == s.header+1 && s.filled(s.header) >= s.filled(i) && !s.looksLikeGroups(s.header) {
		return 0 // units under a full header
	}
	if isComment(s.records[i].cells[0]) || i+1 < len(s.records) && s.records[i+1].line > s.records[i].line+1 {
		return score
	}
	return score + 1
}

// looksLikeGroups reports whether a record is a comment or mostly repeats itself, as the upper of two header rows does.
func (s *survey) looksLikeGroups(i int) bool {
	cells := s.records[i].cells
	return isComment(cells[0]) || 3*len(slices.Compact(slices.Clone(cells))) <= 2*len(cells) || s.records[i+1].line > s.records[i].line+1
}

// isNumberedHeader recognises names such as pandas' 0, 1, 2, or years: evenly rising numbers that
// are out of place in their columns.
func (s *survey) isNumberedHeader(i int) bool {
	var names []float64
	outOfPlace := 0
	for j, content := range s.contents[i] {
		if content != holdsNumber {
			continue
		}
		name, _, _ := cell.Parse(cell.Clean(s.records[i].cells[j]))
		names = append(names, name.Value)
		low, high, whole := math.Inf(1), math.Inf(-1), 0
		for k := i + 1; k < len(s.records); k++ {
			if j < len(s.contents[k]) && s.contents[k][j] == holdsNumber {
				number, _, _ := cell.Parse(cell.Clean(s.records[k].cells[j]))
				value := number.With(number.Mark)
				if low, high = min(low, value), max(high, value); number.Mark == 0 {
					whole++
				}
			}
		}
		if name.Mark == 0 && whole == 0 || name.Value < 2*low-high || name.Value > 2*high-low {
			outOfPlace++
		}
	}
	if len(names) < 2 || names[1] <= names[0] || len(names) == 2 && names[1] != names[0]+1 {
		return false
	}
	for k := 2; k < len(names); k++ {
		if names[k]-names[k-1] != names[1]-names[0] {
			return false
		}
	}
	const enoughRows, beyondChance = 10, 6
	return len(s.records)-i > enoughRows && (2*outOfPlace > len(names) || len(names) >= beyondChance && names[1] == names[0]+1 && !s.risesToo(i+1))
}

// risesToo reports whether a record ends in a number one above its neighbour.
func (s *survey) risesToo(i int) bool {
	cells := s.records[i].cells
	if len(cells) < 2 {
		return false
	}
	before, _, _ := cell.Parse(cells[len(cells)-2])
	last, _, _ := cell.Parse(cells[len(cells)-1])
	return last.Value == before.Value+1
}

// findHeaderAboveLabels takes the first full record, unless most of its cells recur as labels below.
func (s *survey) findHeaderAboveLabels(required bool) {
	first := 0
	for i := range s.records {
		padded := len(s.contents[i]) == s.width && s.contents[i][0] != holdsNothing && 2*s.filled(i) <= s.width
		if !padded && !s.isTitle(i) {
			first = i
			break
		}
	}
	// A full copy of the record proves nothing: it may head a second file appended to the first.
	names := s.records[first].cells
	recurring := 0
	for j, name := range names {
		if name != "" && slices.ContainsFunc(s.records[first+1:], func(below record) bool {
			return j < len(below.cells) && below.cells[j] == name && !slices.Equal(below.cells, names)
		}) {
			recurring++
		}
	}
	if s.header = first; !required && 2*recurring > s.width {
		s.header, s.firstData = -1, first
	}
}
