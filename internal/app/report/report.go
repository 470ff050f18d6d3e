// Package report writes all that Etio finds in a table as one self-contained HTML page.
package report

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/call"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/internal/app/pages"
	"github.com/etio/etio/internal/base/setting"
	"github.com/etio/etio/table"
)

const generatedRows = 2000

//go:embed page.html
var pageTemplate string

// Options describe a report.
type Options struct {
	// Title names the table, and Version the program.
	Title, Version string
	// Source is how the model was asked for. The page records it, and repeats it in the commands that it offers.
	Source api.ModelSource
	// Question, if set, is the effect with which the page leads. Its own source is ignored.
	Question *api.EffectRequest
	// Points is how many of the table's rows the page may hold for its scatter plots.
	Points int
	// Progress, if set, hears of the stages of the work, perhaps from several goroutines at once.
	Progress func(stage string, done, total int)
}

// Page is a report, ready to be written.
type Page struct {
	Options
	Warnings []table.Warning
	Model    *etio.Model
	Nodes    []etio.Node
	// Check is the test of a supplied graph, and nil for a discovered one.
	Check *etio.CheckResult
	// Edges counts the links in the graph, and Undecided those of them without a direction.
	Edges, Undecided int
	// Picture stands in for the graph where scripts do not run.
	Picture template.HTML
	Data    pageData
}

// pageData is what the page's script reads.
type pageData struct {
	Discovered bool           `json:"discovered"`
	IsSeries   bool           `json:"is_series"`
	Columns    []pages.Column `json:"columns"`
	Graph      pages.Graph    `json:"graph"`
	// Threshold is where the slider starts, in percent.
	Threshold int `json:"threshold"`
	// Mechanisms has a curve for each of the graph's edges.
	Mechanisms []mechanism `json:"mechanisms"`
	// Path[i][j] is the probability of a directed path from column i to column j.
	Path    [][]float64 `json:"path"`
	WhatIfs []whatIf    `json:"what_ifs"`
	// Cautions are the warnings to which the what-ifs refer, each once.
	Cautions []string `json:"cautions"`
	// Command lacks only a cause and an outcome to repeat a what-if.
	Command string `json:"command"`
	// Answer is that to the leading question, and AnswerCommand repeats it.
	Answer        *api.Effect `json:"answer"`
	AnswerCommand string      `json:"answer_command"`
}

// CheckWidth refuses a table that no page could show.
func CheckWidth(t *table.Table) error {
	if len(t.Columns) > pages.MaxColumns {
		return fmt.Errorf("a report shows up to %d columns, and the table has %d; choose some with `columns` or `exclude`", pages.MaxColumns, len(t.Columns))
	}
	return nil
}

// Build asks a model everything that the page shows.
func Build(ctx context.Context, model *etio.Model, options Options) (*Page, error) {
	t := model.Table()
	if err := CheckWidth(t); err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	p := &Page{Options: options, Model: model, Data: pageData{
		Discovered: model.Discovered(), IsSeries: t.Design.Time != nil, Mechanisms: []mechanism{},
	}}
	for _, add := range []func(context.Context) error{p.addAnswer, p.addColumns, p.addCheck, p.addLinks, p.addPicture, p.addWhatIfs} {
		if err := add(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Page) seed() uint64 { return p.Source.Discover.Seed }

func (p *Page) addAnswer(ctx context.Context) (err error) {
	if p.Question == nil {
		return nil
	}
	request := *p.Question
	request.ModelSource = p.Source
	request.Model = p.Model
	p.Data.AnswerCommand = call.Effect(request).Shell()
	p.Data.Answer, err = (&api.Client{Spell: setting.AsFlags}).Effect(ctx, request)
	return err
}

func (p *Page) addColumns(ctx context.Context) error {
	summary, err := p.Model.Summary(ctx)
	if err != nil {
		return err
	}
	generated, err := p.Model.Sample(ctx, etio.SampleOptions{Rows: generatedRows, Seed: p.seed()})
	if err != nil {
		return err
	}
	p.Nodes, p.Warnings = summary.Nodes, summary.Warnings
	p.Data.Columns = pages.Columns(p.Model.Table(), p.Points, p.seed())
	for i := range p.Data.Columns {
		column := &p.Data.Columns[i]
		column.Generated = column.Shares(generated.Columns[i].Values)
	}
	return nil
}

func (p *Page) addCheck(ctx context.Context) (err error) {
	if p.Model.Discovered() {
		return nil
	}
	p.Check, err = etio.Check(ctx, p.Model.Table(), p.Model.Graph(), etio.CheckOptions{Knowledge: p.Model.Knowledge(), Seed: p.seed()})
	if err != nil {
		return err
	}
	p.Warnings = withFurther(p.Warnings, p.Check.Warnings)
	return nil
}

func (p *Page) addPicture(context.Context) error {
	var options draw.Options
	for _, link := range p.Data.Graph.Links[:len(p.Model.Graph().Edges)] {
		options.Signs = append(options.Signs, link.Sign)
	}
	var picture strings.Builder
	err := draw.SVG(&picture, p.Model.Graph(), options)
	p.Picture = template.HTML(picture.String()) // draw escapes every name
	return err
}

// AllWarnings returns those of the model, and then the further ones of the leading question.
func (p *Page) AllWarnings() []table.Warning {
	if p.Data.Answer == nil {
		return p.Warnings
	}
	return withFurther(p.Warnings, p.Data.Answer.Effect.Warnings)
}

func withFurther(warnings, further []table.Warning) []table.Warning {
	all := slices.Clone(warnings)
	for _, warning := range further {
		if !slices.ContainsFunc(warnings, func(w table.Warning) bool { return w.Code == warning.Code }) {
			all = append(all, warning)
		}
	}
	return all
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(wording()).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		*Page
		pages.Assets
	}{p, pages.Report()})
}
