package timeline

import (
	"math"
	"slices"
	"strconv"

	"github.com/etio/etio/table"
)

// baselineAhead returns a unit's baseline at the steps after the table's last. The trend goes on at its median slope
// over the last quarter, which no jump in level moves, and the seasons repeat.
func (l *Timeline) baselineAhead(column int, span [2]int, steps int) []float64 {
	b, ahead := l.plan.Baselines[column], make([]float64, steps)
	if b.Trend == nil {
		return ahead
	}
	rows := slices.DeleteFunc(slices.Clone(l.grid.Row[span[0]:span[1]]), func(row int) bool { return row < 0 || math.IsNaN(b.Trend[row]) })
	if len(rows) == 0 {
		// The unit has no value of this column, and starts where the history does.
		rows = []int{slices.IndexFunc(b.Trend, func(trend float64) bool { return !math.IsNaN(trend) })}
	}
	if rows[0] < 0 {
		return ahead
	}
	slope, last := l.lateSlope(b.Trend, rows), rows[len(rows)-1]
	for i := range ahead {
		step := l.Axis.Steps + i
		ahead[i] = b.Trend[last] + slope*float64(step-l.Axis.Step[last]) + b.Season[l.inPhase(step, rows, b.Periods)]
	}
	return ahead
}

func (l *Timeline) lateSlope(trend []float64, rows []int) float64 {
	var slopes []float64
	for k := max(1, 3*len(rows)/4); k < len(rows); k++ {
		slopes = append(slopes, (trend[rows[k]]-trend[rows[k-1]])/float64(l.Axis.Step[rows[k]]-l.Axis.Step[rows[k-1]]))
	}
	if slopes == nil {
		return 0
	}
	slices.Sort(slopes)
	return slopes[len(slopes)/2]
}

// inPhase returns the latest of the rows that lies at the same point of each season as a step, or else the nearest to that.
func (l *Timeline) inPhase(step int, rows []int, periods []float64) int {
	const closeEnough, mostTried = 0.005, 2000
	best, least := 0, math.Inf(1)
	for _, row := range slices.Backward(rows[max(0, len(rows)-mostTried):]) {
		distance := 0.0
		for _, period := range periods {
			distance += math.Abs(math.Remainder(float64(step-l.Axis.Step[row]), period)) / max(period, 2)
		}
		if distance < least {
			best, least = row, distance
		}
		if least < closeEnough/float64(1+len(periods)) {
			break
		}
	}
	return best
}

// designAhead returns the times and units of the rows after the table's last.
func (l *Timeline) designAhead(rows int) table.Design {
	units, clock := len(l.Axis.Units), l.Axis.Clock
	time := &table.Column{Name: l.source.Design.Time.Name, Values: make([]float64, rows)}
	if clock.Calendar {
		time.Kind = table.Categorical
	}
	for row := range rows {
		ahead := row / units
		switch {
		case row%units > 0:
			time.Values[row] = time.Values[row-1]
		case clock.Calendar:
			time.Values[row], time.Levels = float64(ahead), append(time.Levels, clock.After(ahead+1))
		default:
			time.Values[row], _ = strconv.ParseFloat(clock.After(ahead+1), 64) // it was just formatted
		}
	}
	design := table.Design{Time: time}
	if l.source.Design.Unit != nil {
		design.Unit = &table.Column{Name: l.source.Design.Unit.Name, Kind: table.Categorical, Levels: l.Axis.Units, Values: make([]float64, rows)}
		for row := range rows {
			design.Unit.Values[row] = float64(row % units)
		}
	}
	return design
}
