package series

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/etio/etio/internal/base/parallel"
	"github.com/etio/etio/table"
)

// Transform says what was done to a column.
type Transform struct {
	Logarithm, Differenced, Trend bool
	// Shifts counts the jumps in level that were removed, and Seasons holds the periods, in steps.
	Shifts  int
	Seasons []float64
}

// Prepared is a column without what time alone says of it. Its slices are by slot, with NaN for no value.
type Prepared struct {
	Transform
	// Values holds the changes of a differenced column, and the level of any other. A categorical
	// column's are as they were.
	Values []float64
	// Level holds the level of a differenced column, and is nil for any other.
	Level []float64
	// Removed and RemovedLevel hold the trend and the seasons that were taken from Values and Level, or are nil.
	Removed, RemovedLevel []float64
	// Season holds the seasons' part of the level, or is nil, and Periods their exact periods. Deseasonalised holds
	// the level less that alone.
	Season, Periods, Deseasonalised []float64
	// Scale is the column's value, or its logarithm's, to a unit of all these.
	Scale float64
	// Spent counts the coefficients that were fitted to the column, and SeasonSpent those of its seasons.
	Spent, SeasonSpent int
	// Determined tells that time alone gives the column, so that nothing is left of it.
	Determined bool
}

// Prepare removes from each column its units' means, and such trends, level shifts and seasons as it has.
// It differences random walks.
func Prepare(ctx context.Context, g *Grid, columns []table.Column, scaling Scaling) ([]Prepared, error) {
	fits := make([]columnFit, len(columns))
	err := parallel.For(ctx, len(columns), func(j int) error {
		fits[j] = fitColumn(g, &columns[j], scaling)
		return nil
	})
	if err != nil {
		return nil, err
	}
	shared := commonSeasons(fits)
	prepared := make([]Prepared, len(columns))
	return prepared, parallel.For(ctx, len(columns), func(j int) error {
		if fits[j].baseline != nil {
			fits[j].adopt(shared)
		}
		prepared[j] = fits[j].prepared(g)
		return nil
	})
}

// Scaling says which columns [Prepare] takes the logarithm of, and how readily it differences.
type Scaling int

// The scalings.
const (
	AsGiven      Scaling = iota // those that ask for it
	Steadied                    // also those whose noise grows with their level
	ForResponses                // as AsGiven, with a column that might be a random walk taken for one
)

// doubtOfLevels is the lead, in twice the log-likelihood, that a column's level needs over its changes. A walk that is taken
// for a trend has a response that falsely fades, while needless differencing only costs precision. So a response asks for
// what Kass and Raftery (1995) call very strong evidence.
func (s Scaling) doubtOfLevels() float64 {
	if s == ForResponses {
		return 10
	}
	return 0
}

// MinReach is the least reach of a grid for [Prepare].
const MinReach = memory + 1

// A columnFit has no baseline if its column is categorical or has hardly any values.
type columnFit struct {
	*baseline
	values    []float64
	scale     float64
	logarithm bool
}

func fitColumn(g *Grid, column *table.Column, scaling Scaling) columnFit {
	fit := columnFit{values: g.Spread(column.Values), scale: 1}
	sparse := len(Observed(Changes(fit.values))) < 2*MinReach
	numeric := column.Kind == table.Continuous || column.Kind == table.Count
	fit.logarithm = column.Log || numeric && !sparse && scaling == Steadied && noiseGrows(g, fit.values)
	if fit.logarithm {
		fit.values = logarithms(fit.values)
	}
	if column.Kind == table.Categorical || sparse {
		return fit
	}
	fit.scale = Standardise(fit.values)
	fit.baseline = newBaseline(g, fit.values, false)
	if column.Kind == table.Binary && switchesSeldom(fit.values, g.Units) {
		return fit
	}
	fit.search()
	if numeric && fit.persistent() {
		walk := newBaseline(g, fit.values, true)
		walk.search()
		if walk.score() < fit.score()+scaling.doubtOfLevels() {
			fit.baseline = walk
		}
	}
	return fit
}

// switchesSeldom tells a policy or a regime, which a trend with a shift would explain away.
func switchesSeldom(values []float64, units int) bool {
	switches := slices.DeleteFunc(Observed(Changes(values)), func(change float64) bool { return change == 0 })
	return len(switches) <= mostShifts*units
}

// persistent tells whether the column might be a random walk: its changes vary less than its level does.
func (b *baseline) persistent() bool {
	level := b.without(trendPart)
	return stat.Variance(Observed(Changes(level)), nil) < 1.5*stat.Variance(Observed(level), nil)
}

