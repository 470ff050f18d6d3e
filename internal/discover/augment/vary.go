package augment

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// How often each change is made.
const (
	measuredShare     = 0.2  // two measurements alone; the next two are shares of the rest
	pairShare         = 0.12 // any two columns alone
	subsetShare       = 0.44 // some of the columns, and not all
	subgroupShare     = 0.25
	loggedShare       = 0.1 // of the columns that can be
	fewerRowsShare    = 0.45
	completeRowsShare = 0.2
	coarsenedShare    = 0.3
	conditionShare    = 0.05
	knowledgeShare    = 0.12

	fewestRows = 60
	mostRows   = 4000
	mostLevels = 10 // of a column that becomes the rows' condition
)

// Variant is a real table, changed, with what remains known of it. Its matrices follow its columns.
type Variant struct {
	Table *table.Table
	// Knowledge, which may be nil, is a part of the labels that discovery is told.
	Knowledge *graph.Knowledge
	// Before[i][j] says that a link between i and j, if there is one, is i → j.
	Before [][]bool
	// Randomized marks the columns that have no cause, hidden or not.
	Randomized []bool
	// hiddenCauses marks, for each of some columns that were left out, its effects.
	hiddenCauses [][]bool
}

// Vary draws a table and changes it. The result may be unusable, with too few rows or columns left.
func (set Set) Vary(random *rand.Rand) *Variant {
	s, columns := set.drawColumns(random)
	rows := random.Perm(s.Table.Rows())
	if chance(subgroupShare, random) {
		rows = s.drawSubgroup(columns, rows, random)
	}
	rows = s.drawRows(columns, rows, random)
	v := &Variant{Table: &table.Table{}}
	if len(columns) > 3 && chance(conditionShare, random) {
		columns = s.takeCondition(v.Table, columns, rows)
	}
	coarsened := -1
	if chance(coarsenedShare, random) {
		coarsened = s.drawCoarsened(columns, random)
	}
	var kept []int
	for _, i := range columns {
		c := cut(&s.Table.Columns[i], rows)
		if i == coarsened {
			dichotomise(&c, random)
		}
		if chance(loggedShare, random) {
			takeLogarithm(&c)
		}
		if chance(0.5, random) {
			mirror(&c)
		}
		if countLevels(&c) > 1 {
			kept, v.Table.Columns = append(kept, i), append(v.Table.Columns, c)
		}
	}
	for _, i := range kept {
		before := make([]bool, len(kept))
		for place, j := range kept {
			before[place] = s.Before(i, j)
		}
		v.Before, v.Randomized = append(v.Before, before), append(v.Randomized, s.Randomized[i])
	}
	if v.Table.Condition == nil {
		v.hiddenCauses = s.hiddenCauses(kept, rows)
	}
	if len(kept) > 2 && chance(knowledgeShare, random) {
		v.Knowledge = v.drawKnowledge(random)
	}
	return v
}

// drawColumns always includes a pair of known order. Pairs of two measurements are rare among the labels
// and the hardest to tell, so they have a share of their own.
func (set Set) drawColumns(random *rand.Rand) (*source, []int) {
	if set.measuring != nil && chance(measuredShare, random) {
		s := pick(set.measuring, random)
		pair := pick(s.measured, random)
		return s, pair[:]
	}
	s := pick(set.sources, random)
	kind, pair := random.Float64(), pick(s.ordered, random)
	switch {
	case kind < pairShare:
		return s, pair[:]
	case kind < pairShare+subsetShare:
		columns, share := pair[:], 0.2+0.7*random.Float64()
		for _, i := range s.usable {
			if !slices.Contains(columns, i) && chance(share, random) {
				columns = append(columns, i)
			}
		}
		return s, columns
	}
	return s, s.usable
}

// drawSubgroup keeps the rows of one sex, site or year, as another study might have. It chooses by a
// column that is not known to come after these, since selecting on an effect would link its causes.
func (s *source) drawSubgroup(columns, rows []int, random *rand.Rand) []int {
	by := pick(s.ordered, random)[earlier]
	if s.isAfterAny(by, columns) {
		return rows
	}
	values := s.Table.Columns[by].Values
	subgroup := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return values[row] != values[rows[0]] })
	if len(subgroup) < fewestRows {
		return rows
	}
	return subgroup
}

