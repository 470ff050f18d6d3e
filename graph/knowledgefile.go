package graph

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// ReadKnowledge reads Tetrad's knowledge file or Etio's YAML one, whichever the content is.
func ReadKnowledge(r io.Reader) (*Knowledge, error) {
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	return parseKnowledge(text)
}

// ReadKnowledgeFile is ReadKnowledge on a file.
func ReadKnowledgeFile(path string) (*Knowledge, error) { return readFile(path, parseKnowledge) }

func parseKnowledge(text string) (*Knowledge, error) {
	parse := parseYAMLKnowledge
	for line := range strings.Lines(text) {
		if line = strings.ToLower(withoutComment(line)); line == "/knowledge" || slices.Contains(tetradSections, line) {
			parse = parseTetradKnowledge
		}
	}
	k, err := parse(text)
	return k, atLine(0, err)
}

// ParseLink reads a->b or b<-a. A name that holds an arrow, or starts or ends with a space, goes in double quotes.
func ParseLink(text string) (Link, error) {
	var link Link
	arrows, inQuotes := 0, false
	for i := 0; i < len(text); i++ {
		if text[i] == '"' && (inQuotes || strings.Contains(text[i+1:], `"`)) {
			inQuotes = !inQuotes
		}
		for _, arrow := range []string{"<->", "-->", "<--", "->", "<-", "→", "←"} {
			if inQuotes || !strings.HasPrefix(text[i:], arrow) {
				continue
			}
			link = Link{unquote(text[:i]), unquote(text[i+len(arrow):])}
			if arrow == "<->" {
				return Link{}, fmt.Errorf("%q has two directions; give each as an edge of its own", text)
			} else if arrow[0] == '<' || arrow == "←" {
				link.From, link.To = link.To, link.From
			}
			arrows, i = arrows+1, i+len(arrow)-1
			break
		}
	}
	if arrows != 1 || link.From == "" || link.To == "" {
		return Link{}, fmt.Errorf("%q is not one edge; write it as 'cause->effect', quotes included in a shell", text)
	}
	return link, nil
}

func unquote(name string) string {
	name = strings.TrimSpace(name)
	if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
		return name[1 : len(name)-1]
	}
	return name
}
