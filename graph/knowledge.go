package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

// Knowledge is what is known about a graph before the data is seen. In every name, * stands for
// any run of characters, unless a column has exactly that name.
type Knowledge struct {
	// Tiers are in order of time: no edge leads from a later tier to an earlier one. Variables in
	// no tier are free.
	Tiers     []Tier `json:"tiers,omitempty"`
	Forbidden []Link `json:"forbidden,omitempty"`
	Required  []Link `json:"required,omitempty"`
}

// Tier is a group of variables that arise at the same stage. A variable that several tiers match
// belongs to the one that names it in full; a lone * takes the variables that no other tier has.
type Tier struct {
	Variables []string `json:"variables"`
	// ForbidWithin forbids edges between the tier's own variables.
	ForbidWithin bool `json:"forbid_within,omitempty"`
	// OnlyNext forbids edges to the tiers after the next one.
	OnlyNext bool `json:"only_next,omitempty"`
}

// Link names the edge From → To.
type Link struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (l Link) String() string { return fmt.Sprintf("%q -> %q", l.From, l.To) }

// Resolve matches the knowledge to a table's columns. A name or wildcard that matches none is an
// error, and so are statements that cannot all hold. Nil or empty knowledge gives nil, which
// allows everything.
func (k *Knowledge) Resolve(columns []string) (*Constraints, error) {
	if k == nil || len(k.Tiers)+len(k.Forbidden)+len(k.Required) == 0 {
		return nil, nil
	}
	r := resolver{Knowledge: k, columns: columns, index: indexNames(columns)}
	constraints, err := r.resolve()
	if err != nil {
		return nil, fmt.Errorf("knowledge: %w", err)
	}
	return constraints, nil
}

type resolver struct {
	*Knowledge
	columns []string
	index   nameIndex
	tier    []int // per column; -1 for none
}

func (r *resolver) resolve() (*Constraints, error) {
	if err := r.assignTiers(); err != nil {
		return nil, err
	}
	c := newConstraints(len(r.columns))
	required := Graph{Variables: r.columns}
	for _, link := range r.Required {
		err := r.eachEdge(link, func(from, to int) error {
			if !c.required[from].has(to) {
				c.required[from].add(to)
				required.Edges = append(required.Edges, Edge{From: from, To: to})
			}
			if reason := r.tierConflict(from, to); reason != "" {
				return fmt.Errorf("%s is required, but %s", required.spell([]int{from, to}), reason)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if _, err := required.Order(); err != nil {
		return nil, fmt.Errorf("among those required, %w", err)
	}
	for _, link := range r.Forbidden {
		err := r.eachEdge(link, func(from, to int) error {
			c.forbidden[from].add(to)
			if !c.required[from].has(to) {
				return nil
			}
			message := required.spell([]int{from, to}) + " is both required and forbidden"
			if link != (Link{r.columns[from], r.columns[to]}) {
				message += " (by " + link.String() + ")"
			}
			return errors.New(message)
		})
		if err != nil {
			return nil, err
		}
	}

	below := closure(bitMatrix(len(r.columns)))
	for _, edge := range required.Edges {
		below.link(edge.From, edge.To)
	}
	for from := range r.columns {
		for to := range r.columns {
			if from != to && (below[to].has(from) || r.tierConflict(from, to) != "") {
				c.forbidden[from].add(to)
			}
		}
	}
	return c, nil
}

func (r *resolver) assignTiers() error {
	r.tier = slices.Repeat([]int{-1}, len(r.columns))
	const byName, byWildcard, byDefault = 0, 1, 2
	for claim := byName; claim <= byDefault; claim++ {
		before := slices.Clone(r.tier)
		for t, tier := range r.Tiers {
			for _, pattern := range tier.Variables {
				_, named := r.index.find(pattern)
				if (claim == byName) != named || !named && (claim == byWildcard) == (pattern == "*") {
					continue
				}
				matched, err := r.match(pattern)
				if err != nil {
					return err
				}
				for _, v := range matched {
					if before[v] >= 0 {
						continue
					}
					if r.tier[v] >= 0 && r.tier[v] != t {
						return fmt.Errorf("%q is in two tiers", r.columns[v])
					}
					r.tier[v] = t
				}
			}
		}
	}
	return nil
}

// tierConflict says why the tiers forbid from → to, or returns "".
func (r *resolver) tierConflict(from, to int) string {
	cause, effect := r.tier[from], r.tier[to]
	switch {
	case cause < 0 || effect < 0:
		return ""
	case cause > effect:
		return "it leads from a later tier to an earlier one"
	case cause == effect && r.Tiers[cause].ForbidWithin:
		return "edges within that tier are forbidden"
	case effect > cause+1 && r.Tiers[cause].OnlyNext:
		return "that tier may cause only the next one"
	}
	return ""
}

// eachEdge visits the edges that link stands for. Wildcards make no edge from a variable to itself.
func (r *resolver) eachEdge(link Link, visit func(from, to int) error) error {
	causes, err := r.match(link.From)
	if err != nil {
		return err
	}
	effects, err := r.match(link.To)
	if err != nil {
		return err
	}
	for _, from := range causes {
		for _, to := range effects {
			if from == to && len(causes)*len(effects) > 1 {
				continue
			}
			if err := visit(from, to); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *resolver) match(pattern string) ([]int, error) {
	if v, found := r.index.find(pattern); found {
		return []int{v}, nil
	}
	var matched []int
	parts := strings.Split(pattern, "*")
	for v, name := range r.columns {
		// Tetrad's files cannot hold spaces, and it writes dots for them.
		if matchesParts(name, parts) || matchesParts(strings.ReplaceAll(name, " ", "."), parts) {
			matched = append(matched, v)
		}
	}
	switch {
	case len(matched) > 0:
		return matched, nil
	case len(parts) > 1:
		return nil, fmt.Errorf("no column matches %q", pattern)
	}
	return nil, suggest.Unknown("column", pattern, r.columns)
}

// matchesParts reports whether name is the parts in order, with anything between them.
func matchesParts(name string, parts []string) bool {
	rest, found := strings.CutPrefix(name, parts[0])
	if !found || len(parts) == 1 {
		return found && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
