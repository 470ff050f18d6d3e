package series

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/etio/etio/table"
)

// Clock tells the length of a step, and how time goes on after the last one. Saved models hold it.
type Clock struct {
	// Calendar tells that Last is in seconds since 1970 and Size in seconds. Otherwise they are plain numbers.
	Calendar   bool
	Last, Size float64
	// Closed marks the days after Last, modulo seven, that are no steps, such as weekends.
	Closed [7]bool
}

// longestGap bounds the steps that one gap counts for, so that a stray time cannot overflow them.
const longestGap = 1 << 30

// Place finds the step that the times keep to, and gives each row a whole number of steps. Months count as
// equal, days of the week that never occur are passed over, and jitter is rounded away.
// Its errors are of type [fault.TimeError].
func Place(design table.Design) (*Axis, error) {
	if design.Time == nil {
		return nil, errNoTime
	}
	r, err := read(design.Time)
	if err != nil {
		return nil, err
	}
	if r.otherwise != nil {
		return nil, ambiguous(design.Time, r)
	}
	period := ranks(r.at)
	a, err := arrange(design, period, slices.Max(period)+1)
	if err != nil {
		return nil, err
	}
	var intervals []float64
	for k, row := range a.Rows {
		if k > 0 && a.Unit[row] == a.Unit[a.Rows[k-1]] {
			intervals = append(intervals, r.at[row]-r.at[a.Rows[k-1]])
		}
	}
	if len(intervals) == 0 {
		return nil, timeError(design.Time, "short", "too few steps: no unit has more than one row")
	}
	size, uneven := findStep(intervals)
	a.Clock, a.Uneven = Clock{Calendar: r.calendar, Last: slices.Max(r.at), Size: size}, uneven
	origin := slices.Min(r.at)
	whole := func(interval float64) int { return int(math.Round(min(interval/size, longestGap))) }
	for k, row := range a.Rows {
		if k == 0 || a.Unit[row] != a.Unit[a.Rows[k-1]] {
			a.Step[row] = whole(r.at[row] - origin)
			continue
		}
		previous := a.Rows[k-1]
		a.Step[row] = a.Step[previous] + max(1, whole(r.at[row]-r.at[previous]))
	}
	if near(size, day) || !r.calendar && (size == 1 || near(size, 1000*day)) {
		a.skipClosedDays()
	}
	a.Steps = slices.Max(a.Step) + 1
	return a, nil
}

// findStep returns the longest step of which nearly all intervals are multiples, and the share that are not.
func findStep(intervals []float64) (size, uneven float64) {
	slices.Sort(intervals)
	for i, quantile := range []float64{0.5, 0.25, 0.1} {
		candidate := refineStep(intervals, intervals[int(quantile*float64(len(intervals)-1))])
		off := 0
		for _, interval := range intervals {
			if math.Abs(interval/candidate-max(1, math.Round(interval/candidate))) > 0.25 {
				off++
			}
		}
		share := float64(off) / float64(len(intervals))
		// A shorter step must fit well to be preferred, since it turns intervals into gaps.
		if i == 0 || share < min(uneven/2, 0.05) {
			size, uneven = candidate, share
		}
	}
	return size, uneven
}

// refineStep averages the intervals that are about one step long.
func refineStep(intervals []float64, size float64) float64 {
	for range 3 {
		excess, count := 0.0, 0.0
		for _, interval := range intervals {
			if math.Abs(interval-size) < 0.3*size {
				excess += interval - size
				count++
			}
		}
		size += excess / max(count, 1)
	}
	return size
}

// skipClosedDays renumbers daily steps without the one or two days of the week on which there is never a row.
func (a *Axis) skipClosedDays() {
	var seen [7]int
	for _, step := range a.Step {
		seen[step%7]++
	}
	var openBefore [8]int
	for weekday, count := range seen {
		if count > 0 && count < 3 {
			return
		}
		openBefore[weekday+1] = openBefore[weekday] + min(count, 1)
	}
	if openBefore[7] < 5 {
		return
	}
	last := slices.Max(a.Step)
	for ahead := range a.Clock.Closed {
		a.Clock.Closed[ahead] = seen[(last+ahead)%7] == 0
	}
	for row, step := range a.Step {
		a.Step[row] = step/7*openBefore[7] + openBefore[step%7]
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 0.03*b }

// months returns the calendar months in a step, or 0 if it is no whole number of them.
func (c Clock) months() int {
	n := math.Round(c.Size / month)
	if !c.Calendar || n < 1 || math.Abs(c.Size-n*month) > 0.9*day {
		return 0
	}
	return int(n)
}

// openDays returns how many days of a week are steps.
func (c Clock) openDays() int {
	open := 0
	for _, closed := range c.Closed {
		if !closed {
			open++
		}
	}
	return open
}

// String gives the length of a step, such as "1 month" or "15 minutes".
func (c Clock) String() string {
	if c.openDays() < 7 {
		return "1 business day"
	}
	if !c.Calendar {
		return strconv.FormatFloat(c.Size, 'g', 6, 64)
	}
	count, unit := c.Size, "second"
	for _, u := range []struct {
		name string
		size float64
	}{{"minute", 60}, {"hour", 3600}, {"day", day}, {"week", 7 * day}, {"month", month}, {"quarter", 3 * month}, {"year", year}} {
		n := math.Round(c.Size / u.size)
		if n >= 1 && math.Abs(c.Size-n*u.size) <= 0.02*u.size {
			count, unit = n, u.name
		}
	}
	if count != 1 {
		unit += "s"
	}
	return strconv.FormatFloat(count, 'g', 4, 64) + " " + unit
}

// After returns the time that many steps after the last: a number, or a date in ISO 8601.
func (c Clock) After(steps int) string {
	open := c.openDays()
	ahead := steps / open * 7
	for left := steps % open; left > 0; {
		ahead++
		if !c.Closed[ahead%7] {
			left--
		}
	}
	if !c.Calendar {
		// A thousandth of a step is fine enough, and hides the sum's rounding error.
		scale := math.Pow10(max(0, 3-int(math.Floor(math.Log10(c.Size)))))
		return strconv.FormatFloat(math.Round((c.Last+float64(ahead)*c.Size)*scale)/scale, 'f', -1, 64)
	}
	if c.months() > 0 {
		return addMonths(instant(c.Last), ahead*c.months()).Format(time.DateOnly)
	}
	days := math.Round(c.Size / day)
	if days >= 1 && math.Abs(c.Size-days*day) < 0.02*day {
		return instant(c.Last).AddDate(0, 0, ahead*int(days)).Format(time.DateOnly)
	}
	return instant(c.Last + float64(ahead)*c.Size).Format("2006-01-02T15:04:05.999999")
}

// addMonths keeps a month's last day the last.
func addMonths(t time.Time, months int) time.Time {
	end := time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	if t.AddDate(0, 0, 1).Day() == 1 || t.Day() > end.Day() {
		return end
	}
	return end.AddDate(0, 0, t.Day()-end.Day())
}
