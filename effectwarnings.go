package etio

import (
	"context"
	"fmt"
	"slices"

	"github.com/etio/etio/internal/causal/effect"
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// effectWarnings tells of what the intervals do not cover.
func (m *Model) effectWarnings(ctx context.Context, cause, outcome int, where []Filter, graphs effect.Graphs) ([]table.Warning, error) {
	involved, used := []int{cause, outcome}, make([]*scm.Mechanism, len(m.data.Variables))
	if typical, found := graphs.Likely.Typical(cause, outcome); found {
		path := typical.Between(cause, outcome)
		involved = append([]int{cause}, path...)
		for _, variable := range path {
			var err error
			if used[variable], err = m.effectFitter.Mechanism(ctx, variable, typical.Parents[variable]); err != nil {
				return nil, err
			}
		}
	}
	warnings := m.mechanismWarnings(used)

	for _, hidden := range m.Graph().HiddenCauses() {
		if slices.Contains(involved, hidden.A) && slices.Contains(involved, hidden.B) {
			pair := m.names([]int{hidden.A, hidden.B})
			warnings = append(warnings, table.Warning{Code: "hidden-common-cause", Columns: pair, Message: fmt.Sprintf(
				"%q and %q may share a cause that is not in the table (probability %.2f); the estimate would then be biased, and its interval does not allow for that",
				pair[0], pair[1], hidden.Probability)})
		}
	}
	var affected []string
	for variable, reached := range m.dag.Downstream(cause) {
		name := m.data.Variables[variable].Name
		if reached && variable != cause && slices.ContainsFunc(where, func(f Filter) bool { return f.Column == name }) {
			affected = append(affected, name)
		}
	}
	return append(warnings, warnOf("subgroup-after-cause", affected,
		"the cause itself changes %s; the subgroup is the rows that meet the condition as they were observed")...), nil
}
