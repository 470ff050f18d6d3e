package study

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/etio/etio/internal/base/atomicfile"
)

// figure is the outcome of one experiment: a bar chart for each panel.
type figure struct {
	name, title string // set by the plan
	// measure is what the bars' heights are, such as "SHD".
	measure string
	// chance is the height of a dashed line; 0 draws none.
	chance float64
	panels []panel
}

type panel struct {
	title string
	// measure, if set, replaces the figure's.
	measure string
	bars    []bar
}

// bar is a series' score on a test. Tests lie along the axis and series have colours, both in the
// order in which they first occur.
type bar struct {
	test, series string
	// work gives the score, under key.
	work work
	key  string
	// network is the weight file behind the bar, relative to the output folder, if one was trained.
	network string
	// score has no tables where the work failed.
	score score
}

func (f *figure) fill(scores map[work]map[string]score) {
	for _, panel := range f.panels {
		for i, bar := range panel.bars {
			panel.bars[i].score = scores[bar.work][bar.key]
		}
	}
}

func writeCSV(path string, figures ...*figure) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', 4, 64) }
	rows := [][]string{{"experiment", "panel", "test", "series", "measure", "mean", "low", "high", "standard_error", "tables", "probability_of_truth", "network"}}
	for _, f := range figures {
		for _, panel := range f.panels {
			for _, bar := range panel.bars {
				var mean, low, high, standardError, belief string
				if bar.score.Tables > 0 {
					mean, low, high = number(bar.score.Mean), number(bar.score.Low), number(bar.score.High)
					standardError = number(bar.score.StandardError)
				}
				if bar.score.Belief != nil {
					belief = number(*bar.score.Belief)
				}
				rows = append(rows, []string{f.name, panel.title, bar.test, bar.series, cmp.Or(panel.measure, f.measure), mean, low, high, standardError, strconv.Itoa(bar.score.Tables), belief, bar.network})
			}
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
