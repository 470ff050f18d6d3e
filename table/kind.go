package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/etio/etio/internal/base/suggest"
)

// Kind says what sort of values a column holds.
type Kind uint8

// The kinds of column.
const (
	Continuous  Kind = iota // real numbers
	Count                   // whole numbers from zero up
	Binary                  // two levels
	Ordinal                 // a few ordered levels
	Categorical             // unordered levels
)

var kindNames = [...]string{"continuous", "count", "binary", "ordinal", "categorical"}

func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "unknown"
	}
	return kindNames[k]
}

// MarshalText gives the kind's name, which is how JSON and YAML show it.
func (k Kind) MarshalText() ([]byte, error) {
	if int(k) >= len(kindNames) {
		return nil, fmt.Errorf("unknown column kind %d", k)
	}
	return []byte(k.String()), nil
}

// UnmarshalText reads a kind's name, in any case.
func (k *Kind) UnmarshalText(text []byte) error {
	index := slices.Index(kindNames[:], strings.ToLower(strings.TrimSpace(string(text))))
	if index < 0 {
		return suggest.Unknown("kind", string(text), kindNames[:])
	}
	*k = Kind(index)
	return nil
}
