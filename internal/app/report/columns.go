package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/table"
)

const (
	generatedRows = 2000
	bins          = 22
	mostBars      = 12
)

// column is how one column was read, modelled and reproduced.
type column struct {
	etio.Node
	Missing int `json:"-"`
	// Range words the column's values, or its labels.
	Range  string   `json:"-"`
	Logged bool     `json:"-"`
	Levels []string `json:"levels"`
	// Discrete columns are drawn as bars and jittered points. LogAxis suits a long right tail.
	Discrete bool `json:"discrete"`
	LogAxis  bool `json:"logAxis"`
	// Points holds the cells of the sampled rows, nil where missing.
	Points []*float64 `json:"points"`
	// Bins are the edges of a histogram, or the values that a discrete column's bars stand for.
	// Real and Generated are the shares of rows in each.
	Bins      []float64 `json:"bins"`
	Real      []float64 `json:"real"`
	Generated []float64 `json:"generated"`
	// Ends are the values written under a histogram.
	Ends [2]float64 `json:"ends"`

	resolution float64 // differences below this are too small to draw
}

func describeColumns(ctx context.Context, model *etio.Model, options Options) ([]column, []table.Warning, error) {
	summary, err := model.Summary(ctx)
	if err != nil {
		return nil, nil, err
	}
	seed, t := options.Fit.Discover.Seed, model.Table()
	generated, err := model.Sample(ctx, etio.SampleOptions{Rows: generatedRows, Seed: seed})
	if err != nil {
		return nil, nil, err
	}
	rows := rand.New(rand.NewPCG(seed, 0)).Perm(t.Rows())[:min(t.Rows(), options.Points)]
	columns := make([]column, len(t.Columns))
	for i, source := range t.Columns {
		columns[i] = newColumn(summary.Nodes[i], source, generated.Columns[i].Values, rows)
	}
	return columns, summary.Warnings, nil
}

func newColumn(node etio.Node, source table.Column, generated []float64, rows []int) column {
	sorted := slices.DeleteFunc(slices.Clone(source.Values), math.IsNaN)
	slices.Sort(sorted)
	c := column{Node: node, Missing: len(source.Values) - len(sorted), Logged: source.Log, Levels: source.Levels, Points: []*float64{}}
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
	if c.resolution = (high - low) / 2000; c.LogAxis {
		c.resolution = min(c.resolution, sorted[0]/100)
	}

	for _, row := range rows {
		var cell *float64
		if value := source.Values[row]; !math.IsNaN(value) {
			cell = new(c.round(value))
		}
		c.Points = append(c.Points, cell)
	}
	if c.Discrete {
		c.Bins = commonest(sorted, distinct)
	} else {
		c.Bins, c.Ends = c.binEdges(low, high, leastGap(distinct)), [2]float64{c.round(low), c.round(high)}
	}
	c.Real, c.Generated = c.shares(sorted), c.shares(generated)
	return c
}

func describeRange(source table.Column, least, most float64) string {
	if labels := source.Levels; labels != nil {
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

// round drops the digits that no chart can show, to keep the page small.
func (c *column) round(value float64) float64 {
	if c.Discrete {
		return value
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
func (c *column) binEdges(low, high, step float64) []float64 {
	var edges []float64
	if steps := math.Round((high-low)/step) + 1; steps < 20*bins && !c.LogAxis {
		perBin := math.Ceil(steps / bins)
		for i := range int(math.Ceil(steps/perBin)) + 1 {
			edges = append(edges, c.round(low+(float64(i)*perBin-0.5)*step))
		}
		return edges
	}
	for i := range bins + 1 {
		if share := float64(i) / bins; c.LogAxis {
			edges = append(edges, c.round(low*math.Pow(high/low, share)))
		} else {
			edges = append(edges, c.round(low*(1-share)+high*share))
		}
	}
	return edges
}

// shares counts values into the bins. The outermost bins of a histogram take the tails.
func (c *column) shares(values []float64) []float64 {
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

// code returns a value as the column stores it.
func (c *column) code(value etio.Value) float64 {
	if c.Levels != nil {
		return float64(slices.Index(c.Levels, value.Label))
	}
	return value.Number
}
