package design

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/series"
	"github.com/etio/etio/table"
)

// manyLabels is the fewest that make a column look like groups, rather than like categories.
const manyLabels = 10

// candidate is a column that looks like a group or a time.
type candidate struct {
	name string
	// rows lists those of the sample that have a value, and groups labels them, in the order of time for one.
	rows   []int
	groups factor
	isTime bool
	// aside is true if the reader took the column for an identifier or a date, and named if its name says
	// that it is a group or a time.
	aside, named bool
	// numbered is true if its labels are numbers, which may be measurements after all.
	numbered bool
}

var (
	groupWords = strings.Fields("id cluster group unit subject participant patient person household family school class classroom teacher " +
		"clinic hospital doctor site center centre village city county district state country region firm company store shop plant farm team batch")
	timeWords = strings.Fields("t time date day week month quarter year yr period wave")
	word      = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

// namedAs goes by the last word, since "school_size" and "year_income" are measurements, or by the one before a "number".
func namedAs(name string, words []string) bool {
	found := word.FindAllString(name, -1)
	for _, last := range slices.Backward(found) {
		last = strings.ToLower(last)
		if slices.Contains(words, last) || last != "id" && slices.Contains(words, strings.TrimSuffix(last, "id")) {
			return true
		}
		if !slices.Contains([]string{"id", "no", "nr", "num", "number", "code", "name"}, last) {
			break
		}
	}
	return false
}

func (s *sample) candidates(t *table.Table) []*candidate {
	var found []*candidate
	for i, column := range slices.Concat(t.Aside, t.Columns) {
		if column.Name == s.Cause.Name || column.Name == s.Outcome.Name {
			continue
		}
		isDate := slices.Contains(t.SetAside, table.SetAside{Name: column.Name, Reason: "date"})
		c := &candidate{name: column.Name, isTime: isDate || namedAs(column.Name, timeWords), aside: i < len(t.Aside)}
		c.named, c.numbered = c.isTime || namedAs(column.Name, groupWords), !c.aside && column.Kind != table.Categorical
		if c.read(&column, s.rows) {
			found = append(found, c)
		}
	}
	return found
}

// read labels the rows, and returns false if the values are not those of groups or of times.
func (c *candidate) read(column *table.Column, rows []int) bool {
	present := table.Column{Name: column.Name, Kind: column.Kind, Levels: column.Levels}
	for i, row := range rows {
		value := column.Values[row]
		if math.IsNaN(value) {
			continue
		}
		if value != math.Trunc(value) {
			return false
		}
		c.rows, present.Values = append(c.rows, i), append(present.Values, value)
	}
	c.groups = newFactor(present.Values)
	if c.groups.count < 2 {
		return false
	}
	if c.isTime && c.isSeries() {
		period, labels, err := series.Periods(&present)
		c.groups = factor{label: period, count: len(labels)}
		// A "time" of uneven numbers is likely how long something took.
		return err == nil && len(labels) >= manyLabels && (column.Levels != nil || evenlySpaced(present.Values))
	}
	switch {
	case 3*c.groups.count > 2*len(c.rows):
		return false
	case c.aside || c.named:
		return c.isTime || c.groups.count >= manyLabels/2
	default:
		return c.groups.count >= manyLabels && (!c.numbered || c.inRuns() || c.numbersEvenGroups(present.Values))
	}
}

// inRuns reports whether the file mostly has each label's rows together.
func (c *candidate) inRuns() bool {
	return len(slices.Compact(slices.Clone(c.groups.label))) <= 2*c.groups.count
}

// numbersEvenGroups reports whether the values run on from 0 or 1, each about as common as the others.
// Counts and scores thin out toward their ends.
func (c *candidate) numbersEvenGroups(values []float64) bool {
	ones := slices.Repeat([]float64{1}, len(values))
	mean, variance := stat.MeanVariance(c.groups.sums(ones, ones), nil)
	return slices.Min(values) >= 0 && slices.Max(values) <= float64(c.groups.count) && variance < mean+mean*mean/4
}

// isSeries reports whether most times have one row.
func (c *candidate) isSeries() bool { return c.isTime && 3*c.groups.count > 2*len(c.rows) }

// evenlySpaced reports whether most of the steps between the sorted values are the least one.
func evenlySpaced(values []float64) bool {
	sorted := slices.Compact(slices.Sorted(slices.Values(values)))
	steps := make([]float64, len(sorted)-1)
	for i := range steps {
		steps[i] = sorted[i+1] - sorted[i]
	}
	slices.Sort(steps)
	return steps[3*len(steps)/4] == steps[0]
}

// formPanel reports whether no unit has a time twice.
func formPanel(unit, time *candidate) bool {
	if time.isSeries() || !slices.Equal(unit.rows, time.rows) {
		return false
	}
	pairs := make([]int, len(unit.rows))
	for i := range pairs {
		pairs[i] = unit.groups.label[i]*time.groups.count + time.groups.label[i]
	}
	slices.Sort(pairs)
	return len(slices.Compact(pairs)) == len(unit.rows)
}
