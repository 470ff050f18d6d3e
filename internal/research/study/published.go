package study

import (
	_ "embed"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
)

//go:embed published.csv
var publishedTable string

const publishedSeries = "published"

// publishedScore returns Cond-FiP's published error in a cell, if the paper has one.
func publishedScore(prior string, variables int, s setting, task string) (score, bool) {
	reader := csv.NewReader(strings.NewReader(publishedTable))
	reader.Comment = '#'
	records, _ := reader.ReadAll() // embedded, and read by the tests
	key := []string{strconv.Itoa(s.Rows), s.graph(), task, strconv.Itoa(variables)}
	column := slices.Index(records[0], prior)
	row := slices.IndexFunc(records, func(record []string) bool { return slices.Equal(record[:len(key)], key) })
	if column < len(key) || row < 0 {
		return score{}, false
	}
	rmse, err := strconv.ParseFloat(records[row][column], 64)
	models := 9 // three for each family of graphs
	if strings.HasSuffix(prior, "-out") {
		models = 6
	}
	return quoted(rmse, models), err == nil
}

// quoted is a figure from elsewhere, which has no interval.
func quoted(value float64, tables int) score {
	return score{Tables: tables, Mean: value, Low: value, High: value}
}
