package etio

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/base/words"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/table"
)

// Identification says why an estimate may be read as a causal effect, or why it may not.
type Identification struct {
	// Strategy is "randomized", "adjustment", "front-door", "instrument", "fixed-effects",
	// "difference-in-differences", "lagged", "interrupted-series", "model", or "none" if the number is no
	// causal effect.
	Strategy string `json:"strategy"`
	// Adjusted names the columns that were adjusted for, under the likeliest graph if there are several.
	Adjusted []string `json:"adjusted"`
	// Mediators carry the whole effect, for the front door.
	Mediators []string `json:"mediators,omitempty"`
	// Reason says why that is right, or why nothing is, and Remedy what would then help. They are for
	// people, and may change.
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
	// Assumption is what an instrument or a panel rests on, in words too.
	Assumption string `json:"assumption,omitempty"`
	// Alternatives are the adjustments over which the answer is averaged, if there are several.
	Alternatives []Adjustment `json:"alternatives,omitempty"`
}

// Adjustment is one of the ways in which the likely graphs say that an effect can be estimated.
type Adjustment struct {
	Strategy string   `json:"strategy"`
	Adjusted []string `json:"adjusted"`
	// Probability is that of the graphs for which it was used, and Estimate the largest contrast under it.
	Probability float64 `json:"probability"`
	Estimate    float64 `json:"estimate"`
}

func (p profile) identificationOf(q effect.Question, found *effect.Answer) Identification {
	id := Identification{Strategy: string(found.Strategy), Adjusted: []string{}}
	at := slices.IndexFunc(found.Plans, func(plan *effect.Plan) bool { return plan.Strategy == found.Strategy })
	if at < 0 {
		id.Reason = "it follows from the graph's mechanisms, if the columns on its paths share no hidden cause"
		if found.Obstacle != nil {
			id.Reason, id.Remedy = found.Obstacle.Reason, found.Obstacle.Remedy
		}
		return id
	}
	plan := found.Plans[at]
	id.Adjusted, id.Mediators = p.adjusted(plan), p.names(plan.Mediators)
	id.Reason = p.reasonFor(q, plan)
	if plan.Condition && plan.Strategy != graph.NotIdentified {
		id.Reason += "; the conditions are adjusted for too, since a batch may move both the cause and the outcome"
	}
	if plan.Strategy == graph.NotIdentified {
		id.Remedy = plan.Obstacle.Remedy
	}
	for _, other := range found.Plans {
		if other.Probability > 0 {
			probability := math.Round(other.Probability*1e9) / 1e9
			id.Alternatives = append(id.Alternatives, Adjustment{string(other.Strategy), p.adjusted(other), probability, other.Found.Contrasts[found.Largest()].Estimate})
		}
	}
	if len(id.Alternatives) < 2 {
		id.Alternatives = nil
	}
	return id
}

func (p profile) adjusted(plan *effect.Plan) []string {
	names := p.names(plan.Adjust)
	if plan.Condition {
		names = append(names, effect.ConditionName)
	}
	return names
}

func (p profile) reasonFor(q effect.Question, plan *effect.Plan) string {
	cause := p.data.Variables[q.Cause].Name
	var sharpening string
	if len(plan.Adjust) > len(plan.Needed) {
		sharpening = "; the other columns only sharpen the estimate"
	}
	switch {
	case plan.Strategy == graph.NotIdentified:
		return plan.Obstacle.Reason
	case plan.Design != nil:
		return p.designReason(q, plan)
	case plan.Strategy == graph.FrontDoor:
		return fmt.Sprintf("%s, but the whole effect passes through %s", plan.Obstacle.Reason, words.Quoted(p.names(plan.Mediators)))
	case plan.Strategy == effect.Randomized:
		return fmt.Sprintf("you stated that %q was assigned at random", cause)
	case plan.Stated:
		return fmt.Sprintf("you stated that these columns come before %q and hold all its confounders", cause)
	case len(plan.Needed) > 0:
		return fmt.Sprintf("in the graph, adjusting for %s blocks every back-door path%s", words.Quoted(p.names(plan.Needed)), sharpening)
	default:
		return "in the graph, no back-door path is open" + strings.Replace(sharpening, "other ", "", 1)
	}
}

// warning says so if the answer is no causal effect.
func (id Identification) warning(answer *Effect) []table.Warning {
	if id.Strategy != string(graph.NotIdentified) {
		return nil
	}
	return []table.Warning{{Code: "not-identified", Columns: []string{answer.Cause, answer.Outcome}, Message: fmt.Sprintf(
		"the number is no causal effect of %q on %q: %s; %s", answer.Cause, answer.Outcome, id.Reason, id.Remedy)}}
}
