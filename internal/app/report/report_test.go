package report_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/internal/app/report"
	"github.com/etio/etio/internal/app/report/reporttest"
	"github.com/etio/etio/table"
)

// The columns of reporttest.Table.
const dose, response, side, kind, left, right, constant = 0, 1, 2, 3, 4, 5, 6

func TestPageHoldsTheKnownAnswers(t *testing.T) {
	data := reporttest.Table()
	page, html := reporttest.Build(t, data, reporttest.Graph(data), 100)

	var signs []int
	for _, l := range page.Data.Graph.Links {
		signs = append(signs, l.Sign)
	}
	if !slices.Equal(signs, []int{1, -1, 0, 1, 0}) || page.Edges != 4 || page.Undecided != 1 || len(page.Data.Mechanisms) != 4 {
		t.Errorf("links: %+v", page.Data.Graph.Links)
	}
	slopes := map[[2]int]float64{}
	for _, w := range page.Data.WhatIfs {
		last := len(w.X) - 1
		slopes[[2]int{w.Cause, w.Outcome}] = (w.Y[last] - w.Y[0]) / (w.X[last] - w.X[0])
	}
	// The undecided pair has a curve each way.
	for pair, want := range map[[2]int]float64{{dose, response}: 2, {dose, side}: -2, {left, right}: 1e-9, {right, left}: 0.5e9} {
		if got := slopes[pair]; math.Abs(got/want-1) > 0.2 {
			t.Errorf("slope of %v is %g, want %g", pair, got, want)
		}
	}
	if path := page.Data.Path; path[dose][side] != 1 || path[side][dose] != 0 || math.Abs(path[right][left]-0.5) > 0.1 {
		t.Errorf("paths: %v", path)
	}
	for _, c := range page.Data.Columns {
		distance := 0.0
		for bin := range c.Real {
			distance += math.Abs(c.Real[bin]-c.Generated[bin]) / 2
		}
		if distance > 0.2 || len(c.Points) != 100 || !slices.IsSorted(c.Bins) || len(slices.Compact(slices.Clone(c.Bins))) != len(c.Bins) {
			t.Errorf("%s: distance %.2f, %d points, bins %v", c.Name, distance, len(c.Points), c.Bins)
		}
	}
	if page.Data.Columns[side].Missing != 30 || page.Check.Verdict != etio.Consistent {
		t.Errorf("missing %d, check %+v", page.Data.Columns[side].Missing, page.Check)
	}

	if strings.Count(html, "<script") != 2 || strings.Contains(html, "<img") || strings.Contains(html, "<b>") {
		t.Error("a name became markup")
	}
	for _, want := range []string{"Mind &lt;b&gt;id&lt;/b&gt;.", "set aside: identifier", "holds 100 rows"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if _, again := reporttest.Build(t, data, reporttest.Graph(data), 100); again != html {
		t.Error("a second run gave other bytes")
	}
}

func TestTooWideATableIsRefused(t *testing.T) {
	wide := &table.Table{}
	for c := range pages.MaxColumns + 1 {
		wide.Columns = append(wide.Columns, table.Column{Name: fmt.Sprint(c), Values: reporttest.Table().Columns[dose].Values})
	}
	model, err := etio.Fit(t.Context(), wide, etio.FitOptions{Graph: &graph.Graph{}, OnDemand: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := report.Build(t.Context(), model, report.Options{}); err == nil || !strings.Contains(err.Error(), "`columns`") {
		t.Errorf("got %v", err)
	}
}
