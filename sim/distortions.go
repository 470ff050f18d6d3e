package sim

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/table"
)

// distortion changes how a column is recorded, and not what its children saw of it.
type distortion struct {
	knob
	anyKind bool // else it applies to continuous columns alone
	apply   func(a args, column *table.Column, t *table.Table)
}

func distorts(name string, columns *span, apply func(a args, values []float64), parameters ...parameter) distortion {
	return distortion{
		knob:  knob{name, append(parameters, share("columns", columns))},
		apply: func(a args, column *table.Column, _ *table.Table) { apply(a, column.Values) },
	}
}

// distortions are applied in this order.
var distortions = []distortion{
	distorts("measurement_error", uniform(0.3, 1), addError, amount("scale", logUniform(0.03, 0.4), 0, 100)),
	distorts("exponentiated", fixed(1), exponentiate, amount("sigma", uniform(0.3, 1.2), 0.01, 5)),
	distorts("warped", uniform(0.2, 1), warp, amount("roughness", uniform(0.3, 1), 0, 5)),
	distorts("positive", fixed(1), makePositive, amount("gap", logUniform(0.02, 5), 1e-6, 1e6)),
	distorts("detector_error", uniform(0.5, 1), addDetectorError,
		amount("relative", logUniform(0.02, 0.3), 0, 5), amount("background", logUniform(0.02, 0.5), 0, 100)),
	distorts("censoring", uniform(0.1, 0.4), censor, amount("share", logUniform(0.01, 0.3), 0, 0.9), share("above", fixed(0.4))),
	distorts("zeros", uniform(0.1, 0.4), addZeros, amount("share", uniform(0.1, 0.7), 0, 0.9), amount("noise", logUniform(0.1, 3), 0, 1000)),
	distorts("outliers", uniform(0.1, 0.6), addOutliers, amount("share", logUniform(0.001, 0.02), 0, 0.5), amount("size", logUniform(2, 10), 0, 1e6)),
	distorts("odd_rows", uniform(0.3, 1), spoilRows, count("rows", logUniform(1, 8), 1, maxRows), amount("size", logUniform(2, 20), 0, 1e6)),
	{knob: knob{"coarsening", []parameter{
		share("columns", uniform(0.1, 0.5)), count("levels", logUniform(2, 7), 2, 100), share("unordered", fixed(0.1)),
	}}, apply: coarsen},
	distorts("rounding", uniform(0.3, 1), roundValues, amount("steps", logUniform(2, 100), 0.5, 1e9), share("whole", fixed(0.3))),
	{knob: knob{"missing", []parameter{
		share("columns", uniform(0.2, 1)), amount("share", logUniform(0.01, 0.3), 0, 0.9), share("dependent", fixed(0.3)),
	}}, apply: removeCells, anyKind: true},
}

// distort reports whether it changed anything. It passes over a change that would leave a column constant.
func distort(d *dice, w *world, t *table.Table) (changed bool) {
	var backup []float64
	for _, each := range distortions {
		turn := d.turn(w, each.name)
		for c := range t.Columns {
			column := &t.Columns[c]
			if !turn.hits() || !each.anyKind && column.Kind != table.Continuous {
				continue
			}
			before := *column
			backup = append(backup[:0], column.Values...)
			if each.apply(turn.args, column, t); isConstant(column.Values) {
				*column = before
				copy(column.Values, backup)
				continue
			}
			changed = true
		}
	}
	return changed
}

func addError(a args, values []float64) {
	if hasFewValues(values) {
		return
	}
	_, deviation := moments(values)
	scale := a.get("scale") * deviation
	for i := range values {
		values[i] += scale * a.NormFloat64()
	}
}

// hasFewValues tells a setting that was chosen, and so is known exactly, from a measurement.
func hasFewValues(values []float64) bool {
	head, repeats := values[:min(len(values), 24)], 0
	for i, x := range head {
		if slices.Contains(head[:i], x) {
			repeats++
		}
	}
	return repeats > 2
}

func exponentiate(a args, values []float64) {
	sigma := a.get("sigma")
	standardising(values).apply(values)
	for i, z := range values {
		// Beyond 3 it goes on straight, or a heavy tail would leave one row holding all the variance.
		values[i] = math.Exp(sigma*clamp(z, -30, 3)) * (1 + sigma*max(0, z-3))
	}
}

