package series

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A dialect is one way to read three bare numbers as a date.
type dialect int

const (
	dayFirst dialect = iota
	monthFirst
	yearFirst
)

// The layouts are those of package time, for a date whose parts are joined by single spaces.
var (
	plainLayouts = []string{"2006 1 2", "20060102", "2006 1", "2006 m 1", "2006", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "Jan 2006", "2006 Jan", "1 2006", "Jan"}
	fullLayouts  = [...][]string{dayFirst: {"2 1 2006"}, monthFirst: {"1 2 2006"}, yearFirst: nil}
	shortLayouts = [...][]string{dayFirst: {"2 1 06", "2 Jan 06", "Jan 2 06"}, monthFirst: {"1 2 06", "2 Jan 06", "Jan 2 06"}, yearFirst: {"06 1 2", "06 Jan 2"}}
	clockLayouts = []string{"15:04:05", "15:04", "150405", "3:04:05pm", "3:04pm", "3pm"}
)

var (
	clockPattern = regexp.MustCompile(`(?:(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?)|\b(\d{1,2} ?[ap]m)|t(\d{6}))` +
		` ?(?:z\b|utc|gmt|[a-z]{1,3}t\b)? ?(?:([+-]\d\d):?(\d\d)?)?(?: [a-z]{2,4}[tc]$)?`)
	partPattern   = regexp.MustCompile(`\d+|[a-z]+`)
	monthAndYear  = regexp.MustCompile(`^[a-z]+ ?[-'/]\d\d$`)
	dottedPattern = regexp.MustCompile(`^\d{1,2}\. ?\d{1,2}\.`)
	fillers       = []string{"t", "at", "of", "st", "nd", "rd", "th", "fy"}
	weekdays      = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
	months        = []string{"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december"}
)

// A date is a label as it was read.
type date struct {
	time time.Time
	// shortYear tells that the century was not written.
	shortYear bool
}

// parseDate reads a date, a period, a time of day, or a date with a time.
func parseDate(label string, d dialect) (date, bool) {
	text := strings.ToLower(strings.Join(strings.Fields(label), " "))
	var sinceMidnight time.Duration
	clock := clockPattern.FindStringSubmatch(text)
	if clock != nil {
		var ok bool
		sinceMidnight, ok = parseClock(clock[1]+clock[2]+clock[3], clock[4], clock[5])
		if !ok {
			return date{}, false
		}
		text = strings.TrimSpace(strings.Replace(text, clock[0], " ", 1))
		if text == "" {
			return date{time: time.Unix(0, 0).UTC().Add(sinceMidnight)}, true
		}
	}
	day, ok := parseDay(text, d)
	day.time = day.time.Add(sinceMidnight)
	return day, ok
}

// parseClock returns the time since midnight in UTC.
func parseClock(clock, zoneHours, zoneMinutes string) (time.Duration, bool) {
	clock = strings.ReplaceAll(clock, " ", "")
	parsed, ok := parseAny(clockLayouts, clock)
	since := parsed.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))
	if clock == "24:00" || clock == "24:00:00" {
		since, ok = 24*time.Hour, true
	}
	if !ok || zoneHours == "" {
		return since, ok
	}
	offset, err := time.ParseDuration(zoneHours + "h0" + zoneMinutes + "m")
	return since - offset, err == nil
}

func parseDay(text string, d dialect) (date, bool) {
	parts := dateParts(text)
	if start, ok := parsePeriod(parts); ok {
		return date{time: start}, true
	}
	joined := strings.Join(parts, " ")
	if day, ok := parseAny(slices.Concat(plainLayouts, fullLayouts[d]), joined); ok {
		return date{time: day}, true
	}
	layouts := shortLayouts[d]
	if monthAndYear.MatchString(text) {
		// A spreadsheet writes Jan-20 for a month, whereas "Jan 20" is a day of an unknown year.
		layouts = []string{"Jan 06"}
	}
	day, ok := parseAny(layouts, joined)
	return date{time: day, shortYear: true}, ok
}

// dateParts returns a date's numbers and words, with months cut to three letters and weekdays left out.
func dateParts(text string) []string {
	var parts []string
	for _, part := range partPattern.FindAllString(text, -1) {
		abbreviates := func(name string) bool { return len(part) >= 3 && strings.HasPrefix(name, part) }
		switch {
		case slices.Contains(fillers, part), slices.ContainsFunc(weekdays, abbreviates):
		case slices.ContainsFunc(months, abbreviates):
			parts = append(parts, part[:3])
		default:
			parts = append(parts, part)
		}
	}
	return parts
}

// parsePeriod returns the first day of a quarter, half or ISO week, written with the year first or last.
func parsePeriod(parts []string) (time.Time, bool) {
	if len(parts) != 3 {
		return time.Time{}, false
	}
	letter := slices.IndexFunc(parts, func(part string) bool { return part[0] >= 'a' })
	if letter < 0 {
		return time.Time{}, false
	}
	numbers := slices.Delete(slices.Clone(parts), letter, letter+1)
	if len(numbers[0]) != 4 && (len(numbers[1]) == 4 || letter == 0 || len(numbers[0]) == 1) {
		slices.Reverse(numbers)
	}
	year, ok := parseAny([]string{"2006", "06"}, numbers[0])
	n, err := strconv.Atoi(numbers[1])
	if !ok || err != nil || n < 1 {
		return time.Time{}, false
	}
	switch parts[letter] {
	case "q", "qtr", "quarter":
		return year.AddDate(0, 3*(n-1), 0), n <= 4
	case "h", "s":
		return year.AddDate(0, 6*(n-1), 0), n <= 2
	case "w", "wk", "week":
		return isoWeek(year.Year(), n)
	}
	return time.Time{}, false
}

// isoWeek returns the Monday of a week. Week 1 holds the fourth of January (ISO 8601).
func isoWeek(year, week int) (time.Time, bool) {
	fourth := time.Date(year, 1, 4, 0, 0, 0, 0, time.UTC)
	monday := fourth.AddDate(0, 0, 7*(week-1)-(int(fourth.Weekday())+6)%7)
	_, found := monday.ISOWeek()
	return monday, found == week
}

func parseAny(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
