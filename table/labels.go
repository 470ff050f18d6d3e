package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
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
}

// categories groups the texts of a column after spellAll, in the order of their labels.
func (r *reading) categories(c *rawColumn) []category {
	hasSigns := slices.ContainsFunc(c.texts, func(text rawText) bool {
		return strings.Contains(text.text, "+") && strings.Trim(text.text, "+/-") == ""
	})
	byKey := map[string]*category{}
	for _, text := range c.texts {
		if r.options.isMissing(text.text) || !hasSigns && (text.text == "-" || text.text == ".") && !slices.Contains(r.options.NotMissing, text.text) {
			continue
		}
		key := cell.Key(text.text)
		if byKey[key] == nil {
			byKey[key] = &category{spellings: map[string]int{}}
		}
		byKey[key].count += text.count
		byKey[key].spellings[text.text] += text.count
	}
	keys := slices.Sorted(maps.Keys(byKey))
	numbers := make(map[string]float64, len(keys))
	for _, key := range keys {
		numbers[key] = math.Inf(1)
		if number, ok := cell.Plain([]byte(key)); ok {
			numbers[key] = number.With('.')
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	categories := make([]category, len(keys))
	for i, key := range keys {
		categories[i] = *byKey[key]
		spellings := categories[i].spellings
		categories[i].label = slices.MinFunc(slices.Collect(maps.Keys(spellings)), func(a, b string) int {
			return cmp.Or(cmp.Compare(spellings[b], spellings[a]), cmp.Compare(a, b))
		})
	}
	return categories
}

// orderByScale sorts categories that all belong to one common scale, and reports whether they do.
func orderByScale(categories []category) bool {
	for _, scale := range [...]string{
		"none,very low,low,med,mid,medium,moderate,normal,high,very high",
		"none,absent,minimal,slight,mild,moderate,severe,very severe,critical",
		"tiny,very small,small,medium,large,big,very large,huge",
		"xxs,xs,s,m,l,xl,xxl",
		"very poor,very bad,poor,bad,fair,average,ok,good,very good,excellent",
		"never,rarely,seldom,occasionally,sometimes,often,frequently,usually,very often,always",
		"strongly disagree,disagree,somewhat disagree,neutral,neither agree nor disagree,somewhat agree,agree,strongly agree",
		"very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
		"first,second,third,fourth,fifth",
		"1st,2nd,3rd,4th,5th",
	} {
		steps := strings.Split(scale, ",")
		step := func(c category) int { return slices.Index(steps, strings.ReplaceAll(cell.Key(c.label), "_", " ")) }
		if !slices.ContainsFunc(categories, func(c category) bool { return step(c) < 0 }) {
			slices.SortStableFunc(categories, func(a, b category) int { return step(a) - step(b) })
			return true
		}
	}
	return false
}

// toCategories turns a column's cells into indices of its own categories, in place.
func (r *reading) toCategories(c *rawColumn, categories []category) (levels []string, err error) {
	if c.excess.count > 0 || len(categories) > maxCategories {
		return nil, fmt.Errorf("column %q exceeds the limit of %d categories of %d bytes each; leave it out with `exclude`", c.name, maxCategories, maxLabelBytes)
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
		r.warn("merged-labels", []string{c.name}, "in column %q, read %s; `levels` keeps such labels apart", c.name, abridge(merged))
	}
	codes := make([]float64, len(c.texts))
	for i, text := range c.texts {
		codes[i] = math.NaN()
		if level, found := index[text.text]; found {
			codes[i] = float64(level)
		}
	}
	c.recode(codes)
	return levels, nil
}

// toLevels turns a verbatim column's cells into indices of known levels, in place.
func (r *reading) toLevels(c *rawColumn, levels []string) error {
	// A closer match is entered later, and so wins.
	index, byNumber := map[string]int{}, map[float64]int{}
	for i, level := range levels {
		index[cell.Key(cell.Clean(level))] = i
		if number, ok := cell.Plain([]byte(level)); ok && !number.Doubtful {
			byNumber[number.Value] = i
		}
	}
	exact := map[string]int{}
	for i, level := range levels {
		exact[cell.Clean(level)] = i
	}
	for i, level := range levels {
		exact[level] = i
	}
	codes := make([]float64, len(c.texts))
	for i, text := range c.texts {
		level, found := exact[text.text]
		if !found && !r.options.isMissing(text.text) {
			level, found = index[cell.Key(text.text)]
		}
		if number, ok := cell.Plain([]byte(text.text)); !found && ok && !number.Doubtful {
			level, found = byNumber[number.Value]
		}
		switch {
		case found:
			codes[i] = float64(level)
		case r.options.isMissing(text.text) || cell.IsDash(text.text):
			codes[i] = math.NaN()
		default:
			return r.fault(c, text.row, "%v", suggest.Unknown("category", text.text, levels))
		}
	}
	if c.excess.count > 0 {
		return r.fault(c, c.excess.row, "unknown category %s", excerpt(c.excess.text))
	}
	c.recode(codes)
	return nil
}

func (c *rawColumn) recode(codes []float64) {
	for row, value := range c.cells {
		if tag, payload := unbox(value); tag == tagText {
			c.cells[row] = codes[payload]
		}
	}
}