func warp(a args, values []float64) {
	line := risingLine(a.dice, -3.5, 3.5, a.get("roughness"))
	standardising(values).apply(values)
	for i, z := range values {
		values[i] = line.at(z)
	}
}

// makePositive gives the column a true zero below all its values.
func makePositive(a args, values []float64) {
	if least := floats.Min(values); least < 0 {
		mean, _ := moments(values)
		floats.AddConst(a.get("gap")*(mean-least)-least, values)
	}
}

// addDetectorError gives an amount an error in proportion to it, and one from a background that drowns
// the small amounts (Rocke and Lorenzato 1995).
func addDetectorError(a args, values []float64) {
	if hasFewValues(values) || floats.Min(values) < 0 {
		return
	}
	relative, background := a.get("relative"), a.get("background")*quantilesOf(values).at(0.5)
	for i, x := range values {
		values[i] = math.Abs(x*math.Exp(relative*a.NormFloat64()) + background*a.NormFloat64())
	}
}

// censor piles the values beyond a limit of detection onto it.
func censor(a args, values []float64) {
	q, low, high := quantilesOf(values), math.Inf(-1), math.Inf(1)
	if a.chance("above") {
		high = q.at(1 - a.get("share"))
	} else {
		low = q.at(a.get("share"))
	}
	for i, x := range values {
		values[i] = clamp(x, low, high)
	}
}

// addZeros makes the column an amount that is often nothing, the more often the lower it would be.
func addZeros(a args, values []float64) {
	presence := scores(values)
	floats.AddScaled(presence, a.get("noise"), normals(a.Rand, len(values)))
	bar, least := quantilesOf(presence).at(a.get("share")), min(0, floats.Min(values))
	for i := range values {
		if values[i] -= least; presence[i] < bar {
			values[i] = 0
		}
	}
}

func addOutliers(a args, values []float64) {
	_, deviation := moments(values)
	size, positive := a.get("size")*deviation, floats.Min(values) >= 0
	for range int(a.get("share")*float64(len(values)) + a.Float64()) {
		i := a.IntN(len(values))
		if values[i] += size * a.NormFloat64(); positive {
			values[i] = math.Abs(values[i])
		}
	}
}

// spoilRows raises the same few rows in every column that it touches, as a clump of cells or a total
// among the items would.
func spoilRows(a args, values []float64) {
	_, deviation := moments(values)
	size := a.get("size") * deviation
	for k := range min(a.count("rows"), len(values)/10) {
		const stride = 2_654_435_761 // a prime, so the rows differ and lie all over the table
		values[int64(k+1)*stride%int64(len(values))] += size * a.ExpFloat64()
	}
}

func coarsen(a args, column *table.Column, _ *table.Table) {
	levels := a.count("levels")
	cuts, codes := cutPoints(column.Values, shareOfLevels(a.Rand, levels)), a.Perm(levels)
	if column.Kind = table.Ordinal; levels > 2 && a.chance("unordered") {
		column.Kind, column.Levels = table.Categorical, levelNames(levels)
	} else {
		slices.Sort(codes)
	}
	for i, x := range column.Values {
		column.Values[i] = float64(codes[levelOf(x, cuts)])
	}
}

// roundValues keeps that many steps to a standard deviation, and may count in steps.
func roundValues(a args, values []float64) {
	_, deviation := moments(values)
	if deviation == 0 {
		return
	}
	perUnit, divisor := a.get("steps")/deviation, 100.0
	if a.chance("whole") {
		divisor = 1
	}
	for i, x := range values {
		values[i] = math.Floor(x*perUnit+0.5) / divisor
	}
}

// removeCells empties cells at random, or the more often the higher or lower another column is.
func removeCells(a args, column *table.Column, t *table.Table) {
	p, other := a.get("share"), t.Columns[a.IntN(len(t.Columns))].Values
	below, above, bar := p, p, 0.0
	if a.chance("dependent") && &other[0] != &column.Values[0] {
		tilt := a.between(0.5, 1) * a.eitherSign() * min(p, 1-p)
		present := slices.DeleteFunc(slices.Clone(other), math.IsNaN)
		below, above, bar = p-tilt, p+tilt, quantilesOf(present).at(0.5)
	}
	for i, x := range other {
		chance := below
		if x > bar {
			chance = above
		}
		if a.Float64() < chance {
			column.Values[i] = math.NaN()
		}
	}
}
