package web

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
	"github.com/etio/etio/internal/app/call"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/internal/app/report"
	"github.com/etio/etio/internal/base/suggest"
)

// The names under which the page downloads what the exported calls read.
const knowledgeFile, graphFile = "knowledge.yaml", "graph.json"

// exportNames gives the file's name for each format.
var exportNames = map[string]string{
	"knowledge": knowledgeFile, "report": "report.html", "svg": "graph.svg",
	"json": graphFile, "csv": "graph.csv", "dot": "graph.dot", "gml": "graph.gml", "dagitty": "graph.dagitty", "tetrad": "graph.txt",
}

// download is a file for the page to hand to the browser.
type download struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

func (b *bench) export(ctx context.Context, work Work, format string) (download, error) {
	var content strings.Builder
	var err error
	switch {
	case exportNames[format] == "":
		err = suggest.Unknown("format", format, nil)
	case format == "knowledge":
		err = writeKnowledge(&content, work.Knowledge)
	case format == "report":
		err = b.writeReport(ctx, &content, work)
	default:
		err = b.writeGraph(ctx, &content, work, format)
	}
	return download{exportNames[format], content.String()}, err
}

// writeKnowledge goes by way of JSON, whose keys the YAML file shares.
func writeKnowledge(w io.Writer, knowledge graph.Knowledge) error {
	encoded, err := json.Marshal(knowledge)
	if err != nil {
		return err
	}
	document := map[string]any{"format": 1}
	if err := json.Unmarshal(encoded, &document); err != nil {
		return err
	}
	return yaml.NewEncoder(w).Encode(document)
}

func (b *bench) writeGraph(ctx context.Context, w io.Writer, work Work, format string) error {
	source, err := b.source(ctx, work)
	if err != nil {
		return err
	}
	found, err := b.find(ctx, work, source)
	if err != nil {
		return err
	}
	if format == "svg" {
		return draw.SVG(w, found.whole, draw.Options{Signs: found.Found.Signs})
	}
	return found.whole.Write(w, graph.Format(format))
}

func (b *bench) writeReport(ctx context.Context, w io.Writer, work Work) error {
	source, err := b.fitted(ctx, work)
	if err != nil {
		return err
	}
	options := report.Options{Title: b.file.name(), Version: b.version, Source: onFiles(source, work), Points: scatterPoints}
	if work.Question.isAsked() {
		options.Question = new(work.Question.request(options.Source))
	}
	page, err := report.Build(ctx, source.Model, options)
	if err != nil {
		return err
	}
	return page.Write(w)
}

// onFiles returns the source as a command line must give it: with files for what no flag can say.
func onFiles(source api.ModelSource, work Work) api.ModelSource {
	if !call.FitsFlags(source.Knowledge) {
		source.Knowledge, source.KnowledgePath = graph.Knowledge{}, knowledgeFile
	}
	if len(work.Latent) > 0 {
		source.GraphPath = graphFile
	}
	return source
}

// recipe is how to get one of the page's answers elsewhere. Needs lists the exports that it reads.
type recipe struct {
	Command string   `json:"command"`
	Shell   string   `json:"shell"`
	Python  string   `json:"python"`
	Needs   []string `json:"needs"`
}

func (b *bench) calls(ctx context.Context, work Work) ([]recipe, error) {
	source, err := b.source(ctx, work)
	if err != nil {
		return nil, err
	}
	source = onFiles(source, work)
	var recipes []recipe
	add := func(c call.Call, graphPath string) {
		needs := []string{}
		if source.KnowledgePath != "" {
			needs = append(needs, "knowledge")
		}
		if graphPath != "" {
			needs = append(needs, "json")
		}
		recipes = append(recipes, recipe{c.Command, c.Shell(), c.Python(), needs})
	}
	add(call.Of("discover", api.ModelSource{Source: source.Source, Discover: source.Discover}), "")
	if work.Question.isAsked() {
		add(call.Effect(work.Question.request(source)), source.GraphPath)
	}
	if len(work.Settings) > 0 {
		add(call.Sample(api.SampleRequest{ModelSource: source, Count: whatIfRows, Do: work.interventions()}), source.GraphPath)
	}
	add(call.Check(api.CheckRequest{Source: source.Source, GraphSource: api.GraphSource{GraphPath: graphFile}, Seed: work.Discovery.Seed}), graphFile)
	return recipes, nil
}
