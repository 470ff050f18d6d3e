package augment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/sim"
	"github.com/etio/etio/table"
)

// How often a grafted table has each property.
const (
	// In a misleading table the causes have the shapes of real effects, and the reverse. Every edge there
	// is part of a collider, or starts at a manipulated column, so that the data can still tell.
	misleadingShare = 0.65
	hiddenRootShare = 0.4 // of the others
	experimentShare = 0.25
)

// graft is a table being grown, one column after another in causal order.
type graft struct {
	set        Set
	random     *rand.Rand
	rows       int
	misleading bool
	table      *table.Table
	truth      *graph.Graph
	// signals holds what each column passes on to its effects, standardised.
	signals [][]float64
	// targets gives the column that each condition manipulates, or −1.
	targets []int
}

// Graft draws a graph whose roots are real columns, and whose other columns are functions of their
// parents plus a real column as noise. Most of those are then recoded to the values of a real column.
// The result may be unusable, with columns that do not vary.
func (set Set) Graft(random *rand.Rand) *sim.Case {
	g := &graft{set: set, random: random, rows: int(logUniform(200, 2000, random)), table: &table.Table{}, truth: &graph.Graph{}}
	g.misleading = chance(misleadingShare, random)
	columns := int(logUniform(2, 11, random))
	roots := 1 + random.IntN(columns-1)
	if chance(experimentShare, random) {
		g.planExperiments(columns, roots)
	} else if g.misleading {
		columns, roots = columns+1, roots+1
	}
	var hidden []float64
	if !g.misleading && chance(hiddenRootShare, random) {
		hidden = g.signalOf(g.realColumn(earlier))
	}
	var confounded []int
	for column := range columns {
		var inputs [][]float64
		for _, parent := range g.drawParents(column, roots) {
			g.truth.Edges = append(g.truth.Edges, graph.Edge{From: parent, To: column})
			inputs = append(inputs, g.signals[parent])
		}
		if hidden != nil && chance(2.5/float64(columns), random) {
			inputs, confounded = append(inputs, hidden), append(confounded, column)
		}
		g.add(inputs)
	}
	g.truth.Variables = g.table.Names()
	for i := range columns {
		shares := make([]float64, columns)
		for _, j := range confounded {
			if i != j && slices.Contains(confounded, i) {
				shares[j] = 1
			}
		}
		g.truth.Confounded = append(g.truth.Confounded, shares)
	}
	return &sim.Case{Table: g.table, Truth: g.truth}
}

func (g *graft) drawParents(column, roots int) []int {
	switch {
	case column < roots:
		return nil
	case g.misleading:
		return g.random.Perm(roots)[:min(roots, 2+g.random.IntN(2))]
	}
	return g.random.Perm(column)[:min(column, 1+g.random.IntN(3))]
}

func (g *graft) planExperiments(columns, roots int) {
	targets := g.random.Perm(columns)[:1+g.random.IntN(min(columns, 6))]
	if g.misleading {
		targets = g.random.Perm(roots)
	}
	g.rows, g.targets = 2*g.rows, append([]int{-1}, targets...)
	for condition := range g.targets {
		g.table.Conditions = append(g.table.Conditions, strconv.Itoa(condition))
	}
	for row := range g.rows {
		g.table.Condition = append(g.table.Condition, row%len(g.targets))
	}
}

// The places in a pair of known order.
const (
	earlier = iota
	later
)

// realColumn returns a column from that place of some pair, shuffled. One that is too short is repeated.
func (g *graft) realColumn(place int) table.Column {
	if g.misleading {
		place = later - place
	}
	s := pick(g.set.sources, g.random)
	const tries = 8
	for try := 0; try < tries && s.Table.Rows() < g.rows; try++ {
		s = pick(g.set.sources, g.random)
	}
	source := &s.Table.Columns[pick(s.ordered, g.random)[place]]
	seen := slices.DeleteFunc(g.random.Perm(len(source.Values)), func(row int) bool { return math.IsNaN(source.Values[row]) })
	rows := slices.Repeat(seen, 1+g.rows/len(seen))[:g.rows]
	g.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	c := cut(source, rows)
	if chance(0.5, g.random) {
		mirror(&c)
	}
	return c
}

