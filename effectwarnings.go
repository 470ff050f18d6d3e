package etio

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/estimate"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// estimateWarnings tells where an estimate had less to go on than it seems.
func (p profile) estimateWarnings(q effect.Question, found *effect.Answer) []table.Warning {
	if len(found.Plans) == 0 {
		return nil
	}
	lead := found.Plans[0].Found
	cause, outcome := p.data.Variables[q.Cause].Name, p.data.Variables[q.Target.Variable].Name
	var warnings []table.Warning
	warn := func(code, column, format string, args ...any) {
		warnings = append(warnings, table.Warning{Code: code, Columns: []string{column}, Message: fmt.Sprintf(format, args...)})
	}
	if lead.Support.Poor != "" {
		const hopeless = 0.9
		advice := "narrow the question with `where`"
		switch {
		case lead.Support.Unsupported > hopeless && q.On != estimate.All || lead.Support.Unsupported == 1:
			advice = "this table cannot tell the effect from that of its confounders"
		case lead.Support.Arms != nil && q.On == estimate.All:
			advice = "ask with `on=overlap` or `on=treated`, or " + advice
		}
		warn("poor-overlap", cause, "the answer rests on combinations of %q and its confounders that the table lacks: %s; %s", cause, lead.Support.Poor, advice)
	}
	if lead.MissingCause > 0 {
		warn("missing-cause", cause, "%q is missing in %d rows, which are left out", cause, lead.MissingCause)
	}
	if lead.MissingOutcome > 0 {
		handling := "weighted for"
		if q.Linear {
			handling = "left out"
		}
		warn("missing-outcome", outcome, "%q is missing in %d rows, which are %s; that is right only if the cause and the adjusted columns explain which are missing",
			outcome, lead.MissingOutcome, handling)
	}
	return slices.Concat(warnings,
		warnOf("missing-confounders", lead.Gaps.Weighted, fmt.Sprintf("%d rows lack %%s, and are weighted for", lead.Gaps.Rows)),
		warnOf("confounders-often-missing", lead.Gaps.Confounded, "so many rows lack %s that they can be adjusted for only in part; the answer may be biased"))
}

// simulationWarnings tells of what the intervals of the model's own answer do not cover.
func (m *Model) simulationWarnings(ctx context.Context, q effect.Question, graphs *effect.Graphs, found *effect.Answer) ([]table.Warning, error) {
	used := make([]*scm.Mechanism, len(m.data.Variables))
	typical, _ := graphs.Typical() // which has no variables if no graph has a path
	for _, variable := range typical.Between(q.Cause, q.Target.Variable) {
		var err error
		used[variable], err = m.effectFitter.Mechanism(ctx, variable, typical.Parents[variable])
		if err != nil {
			return nil, err
		}
	}
	var affected []int
	for variable, reached := range m.dag.Downstream(q.Cause) {
		if reached && variable != q.Cause && slices.Contains(q.Subgroup.Variables, variable) {
			affected = append(affected, variable)
		}
	}
	return slices.Concat(m.mechanismWarnings(used), m.suspectWarning(graphs.Suspects(found)), warnOf("subgroup-after-cause", m.names(affected),
		"the cause itself changes %s; the subgroup is the rows that meet the condition as they were observed")), nil
}

// suspectWarning sums up the hidden causes that would bias an answer.
func (p profile) suspectWarning(suspects []graph.HiddenCause) []table.Warning {
	const mostShown = 3
	if len(suspects) == 0 {
		return nil
	}
	var columns, pairs []string
	for _, hidden := range suspects {
		pair := p.names([]int{hidden.A, hidden.B})
		pairs = append(pairs, fmt.Sprintf("%q and %q (probability %.2f)", pair[0], pair[1], hidden.Probability))
		for _, name := range pair {
			if !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	}
	if len(pairs) > mostShown {
		pairs = append(pairs[:mostShown], fmt.Sprintf("and %d more pairs", len(pairs)-mostShown))
	}
	return []table.Warning{{Code: "hidden-common-cause", Columns: columns, Message: strings.Join(pairs, ", ") +
		" may share a cause that is not in the table; the answer would then be biased, which no interval allows for"}}
}

// interventionWarnings tells where hidden causes keep the mechanisms from showing what changing the variables does.
func (m *Model) interventionWarnings(changed []int) []table.Warning {
	var moved []int
	for variable, reached := range m.dag.Downstream(changed...) {
		if reached {
			moved = append(moved, variable)
		}
	}
	return m.confoundingWarnings(changed, moved)
}

// confoundingWarnings is interventionWarnings for some of the variables that move.
func (m *Model) confoundingWarnings(changed, moved []int) []table.Warning {
	biased := func(suspected bool) []graph.Edge {
		return slices.DeleteFunc(effect.Confounded(m.Graph(), m.dag, moved, suspected), func(e graph.Edge) bool { return slices.Contains(changed, e.To) })
	}
	stated := biased(false)
	if len(stated) > 0 {
		obstacle := effect.MechanismObstacle(m.Graph(), stated)
		return []table.Warning{{Code: "not-identified", Columns: m.names(obstacle.Variables), Message: fmt.Sprintf(
			"the rows do not show what the intervention would do: %s; %s", obstacle.Reason, obstacle.Remedy)}}
	}
	suspected := biased(true)
	return m.suspectWarning(slices.DeleteFunc(m.Graph().HiddenCauses(), func(h graph.HiddenCause) bool {
		return !slices.ContainsFunc(suspected, func(e graph.Edge) bool { return min(e.From, e.To) == h.A && max(e.From, e.To) == h.B })
	}))
}
