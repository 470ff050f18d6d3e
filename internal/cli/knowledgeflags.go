package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/etio/etio/graph"
	"github.com/etio/etio/table"
)

// knowledgeFlags are --knowledge, --forbid and --require.
type knowledgeFlags struct {
	path                string
	forbidden, required []graph.Link
}

func (f *knowledgeFlags) register(cmd *cobra.Command) {
	collect := func(into *[]graph.Link) func(string) error {
		return func(value string) error {
			link, err := graph.ParseLink(value)
			*into = append(*into, link)
			return err
		}
	}
	cmd.Flags().StringVar(&f.path, "knowledge", "", "a `file` of tiers and of forbidden and required edges, in YAML or Tetrad's format")
	cmd.Flags().Func("forbid", "rule out the edge `'a->b'`, where * matches any text; repeats", collect(&f.forbidden))
	cmd.Flags().Func("require", "insist on the edge `'a->b'`; repeats", collect(&f.required))
}

// load returns all that the flags state, checked against the columns, or nil if they state nothing.
// Tiers and prohibitions may also name the columns in leftOut, which the file has but the analysis does not.
func (f *knowledgeFlags) load(columns []string, leftOut ...string) (*graph.Knowledge, error) {
	if f.path == "" && len(f.forbidden)+len(f.required) == 0 {
		return nil, nil
	}
	knowledge := &graph.Knowledge{}
	if f.path != "" {
		var err error
		if knowledge, err = graph.ReadKnowledgeFile(f.path); err != nil {
			return nil, err
		}
	}
	isLeftOut := func(name string) bool { return slices.Contains(leftOut, name) && !slices.Contains(columns, name) }
	for t := range knowledge.Tiers {
		knowledge.Tiers[t].Variables = slices.DeleteFunc(knowledge.Tiers[t].Variables, isLeftOut)
	}
	knowledge.Forbidden = slices.DeleteFunc(append(knowledge.Forbidden, f.forbidden...),
		func(link graph.Link) bool { return isLeftOut(link.From) || isLeftOut(link.To) })
	knowledge.Required = append(knowledge.Required, f.required...)
	if _, err := knowledge.Resolve(columns); err != nil {
		return nil, err
	}
	return knowledge, nil
}

// leftOut returns the names that the table's file has and the analysis does not.
func (f *tableFlags) leftOut(t *table.Table) []string {
	names := slices.Clone(f.options.Exclude)
	for _, column := range t.SetAside {
		names = append(names, column.Name)
	}
	return names
}
