package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/etio/etio"
	"github.com/etio/etio/internal/base/words"
)

// formatNumber gives about four significant digits, and all of a whole part up to a billion.
func formatNumber(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e9 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

func formatValue(value etio.Value) string {
	if value.Label != "" {
		return words.Printable(value.Label)
	}
	return strconv.FormatFloat(value.Number, 'g', 7, 64)
}

// formatOutcome names a column, or the probability of its level.
func formatOutcome(column string, level *etio.Value) string {
	if level == nil {
		return words.Printable(column)
	}
	return fmt.Sprintf("P(%s = %s)", words.Printable(column), formatValue(*level))
}

// formatProbability does not round a doubt away.
func formatProbability(p float64) string {
	switch {
	case p >= 0.995 && p < 1:
		return ">0.99"
	case p > 0 && p < 0.005:
		return "<0.01"
	default:
		return fmt.Sprintf("%.2f", p)
	}
}

func listNames(names []string) string {
	const mostListed = 30
	shown := make([]string, min(len(names), mostListed))
	for i := range shown {
		shown[i] = words.Printable(names[i])
	}
	if len(names) > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-len(shown))
	}
	return strings.Join(shown, ", ")
}

func formatP(p float64) string {
	if p < 0.0001 {
		return "p < 0.0001"
	}
	return fmt.Sprintf("p = %.2g", p)
}