func (s *source) isAfterAny(column int, others []int) bool {
	return slices.ContainsFunc(others, func(other int) bool { return s.Before(other, column) })
}

func (s *source) drawRows(columns, rows []int, random *rand.Rand) []int {
	if chance(completeRowsShare, random) {
		complete := slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
			return slices.ContainsFunc(columns, func(i int) bool { return math.IsNaN(s.Table.Columns[i].Values[row]) })
		})
		if len(complete) >= fewestRows {
			rows = complete
		}
	}
	rows = rows[:min(len(rows), mostRows)]
	if count := float64(len(rows)); count > fewestRows && chance(fewerRowsShare, random) {
		rows = rows[:int(logUniform(max(fewestRows, count/5), count, random))]
	}
	return rows
}

// takeCondition makes the rows' condition of a column with few levels that is not known to come after
// any other, if there is one, and returns the other columns.
func (s *source) takeCondition(t *table.Table, columns, rows []int) []int {
	for place, i := range columns {
		c := cut(&s.Table.Columns[i], rows)
		levels := slices.Compact(observed(c.Values))
		isCause := slices.ContainsFunc(columns, func(j int) bool { return s.Before(i, j) })
		if s.isAfterAny(i, columns) || !isCause || len(levels) > mostLevels || slices.ContainsFunc(c.Values, math.IsNaN) {
			continue
		}
		for level := range levels {
			t.Conditions = append(t.Conditions, strconv.Itoa(level))
		}
		for _, x := range c.Values {
			t.Condition = append(t.Condition, slices.Index(levels, x))
		}
		return slices.Delete(slices.Clone(columns), place, place+1)
	}
	return columns
}

// drawCoarsened picks a column that comes after another, or −1. Labels are sure mostly of sexes and
// treatments, so without such columns they would teach that whatever has two values comes first.
func (s *source) drawCoarsened(columns []int, random *rand.Rand) int {
	var later []int
	for _, j := range columns {
		if s.isAfterAny(j, columns) {
			later = append(later, j)
		}
	}
	if later == nil {
		return -1
	}
	return pick(later, random)
}

func cut(c *table.Column, rows []int) table.Column {
	part := table.Column{Name: c.Name, Kind: c.Kind, Levels: c.Levels, Values: make([]float64, len(rows))}
	for i, row := range rows {
		part.Values[i] = c.Values[row]
	}
	return part
}

// takeLogarithm changes a positive amount that spans a factor of five, which another author might have.
func takeLogarithm(c *table.Column) {
	sorted := observed(c.Values)
	if c.Levels != nil || len(sorted) == 0 || sorted[0] <= 0 || sorted[len(sorted)-1] < 5*sorted[0] || countLevels(c) <= 3*mostLevels {
		return
	}
	for row, x := range c.Values {
		c.Values[row] = math.Log(x)
	}
	c.Kind = table.Continuous
}

// dichotomise turns a measurement into whether it passes a threshold, as a diagnosis does.
func dichotomise(c *table.Column, random *rand.Rand) {
	sorted := observed(c.Values)
	if c.Kind == table.Categorical || c.Kind == table.Binary || len(sorted) == 0 {
		return
	}
	threshold := sorted[int((0.1+0.8*random.Float64())*float64(len(sorted)))]
	for row, x := range c.Values {
		switch {
		case math.IsNaN(x):
		case x > threshold || x == sorted[len(sorted)-1]:
			c.Values[row] = 1
		default:
			c.Values[row] = 0
		}
	}
	c.Kind, c.Levels = table.Binary, nil
}

// drawKnowledge states all that the labels say of some columns, as a user would of age and sex.
func (v *Variant) drawKnowledge(random *rand.Rand) *graph.Knowledge {
	knowledge, names := &graph.Knowledge{}, v.Table.Names()
	for i, earlier := range names {
		if !chance(0.4, random) {
			continue
		}
		for j, later := range names {
			if v.Before[i][j] {
				knowledge.Forbidden = append(knowledge.Forbidden, graph.Link{From: later, To: earlier})
			}
		}
	}
	return knowledge
}
