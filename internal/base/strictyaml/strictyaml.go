// Package strictyaml decodes YAML that people write, refusing what would otherwise be dropped or rounded.
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/internal/base/suggest"
)

// maxNodes bounds the work on a document whose aliases repeat or contain one another.
const maxNodes = 100_000

// Parse returns the mapping at the top of a document, with every alias replaced by its value.
// The key "format" must be there and equal format.
func Parse(text []byte, format int) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, errors.New("the file holds a second document, after ---")
	}
	budget := maxNodes
	root := expand(document.Content[0], &budget)
	if budget < 0 {
		return nil, errors.New("the file is too large, or an alias refers to itself")
	}
	if root.Kind != yaml.MappingNode {
		return nil, Errorf(root, "expected keys and values, starting with format: %d", format)
	}
	stated := Find(root, "format")
	if stated == root {
		return nil, Errorf(root, "the key format is missing; add format: %d", format)
	}
	if stated.Value != fmt.Sprint(format) {
		return nil, Errorf(stated, "format %q is not known to this version of Etio, which reads format %d", stated.Value, format)
	}
	return root, nil
}

func expand(node *yaml.Node, budget *int) *yaml.Node {
	if *budget--; *budget < 0 {
		return node
	}
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias, budget)
	}
	plain := *node
	plain.Anchor, plain.Content = "", make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		plain.Content[i] = expand(child, budget)
	}
	return &plain
}

// Find follows keys down from node and returns the last value that it reaches.
func Find(node *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) > 0 && node.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(node.Content); i += 2 {
			if node.Content[i].Value == keys[0] {
				return Find(node.Content[i+1], keys[1:]...)
			}
		}
	}
	return node
}

// Errorf returns an error that starts with the node's line, if it has one.
func Errorf(node *yaml.Node, format string, args ...any) error {
	if node == nil || node.Line == 0 {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}

// Decode fills target, a pointer, from node. Fields that the node does not mention keep their values.
// Unknown and repeated keys, values of the wrong type and numbers that are not finite are errors.
func Decode(node *yaml.Node, target any) error {
	if node.IsZero() {
		return nil
	}
	if err := check(node, reflect.TypeOf(target), "the value"); err != nil {
		return err
	}
	err := node.Decode(target)
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(typeErr.Errors[0])
	}
	return err
}

func check(node *yaml.Node, want reflect.Type, name string) error {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if want == reflect.TypeFor[yaml.Node]() || reflect.PointerTo(want).Implements(reflect.TypeFor[yaml.Unmarshaler]()) {
		return nil
	}
	switch want.Kind() {
	case reflect.Struct, reflect.Map:
		return checkMapping(node, want, name)
	case reflect.Slice, reflect.Array:
		if node.Kind != yaml.SequenceNode {
			return Errorf(node, "%s must be a list, such as [a, b]", name)
		}
		for _, item := range node.Content {
			if err := check(item, want.Elem(), "each item of "+name); err != nil {
				return err
			}
		}
		return nil
	default:
		return checkScalar(node, want, name)
	}
}

func checkMapping(node *yaml.Node, want reflect.Type, name string) error {
	if node.Tag == "!!null" {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return Errorf(node, "%s must hold keys and values", name)
	}
	seen := map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if seen[key.Value] {
			return Errorf(key, "the key %q is given twice", key.Value)
		}
		seen[key.Value] = true
		valueType, err := typeOfKey(want, key.Value)
		if err != nil {
			return Errorf(key, "%w", err)
		}
		if err := check(value, valueType, key.Value); err != nil {
			return err
		}
	}
	return nil
}

func typeOfKey(mapping reflect.Type, key string) (reflect.Type, error) {
	if mapping.Kind() == reflect.Map {
		return mapping.Elem(), nil
	}
	var known []string
	for _, field := range reflect.VisibleFields(mapping) {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		if name == "" {
			name = strings.ToLower(field.Name)
		}
		if name == key {
			return field.Type, nil
		}
		known = append(known, name)
	}
	return nil, suggest.Unknown("key", key, known)
}

func checkScalar(node *yaml.Node, want reflect.Type, name string) error {
	decoded := reflect.New(want)
	fits := node.Kind == yaml.ScalarNode && node.Tag != "!!null" && node.Decode(decoded.Interface()) == nil
	var number float64
	finite := fits && node.Decode(&number) == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	whole := finite && number == math.Trunc(number)

	expected := "one word or line of text"
	switch value := decoded.Elem(); {
	case want == reflect.TypeFor[time.Duration]():
		expected = "a time, such as 90s or 1h30m"
	case value.CanInt():
		expected, fits = "a whole number", whole
	case value.CanUint():
		expected, fits = "a whole number from 0", whole && number >= 0
	case value.CanFloat():
		expected, fits = "a number", finite
	case want.Kind() == reflect.Bool:
		expected = "true or false"
	}
	switch {
	case fits:
		return nil
	case node.Value == "":
		return Errorf(node, "%s must be %s", name, expected)
	default:
		return Errorf(node, "%s must be %s, not %q", name, expected, node.Value)
	}
}
