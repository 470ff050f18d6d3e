package pages

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio/table"
)

const bins, mostBars = 22, 12

// Column is a column's shape, and some of its cells.
type Column struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	Missing int        `json:"missing"`
	// Range words the column's values, or its labels.
	Range  string   `json:"range"`
	Logged bool     `json:"logged"`
	Levels []string `json:"levels"`
	// Discrete columns are drawn as bars and jittered points. LogAxis suits a long right tail.
	Discrete bool `json:"discrete"`
	LogAxis  bool `json:"log_axis"`
	// Points holds the cells of the sampled rows, nil where missing.
	Points []*float64 `json:"points"`
	// Bins are the edges of a histogram, or the values that a discrete column's bars stand for.
	// Real and Generated are the shares of rows in each.
	Bins      []float64 `json:"bins"`
	Real      []float64 `json:"real"`
	Generated []float64 `json:"generated,omitempty"`
	// Ends bound all but the outermost values, and Median is the middle one.
	Ends   [2]float64 `json:"ends"`
	Median float64    `json:"median"`

	resolution float64 // differences below this are too small to draw
}

// Columns describes a table's columns, with the cells of so many rows, drawn by the seed.
func Columns(t *table.Table, points int, seed uint64) []Column {
	rows := rand.New(rand.NewPCG(seed, 0)).Perm(t.Rows())[:min(t.Rows(), points)]
	columns := make([]Column, len(t.Columns))
	for i, source := range t.Columns {
		columns[i] = newColumn(source, rows)
	}
	return columns
}

func newColumn(source table.Column, rows []int) Column {
	sorted := slices.DeleteFunc(slices.Clone(source.Values), math.IsNaN)
	slices.Sort(sorted)
	c := Column{
		Name: source.Name, Kind: source.Kind, Missing: len(source.Values) - len(sorted),
		Logged: source.Log, Levels: source.Levels, Points: []*float64{},
	}
	if len(sorted) == 0 {
		sorted = []float64{0}
	}
	quantile := func(share float64) float64 { return sorted[int(math.Round(share*float64(len(sorted)-1)))] }
	low, high := quantile(0.005), quantile(0.995)
	if low == high {
		low, high = quantile(0), quantile(1)
	}
	c.Range = describeRange(source, quantile(0), quantile(1))
	distinct := slices.Compact(slices.Clone(sorted))
	c.Discrete = source.Levels != nil || len(distinct) == 1 || source.Kind != table.Continuous && len(distinct) <= mostBars
	c.LogAxis = !c.Discrete && sorted[0] > 0 && (source.Log || high-quantile(0.5) > 5*(quantile(0.5)-low) && high > 10*low)
	c.resolution = (high - low) / 2000
	if c.LogAxis {
		c.resolution = min(c.resolution, sorted[0]/100)
	}
	c.Ends, c.Median = [2]float64{c.Round(low), c.Round(high)}, c.Round(quantile(0.5))

	for _, row := range rows {
		var cell *float64
		if !math.IsNaN(source.Values[row]) {
			cell = new(c.Round(source.Values[row]))
		}
		c.Points = append(c.Points, cell)
	}
	if c.Discrete {
		c.Bins = commonest(sorted, distinct)
	} else {
		c.Bins = c.binEdges(low, high, leastGap(distinct))
	}
	c.Real = c.Shares(sorted)
	return c
}

func describeRange(source table.Column, least, most float64) string {
	labels := source.Levels
	if labels != nil {
		separator := ", "
		if source.Kind == table.Ordinal {
			separator = " < "
		}
		if len(labels) > mostBars {
			return strings.Join(labels[:mostBars], separator) + " and " + strconv.Itoa(len(labels)-mostBars) + " more"
		}
		return strings.Join(labels, separator)
	}
	if least == most {
		return "always " + strconv.FormatFloat(least, 'g', 7, 64)
	}
	return strconv.FormatFloat(least, 'g', 7, 64) + " to " + strconv.FormatFloat(most, 'g', 7, 64)
}

// Round drops the digits that no chart can show, to keep the page small.
func (c *Column) Round(value float64) float64 {
	if c.Discrete {
		return value
	}
	return roundTo(value, c.resolution)
}

// RoundMean is Round for a mean of the column, or the share of one of its levels.
func (c *Column) RoundMean(value float64) float64 {
	if c.Discrete {
		return roundTo(value, 1e-4)
	}
	return roundTo(value, c.resolution)
}

func roundTo(value, resolution float64) float64 {
	if value == 0 || !(resolution > 0) {
		return value
	}
	digits := min(max(math.Floor(math.Log10(math.Abs(value)))-math.Floor(math.Log10(resolution)), 0), 16)
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(value, 'e', int(digits), 64), 64)
	if err != nil {
		return value
	}
	return rounded
}

// commonest returns the values that get a bar, in ascending order.
func commonest(sorted, distinct []float64) []float64 {
	counts := map[float64]int{}
	for _, value := range sorted {
		counts[value]++
	}
	slices.SortStableFunc(distinct, func(a, b float64) int { return cmp.Compare(counts[b], counts[a]) })
	return slices.Sorted(slices.Values(distinct[:min(len(distinct), mostBars)]))
}

func leastGap(distinct []float64) float64 {
	gap := math.Inf(1)
	for i := 1; i < len(distinct); i++ {
		gap = min(gap, distinct[i]-distinct[i-1])
	}
	return gap
}

// binEdges makes each bin span equally many steps of a rounded column, which would otherwise look like a comb.
func (c *Column) binEdges(low, high, step float64) []float64 {
	var edges []float64
	steps := math.Round((high-low)/step) + 1
	if steps < 20*bins && !c.LogAxis {
		perBin := math.Ceil(steps / bins)
		for i := range int(math.Ceil(steps/perBin)) + 1 {
			edges = append(edges, c.Round(low+(float64(i)*perBin-0.5)*step))
		}
		return edges
	}
	for i := range bins + 1 {
		share := float64(i) / bins
		if c.LogAxis {
			edges = append(edges, c.Round(low*math.Pow(high/low, share)))
		} else {
			edges = append(edges, c.Round(low*(1-share)+high*share))
		}
	}
	return edges
}

// Shares counts values into the bins. The outermost bins of a histogram take the tails.
func (c *Column) Shares(values []float64) []float64 {
	shares := make([]float64, len(c.Bins))
	if !c.Discrete {
		shares = shares[1:]
	}
	for _, value := range values {
		at, exact := slices.BinarySearch(c.Bins, value)
		if !c.Discrete {
			shares[min(max(at-1, 0), len(shares)-1)]++
		} else if exact {
			shares[at]++
		}
	}
	for i := range shares {
		shares[i] = roundTo(shares[i]/float64(len(values)), 1e-4)
	}
	return shares
}
