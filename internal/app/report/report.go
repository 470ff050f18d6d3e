// Package report writes all that Etio finds in a table as one self-contained HTML page.
package report

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/table"
)

// MaxColumns is as many as a page can usefully show.
const MaxColumns = 200

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed charts.js
	chartsScript string
	//go:embed page.js
	pageScript string
)

// Options describe a report.
type Options struct {
	// Title names the table, and Version the program.
	Title, Version string
	// Fit is how the model was fitted, but for its graph and knowledge.
	Fit etio.FitOptions
	// Points is how many of the table's rows the page may hold for its scatter plots.
	Points int
	// Progress, if set, hears of the stages of the work, perhaps from several goroutines at once.
	Progress func(stage string, done, total int)
}

// Page is a report, ready to be written.
type Page struct {
	Options
	Warnings   []table.Warning
	Table      *table.Table
	Discovered bool
	// Check is the test of a supplied graph, and nil for a discovered one.
	Check   *etio.CheckResult
	Columns []column
	// Links are the graph's edges, and then the less probable pairs that the slider can reveal.
	Links []link
	// Edges counts the links in the graph, and Undecided those of them without a direction.
	Edges, Undecided int
	Picture          template.HTML
	Data             pageData
}

// pageData is what the page's script reads.
type pageData struct {
	Discovered  bool        `json:"discovered"`
	Columns     []column    `json:"columns"`
	Links       []link      `json:"links"`
	Probability [][]float64 `json:"probability"`
	// Path[i][j] is the probability of a directed path from column i to column j.
	Path    [][]float64 `json:"path"`
	WhatIfs []whatIf    `json:"whatIfs"`
}

// Build asks a model everything that the page shows.
func Build(ctx context.Context, model *etio.Model, options Options) (*Page, error) {
	t, g := model.Table(), model.Graph()
	if len(t.Columns) > MaxColumns {
		return nil, fmt.Errorf("a report shows up to %d columns, and the table has %d; choose some with `columns` or `exclude`", MaxColumns, len(t.Columns))
	}
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	options.Fit.Discover.Knowledge = model.Knowledge()
	p := &Page{Options: options, Table: t, Discovered: model.Discovered(), Edges: len(g.Edges)}
	var err error
	if p.Columns, p.Warnings, err = describeColumns(ctx, model, options); err != nil {
		return nil, err
	}
	if !p.Discovered {
		checkOptions := etio.CheckOptions{Knowledge: options.Fit.Discover.Knowledge, Seed: options.Fit.Discover.Seed}
		if p.Check, err = etio.Check(ctx, t, g, checkOptions); err != nil {
			return nil, err
		}
		p.addWarnings(p.Check.Warnings)
	}

	spare := spareEdges(g)
	if p.Links, err = describeLinks(ctx, model, spare, p.Columns); err != nil {
		return nil, err
	}
	signs := make([]int, len(p.Links))
	for i, l := range p.Links {
		if signs[i] = l.Sign; i < p.Edges && !l.Decided {
			p.Undecided++
		}
	}
	var picture strings.Builder
	if err := draw.SVG(&picture, g, draw.Options{Signs: signs, Spare: spare}); err != nil {
		return nil, err
	}
	p.Picture = template.HTML(picture.String()) // draw escapes every name

	p.Data = pageData{Discovered: p.Discovered, Columns: p.Columns, Links: p.Links, Probability: probabilities(g)}
	if p.Data.Path, err = pathProbabilities(model, options.Fit.Discover); err != nil {
		return nil, err
	}
	p.Data.WhatIfs, err = whatIfs(ctx, model, options, p.Columns)
	return p, err
}

// addWarnings adds those of a kind that the page does not have yet.
func (p *Page) addWarnings(more []table.Warning) {
	for _, warning := range more {
		if !slices.ContainsFunc(p.Warnings, func(w table.Warning) bool { return w.Code == warning.Code }) {
			p.Warnings = append(p.Warnings, warning)
		}
	}
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(wording()).Parse(pageTemplate)
	if err != nil {
		return err
	}
	// Browsers hash a script after they have turned its line ends into \n.
	script := strings.ReplaceAll(chartsScript+pageScript, "\r\n", "\n")
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		*Page
		Style      template.CSS
		Script     template.JS
		ScriptHash string
	}{p, template.CSS(pageStyle), template.JS(script), base64.StdEncoding.EncodeToString(digest[:])})
}
