package study

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/etio/etio/sim"
)

// identify returns a key that is the same for priors that differ only in wording.
func identify(prior *sim.Prior) (string, error) {
	var settings map[string]any
	if err := yaml.Unmarshal(prior.YAML(), &settings); err != nil {
		return "", err
	}
	delete(settings, "description")
	sorted, err := yaml.Marshal(settings)
	return string(sorted), err
}

// seedOf turns a key into a seed. Training draws its seeds another way, so no table is in both.
func seedOf(key string, index int) uint64 {
	digest := sha256.Sum256(fmt.Appendln(nil, key, index))
	return binary.LittleEndian.Uint64(digest[:])
}
