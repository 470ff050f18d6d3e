package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/table/internal/cell"
)

// spellAll stores a column's numbers as text too, as far as there is room.
func (c *rawColumn) spellAll() {
	spelled := map[uint64]int32{}
	for row, value := range c.cells {
		tag, _ := unbox(value)
		if math.IsNaN(value) && tag != tagPoint && tag != tagComma {
			continue
		}
		at, seen := spelled[math.Float64bits(value)]
		if !seen {
			if len(c.texts) >= maxTexts {
				c.excess.note(row, 1, nil)
				c.cells[row] = box(tagOverflow, 0)
				continue
			}
			at = int32(len(c.texts))
			spelled[math.Float64bits(value)] = at
			c.texts = append(c.texts, rawText{row: row, text: c.spelling(value)})
		}
		c.texts[at].count++
		c.cells[row] = box(tagText, at)
	}
}

// category is the spellings of one label.
type category struct {
	label     string // the commonest
	count     int
	spellings map[string]int
	key       string
	number    float64 // infinite unless the label is one
}

// categories groups the texts of a column after spellAll, in the order of their labels.
func (r *reading) categories(c *rawColumn) []category {
	hasSigns := slices.ContainsFunc(c.texts, func(text rawText) bool {
		return strings.Contains(text.text, "+") && strings.Trim(text.text, "+/-") == ""
	})
	groups := map[string]map[string]int{}
	for _, text := range c.texts {
		isDash := !c.literal && !hasSigns && (text.text == "-" || text.text == ".") && !slices.Contains(r.options.NotMissing, text.text)
		if isDash || c.isMissing(text.text, &r.options) {
			continue
		}
		key := cell.Key(text.text)
		if groups[key] == nil {
			groups[key] = map[string]int{}
		}
		groups[key][text.text] += text.count
	}
	merge := !c.literal && r.options.Types[c.name] != Categorical && caseIsIncidental(groups)
	var categories []category
	for _, spellings := range groups {
		if merge {
			categories = append(categories, newCategory(spellings))
			continue
		}
		for spelling, count := range spellings {
			categories = append(categories, newCategory(map[string]int{spelling: count}))
		}
	}
	slices.SortFunc(categories, func(a, b category) int {
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.key, b.key), cmp.Compare(a.label, b.label))
	})
	return categories
}

func newCategory(spellings map[string]int) category {
	c := category{spellings: spellings, number: math.Inf(1)}
	for spelling, count := range spellings {
		c.count += count
		if cmp.Or(count-spellings[c.label], cmp.Compare(c.label, spelling)) > 0 {
			c.label = spelling
		}
	}
	c.key = cell.Key(c.label)
	number, unit, ok := cell.Parse(c.key)
	if ok && unit == "" {
		c.number = number.With('.')
	}
	return c
}

func labelsOf(categories []category) []string {
	labels := make([]string, len(categories))
	for i, category := range categories {
		labels[i] = category.label
	}
	return labels
}

// order sorts categories as the format lists them or else as their labels suggest, and reports
// whether either gives an order.
func (c *rawColumn) order(categories []category) bool {
	rank := map[string]float64{}
	for _, category := range categories {
		place, listed := c.ranks[category.label]
		if listed {
			rank[category.label] = float64(place)
		}
	}
	if len(rank) < len(categories) {
		clear(rank)
		for i, place := range cell.Ranks(c.name, labelsOf(categories)) {
			rank[categories[i].label] = place
		}
	}
	slices.SortStableFunc(categories, func(a, b category) int { return cmp.Compare(rank[a.label], rank[b.label]) })
	return len(rank) > 0
}

