package graph

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/suggest"
)

func parseYAMLKnowledge(text string) (*Knowledge, error) {
	var document, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("the file holds only comments")
	} else if err != nil {
		hint := ""
		if strings.Contains(text, "*") {
			hint = "; a name that starts with * needs quotes"
		}
		return nil, located(collapseSpace(strings.TrimPrefix(err.Error(), "yaml: ")) + hint)
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		return nil, errors.New("the file goes on after its first YAML document")
	}
	k := &Knowledge{}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, errors.New("a knowledge file is YAML with the keys tiers, forbidden and required, or Tetrad's, which starts /knowledge")
	}
	err := eachKey(root, func(key string, value *yaml.Node) error {
		switch key {
		case "format":
			if value.Value != "1" {
				return atLine(value.Line, fmt.Errorf("the knowledge has format %q, and this version of Etio reads 1", value.Value))
			}
			return nil
		case "tiers":
			return appendItems(&k.Tiers, value, yamlTier)
		case "forbidden", "forbid":
			return appendItems(&k.Forbidden, value, yamlLink)
		case "required", "require":
			return appendItems(&k.Required, value, yamlLink)
		}
		return errUnknownKey
	}, "tiers", "forbidden", "required")
	if err != nil {
		return nil, err
	}
	return k, nil
}

// located takes the line out of the YAML library's message, which is all that it gives.
func located(message string) error {
	var line int
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	return atLine(line, errors.New(message))
}

var errUnknownKey = errors.New("unknown key")

// eachKey visits a mapping. Where visit returns errUnknownKey, it suggests one of the known keys.
func eachKey(mapping *yaml.Node, visit func(key string, value *yaml.Node) error, known ...string) error {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if err := visit(strings.ToLower(key.Value), mapping.Content[i+1]); errors.Is(err, errUnknownKey) {
			return atLine(key.Line, suggest.Unknown("key", key.Value, known))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// appendItems parses a list, a single item in place of a list, or nothing.
func appendItems[T any](into *[]T, list *yaml.Node, parse func(*yaml.Node) (T, error)) error {
	nodes := list.Content
	if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
		nodes = []*yaml.Node{list}
	}
	for _, node := range nodes {
		item, err := parse(node)
		if err != nil {
			return err
		}
		*into = append(*into, item)
	}
	return nil
}

func yamlName(node *yaml.Node) (string, error) {
	if node.Kind != yaml.ScalarNode || node.Value == "" {
		return "", atLine(node.Line, errors.New("a column's name should stand here; quote it if it holds : or starts with a sign"))
	}
	return node.Value, nil
}

func yamlTier(node *yaml.Node) (tier Tier, err error) {
	if node.Kind != yaml.MappingNode {
		err = appendItems(&tier.Variables, node, yamlName)
		return tier, err
	}
	err = eachKey(node, func(key string, value *yaml.Node) (err error) {
		switch key {
		case "variables":
			return appendItems(&tier.Variables, value, yamlName)
		case "forbid_within":
			tier.ForbidWithin, err = parseTruth(key, value.Value)
		case "only_next":
			tier.OnlyNext, err = parseTruth(key, value.Value)
		default:
			return errUnknownKey
		}
		return atLine(value.Line, err)
	}, "variables", "forbid_within", "only_next")
	return tier, err
}

// yamlLink takes a -> b, [a, b] or {from: a, to: b}.
func yamlLink(node *yaml.Node) (link Link, err error) {
	switch node.Kind {
	case yaml.ScalarNode:
		link, err = ParseLink(node.Value)
		return link, atLine(node.Line, err)
	case yaml.SequenceNode:
		var names []string
		if err = appendItems(&names, node, yamlName); len(names) == 2 {
			link = Link{names[0], names[1]}
		}
	case yaml.MappingNode:
		err = eachKey(node, func(key string, value *yaml.Node) (err error) {
			switch key {
			case "from":
				link.From, err = yamlName(value)
			case "to":
				link.To, err = yamlName(value)
			default:
				err = errUnknownKey
			}
			return err
		}, "from", "to")
	}
	if err == nil && (link.From == "" || link.To == "") {
		err = atLine(node.Line, errors.New("an edge looks like a -> b, [a, b] or {from: a, to: b}"))
	}
	return link, err
}
