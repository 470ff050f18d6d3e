package sim

import (
	"bytes"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

const (
	priorFormat = 1
	maxMembers  = 2000
)

// member is a prior that names no other. Resolving "base" and "mix" gives a flat list of them.
type member struct {
	weight float64
	fields []field
}

// document resolves a whole file.
func (r *reader) document(text []byte, from origin) (description string, members []member) {
	root := r.tree(text, from)
	if r.err != nil {
		return "", nil
	}
	fields := r.fields(root, append(worldKeys(), "format", "description", "base", "mix"))
	if n := lookup(fields, "description"); n != nil {
		description = r.text(n)
	}
	r.open = append(r.open, from)
	members = r.members(fields, nil)
	r.open = r.open[:len(r.open)-1]
	return description, members
}

// members resolves one mapping. Its own keys beat those inherited from beside an enclosing mix,
// and both beat those of its base.
func (r *reader) members(fields, inherited []field) []member {
	keys := worldKeys()
	own := override(inherited, slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return !slices.Contains(keys, f.key.Value)
	}))
	base, mix := lookup(fields, "base"), lookup(fields, "mix")
	switch {
	case r.err != nil:
		return nil
	case base != nil && mix != nil:
		r.fail(mix, `"base" and "mix" exclude each other; give each entry of the mix its own base`)
		return nil
	case base != nil:
		return r.named(base, own)
	case mix != nil:
		return r.mix(mix, own)
	}
	return []member{{weight: 1, fields: own}}
}

func (r *reader) named(name *yaml.Node, own []field) []member {
	text, from, err := find(r.text(name), r.origins[name].folder)
	if err != nil {
		r.fail(name, "%w", err)
	} else if slices.Contains(r.open, from) {
		r.fail(name, "%s includes itself", name.Value)
	}
	if r.err != nil {
		return nil
	}
	_, members := r.document(text, from)
	for i := range members {
		members[i].fields = override(members[i].fields, own)
	}
	return members
}

func (r *reader) mix(mix *yaml.Node, inherited []field) []member {
	var all []member
	total := 0.0
	for _, entry := range r.list(mix) {
		weight := 1.0
		var members []member
		if entry.Kind == yaml.ScalarNode {
			members = r.named(entry, inherited)
		} else {
			fields := r.fields(entry, append(worldKeys(), "weight", "base", "mix"))
			weight, members = r.weight(fields), r.members(fields, inherited)
		}
		for _, m := range members {
			all = append(all, member{m.weight * weight, m.fields})
		}
		total += weight
		if len(all) > maxMembers {
			r.fail(mix, "the mix has more than %d members", maxMembers)
		}
	}
	if total == 0 {
		r.fail(mix, "every weight is zero")
		return nil
	}
	for i := range all {
		// Nine digits keep the written prior short. Reading it again may move the last.
		all[i].weight, _ = strconv.ParseFloat(strconv.FormatFloat(all[i].weight/total, 'g', 9, 64), 64)
	}
	return all
}

func override(old, changed []field) []field {
	kept := slices.DeleteFunc(slices.Clone(old), func(f field) bool { return lookup(changed, f.key.Value) != nil })
	return append(kept, changed...)
}

// flatten writes members as one self-contained document.
func flatten(description string, members []member) ([]byte, error) {
	scalar := func(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }
	fill := func(mapping *yaml.Node, m member) *yaml.Node {
		for _, f := range m.fields {
			mapping.Content = append(mapping.Content, f.key, f.value)
		}
		return mapping
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("format"), scalar(strconv.Itoa(priorFormat))}}
	if description != "" {
		root.Content = append(root.Content, scalar("description"), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: description})
	}
	if len(members) == 1 {
		fill(root, members[0])
	} else {
		mix := &yaml.Node{Kind: yaml.SequenceNode}
		for _, m := range members {
			weight := []*yaml.Node{scalar("weight"), scalar(strconv.FormatFloat(m.weight, 'f', -1, 64))}
			mix.Content = append(mix.Content, fill(&yaml.Node{Kind: yaml.MappingNode, Content: weight}, m))
		}
		root.Content = append(root.Content, scalar("mix"), mix)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}
