package etio

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/law"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/internal/causal/timeline"
	"github.com/etio/etio/internal/learn/condfip"
	"github.com/etio/etio/internal/worth"
	"github.com/etio/etio/table"
)

// Model is a causal model fitted to one table: each column is a function of its parents in the
// graph and of a noise of its own. It is safe for concurrent use.
type Model struct {
	contents contents
	profile
	dag scm.DAG
	// Effects need posteriors, for many sets of parents, and so have a fitter of their own.
	fitter, effectFitter *scm.Fitter

	completed atomic.Pointer[scm.Frame]
	// unrolled holds the mechanisms if the table has a time. The fitters above are then idle.
	unrolled atomic.Pointer[unrolled]
}

// ModelSettings records how a model was fitted.
type ModelSettings struct {
	Seed       uint64
	Mechanisms string
	// The rest are those of discovery, and are zero if the graph was supplied.
	Method, Effort string
	Threshold      float64
	UseNames       bool
}

// contents is what a model is made from.
type contents struct {
	Table      *table.Table
	Graph      *graph.Graph
	Discovered bool
	Knowledge  *graph.Knowledge
	Method     scm.Method
	Warnings   []table.Warning
	// Weights are Cond-FiP's, or nil for the built-in ones.
	Weights []byte
	// LawWeights are those of the network that draws fresh values, or nil for the built-in ones.
	LawWeights []byte
	// Drawn lists the rows that stand for a weighted table, and is nil for any other.
	Drawn []int
	// Plan is set in a saved model whose table has a time.
	Plan *timeline.Plan
	// Settings is nil in a model that was saved before they were recorded.
	Settings *ModelSettings

	// format1 marks a model that was loaded from a file of format 1. It keeps the answers that it gave.
	format1 bool
	// unrolled marks the table of a series beside its own past.
	unrolled bool
}

func newModel(c contents) (*Model, error) {
	m := &Model{contents: c}
	var err error
	m.profile, err = newProfile(worth.Drawn(c.Table, c.Drawn))
	if err != nil {
		return nil, err
	}
	if c.format1 {
		m.data.UseFormat1()
	}
	m.dag, err = scm.NewDAG(c.Graph)
	if err != nil {
		return nil, err
	}
	options := scm.Options{Method: c.Method, Network: loadOnce(c.Weights, condfip.Architecture, condfip.Load)}
	if !c.unrolled { // the law was learned from rows drawn at random
		options.Law = loadOnce(c.LawWeights, law.Architecture, law.Load)
	}
	m.fitter = scm.NewFitter(m.data, options)
	options.ForEffects = true
	switch options.Method {
	case scm.Auto: // an effect fits dozens of sets of parents, and the network would be most of its cost
		options.Method = scm.Kernel
	case scm.PlainNetwork: // only the solved layer has a posterior
		options.Method = scm.Network
	}
	m.effectFitter = scm.NewFitter(m.data, options)
	return m, nil
}

func (m *Model) system(ctx context.Context) (*scm.System, error) {
	return m.fitter.System(ctx, m.dag, nil)
}

// completeTable returns the table's rows with their gaps filled. Callers that meet may each fill them,
// rather than wait on another's context.
func (m *Model) completeTable(ctx context.Context) (scm.Frame, error) {
	if m.completed.Load() == nil {
		frame, err := m.effectFitter.Population(ctx, m.dag)
		if err != nil {
			return nil, err
		}
		m.completed.Store(&frame)
	}
	return *m.completed.Load(), nil
}

// Table returns the table on which the model was fitted. Do not change it.
func (m *Model) Table() *table.Table { return m.contents.Table }

// Graph returns the model's graph, whose variables are the table's columns. Do not change it.
func (m *Model) Graph() *graph.Graph { return m.contents.Graph }

// Knowledge returns what the model was told about its graph, or nil. Do not change it.
func (m *Model) Knowledge() *graph.Knowledge { return m.contents.Knowledge }

// Settings returns how the model was fitted, and false for one that was saved before that was recorded.
func (m *Model) Settings() (ModelSettings, bool) {
	if m.contents.Settings == nil {
		return ModelSettings{Mechanisms: MechanismNames()[m.contents.Method]}, false
	}
	return *m.contents.Settings, true
}

// Discovered reports whether the graph was found from a table, here or earlier, rather than drawn by someone.
func (m *Model) Discovered() bool { return m.contents.Discovered }

// Warnings returns what concerns the table and the graph. Every answer repeats them among its own.
func (m *Model) Warnings() []table.Warning { return slices.Clone(m.contents.Warnings) }
