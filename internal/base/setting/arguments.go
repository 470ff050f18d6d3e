package setting

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var spelledFlag = regexp.MustCompile(quoted + `|\B--([a-z][a-z-]*[a-z])`)

// Name returns the setting that a flag stands for.
func Name(flag string) string { return strings.ReplaceAll(flag, "-", "_") }

// AsPython spells the settings in a message, and any flags, as the Python package takes them.
func AsPython(message string) string {
	return Respell(withoutFlags(message), func(name, value string) string {
		if name == "from" {
			name = "from_"
		}
		return argument(name, value, "=", "{%s: %s}")
	})
}

// AsR spells the settings in a message, and any flags, as the R package takes them.
func AsR(message string) string {
	return Respell(withoutFlags(message), func(name, value string) string { return argument(name, value, " = ", "list(%s = %s)") })
}

// argument spells a setting. Those that give columns their kinds take a mapping.
func argument(name, value, equals, mapping string) string {
	column, kind, paired := strings.Cut(value, "=")
	switch {
	case value == "":
		return "`" + name + "`"
	case paired && name == "type":
		value = fmt.Sprintf(mapping, literal(column), literal(kind))
	default:
		value = literal(value)
	}
	return "`" + name + equals + value + "`"
}

func literal(value string) string {
	_, err := strconv.Atoi(value)
	if err == nil || strings.HasPrefix(value, `"`) {
		return value
	}
	return strconv.Quote(value)
}

func withoutFlags(message string) string {
	return spelledFlag.ReplaceAllStringFunc(message, func(found string) string {
		flag, isFlag := strings.CutPrefix(found, "--")
		if !isFlag {
			return found
		}
		return "`" + Name(flag) + "`"
	})
}
