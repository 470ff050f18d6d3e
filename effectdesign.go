package etio

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/etio/etio/internal/causal/design"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/estimate"
)

// Study describes an estimate by an instrument or from a panel. Its sentences are for people, and may change.
type Study struct {
	// Method names the estimator, and Population says whose effect it gives.
	Method     string `json:"method"`
	Population string `json:"population"`
	// Clusters counts the units or clusters that were taken to be independent, if the table has any.
	Clusters int `json:"cluster_count,omitempty"`
	// TrendsP is the p-value of parallel trends before adoption, if there are periods to test them in.
	TrendsP *float64 `json:"trends_p,omitempty"`
}

// Instrument tells how well the instruments move the cause.
type Instrument struct {
	Columns []string `json:"columns"`
	// FirstStageF is the robust F statistic of the instruments in the cause's regression. Below 10 they are weak.
	FirstStageF float64 `json:"first_stage_f"`
	// Compliers is the share of the rows whose cause the instrument switches, if both are yes/no.
	Compliers float64 `json:"compliers,omitempty"`
	// Excluded is set if the contrast's interval is two rays, and holds the ends of the range between them.
	Excluded *[2]float64 `json:"excluded,omitempty"`
}

// EventPoint is the effect of a policy so many periods after a unit adopts it, 0 being the first with the
// policy. At a negative period it is the effect that would have been found had the policy been thought to
// begin then, and should be 0.
type EventPoint struct {
	Period int `json:"period"`
	Interval
}

// MarshalJSON writes null for the infinite bounds that a weak instrument may give.
func (c Contrast) MarshalJSON() ([]byte, error) {
	type fields Contrast
	if !math.IsInf(c.Low, 0) && !math.IsInf(c.High, 0) {
		return json.Marshal(fields(c))
	}
	finite := func(bound float64) *float64 {
		if math.IsInf(bound, 0) {
			return nil
		}
		return &bound
	}
	return json.Marshal(struct {
		fields
		Low  *float64 `json:"low"`
		High *float64 `json:"high"`
	}{fields(c), finite(c.Low), finite(c.High)})
}

// statedInstruments finds the columns that the options name as instruments.
func (p profile) statedInstruments(q effect.Question, options EffectOptions) ([]int, error) {
	if len(options.Instrument) > 0 && options.Randomized {
		return nil, errors.New("`randomized` says that the cause itself was assigned at random; if the instrument was, give `instrument` alone")
	}
	var instruments []int
	for _, name := range options.Instrument {
		index, err := p.table.Index(name)
		switch {
		case err != nil:
			return nil, fmt.Errorf("`instrument`: %w", err)
		case index == q.Cause || index == q.Target.Variable:
			return nil, fmt.Errorf("`instrument`: %q is the cause or the outcome; name a third column, which moves the cause", name)
		case slices.Contains(options.Adjust, name):
			return nil, fmt.Errorf("%q cannot be both `instrument` and in `adjust`", name)
		}
		instruments = append(instruments, index)
	}
	return slices.Compact(slices.Sorted(slices.Values(instruments))), nil
}

// addDesign completes the answer of a plan that used instruments or a panel. Such a plan has one contrast.
func (p profile) addDesign(answer *Effect, q effect.Question, plan *effect.Plan) error {
	found := plan.Design
	distance, err := found.Distance(estimate.Step(q.Steps[0]))
	if err != nil {
		return err
	}
	answer.Study = &Study{Method: found.Method, Population: found.Population, Clusters: found.Clusters}
	answer.Identification.Assumption = found.Assumption
	answer.Warnings = append(answer.Warnings, found.Warnings...)
	if stage := found.FirstStage; stage != nil {
		answer.On = "compliers"
		answer.Instrument = &Instrument{Columns: p.names(plan.Instruments), FirstStageF: stage.F, Compliers: stage.Compliers}
		if stage.Gap != nil && distance != 0 {
			gap := design.Scaled(estimate.Interval{Low: stage.Gap[0], High: stage.Gap[1]}, distance)
			answer.Instrument.Excluded = &[2]float64{gap.Low, gap.High}
		}
	}
	if found.Adoption == nil {
		return nil
	}
	for _, event := range found.Adoption.Events {
		scaled := design.Scaled(event.Interval, distance)
		answer.EventStudy = append(answer.EventStudy, EventPoint{event.Period, Interval{scaled.Estimate, scaled.Low, scaled.High}})
	}
	if !math.IsNaN(found.Adoption.TrendsP) {
		answer.Study.TrendsP = &found.Adoption.TrendsP
	}
	return nil
}

// designReason says why a plan's design was taken.
func (p profile) designReason(q effect.Question, plan *effect.Plan) string {
	cause := p.data.Variables[q.Cause].Name
	switch {
	case plan.Design.Adoption != nil:
		return fmt.Sprintf("units adopt %q and keep it", cause)
	case plan.Design.FirstStage == nil:
		return fmt.Sprintf("%q changes within units, and is no policy that they adopt once and keep", cause)
	case plan.Stated:
		return "you named the instrument"
	default:
		return plan.Obstacle.Reason + ", but the graph has an instrument"
	}
}
