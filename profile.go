package etio

import (
	"github.com/etio/etio/internal/causal/scm"
	"github.com/etio/etio/table"
)

// profile is a table with the values that its columns can take. It translates between the names and
// labels of the public types and the codes of the internal packages.
type profile struct {
	table *table.Table
	data  *scm.Data
}

func newProfile(t *table.Table) (profile, error) {
	data, err := scm.NewData(t)
	return profile{t, data}, err
}

func (p profile) names(variables []int) []string {
	names := make([]string, len(variables))
	for i, variable := range variables {
		names[i] = p.data.Variables[variable].Name
	}
	return names
}
