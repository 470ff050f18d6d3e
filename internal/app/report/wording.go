package report

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/app/call"
	"github.com/etio/etio/internal/app/draw"
	"github.com/etio/etio/internal/base/setting"
)

// wording holds the functions that the page's template may call.
func wording() template.FuncMap {
	return template.FuncMap{
		"percent":  draw.Percent,
		"count":    count,
		"sentence": sentence,
		"join":     func(names []string) string { return strings.Join(names, ", ") },
		"worst":    func(findings []etio.Finding) []etio.Finding { return findings[:min(len(findings), 5)] },
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// sentence gives a warning a capital and a full stop.
func sentence(message string) string {
	message = setting.AsFlags(message)
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(message[size:], ".") + "."
}

// Call returns the command that makes this report again.
func (p *Page) Call() string {
	made := call.Of("report", p.Source)
	if p.Question != nil {
		request := *p.Question
		request.ModelSource = p.Source
		made = call.Effect(request)
		made.Command = "report"
	}
	return made.Shell()
}

// Fitting tells how the model was fitted, which for a saved one is not in the report's own flags.
func (p *Page) Fitting() string {
	options, recorded := p.Model.Settings()
	if !recorded {
		return "The saved model does not record its seed or threshold."
	}
	text := fmt.Sprintf("The model was fitted with seed %d and %s mechanisms", options.Seed, options.Mechanisms)
	if options.Method != "" {
		text += fmt.Sprintf(", on a graph discovered by %s at threshold %v", options.Method, options.Threshold)
	}
	if options.Effort == "high" {
		text += ", at high effort"
	}
	if options.UseNames {
		text += ", with the columns’ names as evidence"
	}
	return text + "."
}
