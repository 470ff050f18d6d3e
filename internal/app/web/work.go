package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/etio/etio"
	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/app/api"
)

const workKind, workFormat = "etio-workbench", 1

// Work is all that the user has said about a table. The page holds it and sends it with every request, and
// saves it as it is, so its JSON is a stored format. It holds no cell of the table, and no path.
type Work struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
	// Table is the name of the table's file, as a reminder.
	Table     string                 `json:"table"`
	Reading   Reading                `json:"reading"`
	Discovery Discovery              `json:"discovery"`
	Knowledge graph.Knowledge        `json:"knowledge"`
	Latent    []graph.DocumentLatent `json:"latent,omitempty"`
	Question  Question               `json:"question"`
	// Settings are the what-if sliders.
	Settings []Setting `json:"settings,omitempty"`
	Places   []Place   `json:"places,omitempty"`
}

// Discovery is the part of [etio.DiscoverOptions] that names no file.
type Discovery struct {
	Method    string  `json:"method,omitempty"`
	Effort    string  `json:"effort,omitempty"`
	Threshold float64 `json:"threshold,omitempty"`
	UseNames  bool    `json:"use_names,omitempty"`
	Lags      int     `json:"lags,omitempty"`
	// Seed is written as a string, since JavaScript would round a large number.
	Seed uint64 `json:"seed,omitempty,string"`
}

// Question is the effect that is asked for, under the names of the flags of `effect`.
type Question struct {
	Cause   string `json:"cause,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	// Level is that of the outcome whose probability is watched.
	Level       string   `json:"level,omitempty"`
	From        string   `json:"from,omitempty"`
	To          string   `json:"to,omitempty"`
	Where       []string `json:"where,omitempty"`
	OutcomeLast bool     `json:"outcome_last,omitempty"`
	Adjust      []string `json:"adjust,omitempty"`
	AdjustAll   bool     `json:"adjust_all,omitempty"`
	Instrument  []string `json:"instrument,omitempty"`
	Randomized  bool     `json:"randomized,omitempty"`
	On          string   `json:"on,omitempty"`
	Estimator   string   `json:"estimator,omitempty"`
	By          string   `json:"by,omitempty"`
	Horizon     int      `json:"horizon,omitempty"`
}

// Setting holds a column at a value.
type Setting struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// Place is where a node is drawn, in pixels from the top left.
type Place struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

// NewWork returns the work that a command line's flags begin. It reads the source's file of knowledge.
func NewWork(source api.Source, options etio.DiscoverOptions) (Work, error) {
	knowledge, err := source.StatedKnowledge()
	if err != nil {
		return Work{}, err
	}
	return Work{
		Kind: workKind, Format: workFormat, Reading: readingOf(source.Reading), Knowledge: *knowledge,
		Discovery: Discovery{
			Method: options.Method, Effort: options.Effort, Threshold: options.Threshold,
			UseNames: options.UseNames, Lags: options.Lags, Seed: options.Seed,
		},
	}, nil
}

// ParseWork reads saved work. It refuses a key that it does not know, which would be lost at the next save.
func ParseWork(content []byte) (Work, error) {
	var head struct {
		Kind   string
		Format int
	}
	err := json.Unmarshal(content, &head)
	switch {
	case errors.As(err, new(*json.SyntaxError)):
		return Work{}, fmt.Errorf("this is not work saved by the workbench, or it is damaged: %w", err)
	case err != nil || head.Kind != workKind:
		return Work{}, errors.New("this is not work saved by the workbench")
	case head.Format != workFormat:
		return Work{}, fmt.Errorf("the work has format %d, and this version of Etio reads %d", head.Format, workFormat)
	}
	var work Work
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&work); err != nil {
		return Work{}, fmt.Errorf("the saved work is damaged: %w", err)
	}
	return work, nil
}

// apply returns the options of the command line with the work's own in their place.
func (d Discovery) apply(options etio.DiscoverOptions) etio.DiscoverOptions {
	options.Method, options.Effort, options.Threshold = d.Method, d.Effort, d.Threshold
	options.UseNames, options.Lags, options.Seed = d.UseNames, d.Lags, d.Seed
	return options
}

func (q Question) isAsked() bool { return q.Cause != "" && q.Outcome != "" }

func (q Question) request(source api.ModelSource) api.EffectRequest {
	request := api.EffectRequest{ModelSource: source, Outcome: q.Outcome, Where: q.Where, Options: etio.EffectOptions{
		Cause: q.Cause, OutcomeLast: q.OutcomeLast, Adjust: q.Adjust, AdjustAll: q.AdjustAll, Instrument: q.Instrument,
		Randomized: q.Randomized, On: q.On, Estimator: q.Estimator, By: q.By, Horizon: q.Horizon,
	}}
	if q.Level != "" {
		request.Outcome += "=" + q.Level
	}
	if q.From != "" {
		request.From = &q.From
	}
	if q.To != "" {
		request.To = &q.To
	}
	return request
}