// signalOf gives the levels of a categorical column effects at random.
func (g *graft) signalOf(c table.Column) []float64 {
	if c.Kind != table.Categorical {
		return standardised(c.Values)
	}
	effects, signal := g.gaussians(len(c.Levels)), make([]float64, g.rows)
	for row, level := range c.Values {
		signal[row] = effects[int(level)]
	}
	return standardised(signal)
}

func (g *graft) gaussians(count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = g.random.NormFloat64()
	}
	return values
}

// add appends a column with these causes.
func (g *graft) add(inputs [][]float64) {
	index := len(g.signals)
	var c table.Column
	switch {
	case inputs == nil && g.misleading && chance(0.4, g.random):
		c.Values = g.gaussians(g.rows)
		c.Intervened = g.manipulate(c.Values, index)
	case inputs == nil && !slices.Contains(g.targets, index):
		c = g.realColumn(earlier)
	default:
		values := g.mechanism(inputs)
		intervened := g.manipulate(values, index)
		c = g.record(values, inputs == nil)
		c.Intervened = intervened
	}
	c.Name = fmt.Sprint("x", index)
	g.table.Columns, g.signals = append(g.table.Columns, c), append(g.signals, g.signalOf(c))
}

func (g *graft) mechanism(inputs [][]float64) []float64 {
	sum := make([]float64, g.rows)
	for _, input := range inputs {
		curve, centre := pick(curves, g.random), 0.7*g.random.NormFloat64()
		term := make([]float64, g.rows)
		for row, x := range input {
			term[row] = curve(x - centre)
		}
		floats.AddScaled(sum, math.Copysign(logUniform(0.4, 1, g.random), g.random.NormFloat64()), standardised(term))
	}
	// The Gaussian part keeps a noise of a few levels from leaving stripes, which no real effect shows.
	noise := g.signalOf(g.realColumn(later))
	floats.AddScaled(noise, logUniform(0.4, 3, g.random), g.gaussians(g.rows))
	sum = standardised(sum)
	floats.AddScaled(sum, logUniform(0.35, 2, g.random), standardised(noise))
	return standardised(sum)
}

func line(x float64) float64 { return x }

var curves = []func(float64) float64{
	line, line, line, math.Tanh,
	func(x float64) float64 { return math.Exp(min(x, 3) / 2) },
	func(x float64) float64 { return -math.Exp(min(-x, 3) / 2) },
	func(x float64) float64 { return max(0, x) + x/5 },
}

// manipulate shifts the column, or sets it anew, in the condition that targets it, and returns those
// rows. Now and then another condition shifts it too, as a drug that is not specific does.
func (g *graft) manipulate(values []float64, column int) (intervened []bool) {
	const offTargetShare = 0.15
	for condition, target := range g.targets {
		shift := math.Copysign(logUniform(0.5, 3, g.random), g.random.NormFloat64())
		isHard := target == column && chance(0.5, g.random)
		switch {
		case target == column:
			intervened = make([]bool, g.rows)
		case target >= 0 && chance(offTargetShare, g.random):
			shift /= 3
		default:
			continue
		}
		for row := condition; row < g.rows; row += len(g.targets) {
			if isHard {
				values[row] = g.random.NormFloat64()
			}
			values[row] += shift
			if target == column {
				intervened[row] = true
			}
		}
	}
	return intervened
}

// record rounds the values, or replaces them rank by rank with those of a real column.
func (g *graft) record(values []float64, isRoot bool) table.Column {
	place := later
	if isRoot {
		place = earlier
	}
	c := g.realColumn(place)
	if c.Kind == table.Categorical && !g.misleading || chance(0.15, g.random) {
		steps := logUniform(3, 300, g.random)
		for row, x := range values {
			values[row] = math.Round(x * steps)
		}
		return table.Column{Values: values}
	}
	sorted, order := observed(c.Values), make([]int, g.rows)
	floats.Argsort(values, order)
	for rank, row := range order {
		c.Values[row] = sorted[rank]
	}
	return c
}
