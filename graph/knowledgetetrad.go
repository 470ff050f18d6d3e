package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/etio/etio/internal/base/suggest"
)

var tetradSections = []string{"addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup"}

func withoutComment(line string) string {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
		return ""
	}
	line, _, _ = strings.Cut(line, " //")
	return strings.TrimSpace(line)
}

// tetradKnowledge is the state of reading Tetrad's knowledge file.
type tetradKnowledge struct {
	Knowledge
	section string
	tiers   map[int]Tier
	sources []string // the first line of a group, until its second comes
}

var errHalfGroup = errors.New("a group needs a line of causes and then a line of effects")

func parseTetradKnowledge(text string) (*Knowledge, error) {
	k := tetradKnowledge{tiers: map[int]Tier{}}
	for i, line := range strings.Split(text, "\n") {
		if err := k.readLine(withoutComment(line)); err != nil {
			return nil, atLine(i+1, err)
		}
	}
	if k.sources != nil {
		return nil, errHalfGroup
	}
	for _, number := range slices.Sorted(maps.Keys(k.tiers)) {
		k.Tiers = append(k.Tiers, k.tiers[number])
	}
	return &k.Knowledge, nil
}

func (k *tetradKnowledge) readLine(line string) error {
	heading := strings.ToLower(line)
	if line == "" || heading == "/knowledge" {
		return nil
	}
	if slices.Contains(tetradSections, heading) {
		if k.section = heading; k.sources != nil {
			return errHalfGroup
		}
		return nil
	}
	names := tetradWords(line)
	links := &k.Forbidden
	if strings.HasPrefix(k.section, "require") {
		links = &k.Required
	}
	switch {
	case len(names) == 0:
	case strings.HasSuffix(k.section, "group"):
		if k.sources == nil {
			k.sources = names
			return nil
		}
		if len(*links)+len(k.sources)*len(names) > maxEdges {
			return fmt.Errorf("the groups make more than %d edges", maxEdges)
		}
		for _, from := range k.sources {
			for _, to := range names {
				*links = append(*links, Link{from, to})
			}
		}
		k.sources = nil
	case k.section == "" || len(names) == 1 && !unicode.IsDigit(rune(line[0])):
		return suggest.Unknown("section", line, tetradSections)
	case k.section == "addtemporal":
		return k.readTier(names[0], names[1:])
	case len(names) == 2:
		*links = append(*links, Link{names[0], names[1]})
	default:
		return fmt.Errorf("%q is not a cause and an effect; put a name that has spaces in double quotes", line)
	}
	return nil
}

// readTier takes a label such as 2, 2* (no edges within) or 2- (causes only the next tier).
func (k *tetradKnowledge) readTier(label string, names []string) error {
	number, err := strconv.Atoi(strings.TrimRight(label, "*-"))
	if err != nil || number < 0 {
		return fmt.Errorf("a tier starts with its number, not %q", label)
	}
	tier := k.tiers[number]
	k.tiers[number] = Tier{
		Variables:    append(tier.Variables, names...),
		ForbidWithin: tier.ForbidWithin || strings.Contains(label, "*"),
		OnlyNext:     tier.OnlyNext || strings.HasSuffix(strings.TrimRight(label, "*"), "-"),
	}
	return nil
}

// tetradWords splits at white space and commas outside double quotes.
func tetradWords(line string) []string {
	var words []string
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 1 && part != "" {
			words = append(words, part)
			continue
		}
		for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return unicode.IsSpace(r) || r == ',' }) {
			words = append(words, tetradNames.decode(word))
		}
	}
	return words
}
