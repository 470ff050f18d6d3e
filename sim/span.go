package sim

import (
	"math"
	"math/rand/v2"

	"go.yaml.in/yaml/v3"
)

// span is a distribution over one parameter: a number, a range, or one of several spans.
type span struct {
	low, high float64
	log       bool
	oneOf     []*span
	perTable  bool
}

func fixed(value float64) *span          { return &span{low: value, high: value} }
func uniform(low, high float64) *span    { return &span{low: low, high: high} }
func logUniform(low, high float64) *span { return &span{low: low, high: high, log: true} }

// sample draws a value. Of a range of whole numbers both ends are included.
func (s *span) sample(rng *rand.Rand, whole bool) float64 {
	if s.oneOf != nil {
		return s.oneOf[rng.IntN(len(s.oneOf))].sample(rng, whole)
	}
	if s.low == s.high {
		return s.low
	}
	high := s.high
	if whole {
		high++
	}
	value := s.low + (high-s.low)*rng.Float64()
	if s.log {
		value = s.low * math.Pow(high/s.low, rng.Float64())
	}
	if whole {
		return min(math.Floor(value), s.high)
	}
	return value
}

func (s *span) contains(value float64) bool {
	for _, part := range s.oneOf {
		if part.contains(value) {
			return true
		}
	}
	return s.oneOf == nil && s.low <= value && value <= s.high
}

func (s *span) isFixed() bool { return s.oneOf == nil && s.low == s.high }

// parameter declares a key whose value is a span.
type parameter struct {
	name      string
	fallback  *span
	low, high float64
	whole     bool
}

func amount(name string, fallback *span, low, high float64) parameter {
	return parameter{name: name, fallback: fallback, low: low, high: high}
}

func count(name string, fallback *span, low, high float64) parameter {
	return parameter{name: name, fallback: fallback, low: low, high: high, whole: true}
}

func share(name string, fallback *span) parameter { return amount(name, fallback, 0, 1) }

func (r *reader) span(n *yaml.Node, p parameter) *span {
	switch n.Kind {
	case yaml.SequenceNode:
		return r.bounds(n, p, false)
	case yaml.MappingNode:
		return r.spelledSpan(n, p)
	}
	return fixed(r.end(n, p))
}

func (r *reader) end(n *yaml.Node, p parameter) float64 {
	value := r.number(n, p.name, p.low, p.high)
	if p.whole && value != math.Floor(value) {
		r.fail(n, "%s must be a whole number, not %s", p.name, n.Value)
	}
	return value
}

func (r *reader) bounds(n *yaml.Node, p parameter, log bool) *span {
	if n.Kind != yaml.SequenceNode || len(n.Content) != 2 {
		r.fail(n, "a range of %s has two ends, [low, high]; for a set write {one_of: [...]}", p.name)
		return fixed(p.low)
	}
	s := &span{low: r.end(n.Content[0], p), high: r.end(n.Content[1], p), log: log}
	if s.low > s.high {
		r.fail(n, "the range of %s runs backwards", p.name)
	} else if log && s.low <= 0 {
		r.fail(n, "a log range of %s must be above zero", p.name)
	}
	return s
}

func (r *reader) spelledSpan(n *yaml.Node, p parameter) *span {
	s, forms, perTable := &span{}, 0, false
	for _, f := range r.fields(n, []string{"uniform", "log", "one_of", "per"}) {
		switch f.key.Value {
		case "per":
			perTable = r.word(f.value, "use", "table") == 1
			continue
		case "one_of":
			for _, item := range r.list(f.value) {
				part := r.span(item, p)
				if part.perTable {
					r.fail(item, `"per" belongs beside one_of, not inside it`)
				}
				s.oneOf = append(s.oneOf, part)
			}
		default:
			s = r.bounds(f.value, p, f.key.Value == "log")
		}
		forms++
	}
	if forms != 1 {
		r.fail(n, "%s needs exactly one of uniform, log and one_of", p.name)
	}
	s.perTable = perTable
	return s
}

// settings holds a span for every parameter of a family or a knob.
type settings map[string]setting

type setting struct {
	*span
	whole bool
}

// settings reads the parameters that fields give, and takes defaults for the rest.
func (r *reader) settings(fields []field, parameters []parameter) settings {
	all := make(settings, len(parameters))
	for _, p := range parameters {
		s := p.fallback
		if n := lookup(fields, p.name); n != nil {
			if r.spans[n] == nil {
				r.spans[n] = r.span(n, p)
			}
			s = r.spans[n]
		}
		all[p.name] = setting{s, p.whole}
	}
	return all
}

func parameterNames(parameters []parameter, more ...string) []string {
	names := make([]string, 0, len(parameters)+len(more))
	for _, p := range parameters {
		names = append(names, p.name)
	}
	return append(names, more...)
}

// dice is the randomness behind one model. It remembers what is drawn once per table.
type dice struct {
	*rand.Rand
	values map[*span]float64
	themes map[*menu]theme
	waves  map[*span]*waves
}

func newDice(seed uint64) *dice {
	return &dice{Rand: stream(seed, 0), values: map[*span]float64{}, themes: map[*menu]theme{}, waves: map[*span]*waves{}}
}

// args draws the parameters of one family or knob.
type args struct {
	*dice
	settings settings
}

func (d *dice) with(s settings) args { return args{d, s} }

// get draws the parameter afresh, unless it is marked "per: table".
func (a args) get(name string) float64 {
	s := a.settings[name]
	if !s.perTable {
		return s.sample(a.Rand, s.whole)
	}
	value, drawn := a.values[s.span]
	if !drawn {
		value = s.sample(a.Rand, s.whole)
		a.values[s.span] = value
	}
	return value
}

func (a args) count(name string) int { return int(a.get(name)) }

// chance is true with the probability that the parameter gives.
func (a args) chance(name string) bool { return a.Float64() < a.get(name) }

// sign is −1 with the probability that the parameter gives, and otherwise 1.
func (a args) sign(name string) float64 {
	if a.chance(name) {
		return -1
	}
	return 1
}

func (d *dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }
func (d *dice) eitherSign() float64               { return float64(2*d.IntN(2) - 1) }
