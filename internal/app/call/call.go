// Package call writes a request as the command, or the Python, that gives the same answer.
package call

import (
	"encoding/csv"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Call is one question to Etio.
type Call struct {
	Command, Table string
	settings       []setting
}

// setting is a flag, given once for each of its values or, without any, as a switch.
type setting struct {
	name   string
	values []string
	python string
}

// Shell returns the call for a POSIX shell.
func (c Call) Shell() string {
	table := c.Table
	if strings.HasPrefix(table, "-") && table != "-" {
		table = "./" + table
	}
	return strings.TrimSuffix("etio "+c.Command+" "+shellWord(table)+" "+c.Flags(), " ")
}

// Flags returns the part of Shell that follows the table.
func (c Call) Flags() string {
	var words []string
	for _, s := range c.settings {
		flag := "--" + strings.ReplaceAll(s.name, "_", "-")
		if s.values == nil {
			words = append(words, flag)
		}
		for _, value := range s.values {
			words = append(words, flag, shellWord(value))
		}
	}
	return strings.Join(words, " ")
}

// Python returns the call as an expression of the Python package.
func (c Call) Python() string {
	var code strings.Builder
	fmt.Fprintf(&code, "etio.%s(\n    %s,\n", c.Command, strconv.Quote(c.Table))
	for _, s := range c.settings {
		name := s.name
		if name == "from" {
			name = "from_"
		}
		fmt.Fprintf(&code, "    %s=%s,\n", name, s.python)
	}
	return code.String() + ")"
}

var plainWord = regexp.MustCompile(`^[\w./+-][\w./+,=-]*$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// The methods below add a setting, unless it has its zero value. Go's quoted strings are Python's too.

func (c *Call) add(name string, values []string, python string) {
	c.settings = append(slices.Clip(c.settings), setting{name, values, python})
}

func (c *Call) addSwitch(name string, on bool) {
	if on {
		c.add(name, nil, "True")
	}
}

func (c *Call) addText(name, text string) {
	if text != "" {
		c.add(name, []string{text}, strconv.Quote(text))
	}
}

func addNumber[N int | uint64 | float64](c *Call, name string, number N) {
	if number != 0 {
		c.add(name, []string{fmt.Sprint(number)}, fmt.Sprint(number))
	}
}

// addList is for a flag that takes its items between commas.
func (c *Call) addList(name string, items []string) {
	if len(items) > 0 {
		c.add(name, []string{commaList(items)}, pythonList(items))
	}
}

// addEach is for a flag that repeats.
func (c *Call) addEach(name string, items []string) {
	if len(items) > 0 {
		c.add(name, items, pythonList(items))
	}
}

// addByColumn is for a flag that repeats as NAME=VALUE.
func addByColumn[V any](c *Call, name string, byColumn map[string]V, spell func(V) (flag, python string)) {
	var values, entries []string
	for _, column := range slices.Sorted(maps.Keys(byColumn)) {
		flag, python := spell(byColumn[column])
		values, entries = append(values, column+"="+flag), append(entries, strconv.Quote(column)+": "+python)
	}
	if values != nil {
		c.add(name, values, "{"+strings.Join(entries, ", ")+"}")
	}
}

func commaList(items []string) string {
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{items}) // a Builder does not fail
	return strings.TrimSuffix(line.String(), "\n")
}

func pythonList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
