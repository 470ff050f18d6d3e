// Package setting lets a message suggest a setting without knowing who reads it. The library writes
// `exclude` or `header=no`, and each front end spells that its own way: as a flag, or as an argument.
package setting

import (
	"regexp"
	"strings"
)

const quoted = `"(?:[^"\\]|\\.)*"`

// Users' text stands in double quotes, and is matched first so that it is passed over.
var mention = regexp.MustCompile(quoted + "|`([a-z][a-z_]*)(?:=((?:" + quoted + "|[^`\"])+))?`")

// Respell rewrites each setting in a message. The value is "" where the message gives none.
func Respell(message string, spell func(name, value string) string) string {
	return mention.ReplaceAllStringFunc(message, func(found string) string {
		parts := mention.FindStringSubmatch(found)
		if parts[1] == "" {
			return found
		}
		return spell(parts[1], parts[2])
	})
}

// AsFlags spells the settings in a message as the command line takes them.
func AsFlags(message string) string { return Respell(message, flag) }

func flag(name, value string) string {
	spelled := "--" + strings.ReplaceAll(name, "_", "-")
	switch {
	case value == "":
		return spelled
	case strings.HasPrefix(value, "-"):
		return spelled + "=" + value
	default:
		return spelled + " " + value
	}
}
