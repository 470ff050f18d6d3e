package etio

import (
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/table"
)

// Interval is an estimate with its 95% interval.
type Interval struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Contrast is the change in the outcome's mean between setting the cause to From and to To.
type Contrast struct {
	From Value `json:"from"`
	To   Value `json:"to"`
	// Interval averages over the graphs that are possible, and SE is its standard error.
	Interval
	SE float64 `json:"se"`
	// Unadjusted is the plain comparison: a difference of two means, or the rise of the least-squares line.
	// It is nil where the model answers, and where the rows asked about lack one of the two values.
	Unadjusted *float64 `json:"unadjusted,omitempty"`
	// Ratio is the risk at To over the risk at From, for a yes/no outcome.
	Ratio *Interval `json:"ratio,omitempty"`
	// IfPath is the effect among the graphs with a path from cause to outcome, if only some have one.
	IfPath *Interval `json:"if_path,omitempty"`
	// IfCauseFirst is the effect if the cause comes before the outcome, whatever discovery found. It is
	// nil for a supplied graph, and where knowledge rules that order out.
	IfCauseFirst *Interval `json:"if_cause_first,omitempty"`
}

// CurvePoint is the outcome's mean when the cause is set to a value.
type CurvePoint struct {
	Value Value `json:"value"`
	Interval
}

// Path is a chain of columns from the cause to the outcome.
type Path struct {
	Variables []string `json:"variables"`
	// Effect is the part of the largest contrast that passes along this path alone, in the most typical
	// graph that has a path. In a linear model the parts sum to the whole.
	Effect float64 `json:"effect"`
	// Probability is that of all the path's edges being there.
	Probability float64 `json:"probability"`
}

// PivotalEdge is an uncertain edge on which the largest contrast turns.
type PivotalEdge struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Probability float64 `json:"probability"`
	// With and Without are the estimates among the graphs that have the edge, and those that do not.
	With    float64 `json:"with"`
	Without float64 `json:"without"`
}

// Effect is the answer of [EstimateEffect] and [Model.Effect].
type Effect struct {
	Cause   string `json:"cause"`
	Outcome string `json:"outcome"`
	// OutcomeLevel is set if the effect is on the probability of that level.
	OutcomeLevel *Value     `json:"outcome_level,omitempty"`
	Contrasts    []Contrast `json:"contrasts"`
	// Level is that of the intervals, 0.95.
	Level float64 `json:"level"`
	// PathProbability is that of a directed path from the cause to the outcome.
	PathProbability float64       `json:"path_probability"`
	Curve           []CurvePoint  `json:"curve"`
	Paths           []Path        `json:"paths"`
	PivotalEdges    []PivotalEdge `json:"pivotal_edges"`
	// Rows counts the rows averaged over.
	Rows int `json:"row_count"`
	// On says whose effect this is, and Estimator what gave it, as in [EffectOptions]. With an instrument, On is "compliers".
	On        string `json:"on"`
	Estimator string `json:"estimator"`
	// DoseModel names the shape that was given to a numeric cause's effect, such as "straight line".
	DoseModel      string         `json:"dose_model,omitempty"`
	Identification Identification `json:"identification"`
	// Overlap and Balance are those of the likeliest adjustment, in the contrast that the table supports least.
	Overlap *Overlap  `json:"overlap,omitempty"`
	Balance []Balance `json:"balance,omitempty"`
	// Sensitivity is set where the answer rests on having measured the confounders.
	Sensitivity *Sensitivity `json:"sensitivity,omitempty"`
	// Groups are those of the column By, and HeterogeneityP the chance of differences as large as theirs if
	// the effect is the same in all. They, and RowEffects, are those of the likeliest adjustment.
	By             string   `json:"by,omitempty"`
	Groups         []Group  `json:"groups,omitempty"`
	HeterogeneityP *float64 `json:"heterogeneity_p,omitempty"`
	// RowEffects are in the table's order, less the rows that were left out. Heterogeneity checks them, if they differ.
	RowEffects    []RowEffect    `json:"-"`
	Heterogeneity *Heterogeneity `json:"heterogeneity_check,omitempty"`
	// Study is set for an instrument or a panel, and EventStudy for a policy that units adopt.
	Study      *Study       `json:"study,omitempty"`
	Instrument *Instrument  `json:"instrument,omitempty"`
	EventStudy []EventPoint `json:"event_study,omitempty"`
	// Response follows the first contrast through time. For the strategy "lagged" the contrast is its sum, and for
	// "interrupted-series" its mean over all steps since the switch.
	Response []ResponsePoint `json:"response,omitempty"`
	Warnings []table.Warning `json:"-"`
}

// effectOf puts an answer in the table's names and labels.
func (p profile) effectOf(q effect.Question, found *effect.Answer) *Effect {
	cause := &p.data.Variables[q.Cause]
	answer := &Effect{
		Cause: cause.Name, Outcome: p.data.Variables[q.Target.Variable].Name, OutcomeLevel: p.level(q.Target), Level: 0.95,
		PathProbability: found.PathProbability, Curve: curvePoints(cause, found.Curve),
		Paths: []Path{}, PivotalEdges: []PivotalEdge{}, Rows: found.Rows,
		On: populations[q.On], Estimator: estimatorOf(q, found), Identification: p.identificationOf(q, found),
	}
	if len(found.Plans) > 0 {
		lead := found.Plans[0].Found
		answer.DoseModel, answer.Overlap, answer.Balance = lead.DoseModel, overlapOf(cause, lead.Support), balanceOf(lead.Balance)
	}
	for i, c := range found.Contrasts {
		answer.Contrasts = append(answer.Contrasts, Contrast{
			From: valueOf(cause, q.Steps[i].From), To: valueOf(cause, q.Steps[i].To),
			Interval: Interval(c.Interval), SE: c.SE, Unadjusted: c.Unadjusted, Ratio: (*Interval)(c.Ratio),
			IfPath: (*Interval)(c.IfPath), IfCauseFirst: (*Interval)(c.IfCauseFirst),
		})
	}
	for _, path := range found.Paths {
		answer.Paths = append(answer.Paths, Path{p.names(path.Variables), path.Effect, path.Probability})
	}
	for _, pivot := range found.Pivots {
		ends := p.names([]int{pivot.From, pivot.To})
		answer.PivotalEdges = append(answer.PivotalEdges, PivotalEdge{ends[0], ends[1], pivot.Probability, pivot.With, pivot.Without})
	}
	return answer
}

func estimatorOf(q effect.Question, found *effect.Answer) string {
	switch {
	case found.Strategy == effect.ThroughModel || len(found.Plans) == 0:
		return modelEstimator
	case q.Linear:
		return linearEstimator
	default:
		return robustEstimator
	}
}
