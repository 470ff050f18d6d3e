package series

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/etio/etio/fault"
	"github.com/etio/etio/table"
)

func labelled(name string, cells ...string) *table.Column {
	column := &table.Column{Name: name, Kind: table.Categorical}
	for _, cell := range cells {
		if !slices.Contains(column.Levels, cell) {
			column.Levels = append(column.Levels, cell)
		}
		column.Values = append(column.Values, float64(slices.Index(column.Levels, cell)))
	}
	return column
}

func TestSpellingsGiveTheSameSteps(t *testing.T) {
	spellings := map[string][]string{
		"1 day": {"2006-01-02", "2006/1/2", "02/01/2006", "1/2/2006", "2.1.2006", "02/01/06", "06-01-02", "1/2/06", "20060102", "2 January 2006", "Jan 2, 2006", "02-Jan-06",
			"02Jan2006", "Monday, January 2, 2006"},
		"1 hour": {time.RFC3339, time.RFC1123, time.RFC1123Z, time.ANSIC, time.UnixDate, time.DateTime, "2006-01-02 15:04:05.000 -0700 MST", "1/2/2006 3:04 PM", "2006010215",
			"20060102T150405Z"},
		"1 month": {"2006-01", "Jan 2006", "January 2006", "Jan-06", "01/2006", "200601", "2006M01", "2006 Jan", "2006.01", "2006-01-02", "02.01.2006"},
	}
	start := time.Date(1999, 12, 1, 0, 0, 0, 0, time.UTC)
	for step, layouts := range spellings {
		for _, layout := range layouts {
			want := slices.DeleteFunc(rand.New(rand.NewPCG(1, 2)).Perm(400), func(n int) bool { return n%19 == 7 })
			var cells []string
			for _, n := range want {
				at := map[string]time.Time{"1 day": start.AddDate(0, 0, n), "1 hour": start.Add(time.Duration(n) * time.Hour), "1 month": start.AddDate(0, n, 0)}[step]
				cells = append(cells, at.Format(layout))
			}
			a, err := Place(table.Design{Time: labelled("when", cells...)})
			if err != nil {
				t.Errorf("%s: %v", layout, err)
			} else if !slices.Equal(a.Step, want) || a.Clock.String() != step {
				t.Errorf("%s: steps of %s, %v; want %s, %v", layout, a.Clock, a.Step[:5], step, want[:5])
			}
		}
	}
}

func TestStepsAndWhatFollows(t *testing.T) {
	for _, c := range []struct{ cells, steps, next string }{
		{"2020Q3|2020-Q4|Q1 2021|3Q21", "[0 1 2 4]", "2021-10-01"},
		{"2020-W52|2020-W53|2021-W01|2021W03", "[0 1 2 4]", "2021-01-25"},
		{"2020.3|2020.4|2021.1|2021.2", "[0 1 2 3]", "2021-07-01"},
		{"1990|1995|2000|2010", "[0 1 2 4]", "2015"},
		{"1969|1969.0833|1969.1667|1969.25", "[0 1 2 3]", "1969.33333"},
		{"1600000001|1600000059|1600000122|1600000241", "[0 1 2 4]", "1600000301.5"},
		{"wave 9|wave 10|wave 11", "[0 1 2]", "12"},
		{"Nov-68|Dec-68|Jan-69", "[0 1 2]", "1969-02-01"},
		{"2020-10-31|2020-11-30|2020-12-31|2021-01-31", "[0 1 2 3]", "2021-02-28"},
		{"2021-10-31T01:00+02:00|2021-10-31T02:00+02:00|2021-10-31T02:00+01:00", "[0 1 2]", "2021-10-31T02:00:00"},
	} {
		a, err := Place(table.Design{Time: labelled("when", strings.Split(c.cells, "|")...)})
		if err != nil {
			t.Errorf("%s: %v", c.cells, err)
		} else if fmt.Sprint(a.Step) != c.steps || a.Clock.After(1) != c.next {
			t.Errorf("%s: steps %v, then %s; want %s, then %s", c.cells, a.Step, a.Clock.After(1), c.steps, c.next)
		}
	}
}

func TestWeekendsAreNoGapsButHolidaysAre(t *testing.T) {
	var cells []string
	for at := time.Date(2021, 3, 1, 0, 0, 0, 0, time.UTC); at.Month() < 5; at = at.AddDate(0, 0, 1) {
		if at.Weekday()%6 != 0 && at.YearDay() != 92 {
			cells = append(cells, at.Format(time.DateOnly))
		}
	}
	a, err := Place(table.Design{Time: labelled("when", cells...)})
	if err != nil {
		t.Fatal(err)
	}
	if a.Steps != len(cells)+1 || a.Clock.String() != "1 business day" || a.Clock.After(1) != "2021-05-03" {
		t.Errorf("%d steps of %s for %d rows, then %s", a.Steps, a.Clock, len(cells), a.Clock.After(1))
	}
}

func TestOrderRanksTimesWithinSortedUnits(t *testing.T) {
	a, err := Order(table.Design{Unit: labelled("firm", "b", "a", "b", "a"), Time: labelled("when", "01/07/2020", "01/07/2020", "01/02/2020", "01/03/2020")})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(a.Units, a.Unit, a.Step, a.Rows, a.Label(1)); got != "[a b] [1 0 1 0] [2 2 0 1] [3 1 2 0]01/03/2020" {
		t.Error(got)
	}
}

func TestBadTimesAreNamed(t *testing.T) {
	for _, c := range []struct{ cells, reason, mention string }{
		{"2020-01-01|soon|2020-01-03", "unreadable", `"soon" in row 2`},
		{"1|2|x3", "unreadable", `"x3" in row 3`},
		{"2020-02-28|2020-02-30", "unreadable", "2020-02-30"},
		{"01/02/2020|02/02/2020|03/02/2020", "ambiguous", "1 February 2020 or 2 January 2020"},
		{"13/02/2020|02/14/2020", "ambiguous", "02/14/2020"},
		{"2020-01-01|2020-01-02|1 Jan 2020", "repeated", "rows 1 and 3"},
		{"2020", "short", "too few steps"},
	} {
		_, err := Place(table.Design{Time: labelled("when", strings.Split(c.cells, "|")...)})
		var bad *fault.TimeError
		if !errors.As(err, &bad) || bad.Reason != c.reason || !strings.Contains(bad.Message, c.mention) {
			t.Errorf("%s: %v; want %s, with %s", c.cells, err, c.reason, c.mention)
		}
	}
}
