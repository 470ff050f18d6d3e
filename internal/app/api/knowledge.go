package api

import (
	"slices"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// StatedKnowledge returns the knowledge in the source's file, with its own added.
func (s Source) StatedKnowledge() (*graph.Knowledge, error) {
	knowledge := &graph.Knowledge{}
	if s.KnowledgePath != "" {
		var err error
		knowledge, err = graph.ReadKnowledgeFile(s.KnowledgePath)
		if err != nil {
			return nil, err
		}
	}
	knowledge.Tiers = slices.Concat(knowledge.Tiers, s.Knowledge.Tiers)
	knowledge.Forbidden = slices.Concat(knowledge.Forbidden, s.Knowledge.Forbidden)
	knowledge.Required = slices.Concat(knowledge.Required, s.Knowledge.Required)
	return knowledge, nil
}

// KnowledgeOf returns all that the source states, checked against the table, or nil if it states nothing.
// Tiers and prohibitions may also name columns that the file has and the analysis does not.
func (s Source) KnowledgeOf(t *table.Table) (*graph.Knowledge, error) {
	stated := s.Knowledge
	if s.KnowledgePath == "" && len(stated.Tiers)+len(stated.Forbidden)+len(stated.Required) == 0 {
		return nil, nil
	}
	knowledge, err := s.StatedKnowledge()
	if err != nil {
		return nil, err
	}
	columns, leftOut := t.Names(), s.leftOut(t)
	isLeftOut := func(name string) bool { return slices.Contains(leftOut, name) && !slices.Contains(columns, name) }
	for i, tier := range knowledge.Tiers {
		knowledge.Tiers[i].Variables = slices.DeleteFunc(slices.Clone(tier.Variables), isLeftOut)
	}
	knowledge.Forbidden = slices.DeleteFunc(knowledge.Forbidden, func(link graph.Link) bool { return isLeftOut(link.From) || isLeftOut(link.To) })
	if _, err := knowledge.Resolve(columns); err != nil {
		return nil, err
	}
	return knowledge, nil
}

// leftOut returns the names that the table's file has and the analysis does not.
func (s Source) leftOut(t *table.Table) []string {
	names := slices.Clone(s.Reading.Exclude)
	for _, column := range t.SetAside {
		names = append(names, column.Name)
	}
	for _, column := range []*table.Column{t.Design.Cluster, t.Design.Unit, t.Design.Time, t.Design.Weights, t.Design.Frequency} {
		if column != nil {
			names = append(names, column.Name)
		}
	}
	return names
}