// noiseGrows reports whether an autoregression is clearly likelier on the logarithms (Box and Cox 1964).
func noiseGrows(g *Grid, values []float64) bool {
	if slices.Min(Observed(values)) <= 0 {
		return false
	}
	logs := logarithms(values)
	jacobian, rows := 0.0, 0.0
	for slot, change := range Changes(logs) {
		if !math.IsNaN(change) {
			jacobian += 2 * logs[slot]
			rows++
		}
	}
	misfit := func(values []float64) float64 {
		scaled := slices.Clone(values)
		deviation := Standardise(scaled)
		b := newBaseline(g, scaled, false)
		misfit, _ := b.autoregress(b.residual)
		return misfit + 2*rows*math.Log(deviation)
	}
	return misfit(values)-misfit(logs)-jacobian > 10+0.05*rows
}

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for slot, value := range values {
		logs[slot] = math.Log(value)
	}
	return logs
}

// Standardise gives the values that are not NaN mean 0 and, unless they are all equal, variance 1.
// It returns their standard deviation before.
func Standardise(values []float64) float64 {
	observed := Observed(values)
	// Dividing by the largest first keeps the squares from overflowing.
	largest := cmp.Or(floats.Norm(observed, math.Inf(1)), 1)
	for i := range observed {
		observed[i] /= largest
	}
	mean, deviation := stat.PopMeanStdDev(observed, nil)
	for slot, value := range values {
		values[slot] = (value/largest - mean) / cmp.Or(deviation, 1)
	}
	return deviation * largest
}

// commonSeasons returns the seasons that most columns have, at most a few.
func commonSeasons(fits []columnFit) []season {
	counts := map[season]int{}
	var seasons []season
	for _, fit := range fits {
		if fit.baseline == nil {
			continue
		}
		for _, s := range fit.seasons {
			s.growing = false
			if counts[s] == 0 {
				seasons = append(seasons, s)
			}
			counts[s]++
		}
	}
	slices.SortStableFunc(seasons, func(a, b season) int {
		return cmp.Or(counts[b]-counts[a], b.harmonics-a.harmonics, cmp.Compare(a.period, b.period))
	})
	return seasons[:min(len(seasons), 2*mostSeasons)]
}

func (fit columnFit) prepared(g *Grid) Prepared {
	if fit.baseline == nil {
		return Prepared{Values: fit.values, Deseasonalised: fit.values, Scale: 1}
	}
	p := Prepared{Values: fit.residual, Spent: fit.coefficients(), Transform: fit.transform(), Scale: fit.scale}
	fit.describeSeasons(&p)
	p.Determined = stat.Variance(Observed(p.Values), nil) < 100*exact
	if p.Trend || p.Shifts > 0 || p.Seasons != nil {
		p.Removed = make([]float64, len(p.Values))
		for _, part := range fit.parts[trendPart:] {
			floats.Add(p.Removed, part.fitted)
		}
	}
	if fit.differenced {
		// What was taken from the changes adds up to what must be taken from the level.
		level, removed := slices.Clone(fit.values), 0.0
		p.RemovedLevel = make([]float64, len(level))
		for slot, change := range Changes(fit.values) {
			if !math.IsNaN(change) {
				removed += change - fit.residual[slot]
			}
			level[slot] -= removed
			p.RemovedLevel[slot] = removed
		}
		p.Level = newBaseline(g, level, false).residual
	}
	return p
}

func (fit columnFit) describeSeasons(p *Prepared) {
	p.Season = make([]float64, len(fit.values))
	for i, part := range fit.parts[firstSeason:] {
		floats.Add(p.Season, part.fitted)
		p.Periods, p.SeasonSpent = append(p.Periods, fit.seasons[i].period), p.SeasonSpent+part.basis.size
	}
	if fit.differenced {
		floats.CumSum(p.Season, p.Season)
	}
	p.Deseasonalised = floats.SubTo(make([]float64, len(fit.values)), fit.values, p.Season)
}

func (fit columnFit) transform() Transform {
	t := Transform{Logarithm: fit.logarithm, Differenced: fit.differenced, Trend: fit.trend.pieces != flat, Shifts: len(fit.trend.shifts)}
	for _, s := range fit.seasons {
		// A season that only refines another is not worth naming.
		refines := func(period float64) bool {
			return near(period/s.period, math.Round(period/s.period)) && (s.harmonics > 0 || near(period, s.period))
		}
		if !slices.ContainsFunc(t.Seasons, refines) {
			t.Seasons = append(t.Seasons, math.Round(10*s.period)/10)
		}
	}
	slices.Sort(t.Seasons)
	return t
}
