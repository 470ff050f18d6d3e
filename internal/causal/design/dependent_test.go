package design

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/etio/etio/table"
)

// warningOf reads the lines as a table with the columns x and y, and returns the message or "".
func warningOf(t *testing.T, header string, rows int, line func(row int) string) string {
	t.Helper()
	lines := []string{header}
	for row := range rows {
		lines = append(lines, line(row))
	}
	data, err := table.Read(t.Context(), strings.NewReader(strings.Join(lines, "\n")), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	q := asked{cause: "x", outcome: "y"}.of(t, data)
	warnings, err := DependentRows(t.Context(), data, q.Cause, q.Outcome, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(warnings) == 0 {
		return ""
	}
	return warnings[0].Message
}

func day(number int) string {
	return time.Date(2020, 1, 1+number, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func TestDependentRowsNameTheSetting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shared := make([]float64, 600)
	for i := range shared {
		shared[i] = random.NormFloat64()
	}
	grouped := func(format string, size int) func(int) string {
		return func(row int) string {
			return fmt.Sprintf(format+",%d,%.3f", row/size+1, row/size%2, shared[row/size]+random.NormFloat64())
		}
	}
	drift := 0.0
	for _, c := range []struct {
		header, want string
		line         func(int) string
	}{
		{"school_id,x,y", "`cluster=school_id`", grouped("%d", 20)},
		{"Lehrkraft,x,y", "`cluster=Lehrkraft`", grouped("%d", 20)},
		{"the place,x,y", "`cluster=\"the place\"`", grouped("p%d", 20)},
		{"mother,x,y", "`cluster=mother`", grouped("m%d", 3)},
		{"firm,year,x,y", "`unit=firm` and `time=year`", func(row int) string {
			return fmt.Sprintf("f%d,%d,%.3f,%.3f", row/6, 2000+row%6, random.NormFloat64(), shared[row/6]+random.NormFloat64())
		}},
		{"when,x,y", "`cluster=when`", func(row int) string {
			return fmt.Sprintf("%s,%.3f,%.3f", day(row%40), random.NormFloat64(), shared[row%40]+random.NormFloat64())
		}},
		{"date,x,y", "`time=date`", func(row int) string {
			drift = 0.7*drift + random.NormFloat64()
			return fmt.Sprintf("%s,%.3f,%.3f", day(row), random.NormFloat64(), drift)
		}},
	} {
		if got := warningOf(t, c.header, 600, c.line); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %s", c.header, got, c.want)
		}
	}
}

// Age confounds and the job explains the outcome, but neither is a group of dependent rows.
func TestIndependentRowsAreSeldomCalledDependent(t *testing.T) {
	const tables = 150
	alarms := 0
	for seed := range uint64(tables) {
		random := rand.New(rand.NewPCG(seed, 3))
		message := warningOf(t, "clinic_id,date,age,job,x,y", 400, func(row int) string {
			age, job := 20+random.IntN(40), random.IntN(12)
			x := float64(age)/10 + random.NormFloat64()
			return fmt.Sprintf("%d,%s,%d,j%d,%.3f,%.3f", random.IntN(50), day(row), age, job, x, x+float64(age)/5+float64(job%3)+random.ExpFloat64())
		})
		if message != "" {
			alarms++
			t.Log(message)
		}
	}
	if alarms > 3 {
		t.Errorf("%d of %d tables warn", alarms, tables)
	}
}