// toCategories turns a column's cells into indices of its own categories, in place.
func (r *reading) toCategories(c *rawColumn, categories []category) (levels []string, err error) {
	if c.excess.count > 0 || len(categories) > maxCategories {
		return nil, pastLimit("categories", maxCategories, 0,
			fmt.Sprintf("column %q exceeds the limit of %d categories of %d bytes each; leave it out with `exclude`", c.name, maxCategories, maxLabelBytes))
	}
	index := map[string]int{}
	var merged []string
	for i, category := range categories {
		levels = append(levels, category.label)
		for _, spelling := range slices.Sorted(maps.Keys(category.spellings)) {
			if index[spelling] = i; spelling != category.label {
				merged = append(merged, excerpt(spelling)+" as "+excerpt(category.label))
			}
		}
	}
	if len(merged) > 0 {
		r.warn("merged-labels", []string{c.name}, "in column %q, read %s; they stay apart if `type` makes it categorical", c.name, words.Some(merged))
	}
	c.recodeBy(index)
	return levels, nil
}

// levelFinder returns a function that finds a column's text among known levels, or gives NaN for a missing cell.
func (r *reading) levelFinder(c *rawColumn, levels []string) func(text string) (level float64, found bool) {
	index, byNumber := foldedIndex(levels), map[float64]int{}
	for i, level := range levels {
		if number, ok := cell.Plain([]byte(level)); ok && !number.Doubtful {
			byNumber[number.Value] = i
		}
	}
	// A closer match is entered later, and so wins.
	exact := map[string]int{}
	for i, level := range levels {
		exact[cell.Clean(level)] = i
	}
	for i, level := range levels {
		exact[level] = i
	}
	return func(text string) (float64, bool) {
		level, found := exact[text]
		missing := c.isMissing(text, &r.options)
		if !found && !missing {
			level, found = index[cell.Key(text)]
		}
		number, ok := cell.Plain([]byte(text))
		if !found && ok && !number.Doubtful {
			level, found = byNumber[number.Value]
		}
		if found {
			return float64(level), true
		}
		return math.NaN(), missing || !c.literal && cell.IsDash(text)
	}
}

// withUnseen adds to known levels the texts of a verbatim column that match none.
func (r *reading) withUnseen(c *rawColumn, levels []string) []string {
	find := r.levelFinder(c, levels)
	for _, text := range c.texts {
		_, found := find(text.text)
		if !found {
			levels = append(levels, text.text)
		}
	}
	return levels
}

// toLevels turns a verbatim column's cells into indices of known levels, in place.
func (r *reading) toLevels(c *rawColumn, levels []string) error {
	find, codes := r.levelFinder(c, levels), make([]float64, len(c.texts))
	for i, text := range c.texts {
		var found bool
		codes[i], found = find(text.text)
		if !found {
			return r.faultFor(c, text.row, suggest.Unknown("category", text.text, levels))
		}
	}
	if c.excess.count > 0 {
		return r.faultFor(c, c.excess.row, suggest.Unknown("category", c.excess.text, levels))
	}
	c.recode(codes)
	return nil
}

// toSpellings turns the cells of a column after spellAll into indices of its texts, in place. None is merged with another.
func (r *reading) toSpellings(c *rawColumn) (levels []string) {
	numbers := make(map[string]float64, len(c.texts))
	for _, text := range c.texts {
		if c.isMissing(text.text, &r.options) {
			continue
		}
		numbers[text.text] = math.Inf(1)
		number, ok := cell.Plain([]byte(text.text))
		if ok {
			numbers[text.text] = number.With('.')
		}
	}
	levels = slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return cmp.Or(cmp.Compare(numbers[a], numbers[b]), cmp.Compare(a, b)) })
	index := make(map[string]int, len(levels))
	for i, level := range levels {
		index[level] = i
	}
	c.recodeBy(index)
	return levels
}

// recodeBy makes a text that is not in the index a missing cell.
func (c *rawColumn) recodeBy(index map[string]int) {
	codes := make([]float64, len(c.texts))
	for i, text := range c.texts {
		codes[i] = math.NaN()
		if level, found := index[text.text]; found {
			codes[i] = float64(level)
		}
	}
	c.recode(codes)
}

func (c *rawColumn) recode(codes []float64) {
	for row, value := range c.cells {
		if tag, payload := unbox(value); tag == tagText {
			c.cells[row] = codes[payload]
		}
	}
}
