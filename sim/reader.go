package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/strictyaml"
	"github.com/etio/etio/internal/base/suggest"
)

// maxValues bounds a prior and all that it names.
const maxValues = 500_000

// origins remembers the file of every YAML node, since one prior can be put together from several.
type origins map[*yaml.Node]origin

// reader turns YAML into worlds. It keeps the first error; after one, its methods return
// placeholders that are safe to pass on.
type reader struct {
	origins origins
	open    []origin // the files being resolved, outermost first
	// What several nodes of a fixed graph inherit is read once, so that they share its draws per table.
	spans map[*yaml.Node]*span
	menus map[*yaml.Node]*menu
	err   error
}

// field is one entry of a mapping.
type field struct{ key, value *yaml.Node }

func (r *reader) fail(at *yaml.Node, format string, values ...any) {
	r.failIn(r.origins[at], "line %d: %w", at.Line, fmt.Errorf(format, values...))
}

func (r *reader) failIn(from origin, format string, values ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %w", strings.TrimSpace("prior "+from.name), fmt.Errorf(format, values...))
	}
}

// tree parses one document. It returns nil after an error.
func (r *reader) tree(text []byte, from origin) *yaml.Node {
	root, err := strictyaml.Parse(text, priorFormat)
	if err != nil {
		r.failIn(from, "%w", err)
		return nil
	}
	r.adopt(root, from)
	if len(r.origins) > maxValues {
		r.failIn(from, "the priors that it names are too large together")
	}
	return root
}

// adopt notes where each node came from, and drops the comments, which would not survive reordering.
func (r *reader) adopt(n *yaml.Node, from origin) {
	r.origins[n] = from
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	for _, child := range n.Content {
		r.adopt(child, from)
	}
}

// fields returns a mapping's entries. Nil known accepts any key.
func (r *reader) fields(n *yaml.Node, known []string) []field {
	if n.Kind != yaml.MappingNode {
		r.fail(n, "expected keys and values, such as {key: value}")
		return nil
	}
	var fields []field
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		switch {
		case known != nil && !slices.Contains(known, key.Value):
			r.fail(key, "%w", suggest.Unknown("key", key.Value, known))
		case lookup(fields, key.Value) != nil:
			r.fail(key, "key %q is given twice", key.Value)
		default:
			fields = append(fields, field{key, n.Content[i+1]})
		}
	}
	return fields
}

func lookup(fields []field, key string) *yaml.Node {
	for _, f := range fields {
		if f.key.Value == key {
			return f.value
		}
	}
	return nil
}

// list returns a sequence's items, or a lone value as a list of one.
func (r *reader) list(n *yaml.Node) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	if len(n.Content) == 0 {
		r.fail(n, "the list is empty")
	}
	return n.Content
}

func (r *reader) text(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" || n.Value == "" {
		r.fail(n, "expected a name or text")
	}
	return n.Value
}

// word returns the index of the value among words.
func (r *reader) word(n *yaml.Node, words ...string) int {
	index := slices.Index(words, strings.ToLower(n.Value))
	if index < 0 {
		r.fail(n, "expected %s, not %q", strings.Join(words, " or "), n.Value)
	}
	return max(index, 0)
}

func (r *reader) number(n *yaml.Node, name string, low, high float64) float64 {
	var value float64
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" || n.Decode(&value) != nil || math.IsNaN(value) {
		r.fail(n, "%s must be a number, without quotes", name)
		return low
	}
	if value < low || value > high {
		r.fail(n, "%s must lie between %g and %g, not %s", name, low, high, n.Value)
		return low
	}
	return value
}

// weight returns the "weight" among fields, 1 by default.
func (r *reader) weight(fields []field) float64 {
	if n := lookup(fields, "weight"); n != nil {
		return r.number(n, "weight", 0, 1e9)
	}
	return 1
}
